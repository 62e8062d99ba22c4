//! Each kind of failure: its place, its path, and the script that replays it.

use serde_json::json;

use crate::support::tale::Tale;
use crate::{COUNTER, CRASH, branch, choices, each, place, smoke, sole_failure};

const MORTAL: &str = "state: { run.over: { type: bool, default: false } }\nterminal: run.over";

fn ringing(bell: &str) -> Tale {
    (Tale::new(COUNTER).occasions(&format!(
        "start: {{ select: first }}, bell: {{ select: first, {bell} }}"
    )))
    .plugin(
        "directives",
        "directives: [{ name: ring, effects: { raises: [{ occasion: bell }] } }]",
    )
    .scene("rope", "on: start", "::ring")
}

#[test]
fn a_halt_comes_with_its_line_and_a_script_that_passes_once_it_is_fixed() {
    let body = |ending| branch("fork", &[("left", "@narrator: fine"), ("right", ending)]);
    let tale = Tale::new(COUNTER).scene("road", "", &body(CRASH));
    let (failure, replay) = sole_failure(&tale);
    assert_eq!(
        (&failure["kind"], place(&failure)),
        (&json!("halt"), "tale/road.lute:12".to_owned())
    );
    assert_eq!(failure["path"], json!(["fork: right"]));
    assert_eq!(replay.status, Some(1), "{replay:?}");
    assert!(
        replay.stdout.contains(failure["message"].as_str().unwrap()),
        "{replay:?}"
    );

    let fixed = tale.scene("road", "", &body("@narrator: mended"));
    assert_eq!(
        fixed.home.run(&["test", "tale", "found"], "").status,
        Some(0)
    );
}

#[test]
fn a_path_keeps_only_the_moves_that_matter() {
    let tale = (Tale::new(COUNTER).line("idle", "on: chat; once: false"))
        .scene(
            "song",
            "on: sing; once: false",
            &branch(
                "tune",
                &[("low", "@narrator: la"), ("high", "@narrator: lee")],
            ),
        )
        .scene("climb", "on: climb; once: false", "::set{run.n += 1}")
        .scene("fall", "on: jump; when: run.n >= 3", CRASH);
    assert_eq!(
        sole_failure(&tale).0["path"],
        json!(["Climb", "Climb", "Climb", "Jump"])
    );
}

#[test]
fn a_branch_with_nothing_open_fails_but_a_hub_that_runs_out_does_not() {
    let hub = format!(
        "<hub id=\"talk\">\n{}</hub>",
        choices(&[("news once", "@narrator: none")])
    );
    let shut = branch("door", &[("pay when=\"run.n > 0\"", "@narrator: in")]);
    let (failure, replay) = sole_failure(
        &Tale::new(COUNTER)
            .scene("inn", "", &hub)
            .scene("keep", "", &shut),
    );
    assert_eq!(
        (&failure["kind"], place(&failure)),
        (&json!("emptyMenu"), "tale/keep.lute:7".to_owned())
    );
    assert_eq!(replay.status, Some(0), "{replay:?}");
}

#[test]
fn running_out_of_story_short_of_the_declared_ending_is_a_dead_end() {
    let fork = branch(
        "fork",
        &[
            ("home", "::set{run.over = true}"),
            ("woods", "@narrator: lost"),
        ],
    );
    let (failure, replay) = sole_failure(&Tale::new(MORTAL).scene("road", "on: start", &fork));
    assert_eq!(
        (&failure["kind"], place(&failure)),
        (&json!("deadEnd"), "tale/road.lute:12".to_owned())
    );
    assert_eq!(replay.status, Some(1), "{replay:?}");
}

#[test]
fn a_menu_that_goes_on_but_cannot_reach_the_ending_is_a_dead_end() {
    let fork = branch(
        "fork",
        &[
            ("home", "::set{run.over = true}"),
            ("woods", "@narrator: lost"),
        ],
    );
    let tale = Tale::new(MORTAL).scene("road", "on: start", &fork).scene(
        "echo",
        "on: shout; once: false",
        "@narrator: hello",
    );
    assert_eq!(sole_failure(&tale).0["path"], json!(["fork: woods"]));

    let tale = tale.bindings("flow: { idle: { menu: [{ label: Shout, occasion: shout }] } }");
    assert_eq!(sole_failure(&tale).0["path"], json!(["fork: woods"]));

    let way_out = branch(
        "wait",
        &[
            ("on", "@narrator: still"),
            ("out", "::set{run.over = true}"),
        ],
    );
    assert_eq!(
        smoke(&tale.scene("echo", "on: shout; once: false", &way_out))["failures"],
        json!([])
    );
}

#[test]
fn stopping_at_an_end_with_a_reason_is_an_ending_unless_the_story_goes_on() {
    let fork = branch(
        "fork",
        &[
            ("cliff", "::set{run.over = true}"),
            ("home", "::end{reason=\"safe\"}"),
        ],
    );
    let tale = Tale::new(MORTAL)
        .scene("road", "on: start", &fork)
        .line("echo", "on: shout; once: false");
    let report = smoke(&tale);
    assert_eq!(
        (&report["failures"], each(&report["endings"], "name")),
        (&json!([]), vec!["road", "safe"])
    );
    assert_eq!(
        each(&smoke(&tale.line("sequel", "on: wake"))["failures"], "kind"),
        ["deadEnd"]
    );
}

#[test]
fn a_dead_end_that_only_a_second_run_meets_is_a_warning() {
    let report = smoke(&Tale::new(MORTAL).scene(
        "life",
        "on: start; once: user",
        "@narrator: once\n::set{run.over = true}",
    ));
    assert_eq!(
        (&report["failures"], each(&report["warnings"], "kind")),
        (&json!([]), vec!["laterRun"])
    );
}

#[test]
fn a_declared_raise_that_is_refused_fails_at_the_directive() {
    let (failure, replay) =
        sole_failure(&ringing("raisedWhen: run.n > 0").line("dong", "on: bell"));
    assert_eq!(
        (&failure["kind"], place(&failure)),
        (&json!("rejectedRaise"), "tale/rope.lute:7".to_owned())
    );
    assert!(
        replay.status == Some(1) && replay.stdout.contains("E-OCCASION-GATE"),
        "{replay:?}"
    );
}

#[test]
fn a_bound_new_game_that_is_refused_fails_in_the_bindings() {
    let report =
        smoke(&ringing("raisedWhen: run.n > 0").bindings("flow: { newGame: { occasion: bell } }"));
    assert_eq!(place(&report["failures"][0]), "tale/player.bindings.yaml:1");
}

#[test]
fn a_raise_that_raises_itself_is_an_endless_loop() {
    let report = smoke(&ringing("raisedBy: declared").scene(
        "peal",
        "on: bell; once: false",
        "@narrator: dong\n::ring",
    ));
    assert_eq!(each(&report["failures"], "kind"), ["endlessLoop"]);
    assert_eq!(place(&report["failures"][0]), "tale/peal.lute:8");
}

#[test]
fn a_hub_with_no_way_out_is_an_endless_loop() {
    let options = choices(&[
        ("pace", "@narrator: again"),
        ("leave exit when=\"run.n > 0\"", "@narrator: free"),
    ]);
    let (failure, replay) = sole_failure(&Tale::new(COUNTER).scene(
        "cell",
        "",
        &format!("<hub id=\"cell\">\n{options}</hub>"),
    ));
    assert_eq!(
        (&failure["kind"], place(&failure)),
        (&json!("endlessLoop"), "tale/cell.lute:7".to_owned())
    );
    assert_eq!(replay.status, Some(0), "{replay:?}");
}

#[test]
fn a_marker_with_no_value_fails_in_a_line_and_in_an_option() {
    let tale = Tale::new("state: { run.name: { type: string } }").scene(
        "hello",
        "",
        "@narrator: Hello, {{run.name}}.",
    );
    let (failure, replay) = sole_failure(&tale);
    assert_eq!(
        (&failure["kind"], place(&failure)),
        (&json!("unresolved"), "tale/hello.lute:7".to_owned())
    );
    assert_eq!(replay.status, Some(1), "{replay:?}");

    let menu = "<branch id=\"ask\">\n<choice id=\"me\" text=\"I am {{run.name}}\">\n@narrator: so\n</choice>\n</branch>";
    assert_eq!(
        each(&smoke(&tale.scene("hello", "", menu))["failures"], "kind"),
        ["unresolved"]
    );
}

#[test]
fn host_tokens_and_escaped_braces_are_not_unresolved() {
    let menu = r#"@narrator: {{userName}} writes \{{x}} {{run.n}} times.
<branch id="ask">
<choice id="me" text="{{userName}} says \{{x}} {{run.n}} times">
@narrator: so
</choice>
</branch>"#;
    assert_eq!(
        smoke(&Tale::new(COUNTER).scene("hello", "", menu))["failures"],
        json!([])
    );
}

#[test]
fn a_halt_that_needs_a_value_from_the_game_is_a_warning() {
    let schema = "state: { run.n: { type: int, default: 0 }, run.party: { type: int, default: 1, owner: engine } }";
    let report = smoke(&Tale::new(schema).scene(
        "share",
        "on: loot; once: false",
        "::set{run.n = 12 / run.party}",
    ));
    assert_eq!(
        (&report["failures"], each(&report["warnings"], "kind")),
        (&json!([]), vec!["actingAsTheGame"])
    );
}

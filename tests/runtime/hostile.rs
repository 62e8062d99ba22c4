//! Stories that would never stop, grow without bound or point at nothing.

use lute_tui::bundle::{Artifact, Bundle, CommandKind, Expr};
use lute_tui::runtime::{Await, Input, RejectCode, Runtime, Seed};
use serde_json::{Value as Json, json};

use crate::game::{Game, Story, beat, one_scene};

const WORLD: &str = "state:\n  run.n: { type: int, default: 2 }\n  \
    run.text: { type: string, default: ab }\n  run.day: { type: int, default: 1, owner: engine }";

/// A scene whose commands are these, at positions 001-0100, 001-0200 and so on.
fn with_commands(commands: Json) -> Bundle {
    let mut artifact = json!(one_scene(WORLD, "@narrator: x").bundle().artifacts[0]);
    artifact["commands"] = commands;
    for (index, command) in artifact["commands"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .enumerate()
    {
        command["position"] = format!("001-{:02}00", index + 1).into();
    }
    let artifact: Artifact = serde_json::from_value(artifact).unwrap();
    Bundle::from_artifacts(vec![("only.lute".into(), artifact)])
}

#[track_caller]
fn assert_refused(bundle: Bundle, why: &str) {
    let error = Runtime::load(bundle).err().expect("it loaded").to_string();
    assert!(error.contains(why), "{error}");
}

/// Raises `go`, which must halt.
#[track_caller]
fn assert_halts(bundle: Bundle, why: &str) {
    let runtime = Runtime::load(bundle).unwrap();
    let (mut state, _) = runtime.begin(&Seed::default()).unwrap();
    let waiting = runtime
        .step(&mut state, &Input::raise("go", None))
        .unwrap()
        .waiting;
    assert!(
        matches!(&waiting, Await::Halted(halt) if halt.message.contains(why)),
        "{waiting:?}"
    );
}

/// `body` inside loops that would run it a hundred million times.
fn for_ever(body: &str) -> String {
    let each = |text: &str| {
        ["a", "b", "c", "d"]
            .map(|name| text.replace('#', name))
            .concat()
    };
    format!(
        "{}{body}\n{}",
        each("::label{name=\"#\"}\n"),
        each("::jump{to=\"#\" max=\"99\"}\n")
    )
}

fn set(path: &str, expr: Json) -> Json {
    json!({ "kind": "set", "path": path, "op": "=", "value": { "cel": "", "expr": expr } })
}

#[test]
fn a_transfer_that_dangles_or_could_cycle_is_refused_with_its_place() {
    let jump =
        |target: &str, max: Option<u32>| json!({ "kind": "jump", "target": target, "max": max });
    let end = json!({ "kind": "end" });
    for (commands, why) in [
        (
            json!([jump("009-0100", None)]),
            "only.lute: the command at 001-0100",
        ),
        (json!([end, jump("001-0100", None)]), "cycle"),
        (json!([jump("001-0100", None)]), "cycle"),
        (json!([end, jump("001-0100", Some(100))]), "`max`"),
        (
            json!([
                end,
                end,
                jump("001-0100", Some(2)),
                jump("001-0200", Some(2))
            ]),
            "overlaps",
        ),
        (
            json!([{ "kind": "match", "arms": [], "converge": "001-0100" }]),
            "cycle",
        ),
    ] {
        assert_refused(with_commands(commands), why);
    }
}

#[test]
fn a_jump_out_of_a_hub_it_is_not_in_halts() {
    assert_halts(
        with_commands(json!([{ "kind": "jump", "target": "001-0200", "leaves": 3 }])),
        "leaves more hubs",
    );
}

#[test]
fn an_expression_that_is_too_deep_or_calls_what_lute_lacks_is_refused() {
    assert_refused(
        with_commands(json!([set(
            "run.n",
            json!({ "call": "system", "args": [] })
        )])),
        "`system` is not a function",
    );
    let mut bundle = with_commands(json!([set("run.n", json!({ "int": 1 }))]));
    let CommandKind::Set(set) = &mut bundle.artifacts[0].commands[0].kind else {
        unreachable!()
    };
    set.value.expr = (0..1000).fold(Expr::Int(1), |inner, _| Expr::Negate(Box::new(inner)));
    assert_refused(bundle, "nests more than");
}

#[test]
fn a_write_of_the_wrong_type_or_to_what_the_engine_owns_halts() {
    assert_halts(
        with_commands(json!([set("run.n", json!({ "string": "two" }))])),
        "is of type int",
    );
    assert_halts(
        with_commands(json!([set("run.day", json!({ "int": 2 }))])),
        "E-RUN-OWNED-WRITE",
    );
}

#[test]
fn a_branch_with_no_open_option_is_passed_and_reported() {
    let empty = json!({
        "kind": "choice", "branchId": "b", "selectionKey": "scene.choices.b",
        "options": [], "converge": "001-0200",
    });
    let mut game = Game::begin(
        Runtime::load(with_commands(json!([empty]))).unwrap(),
        &Seed::default(),
    );
    game.raise("go");
    assert_eq!(
        (game.output.bypassed.len(), game.output.waiting),
        (1, Await::Idle)
    );
}

#[test]
fn loops_that_never_wait_for_the_reader_halt() {
    assert_halts(
        one_scene(WORLD, &for_ever("@narrator: again")).bundle(),
        "runs on and on",
    );
}

#[test]
fn numbers_and_text_that_keep_growing_halt() {
    assert_halts(
        one_scene(WORLD, &for_ever("::set{run.n *= run.n}")).bundle(),
        "integer overflow",
    );
    assert_halts(
        one_scene(WORLD, &for_ever("::set{run.text = run.text + run.text}")).bundle(),
        "text grows past",
    );
}

#[test]
fn a_line_a_write_or_staging_that_multiplies_long_text_halts() {
    let grow = "::set{run.text = run.text + run.text}\n".repeat(15);
    for rest in [
        format!("@narrator: {}", "{{run.text}}".repeat(50_000)),
        for_ever("::set{run.text = run.text}"),
        for_ever(&format!("::bg{{location=\"{}\"}}", "x".repeat(1 << 20))),
    ] {
        assert_halts(
            one_scene(WORLD, &format!("{grow}{rest}")).bundle(),
            "runs on and on",
        );
    }
}

#[test]
fn a_beat_that_advances_into_its_own_raise_halts() {
    let story = Story::new(&format!("{WORLD}\nclock: {{ day: run.day, raise: go }}"));
    assert_halts(
        story
            .lore(&beat("again", r#"on="go" once="false" advances="slot""#))
            .bundle(),
        "E-ADVANCE-CASCADE",
    );
}

#[test]
fn quests_that_rearm_each_other_halt() {
    let quest = |id: u32| {
        format!(
            "<quest id=\"q{id}\" start=\"run.n == {id}\" rearm=\"run.n == {id}\">\n\
                <objective id=\"o\" done=\"true\">\n::set{{run.n = 1 - run.n}}\n</objective>\n</quest>\n"
        )
    };
    let story = one_scene(WORLD, "::set{run.n = 0}")
        .quests("quests", &quest(0))
        .quests("others", &quest(1));
    assert_halts(story.bundle(), "never come to rest");
}

#[test]
fn rules_that_derive_without_bound_halt() {
    let members = itertools::join((0..200).map(|n| format!("m{n}")), ", ");
    let world = format!(
        "entities:\n  k: {{ members: [{members}] }}\nrelations:\n  all: {{ args: [k, k, k, k, k, k, k, k], derive: true }}\n\
         rules: [\"all(A, B, C, D, E, F, G, H) :- k(A), k(B), k(C), k(D), k(E), k(F), k(G), k(H)\"]"
    );
    let ask = format!(
        "@narrator{{when=\"count('all', [{}]) > 0\"}}: x",
        ["'_'"; 8].join(", ")
    );
    assert_halts(one_scene(&world, &ask).bundle(), "the rules take more than");
}

#[test]
fn a_rule_that_negates_its_own_conclusion_is_refused() {
    let world = "entities:\n  k: { members: [a] }\nrelations:\n  p: { args: [k], derive: true }\n  \
        q: { args: [k], tier: run }\nrules: [\"p(X) :- k(X), not q(X)\"]";
    let mut bundle = one_scene(world, "@narrator: x").bundle();
    bundle.index.rules[0].head.relation = "q".into();
    assert_refused(bundle, "its own conclusion");
}

#[test]
fn an_advance_past_the_limit_is_refused() {
    let mut game = one_scene(
        &format!("{WORLD}\nclock: {{ day: run.day }}"),
        "@narrator: x",
    )
    .begin();
    assert_eq!(
        game.refused(json!({ "type": "advanceClock", "by": u64::MAX })),
        RejectCode::Input
    );
}

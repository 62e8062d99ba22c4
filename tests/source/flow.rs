//! Menus, matches, guards, jumps and expressions, seen through what they play.

use serde_json::json;

use crate::story::{Story, assert_has};

const STATE: &str = "state:
  run.n: { type: int, default: 3 }
  run.depth: { type: double, default: 1.5 }
  run.met: { type: bool, default: false }
  run.tide: { type: { enum: [ebb, flood, slack] } }";

#[test]
fn a_pattern_of_digits_matches_a_member_of_that_name() {
    let front = "target: kind:cell\nentities: { cell: { members: ['001', '002'] } }\n\
        state: { run.key: { type: { enum: ['1', '2'] }, default: '1', per: cell } }";
    let body = "<match subject=\"occasion.target\">\n<when is=\"002\">\n@ida: Second.\n</when>\n</match>\n\
        <match subject=\"run.key[occasion.target]\">\n<when is=\"1\">\n@ida: It fits.\n</when>\n</match>";
    let story = Story::scene(front, body)
        .with_plugin("occasions: { start: { target: { prefix: cell, entity: cell } } }");
    assert_eq!(
        story.play().raise("start@cell.002"),
        ["Second.", "It fits."]
    );
}

#[test]
fn a_choice_writes_its_record_before_its_body() {
    let body = r#"<branch id="b">
<choice id="a" text="A" into="run.tide" value="flood">
@ida: {{run.tide}} by {{scene.choices.b}}
</choice>
<choice id="c" text="C" into="run.met">
@ida: {{run.met}}
</choice>
</branch>
@ida: after"#;
    assert_eq!(
        Story::scene(STATE, body).lines(&["a"]),
        ["flood by a", "after"]
    );
    assert_eq!(Story::scene(STATE, body).lines(&["c"]), ["true", "after"]);
}

const HUB: &str = r#"<hub id="h">
<return>
@ida: back
</return>
<choice id="ask" text="Ask" once>
@ida: asked
</choice>
<choice id="flee" text="Flee">
::jump{to="out"}
</choice>
<choice id="bye" text="Bye" exit>
</choice>
</hub>
@ida: left
::label{name="out"}
@ida: {{scene.visited.h.ask}}"#;

#[test]
fn a_hub_returns_until_an_exit_or_a_jump_leaves_it() {
    let story = Story::scene("", HUB);
    assert_eq!(
        story.lines(&["ask", "bye"]),
        ["asked", "back", "left", "true"]
    );
    assert_eq!(story.lines(&["flee"]), ["false"]);
    assert!(
        story
            .bundle()
            .index
            .required_semantics
            .contains(&"lute.core.hubLeave/1".into())
    );
}

#[test]
fn a_bounded_jump_loops_across_sections() {
    let body = "## A\n::label{name=\"top\"}\n::set{run.n += 1}\n\
        ## B\n@ida: {{run.n}}\n::jump{to=\"top\" max=\"2\"}\n::end\n@ida: never";
    assert_eq!(Story::scene(STATE, body).lines(&[]), ["4", "5", "6"]);
}

#[test]
fn a_jump_that_could_not_run_is_refused() {
    Story::scene("", "::label{name=\"a\"}\n::jump{to=\"a\"}").assert_refused("only with `max=");
    Story::scene("", "::label{name=\"a\"}\n::jump{to=\"a\" max=\"100\"}")
        .assert_refused("from 1 to 99");
    let into_hub = HUB.replace("@ida: asked", "::label{name=\"in\"}");
    Story::scene("", &format!("::jump{{to=\"in\"}}\n{into_hub}"))
        .assert_refused("a jump cannot enter");
}

#[test]
fn a_pattern_matches_members_ranges_and_absence() {
    let cases = [
        ("run.n", r#"is="1 | 3""#, true),
        ("run.n", r#"is="..2 | 4..""#, false),
        ("run.n", r#"is="-1..3" test="$ % 2 == 1""#, true),
        ("run.n + 1", r#"test="$ * 2 == 8""#, true),
        ("run.depth", r#"is="1..2""#, true),
        ("run.met", r#"is="false""#, true),
        ("run.tide", r#"is="ebb|unset""#, true),
        ("run.tide", r#"is="unset" test="run.met""#, false),
        ("run.n > 2 ? 'late' : 'early'", r#"is="late""#, true),
    ];
    for (subject, arm, taken) in cases {
        let body = format!(
            "<match subject=\"{subject}\">\n<when {arm}>\n@ida: true\n</when>\n<otherwise>\n@ida: false\n</otherwise>\n</match>"
        );
        assert_eq!(
            Story::scene(STATE, &body).lines(&[]),
            [taken.to_string()],
            "{subject} {arm}"
        );
    }
}

#[test]
fn expressions_keep_cels_precedence() {
    let truths = [
        "1 + 2 * 3 == 7 && 7 - 2 - 1 == 4",
        "-7 % 3 == -1 && 7 / 2 == 3",
        "true || false && false",
        "!run.met == true",
        "run.met ? false : run.n in [1, 0x3]",
        "double(run.n) / 2.0 == run.depth && int(1.5e1) == 15",
        r"'it\'s' == 'it\u0027s'",
        "!has(run.tide) /* not yet */ && run['n'] == 3",
    ];
    for truth in truths {
        let body = format!("::set{{run.met = {truth}}}\n@ida: {{{{run.met}}}}");
        assert_eq!(Story::scene(STATE, &body).lines(&[]), ["true"], "{truth}");
    }
}

#[test]
fn a_def_expands_as_a_unit_and_keeps_what_was_written() {
    let defs = "defs:\n  low: run.n < 5\n  twice: { type: int, params: { x: int }, cel: x * 2 }";
    let story = Story::scene(
        &format!("{STATE}\n{defs}"),
        "::set{run.n = @twice(run.n + 1) when=\"@low\"}\n@ida: {{run.n}}",
    );
    assert_has(
        story.all("value"),
        json!([{"cel": "((run.n + 1) * 2)", "authored": "@twice(run.n + 1)"}]),
    );
    assert_eq!(story.lines(&[]), ["8"]);
}

#[test]
fn chapters_follow_each_other_in_the_listed_order() {
    let story = Story::of(&[
        (
            "lute.project.yaml",
            "chapters: [{ on: chapter, scenes: [z, a] }]",
        ),
        ("a.lute", "---\nid: a\n---\n@ida: second"),
        ("z.lute", "---\nid: z\n---\n@ida: first"),
    ]);
    let mut play = story.play();
    assert_eq!(
        [(); 3].map(|()| play.raise("chapter").concat()),
        ["first", "second", ""]
    );
    assert_has(
        &story.bundle().index.prereq_edges,
        json!([{"node": "a", "formula": {"visited": "z"}}]),
    );
}

//! What an author is told about a mistake.

use crate::story::Story;
use crate::support::assert_in_order;

const FRONT: &str =
    "state: { run.gold: { type: int } }\ndefs: { rich: run.gold > 9 }\nenums: { emotion: [happy] }";

#[track_caller]
fn assert_errors(cases: &[(&str, &str)]) {
    let errors: Vec<_> = cases
        .iter()
        .map(|(body, _)| Story::scene(FRONT, body).error())
        .collect();
    let expected: Vec<_> = cases
        .iter()
        .map(|(_, error)| format!("s.lute:{error}"))
        .collect();
    assert_eq!(errors, expected);
}

#[test]
fn an_unknown_name_gets_its_place_and_the_nearest_known_one() {
    assert_errors(&[
        (
            "::musik",
            "9:1: unknown directive `musik`; did you mean `music`?",
        ),
        (
            "<brnach>\n</brnach>",
            "9:1: unknown tag `brnach`; did you mean `branch`?",
        ),
        (
            "::bg{locaton=\"a\"}",
            "9:6: `bg` has no attribute `locaton`; did you mean `location`?",
        ),
        (
            "@é{emotion=\"hapy\"}: a",
            "9:4: unknown emotion `hapy`; did you mean `happy`?",
        ),
        (
            "::set{run.glod = 1}",
            "9:7: unknown state path `run.glod`; did you mean `run.gold`?",
        ),
        (
            "@a: {{run.gold}} {{run.glod}}",
            "9:20: unknown state path `run.glod`; did you mean `run.gold`?",
        ),
        (
            "@a: {{run.gold}} {{run.gold:ordnal}}",
            "9:20: unknown format `ordnal`; did you mean `ordinal`?",
        ),
        (
            "@a: {{entry.log.raed}}",
            "9:7: unknown field of `entry.log`: `raed`; did you mean `read`?",
        ),
        (
            "@a: {{clock.day}}",
            "9:7: `clock.day` needs a `clock:` in a schema",
        ),
        (
            "@a: Hi {{username}}",
            "9:10: unknown host token `username`; did you mean `userName`?",
        ),
        (
            "@a{when=\"@rihc\"}: a",
            "9:4: unknown def `rihc`; did you mean `rich`?",
        ),
        (
            "@a{when=\"rnu.gold > 1\"}: a",
            "9:4: unknown state root `rnu`; did you mean `run`?",
        ),
        (
            "::jump{to=\"ned\"}\n::label{name=\"end\"}",
            "9:12: unknown label `ned`; did you mean `end`?",
        ),
    ]);
    assert_eq!(
        Story::scene("titel: A", "").error(),
        "s.lute:5:1: unknown frontmatter key `titel`; did you mean `title`?"
    );
    Story::scene("state: { run.a: { type: int, defualt: 1 } }", "")
        .assert_refused("unknown key `defualt`; did you mean `default`?");
    Story::scene("state: { run.a: { type: boll } }", "")
        .assert_refused("unknown type `boll`; did you mean `bool`?");
}

#[test]
fn an_old_spelling_names_the_new_one() {
    assert_errors(&[
        (
            "<match on=\"run.gold\">\n</match>",
            "9:8: `on=` of `match` is now written `subject=`",
        ),
        (
            "<hub id=\"h\">\n<choice id=\"a\" label=\"A\"/>\n</hub>",
            "10:16: `label=` of `choice` is now written `text=`",
        ),
        (
            "::auto{character=\"a\"}",
            "9:1: `::auto` is now written `::actor`",
        ),
        ("::next{to=\"a\"}", "9:1: `::next` is now written `::jump`"),
        (
            "::sfx{name=\"a\"}",
            "9:7: `name=` of `sfx` is now written `sound=`",
        ),
        (
            "@a{id=\"here\"}: a",
            "9:4: `@speaker{id}` is now written `::label{name}`",
        ),
        (
            "@a{when=\"isSet(run.gold)\"}: a",
            "9:4: `isSet()` is now written `has()`",
        ),
    ]);
    Story::scene("state: { run.a: { type: number } }", "")
        .assert_refused("is now written `type: int` or `type: double`");
    Story::scene("", "")
        .with("lute.project.yaml", "sequence: [s]")
        .assert_refused("`sequence:` is now written `chapters:`");
}

#[test]
fn broken_syntax_says_what_was_expected() {
    assert_errors(&[
        (
            "Once upon a time",
            "9:1: text needs a speaker, as in `@narrator: …`",
        ),
        (
            "@ida Hello",
            "9:6: expected `:` after the speaker, found `Hello`",
        ),
        ("<hub id=\"h\">", "9:1: `<hub>` has no closing `</hub>`"),
        (
            "<hub id=\"h\">\n</branch>",
            "10:1: expected `</hub>` for line 9, found `</branch>`",
        ),
        (
            "::bg{time=“dusk”}",
            "9:6: an attribute's value stands in straight double quotes, \"like this\"",
        ),
        (
            "@a{when=\"run.gold = 1\"}: a",
            "9:4: a condition has no `=`; write `==`",
        ),
        ("/* and so", "9:1: this comment has no closing `*/`"),
    ]);
}

#[test]
fn the_program_shows_each_faulty_line_and_exits_with_2() {
    let story = Story::scene("", "@ida: Fine.\n  ::musik{}").with("t.lute", "::sfxx");
    let ran = story.0.run(&["bundle", "-o", "dist"], "");
    assert_eq!(ran.status, Some(2));
    assert_in_order(
        &ran.stderr,
        &[
            "did you mean `music`?",
            "s.lute:8:3",
            "  ::musik{}",
            "^^^^^^^",
            "t.lute:1:1",
            "::sfxx",
        ],
    );
    assert!(!story.0.join("dist").exists());
}

#[test]
fn what_only_linking_finds_is_shown_in_the_source_too() {
    let refusal = |story: Story| story.0.run(&["bundle", "-o", "dist"], "").stderr;
    let loops = "::label{name=\"a\"}\n@ida: a\n::label{name=\"b\"}\n::jump{to=\"a\" max=\"1\"}\n::jump{to=\"b\" max=\"1\"}";
    assert_in_order(
        &refusal(Story::scene("", loops)),
        &["overlaps another", "s.lute:11:1"],
    );
    let rules = "entities: { k: { members: [m] } }\nrelations: { r: { args: [k], derive: true } }\n\
        rules: ['r(X) :- k(X), not r(X)']";
    assert_in_order(
        &refusal(Story::scene(rules, "")),
        &["its own conclusion", "s.lute:7:10"],
    );
}

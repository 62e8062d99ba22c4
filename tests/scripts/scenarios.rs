//! Each mock of a scenario test does what it says, and each expectation can fail.

use crate::support::Folder;
use crate::{assert_said, orchard_with, run_file};

#[track_caller]
fn tests(text: &str, status: i32, words: &str) {
    assert_said(
        &run_file("tests/a.test.yaml", &format!("file: ../{text}")),
        status,
        words,
    );
}

/// The test passes with `right` in place of `$`, and with `wrong` it reports `miss`.
#[track_caller]
fn judges(text: &str, right: &str, wrong: &str, miss: &str) {
    tests(&text.replace('$', right), 0, "1 passed");
    tests(&text.replace('$', wrong), 1, miss);
}

#[test]
fn a_branch_with_no_decision_takes_its_first_open_option() {
    judges(
        "scenes/gate.lute\n$\nexpect: { state: { run.apples: 1 }, facts: [climber(wyn)] }",
        "",
        "choose: { work: help }",
        "expected 1, got 0",
    );
}

#[test]
fn a_hub_with_no_decision_visits_each_option_and_leaves() {
    let text = "scenes/shed.lute\n$\n\
        expect: { end: complete, transcriptContains: [\"Plum jam.\\n@narrator: All bent.\\n@narrator: The door\"] }";
    judges(
        text,
        "",
        "choose: { shelf: [jars] }",
        "end: expected complete, got incomplete",
    );
}

#[test]
fn a_misspelt_decision_fails_rather_than_being_ignored() {
    tests(
        "scenes/gate.lute\nchoose: { wrok: help }",
        1,
        "did you mean `work`?",
    );
    tests(
        "scenes/gate.lute\nchoose: { work: hlep }",
        1,
        "`hlep` is not one of its options",
    );
}

#[test]
fn seeded_state_opens_options_and_can_end_the_game() {
    let text = "scenes/gate.lute\nstate: { run.apples: $ }\nchoose: { work: sell }\n\
        expect: { end: terminal, options: { work: [pick, help, sell] } }";
    judges(text, "2", "1", "end: expected terminal, got error");
}

#[test]
fn accepts_are_judged_as_a_set() {
    judges(
        "scenes/gate.lute\nchoose: { work: $ }\nexpect: { accepts: [errand] }",
        "help",
        "pick",
        "accepts: expected [errand], got []",
    );
}

#[test]
fn a_quest_of_another_document_is_active_once_accepted() {
    let text = "scenes/gate.lute\nchoose: { work: $ }\nexpect: { quests: { errand: active } }";
    judges(
        text,
        "help",
        "pick",
        "quests errand: expected active, got unset",
    );
}

#[test]
fn only_the_document_under_test_moves_its_quests() {
    judges(
        "$\nstate: { run.apples: 20 }\nexpect: { state: { user.harvests: 1 } }",
        "quests/work.lute",
        "scenes/gate.lute",
        "expected 1, got 0",
    );
    tests(
        "scenes/gate.lute\nexpect: { quests: { harvest: unset } }",
        1,
        "nor accepts a quest `harvest`",
    );
}

#[test]
fn a_quest_takes_accepts_events_and_occasions() {
    let text = "quests/work.lute\naccepts: [errand]\nfacts: ['carries(wyn, key)']\nevents: [frost]\n\
        occasions: [talk@$]\nexpect: { quests: { errand: complete }, transcriptContains: [Cover the saplings] }";
    judges(
        text,
        "npc.odo",
        "npc.wyn",
        "quests errand: expected complete, got active",
    );
    judges(
        "quests/work.lute\nquests: { errand: $ }\nexpect: { quests: { errand: active } }",
        "active",
        "failed",
        "got failed",
    );
}

#[test]
fn a_beat_that_a_game_would_not_present_fails_unless_that_is_expected() {
    let cellar = "scenes/cellar.lute\nfacts: ['carries(wyn, key)']\n$";
    judges(
        cellar,
        "visited: [gate]",
        "",
        "would never be presented: `after` waits for visited('gate')",
    );
    judges(
        cellar,
        "expect: { eligible: false, transcriptLacks: [Barrels] }",
        "expect: { eligible: true }",
        "eligible cellar: expected true, got false (after)",
    );
    judges(
        "scenes/cellar.lute\nvisited: [gate]\nexpect: { eligible: { cellar: { false: $ } } }",
        "gate",
        "when",
        "expected false (when), got false (gate)",
    );
}

#[test]
fn entries_are_read_in_order_and_judged_without_being_read() {
    judges(
        "lore/trees.lute\nentries: [$]\nexpect: { transcriptContains: [Position filled] }",
        "trees.notice, reply",
        "reply",
        "`when` is false",
    );
    judges(
        "lore/trees.lute\nentry: notice\n$",
        "",
        "entriesRead: { run: [notice] }",
        "would never be presented",
    );
    judges(
        "lore/trees.lute\n$\nexpect: { eligible: { reply: true, lunch: false } }",
        "entriesRead: { user: [notice] }",
        "",
        "eligible reply",
    );
    tests("lore/trees.lute", 1, "needs `entry`");
    tests("lore/trees.lute\nentry: notice\nbeat: nod", 2, "not both");
}

#[test]
fn a_beat_reads_its_member_and_payload_from_the_mocks() {
    let nod = "lore/trees.lute\nbeat: nod\n$\nexpect: { transcriptContains: [Odo nods] }";
    judges(
        nod,
        "state: { occasion.target: odo }",
        "state: { occasion.target: wyn }",
        "Wyn nods",
    );
    judges(
        nod,
        "occasions: [talk@npc.odo]",
        "occasions: [talk@npc.wyn]",
        "Wyn nods",
    );
    judges(
        "lore/trees.lute\nbeat: trees.weigh\nstate: { occasion.payload.kilos: $ }\nexpect: { transcriptContains: [4 kilos] }",
        "4",
        "5",
        "5 kilos",
    );
}

#[test]
fn a_derived_fact_may_be_mocked_or_left_unknown() {
    let text = "lore/trees.lute\nbeat: climb\nstate: { occasion.target: wyn }\n$\nexpect: { eligible: true }";
    judges(
        text,
        "facts: [climber(wyn)]",
        "derive: false\nfacts: ['carries(wyn, ladder)']",
        "undecided",
    );
}

#[test]
fn an_undecided_guard_stops_the_walk_unless_its_option_is_chosen() {
    let scene = "---\nkind: scene\nid: up\n---\n## Up\n<branch id=\"who\">\n\
        <choice id=\"wyn\" text=\"Wyn\" when=\"holds('climber', ['wyn'])\">\n@wyn: Up.\n</choice>\n\
        <choice id=\"nobody\" text=\"Nobody\">\n@odo: Stay.\n</choice>\n</branch>\n";
    let run = |keys: &str| {
        let test = format!("file: up.lute\nderive: false\n{keys}");
        orchard_with(&[("up.lute", scene), ("a.test.yaml", &test)]).run(&["test"], "")
    };
    assert_said(&run(""), 1, "the guard of `wyn` undecided");
    let chosen =
        "choose: { who: wyn }\nexpect: { options: { who: [nobody] }, transcriptContains: [Up] }";
    assert_said(&run(chosen), 0, "1 passed");
}

#[test]
fn a_bridge_call_with_no_answer_leaves_its_result_unknown() {
    let text = "lore/trees.lute\nbeat: shake\n$\nexpect: { end: complete, state: { scene.roll.bough.won: true } }";
    judges(
        text,
        "bridges: { roll: [{ won: true }] }",
        "",
        "end: expected complete, got incomplete",
    );
    tests(
        "lore/trees.lute\nbeat: shake\nbridges: { roll: [{}] }",
        1,
        "lacks `won`",
    );
}

#[test]
fn a_missing_document_fails_and_an_unknown_key_is_an_error() {
    tests("scenes/gone.lute", 1, "does not exist");
    tests("scenes/gate.lute\nexpcet: {}", 2, "expcet");
    tests(
        "scenes/gate.lute\nexpect: { winner: gate }",
        2,
        "does not belong in a scenario test",
    );
}

#[test]
fn a_test_starts_from_the_default_that_its_document_refines() {
    let folder = Folder::with(&[
        ("lute.project.yaml", ""),
        (
            "w.schema.yaml",
            "state: { run.pears: { type: int, default: 1 } }",
        ),
        ("a.lute", "---\nuses: w.schema.yaml\n---\n@wyn: Hello."),
        (
            "b.lute",
            "---\nextends: w.schema.yaml\nstate: { run.pears: { type: int, default: 4 } }\n---\n@wyn: Hello.",
        ),
        (
            "a.test.yaml",
            "file: a.lute\nexpect: { state: { run.pears: 1 } }",
        ),
        (
            "b.test.yaml",
            "file: b.lute\nexpect: { state: { run.pears: 4 } }",
        ),
    ]);
    assert_said(&folder.run(&["test"], ""), 0, "2 passed");
}

#[test]
fn a_test_finds_its_document_in_a_compiled_story() {
    let folder = orchard_with(&[(
        "more/a.test.yaml",
        "file: ../scenes/gate.lute\nexpect: { state: { run.apples: 1 } }",
    )]);
    assert_eq!(folder.run(&["bundle", "-o", "dist"], "").status, Some(0));
    assert_said(&folder.run(&["test", "dist", "more"], ""), 0, "1 passed");
}

#[test]
fn a_quote_may_stand_in_the_attribute_of_a_line_to_find() {
    let line = r#"@wyn{as="Old \"Pip\""}: Hello."#;
    let folder = Folder::with(&[
        ("lute.project.yaml", ""),
        ("a.lute", line),
        (
            "a.test.yaml",
            &format!("file: a.lute\nexpect: {{ transcriptContains: ['{line}'] }}"),
        ),
    ]);
    assert_said(&folder.run(&["test"], ""), 0, "1 passed");
}

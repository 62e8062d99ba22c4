//! Each key of a play script does what it says.

use crate::{assert_said, orchard_with, run_file};

#[track_caller]
pub fn plays(script: &str, status: i32, words: &str) {
    assert_said(&run_file("a.play.yaml", script), status, words);
}

#[track_caller]
pub fn passes(script: &str) {
    plays(script, 0, "1 passed");
}

/// The script passes with `right` in place of `$`, and with `wrong` it reports `miss`.
#[track_caller]
pub fn judges(script: &str, right: &str, wrong: &str, miss: &str) {
    passes(&script.replace('$', right));
    plays(&script.replace('$', wrong), 1, miss);
}

#[test]
fn a_branch_takes_its_list_in_turn_and_a_step_decides_for_itself() {
    let script = "choose: { work: [pick, help] }\n\
        steps: [{ occasion: start }, { occasion: start, choose: { work: pick }, repeat: 2 }, \
        { occasion: start, repeat: $ }]\nexpect: { state: { run.apples: 3 }, quests: { errand: active } }";
    judges(
        script,
        "1",
        "2",
        "step 3 [2/2] at start: `choose.work` has run out",
    );
}

#[test]
fn a_hub_replays_its_list_at_each_visit_or_takes_a_list_for_each() {
    let script = "steps: [{ scene: shed, choose: { shelf: $ } }]\n\
        expect: { transcriptContains: [\"sticks.\\n@narrator: All bent.\"] }";
    judges(script, "[nails, out]", "[jars, out]", "no such line");
    judges(script, "[[out], [nails, out]]", "nails", "has run out");
}

#[test]
fn a_timed_choice_runs_out_in_either_spelling() {
    let lands = "\nexpect: { transcriptContains: [It lands] }";
    judges(
        &format!("steps: [{{ occasion: wasp, $ }}]{lands}"),
        "timeout: true",
        "choose: { sting: duck }",
        "no such line",
    );
    passes(&format!(
        "choose: {{ sting: {{ timeout: true }} }}\nsteps: [{{ occasion: wasp }}]{lands}"
    ));
    plays(
        "steps: [{ advance: slot, timeout: true }]",
        1,
        "met no timed choice",
    );
}

#[test]
fn bridge_answers_are_taken_from_the_step_and_then_from_the_script() {
    passes(
        "bridges: { roll: [{ won: true }] }
steps:
  - occasion: shake
    bridges: { roll: [{ fields: { won: false }, writes: { state: [{ path: run.apples, add: 1 }] } }] }
    expect: { state: { run.apples: 1 } }
  - { occasion: shake, expect: { state: { run.apples: 6 } } }",
    );
    plays(
        "steps: [{ occasion: shake }]",
        1,
        "bridges: { roll: [{ won: … }] }",
    );
    plays(
        "steps: [{ occasion: shake, bridges: { roll: [{ won: true }, { won: true }] } }]",
        1,
        "no call took answer 2",
    );
    plays(
        "steps: [{ occasion: shake, bridges: { roll: [{ won: 3 }] } }]",
        2,
        "won",
    );
    plays(
        "bridges: { rol: [] }\nsteps: [{ end: true }]",
        2,
        "did you mean `roll`?",
    );
}

#[test]
fn the_engine_writes_accepts_fires_events_and_starts_runs() {
    passes(
        "steps:
  - engine: { state: { run.apples: { add: 10 } }, facts: ['carries(odo, ladder)'], accept: [errand] }
    repeat: 1
    expect: { facts: [climber(odo)], quests: { errand: active } }
  - event: frost
  - { occasion: weigh, payload: { kilos: 7 } }
  - engine: { state: { run.apples: { add: 10 } }, retract: ['carries(odo, _)'] }
    expect: { notFacts: [climber(odo)], quests: { harvest: complete } }
  - newRun: { state: { run.apples: 2 } }
    expect: { state: { run.apples: 2, prev.run.apples: 20, user.harvests: 1 } }
  - newRun: true
expect: { state: { run.apples: 0 }, transcriptContains: [Cover the saplings, That is 7 kilos] }",
    );
}

#[test]
fn a_script_starts_from_a_save() {
    let cellar = "facts: ['carries(wyn, key)']\n$\nsteps: [{ occasion: cellar, expect: { winner: cellar } }]";
    judges(
        cellar,
        "visited: [gate]",
        "visited: [gate]\npresented: { user: [cellar] }",
        "got none",
    );
    let board = "entriesRead: { $: [trees.notice] }\n\
        steps: [{ occasion: board, pick: trees.reply, expect: { offered: [notice], winner: reply } }]";
    judges(
        board,
        "user",
        "run",
        "offered: expected notice, got [reply]",
    );
    passes(
        "state: { run.apples: 20 }\nquests: { harvest: failed }\n\
            steps: [{ occasion: board, pick: none, expect: { winner: none, quests: { harvest: failed } } }]",
    );
    judges(
        "derive: $\nfacts: ['carries(wyn, ladder)']\nsteps: [{ end: true }]\nexpect: { facts: [climber(wyn)] }",
        "true",
        "false",
        "climber(wyn): expected holds",
    );
}

#[test]
fn an_include_is_spliced_in_with_its_own_answers_and_label() {
    let folder = orchard_with(&[
        (
            "plays/a.play.yaml",
            "choose: { work: help }\n\
                steps:\n  - { include: steps/day.yaml, repeat: 2, label: daily, choose: { work: [pick, pick] } }\n",
        ),
        (
            "plays/steps/day.yaml",
            "steps:\n  - include: gate.yaml\n  - occasion: start\n    expect: { state: { run.apples: 2 } }\n",
        ),
        ("plays/steps/gate.yaml", "- occasion: start\n"),
    ]);
    let ran = folder.run(&["test"], "");
    assert_said(
        &ran,
        1,
        "day.yaml:3: step 4 (daily) at start: state run.apples: expected 2, got 4",
    );
    assert!(!ran.stdout.contains("step 2"));
}

#[test]
fn includes_cannot_loop_explode_or_leave_the_story() {
    plays("steps: [{ include: a.play.yaml }]", 2, "cycle");
    plays("steps: [{ include: .. }]", 2, "outside");
    let folder = orchard_with(&[
        ("a.play.yaml", "steps: [{ include: b.yaml, repeat: 2000 }]"),
        ("b.yaml", "- { event: frost, repeat: 2000 }"),
    ]);
    assert_said(&folder.run(&["test"], ""), 2, "more than 1000000 steps");
}

#[test]
fn a_script_that_cannot_be_run_says_where_and_why() {
    for (script, words) in [
        ("steps: []", "`steps` is empty"),
        (
            "steps:\n  - occasion: start\n    chose: {}",
            "a.play.yaml:3:5",
        ),
        (
            "steps:\n  - end: true\n  - label: x",
            "a.play.yaml:3: a step needs one of",
        ),
        (
            "steps: [{ occasion: start, event: frost }]",
            "`event` cannot stand beside `occasion`",
        ),
        (
            "steps: [{ event: frost, expect: { winner: gate } }]",
            "`expect.winner` does not belong beside `event`",
        ),
        (
            "steps: [{ end: true }]\nexpect: { winner: gate }",
            "does not belong at the top level",
        ),
        ("steps: [{ occasion: strat }]", "strat"),
        ("steps: [{ occasion: talk, target: npc.bob }]", "npc.bob"),
        ("steps: [{ advance: 0 }]", "`advance` is"),
        ("steps: [{ event: frost, repeat: 0 }]", "`repeat` is"),
        (
            "steps: [{ engine: { state: { run.apples: many } } }]",
            "run.apples",
        ),
        (
            "state: { run.pears: 1 }\nsteps: [{ end: true }]",
            "run.pears",
        ),
    ] {
        plays(script, 2, words);
    }
}

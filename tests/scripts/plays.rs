//! Each key of a play script does what it says, and each expectation can fail.

use crate::{assert_said, orchard_with, run_file};

#[track_caller]
fn plays(script: &str, status: i32, words: &str) {
    assert_said(&run_file("a.play.yaml", script), status, words);
}

#[track_caller]
fn passes(script: &str) {
    plays(script, 0, "1 passed");
}

/// The script passes with `right` in place of `$`, and with `wrong` it reports `miss`.
#[track_caller]
fn judges(script: &str, right: &str, wrong: &str, miss: &str) {
    passes(&script.replace('$', right));
    plays(&script.replace('$', wrong), 1, miss);
}

const AT_GATE: &str = "steps: [{ occasion: start, choose: { work: pick }, expect: { $ } }]";
const AFTER_GATE: &str = "steps: [{ occasion: start, choose: { work: pick } }]\nexpect: { $ }";

#[test]
fn a_miss_names_the_file_the_line_the_step_and_both_values() {
    let script = "choose: { work: pick }\n\
        steps:\n  - occasion: start\n  - label: again\n    occasion: talk\n    target: npc.wyn\n    expect: { winner: gate }\n";
    plays(
        script,
        1,
        "a.play.yaml:4: step 2 (again) at talk npc.wyn: winner: expected gate, got trees.nod",
    );
}

#[test]
fn the_winner_is_judged() {
    judges(
        AT_GATE,
        "winner: gate",
        "winner: none",
        "winner: expected none, got gate",
    );
    let at_noon = "steps: [{ advance: slot }, { advance: slot, expect: { winner: $ } }]";
    judges(
        at_noon,
        "none",
        "trees.lunch",
        "expected trees.lunch, got none",
    );
}

#[test]
fn what_was_offered_is_judged_after_the_writes_of_the_same_step() {
    let script = "steps: [{ occasion: talk, target: npc.odo, engine: { state: { run.apples: 1 } }, expect: { $ } }]";
    judges(
        script,
        "offered: [trees.aside, trees.nod]",
        "offered: [gate]",
        "offered: expected gate, got [",
    );
    judges(
        script,
        "notOffered: [gate]",
        "notOffered: [trees.aside]",
        "notOffered: expected no trees.aside",
    );
    judges(
        script,
        "winner: trees.nod",
        "winner: trees.aside",
        "got trees.nod",
    );
}

#[test]
fn presentations_are_judged_in_order_by_member_and_by_occasion() {
    let script = "facts: ['carries(wyn, ladder)', 'carries(odo, ladder)']\nsteps: [{ advance: day, expect: { presented: $ } }]";
    judges(
        script,
        "[trees.dusk, trees.climb for wyn, trees.climb]",
        "[trees.dusk, trees.climb for odo, trees.climb]",
        "got [trees.dusk, trees.climb for wyn, trees.climb for odo]",
    );
    judges(
        script,
        "{ dusk: [trees.dusk] }",
        "{ dusk: [] }",
        "presented dusk: expected [], got [trees.dusk]",
    );
    plays(
        &script.replace('$', "{ dusc: [] }"),
        2,
        "did you mean `dusk`?",
    );
    plays(
        &script.replace('$', "[trees.climb for oddo]"),
        2,
        "did you mean `odo`?",
    );
}

#[test]
fn a_beat_that_moves_the_clock_is_the_winner_of_its_own_step() {
    let nap = "---\nkind: scene\nid: nap\non: wasp\npriority: 1\nadvances: slot\n---\n## Nap\n@wyn: Zzz.\n";
    let script = "steps: [{ occasion: wasp, expect: { winner: nap, clock: { slot: noon } } }]\n\
        expect: { transcriptContains: [Bread and cheese] }";
    assert_said(
        &orchard_with(&[("nap.lute", nap), ("a.play.yaml", script)]).run(&["test"], ""),
        0,
        "1 passed",
    );
}

#[test]
fn the_open_options_are_judged_as_a_set() {
    judges(
        AT_GATE,
        "options: { work: [help, pick] }",
        "options: { work: [pick] }",
        "expected [pick], got [help, pick]",
    );
    plays(
        &AT_GATE.replace('$', "options: { shelf: [] }"),
        1,
        "no such menu",
    );
}

#[test]
fn the_world_is_judged_after_a_step_and_at_the_end() {
    for script in [AT_GATE, AFTER_GATE] {
        judges(
            script,
            "state: { run.apples: 1 }",
            "state: { run.apples: '1' }",
            "state run.apples: expected \"1\", got 1",
        );
        judges(
            script,
            "quests: { harvest: active }",
            "quests: { errand: active }",
            "expected active, got unset",
        );
        judges(
            script,
            "facts: [climber(wyn)]",
            "facts: [climber(odo)]",
            "expected holds, got does not hold",
        );
        judges(
            script,
            "notFacts: [climber(odo)]",
            "notFacts: [climber(wyn)]",
            "expected does not hold, got holds",
        );
    }
}

#[test]
fn a_misspelt_name_cannot_make_a_negative_expectation_hold() {
    plays(
        &AT_GATE.replace('$', "notFacts: [climbr(odo)]"),
        1,
        "climbr",
    );
    plays(
        &AT_GATE.replace('$', "notOffered: [gat]"),
        2,
        "did you mean `gate`?",
    );
    plays(
        &AT_GATE.replace('$', "quests: { erand: unset }"),
        1,
        "did you mean `errand`?",
    );
    plays(
        &AFTER_GATE.replace('$', "transcriptLacks: ['@odo{emotoin=\"glad\"}: You']"),
        2,
        "did you mean `emotion`?",
    );
    plays(
        &AFTER_GATE.replace('$', "transcriptLacks: ['@odo{emotion=\"gladd\"}: You']"),
        2,
        "did you mean `glad`?",
    );
}

#[test]
fn the_transcript_is_matched_by_speaker_and_attributes() {
    judges(
        AFTER_GATE,
        "transcriptContains: ['@odo: You came.']",
        "transcriptContains: ['@odo: You come.']",
        "nearest: @odo{emotion=\"glad\"}: You came.",
    );
    judges(
        AFTER_GATE,
        "transcriptLacks: ['Find my key']",
        "transcriptLacks: ['ladder']",
        "transcriptLacks: expected no \"ladder\"",
    );
    judges(
        AFTER_GATE,
        "transcriptContains: ['@odo{emotion=\"glad\"}: You', '@wyn{mono}: The']",
        "transcriptContains: ['@odo{emotion=\"cross\"}: You']",
        "no such line",
    );
    judges(
        AFTER_GATE,
        "transcriptContains: [\"came.\\n@wyn: The\"]",
        "transcriptContains: [\"came.\\n@odo: Take\"]",
        "no such line",
    );
}

#[test]
fn the_clock_moves_in_every_form_and_is_judged() {
    let script = "steps: [{ advance: 2 }, { advance: { to: noon } }, \
        { advance: { to: { weekday: 0, slot: night } }, expect: { clock: { $ } } }]";
    judges(
        script,
        "day: 3, slot: night, weekday: Pick, ended: false",
        "day: 2",
        "clock day: expected 2, got 3",
    );
    judges(
        script,
        "weekday: 0",
        "weekday: Press",
        "clock weekday: expected Press, got Pick",
    );
    judges(script, "slot: night", "slot: noon", "clock slot");
    plays(&script.replace('$', "ended: true"), 1, "clock ended");
    plays("steps: [{ advance: slot, repeat: 10 }]", 1, "E-CLOCK-END");
}

#[test]
fn a_closed_gate_stops_the_play_unless_the_refusal_is_expected() {
    plays("steps: [{ occasion: cellar }]", 1, "E-OCCASION-GATE");
    let script = "facts: [$]\nsteps: [{ occasion: cellar, expect: { refused: E-OCCASION-GATE } }, { advance: slot }]";
    judges(
        script,
        "",
        "'carries(wyn, key)'",
        "refused: expected E-OCCASION-GATE, got an accepted raise",
    );
}

#[test]
fn each_kind_of_end_is_judged() {
    judges(
        AFTER_GATE,
        "end: complete",
        "end: terminal",
        "end: expected terminal, got complete",
    );
    passes("steps: [{ engine: { state: { run.sold: true } } }]\nexpect: { end: terminal }");
    judges(
        "steps: [{ occasion: start }]\nexpect: { $ }",
        "end: incomplete",
        "",
        "no decision for `work`, which offers [pick, help]",
    );
    judges(
        "steps: [{ occasion: start, choose: { work: sell } }]\nexpect: { $ }",
        "end: error",
        "",
        "gate.lute:12",
    );
}

#[test]
fn a_play_that_stops_reports_why_and_not_what_follows_from_it() {
    let ran = run_file(
        "a.play.yaml",
        "steps: [{ occasion: start, expect: { state: { run.apples: 1 } } }]\nexpect: { facts: [climber(wyn)] }",
    );
    assert_said(&ran, 1, "no decision for `work`");
    assert!(!ran.stdout.contains("expected"), "{}", ran.stdout);
    plays(
        "steps: [{ occasion: start }]\nexpect: { end: incomplete, facts: [climber(wyn)] }",
        1,
        "expected holds",
    );
}

#[test]
fn an_expectation_that_is_never_reached_is_a_miss() {
    judges(
        "steps: [{ end: true }, { occasion: start$ }]",
        "",
        ", expect: { winner: gate }",
        "not reached: 1",
    );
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

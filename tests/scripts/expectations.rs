//! Each expectation of a play script can hold and can fail.

use crate::plays::{judges, passes, plays};
use crate::{assert_said, orchard_with, run_file};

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
fn the_engine_may_still_write_when_the_game_is_over() {
    let steps = "steps: [{ engine: { state: { run.sold: true } } }, { engine: { state: { run.sold: false } } }]";
    passes(&format!(
        "{steps}\nexpect: {{ end: complete, state: {{ run.sold: false }} }}"
    ));
}

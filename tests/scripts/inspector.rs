//! The inspector's commands, typed in plain mode and on the full screen.

use crate::pty::{ENTER, ESC};
use crate::support::assert_in_order;
use crate::{orchard_with, play, terminal};

/// What is printed when these lines are typed at the gate's menu.
fn at_the_gate(lines: &[&str]) -> String {
    play(&orchard_with(&[]), &["--debug", "--scene", "gate"], lines).stdout
}

#[track_caller]
fn answers(command: &str, reply: &str) {
    let typed = format!("inspect {command}");
    assert_in_order(&at_the_gate(&[&typed]), &[&typed, reply]);
}

/// Types a command once the gate scene is over, and expects these words after it.
#[track_caller]
fn then_shows(commands: &[&str], words: &str) {
    let typed: Vec<_> = commands
        .iter()
        .map(|command| format!("inspect {command}"))
        .collect();
    let lines: Vec<_> = ["1"]
        .into_iter()
        .chain(typed.iter().map(String::as_str))
        .collect();
    assert_in_order(&at_the_gate(&lines), &[lines.last().unwrap(), words]);
}

#[test]
fn it_is_off_unless_asked_for() {
    let ran = play(&orchard_with(&[]), &["--scene", "gate"], &["inspect where"]);
    assert!(ran.stdout.contains("Pick apples") && !ran.stdout.contains("gate.lute"));
}

#[test]
fn it_shows_the_place_and_the_world() {
    answers("where", "gate.lute:12:1");
    answers("state APPLES", "run.apples = 0\n");
    answers(
        "quests",
        "harvest: active\n  fill: waits for run.apples >= 20",
    );
    answers("clock", "Day 1, Pick, dawn");
    then_shows(&["facts"], "carries(wyn, ladder)\nclimber(wyn)");
}

#[test]
fn it_says_why_a_beat_may_not_play_and_what_the_condition_reads() {
    answers(
        "why trees.aside",
        "`when` is false: run.apples > 0 (run.apples is 0)",
    );
    answers(
        "beats bell",
        "for odo: `when` is false: holds('climber', [occasion.target]) (climber(odo) does not hold)",
    );
    answers("beats talk npc.wyn", "trees.nod: eligible");
    answers("why cellar", "(carries(wyn, key) does not hold)");
}

#[test]
fn it_evaluates_expressions() {
    then_shows(&["eval run.apples * 10 + 4"], "14\n");
    answers("eval holds('climber', ['wyn']) ? 'up' : 'down'", "\"down\"");
    answers("eval 1 +", "expected a value");
}

#[test]
fn a_slip_gets_a_suggestion() {
    answers("stat", "did you mean `state`?");
    answers("eval run.aples", "did you mean `run.apples`?");
    answers("why celar", "did you mean `cellar`?");
    answers("beats tlak", "did you mean `talk`?");
    answers("set run.apples = many", "run.apples");
    answers("raise talk odo", "did you mean `npc.odo`?");
    answers("why", "Type: why BEAT");
}

#[test]
fn it_writes_state_and_facts_and_accepts_quests() {
    then_shows(
        &["set run.apples = 7", "set run.apples += 2", "state apples"],
        "run.apples = 9",
    );
    then_shows(
        &[
            "assert carries(odo, ladder)",
            "retract carries(wyn, _)",
            "facts",
        ],
        "\ncarries(odo, ladder)\nclimber(odo)\n",
    );
    then_shows(&["accept errand", "quests errand"], "errand: active");
}

#[test]
fn it_raises_fires_and_moves_the_clock() {
    then_shows(&["raise talk npc.odo"], "Odo nods.");
    then_shows(&["raise weigh kilos=3"], "That is 3 kilos.");
    then_shows(&["raise board pick=notice"], "Pickers wanted.");
    then_shows(&["raise cellar"], "raised only when");
    then_shows(&["event frost"], "Cover the saplings");
    then_shows(&["advance night"], "Day 1, Pick, night");
    then_shows(&["scene cellar"], "Barrels line the wall.");
}

#[test]
fn a_write_in_the_middle_of_a_scene_waits_for_its_end() {
    let shown = at_the_gate(&["inspect set run.apples = 7", "1", "inspect state apples"]);
    assert_in_order(
        &shown,
        &[
            "when the scene is over",
            "Take the ladder",
            "run.apples = 7",
        ],
    );
}

#[cfg(unix)]
#[test]
fn the_full_screen_lends_the_terminal_to_the_editor_at_the_line() {
    let folder = orchard_with(&[]);
    let editor = r#"sh -c 'echo "editing $1 ${2##*/}"; read -r line' editor"#;
    let mut pty = terminal(
        &folder,
        &["--debug", "--scene", "gate"],
        &[("VISUAL", editor)],
    );
    pty.wait_for("You came.");
    pty.press("i");
    pty.wait_for("gate.lute:10:1");
    pty.send(&format!("edit{ENTER}"));
    pty.wait_for("editing +10 gate.lute");
    pty.send(ENTER);
    pty.wait_for("Opening");
    pty.press(ESC);
    pty.wait_for("You came.");
}

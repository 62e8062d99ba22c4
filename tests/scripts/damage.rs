//! No script, scenario test or inspector line makes the tools panic, however it is damaged.

use std::path::Path;

use lute_tui::author::inspector::{Console, Sources};
use lute_tui::author::script::Subject;
use lute_tui::author::suite::{Case, Kind, Status, run_cases};
use lute_tui::player::{Inspection, Inspector};
use lute_tui::runtime::Seed;

use crate::{ORCHARD, assert_said, load_orchard, orchard_with, run_file};

const SCRIPT: &str = "state: { run.apples: 1 }
choose: { work: [pick, help], shelf: [[out], [jars, out]] }
bridges: { roll: [{ won: true }] }
steps:
  - { occasion: start, repeat: 2, expect: { winner: gate, offered: [gate] } }
  - { advance: { to: noon }, engine: { facts: ['carries(odo, key)'] }, expect: { clock: { slot: noon } } }
  - { scene: shed }
  - { occasion: shake }
  - { newRun: { state: { run.apples: { add: 2 } } } }
expect: { transcriptContains: ['@odo{emotion=\"glad\"}: You'] }
";
const SCENARIO: &str = "file: lore/trees.lute
beat: nod
state: { occasion.target: odo }
occasions: [talk@npc.odo]
expect: { eligible: { lunch: { false: when } }, facts: [], end: complete }
";
const COMMANDS: [&str; 5] = [
    "eval run.apples / 1 + size([1])",
    "raise weigh kilos=3",
    "set run.apples += 2",
    "beats talk npc.odo",
    "advance 2",
];
const PIECES: [&str; 16] = [
    "",
    "0",
    "-1",
    "9223372036854775807",
    "1e999",
    "é",
    "\u{1b}",
    "[",
    "}",
    "'",
    "\"",
    "null",
    ": ",
    "\n",
    "@",
    " for ",
];

fn rounds() -> u64 {
    300 * std::env::var("LUTE_FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Replaces one word, or what follows it, with a piece or another word.
fn damaged(text: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let words: Vec<_> = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let (old, other) = (
        random.choice(&words).unwrap(),
        random.choice(&words).unwrap(),
    );
    let piece = random.choice(PIECES).unwrap();
    let new = random
        .choice([
            piece.to_owned(),
            format!("{old}{piece}"),
            (*other).to_owned(),
        ])
        .unwrap();
    text.replacen(old, &new, 1)
}

#[test]
fn a_damaged_test_passes_fails_or_is_refused() {
    let (runtime, folder) = (load_orchard(), orchard_with(&[]));
    let subject = Subject::new(&runtime, None, folder.path());
    for (kind, text) in [(Kind::Play, SCRIPT), (Kind::Scenario, SCENARIO)] {
        let status = |text: &str| {
            let case = Case {
                path: folder.write("a.yaml", text),
                kind,
                is_named: true,
            };
            run_cases(vec![case], &subject).remove(0).status
        };
        assert!(matches!(status(text), Status::Passed), "{:?}", status(text));
        let statuses: Vec<_> = (0..rounds())
            .map(|seed| status(&damaged(text, seed)))
            .collect();
        assert!(
            statuses
                .iter()
                .any(|status| matches!(status, Status::Failed(_)))
        );
        assert!(
            statuses
                .iter()
                .any(|status| matches!(status, Status::Invalid(_)))
        );
    }
}

#[test]
fn a_damaged_inspector_line_gets_a_reply() {
    let runtime = load_orchard();
    let (state, _) = runtime.begin(&Seed::default()).unwrap();
    let mut console = Console::new(Sources::new(Path::new(ORCHARD).to_owned(), None));
    for (seed, command) in (0..rounds()).zip(COMMANDS.iter().cycle()) {
        let line = damaged(command, seed);
        let reply = console.run(
            &line,
            &Inspection {
                runtime: &runtime,
                state: &state,
                place: None,
            },
        );
        assert!(!reply.text.is_empty(), "{line:?}");
    }
}

#[test]
fn a_script_nested_without_end_is_refused() {
    let script = format!("# deep\nsteps: {}", "[".repeat(1_000_000));
    assert_said(
        &run_file("a.play.yaml", &script),
        2,
        "a.play.yaml:2:264: brackets nest too deep",
    );
}

//! `--scene`, `--from` and `--record`.

use crate::support::assert_in_order;
use crate::{assert_said, orchard_with, play};

const TWO_APPLES: &str =
    "steps: [{ occasion: start, choose: { work: pick }, repeat: 2, expect: { winner: none } }]";

#[test]
fn a_scene_plays_at_once_though_it_is_not_eligible() {
    let ran = play(&orchard_with(&[]), &["--scene", "cellar"], &[]);
    assert_said(&ran, 0, "Barrels line the wall.");
    assert!(!ran.stdout.contains("New game"));
    assert_said(
        &play(&orchard_with(&[]), &["--scene", "celar"], &[]),
        2,
        "did you mean `cellar`?",
    );
}

#[test]
fn play_goes_on_in_the_world_that_a_script_leaves() {
    let folder = orchard_with(&[("a.play.yaml", TWO_APPLES)]);
    let ran = play(&folder, &["--from", "a.play.yaml"], &[]);
    assert_said(&ran, 0, "What next?");
    assert!(!ran.stdout.contains("You came."));
    assert_said(
        &play(&folder, &["--from", "a.play.yaml", "--scene", "gate"], &[]),
        0,
        "3. Sell the orchard\n",
    );
}

#[test]
fn a_script_may_leave_off_at_a_menu_but_not_at_an_error() {
    let folder = orchard_with(&[
        ("a.play.yaml", "steps: [{ occasion: start }]"),
        ("b.play.yaml", "steps: [{ occasion: cellar }]"),
    ]);
    assert_said(
        &play(&folder, &["--from", "a.play.yaml"], &["2"]),
        0,
        "Find my key",
    );
    assert_said(
        &play(&folder, &["--from", "b.play.yaml"], &[]),
        2,
        "b.play.yaml:1: step 1 at cellar",
    );
}

#[test]
fn a_recording_passes_as_a_test_and_leaves_out_what_was_undone() {
    let folder = orchard_with(&[]);
    play(
        &folder,
        &["--record", "plays/a.play.yaml"],
        &["1", "1", "rollback", "2"],
    );
    let script = folder.read("plays/a.play.yaml");
    assert_in_order(&script, &["occasion: start", "work: help", "end: complete"]);
    assert!(!script.contains("pick"));
    assert_said(&folder.run(&["test"], ""), 0, "1 passed");
}

#[test]
fn a_recording_may_carry_on_from_itself() {
    let folder = orchard_with(&[]);
    play(&folder, &["--record", "a.play.yaml"], &["1"]);
    play(
        &folder,
        &[
            "--from",
            "a.play.yaml",
            "--record",
            "a.play.yaml",
            "--debug",
        ],
        &["1", "inspect event frost"],
    );
    assert_in_order(
        &folder.read("a.play.yaml"),
        &["occasion: start", "work: pick", "event: frost"],
    );
}

#[test]
fn a_recording_replaces_no_other_file_and_an_empty_one_replaces_nothing() {
    let folder = orchard_with(&[("a.play.yaml", TWO_APPLES)]);
    assert_said(
        &play(&folder, &["--record", "a.play.yaml"], &["1", "1"]),
        2,
        "is not a recording",
    );
    assert_eq!(folder.read("a.play.yaml"), TWO_APPLES);
    play(&folder, &["--record", "b.play.yaml"], &["1", "1"]);
    assert_said(
        &play(&folder, &["--record", "b.play.yaml"], &[]),
        0,
        "nothing was recorded",
    );
    assert!(folder.read("b.play.yaml").contains("work: pick"));
}

#[test]
fn an_authors_sitting_leaves_the_saves_alone() {
    let folder = orchard_with(&[("a.play.yaml", TWO_APPLES)]);
    play(&folder, &["--data-dir", ".data"], &["1", "save 1"]);
    let files = || {
        let entries = walkdir::WalkDir::new(folder.join(".data"))
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        entries
            .filter_map(|entry| Some((std::fs::read(entry.path()).ok()?, entry.into_path())))
            .collect::<Vec<_>>()
    };
    let before = files();
    assert!(!before.is_empty());
    for options in [
        "--watch",
        "--debug",
        "--scene=gate",
        "--from=a.play.yaml",
        "--record=b.play.yaml",
    ] {
        let ran = play(
            &folder,
            &["--data-dir", ".data", options],
            &["1", "2", "save 1"],
        );
        assert_said(&ran, 0, "Saved");
        assert!(files() == before, "{options}");
    }
}

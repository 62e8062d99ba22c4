//! Saves of stories that are moved, copied and edited.

use std::fs;

use crate::support::ferry::{CROSSING, ferry};
use crate::support::{Folder, assert_in_order};
use crate::{on_terminal, play, story_folder};

/// The ferry story with a save at its second choice.
fn saved_ferry() -> Folder {
    let home = ferry();
    play(&home, "ferry --data-dir data", "1|4|save 1");
    home
}

fn edit(home: &Folder, story: &str) {
    home.write(
        &format!("{story}/crossing.lute"),
        CROSSING.replace("slides past", "misses you"),
    );
}

#[test]
fn a_moved_story_keeps_its_saves() {
    let home = saved_ferry();
    fs::rename(home.join("ferry"), home.join("renamed")).unwrap();
    assert!(
        play(&home, "renamed --data-dir data", "load 1|1")
            .stdout
            .contains("The barge slides past.")
    );
}

#[test]
fn an_edited_story_carries_its_saves_over() {
    let home = saved_ferry();
    edit(&home, "ferry");
    let transcript = play(&home, "ferry --data-dir data", "saves|load 1|y|1").stdout;
    assert_in_order(
        &transcript,
        &[
            "Slot 1: ",
            "earlier version",
            "Type y or n.",
            "The barge misses you.",
        ],
    );
}

#[test]
fn a_save_that_no_longer_fits_stops_where_it_must_and_is_left_as_it_was() {
    let home = saved_ferry();
    let save = story_folder(&home).join("save-1.json");
    let before = fs::read(&save).unwrap();
    home.write(
        "ferry/crossing.lute",
        CROSSING.replace("id=\"settle\"", "id=\"row\""),
    );
    let ran = play(&home, "ferry --data-dir data", "load 1|y");
    assert!(ran.stderr.contains("settle"), "{ran:?}");
    assert_in_order(&ran.stdout, &["> y", "What do you do?"]);
    assert_eq!(fs::read(&save).unwrap(), before);
}

#[test]
fn read_marks_and_settings_outlast_an_edit() {
    let home = saved_ferry();
    play(&home, "ferry --data-dir data", "language fr|set pace line");
    edit(&home, "ferry");
    let transcript = play(&home, "ferry --data-dir data", "new|y|skip|history").stdout;
    assert_in_order(&transcript, &["Skipped 2 lines.", "Une pièce"]);
}

#[test]
fn a_recompiled_bundle_keeps_its_saves() {
    let home = ferry();
    let compile = || {
        assert_eq!(
            home.run(&["bundle", "ferry", "-o", "dist"], "").status,
            Some(0)
        )
    };
    compile();
    play(&home, "dist --data-dir data", "1|4|save 1");
    edit(&home, "ferry");
    compile();
    assert!(
        play(&home, "dist --data-dir data", "load 1|y|1")
            .stdout
            .contains("The barge misses you.")
    );
}

#[test]
fn another_story_of_the_same_name_has_its_own_slots() {
    let home = saved_ferry();
    home.write(
        "other/ferry/lute.project.yaml",
        "defaults: { luteVersion: \"0.53.0\" }\n",
    );
    home.write(
        "other/ferry/a.lute",
        "---\nkind: scene\nid: a\n---\n\n## A\n\n@narrator: Elsewhere.\n",
    );
    let ran = play(&home, "other/ferry --data-dir data", "saves");
    assert!(ran.stdout.contains("There are no saves."), "{ran:?}");
}

#[test]
fn a_story_both_moved_and_edited_asks_the_reader_once() {
    let home = saved_ferry();
    fs::rename(home.join("ferry"), home.join("ferry-2")).unwrap();
    edit(&home, "ferry-2");
    let piped = play(&home, "ferry-2 --data-dir data", "saves");
    assert!(
        piped.stdout.contains("There are no saves.") && piped.stderr.contains("in a terminal"),
        "{piped:?}"
    );

    let mut terminal = on_terminal(&home, "ferry-2 --plain --data-dir data");
    terminal.wait_for("Is it the same story?");
    terminal.send("y\nquit\n");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert!(
        play(&home, "ferry-2 --data-dir data", "saves")
            .stdout
            .contains("Slot 1: ")
    );
}

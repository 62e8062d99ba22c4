//! The forms a story comes in, and what is said when it cannot be loaded.

use std::fs;

use crate::play;
use crate::support::ferry::{CROSSING, ferry};
use crate::support::{Folder, assert_in_order};

const BINDINGS: &str = "bindingsVersion: \"0.53\"\nui: { title: { text: Over the Water } }\n";
const FIRST_SCENE: &str =
    "---\nkind: scene\nid: first\ntitle: First\n---\n\n## Hello\n\n@narrator: It begins.\n";

fn compile(home: &Folder, into: &str) {
    let ran = home.run(&["bundle", "ferry", "-o", into], "");
    assert_eq!(ran.status, Some(0), "{ran:?}");
}

#[test]
fn a_compiled_bundle_plays_as_its_source_does() {
    let home = ferry();
    compile(&home, "ferry/dist");
    let source = play(&home, "ferry", "language fr|1|4|1").stdout;
    assert_in_order(&source, &["Une pièce", "far bank"]);
    assert_eq!(
        play(&home, "ferry/dist", "language fr|1|4|1").stdout,
        source
    );
}

#[test]
fn bindings_are_found_beside_a_project_in_or_above_a_bundle_or_by_option() {
    for (bindings, arguments) in [
        ("ferry/player.bindings.yaml", "ferry"),
        ("ferry/player.bindings.yaml", "ferry/crossing.lute"),
        ("out/dist/bundle/player.bindings.yaml", "out/dist/bundle"),
        ("out/player.bindings.yaml", "out/dist/bundle"),
        ("other/mine.yaml", "ferry --bindings other/mine.yaml"),
    ] {
        let home = ferry();
        compile(&home, "out/dist/bundle");
        home.write(bindings, BINDINGS);
        let ran = play(&home, arguments, "");
        assert!(
            ran.stdout.starts_with("Over the Water\n"),
            "{bindings}: {ran:?}"
        );
    }
}

#[test]
fn a_bundle_that_this_player_cannot_run_is_refused_before_anything_plays() {
    for (field, value, named) in [
        ("irVersion", serde_json::json!("0.54.0"), "0.54"),
        (
            "requiredSemantics",
            serde_json::json!(["lute.dreams/1"]),
            "lute.dreams/1",
        ),
    ] {
        let home = ferry();
        compile(&home, "dist");
        let mut index: serde_json::Value =
            serde_json::from_str(&home.read("dist/project.index.json")).unwrap();
        index[field] = value;
        home.write("dist/project.index.json", index.to_string());
        let ran = play(&home, "dist", "1");
        assert!(
            ran.status == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(named),
            "{ran:?}"
        );
    }
}

#[test]
fn a_first_file_plays_with_no_project_around_it() {
    for (name, text) in [
        ("first.lute", FIRST_SCENE.to_owned()),
        (
            "My scène.LUTE",
            format!("\u{feff}{}", FIRST_SCENE.replace('\n', "\r\n")),
        ),
    ] {
        let ran = Folder::with(&[(name, &text)]).run(&[name, "--no-audio"], "1\n");
        assert!(
            ran.status == Some(0) && ran.stdout.contains("\nIt begins.\n"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_source_error_shows_its_place_and_its_line() {
    let home = ferry();
    home.write(
        "ferry/crossing.lute",
        CROSSING.replace("::sfx{sound=\"horn\"}", "::sfxx{sound=\"horn\"}"),
    );
    let line = 1 + CROSSING
        .lines()
        .position(|line| line.starts_with("::sfx"))
        .unwrap();
    let ran = play(&home, "ferry", "1");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
    assert_in_order(
        &ran.stderr,
        &[&format!("crossing.lute:{line}:"), "::sfxx{sound=\"horn\"}"],
    );
}

#[test]
fn a_mistake_in_the_bindings_is_named_with_its_place() {
    let home = ferry();
    home.write(
        "ferry/player.bindings.yaml",
        "bindingsVersion: \"0.53\"\nsfx: [horn\n",
    );
    let ran = play(&home, "ferry", "1");
    assert!(
        ran.status == Some(2) && ran.stderr.contains("player.bindings.yaml:2:"),
        "{ran:?}"
    );
}

#[test]
fn assets_outside_the_story_are_not_used() {
    let home = ferry();
    home.write(
        "ferry/player.bindings.yaml",
        format!("{BINDINGS}assetsBase: ../\n"),
    );
    let ran = play(&home, "ferry", "1");
    assert!(
        ran.status == Some(0) && ran.stderr.contains("assetsBase is ignored"),
        "{ran:?}"
    );
}

#[test]
fn a_wrong_path_says_what_was_looked_for() {
    let home = ferry();
    for arguments in ["fery", ""] {
        let ran = play(&home, arguments, "");
        assert_eq!(ran.status, Some(2));
        assert_in_order(
            &ran.stderr,
            &[
                "lute.project.yaml",
                "project.index.json",
                ".lute",
                "ferry`",
                "--demo",
            ],
        );
    }
}

#[test]
fn the_demo_plays_from_any_folder_and_keeps_its_saves() {
    let home = Folder::empty();
    assert!(
        play(&home, "--demo --data-dir data", "1|save 1")
            .stdout
            .contains("Slot 1")
    );
    // A cache that was cleared, and now cannot be made.
    let _ = fs::remove_dir_all(home.join(".cache"));
    home.write(".cache", "");
    assert!(
        play(&home, "--demo --data-dir data", "saves")
            .stdout
            .contains("Slot 1: ")
    );
}

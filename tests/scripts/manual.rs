//! The examples of `docs/authoring.md` work as it says.

use crate::support::Folder;
use crate::{assert_said, orchard_with, play};

const MANUAL: &str = include_str!("../../docs/authoring.md");

/// Each fenced block, with the line before it.
fn blocks() -> Vec<(&'static str, &'static str)> {
    let parts: Vec<_> = MANUAL.split("```").collect();
    let block = |pair: &[&'static str]| {
        (
            pair[0].trim_end().lines().last().unwrap(),
            pair[1].split_once('\n').unwrap().1,
        )
    };
    parts
        .chunks(2)
        .filter(|pair| pair.len() == 2)
        .map(block)
        .collect()
}

/// The files that the manual has its reader write.
fn quay() -> Folder {
    let folder = Folder::empty();
    for (before, text) in blocks() {
        if let Some(name) = before.split('`').find(|name| name.starts_with("quay/")) {
            folder.write(name, text);
        }
    }
    folder
}

#[test]
fn the_first_scene_plays_alone_and_in_its_project() {
    let folder = quay();
    assert_said(
        &play(&folder, &["quay", "--watch"], &["1", "1"]),
        0,
        "2 coins left",
    );
    for name in ["lute.project.yaml", "crossing.lute"] {
        std::fs::remove_file(folder.join("quay").join(name)).unwrap();
    }
    assert_said(
        &play(&folder, &["quay/arrival.lute", "--watch"], &["1", "1"]),
        0,
        "Mind the step.",
    );
}

#[test]
fn the_tests_pass_and_one_fails_as_shown_once_the_fare_is_raised() {
    let folder = quay();
    assert_said(&folder.run(&["test", "quay"], ""), 0, "2 passed, 0 failed");
    folder.write(
        "quay/arrival.lute",
        folder.read("quay/arrival.lute").replace("-= 1", "-= 2"),
    );
    let shown = blocks()
        .into_iter()
        .find_map(|(_, text)| text.strip_prefix("$ lute-tui test quay\n"));
    assert_eq!(
        folder.run(&["test", "quay"], "").stdout.replace('\\', "/"),
        shown.unwrap()
    );
}

#[test]
fn every_command_of_the_inspector_is_listed() {
    let shown = play(
        &orchard_with(&[]),
        &["--debug", "--scene", "gate"],
        &["inspect"],
    )
    .stdout;
    let commands = shown
        .lines()
        .find_map(|line| line.strip_prefix("Commands: "))
        .unwrap();
    for command in commands.trim_end_matches('.').split(", ") {
        assert!(MANUAL.contains(&format!("`{command}")), "{command}");
    }
}

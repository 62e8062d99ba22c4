//! Bridges and plugin records through the real program: the form, and the user's programs.
#![allow(clippy::unwrap_used)]

mod corpus;
mod form;
#[cfg(unix)]
mod programs;
#[path = "../support/pty.rs"]
pub mod pty;
#[cfg(unix)]
mod safety;
#[path = "../support/mod.rs"]
pub mod support;
#[cfg(unix)]
mod terminal;

use std::fs;
use std::path::Path;

use support::{Folder, Ran};

/// What the stallholder says for each rank, and the ribbons that it earns.
const RANKS: [(&str, &str, u8); 4] = [
    ("fail", "The peg wins again.", 0),
    ("bronze", "Have a toffee.", 1),
    ("silver", "Have a toffee.", 1),
    ("gold", "The goose is yours.", 2),
];

/// A home folder with a copy of the ring stall in `story`.
fn fairground() -> Folder {
    let (home, story) = (
        Folder::empty(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bridges"),
    );
    for entry in walkdir::WalkDir::new(story.join("story")) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            home.write(
                path.strip_prefix(&story).unwrap().to_str().unwrap(),
                fs::read(&path).unwrap(),
            );
        }
    }
    home
}

/// Starts a new game of the stall, and pipes in `answers`, which are parted by `|`.
fn play(home: &Folder, options: &[&str], answers: &str) -> Ran {
    let input = format!("new\n{}\n", answers.replace('|', "\n"));
    home.run(&[&["story", "--no-audio"], options].concat(), &input)
}

/// A new game of the stall on a terminal, at its first line.
fn on_terminal(home: &Folder, options: &[&str]) -> pty::Pty {
    let mut command = pty::lute_tui(home.path(), [&["story", "--no-audio"], options].concat());
    command.cwd(home.path());
    let mut terminal = pty::Pty::spawn(command, 120, 50);
    terminal.wait_for("New game");
    terminal.press(if options.contains(&"--plain") {
        "1\r"
    } else {
        pty::ENTER
    });
    terminal.wait_for("one peg.");
    terminal
}

/// Writes a shell script that can be run.
#[cfg(unix)]
fn script(home: &Folder, name: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    let path = home.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// The line of a script that answers the stall's bridge.
#[cfg(unix)]
fn answer(rank: &str) -> String {
    format!(r#"echo '{{"fields": {{"score": 70, "rank": "{rank}", "cleared": true}}}}'"#)
}

//! The command line, and what becomes of saves when things go wrong.
#![allow(clippy::unwrap_used)]

#[cfg(unix)]
mod doctor;
#[cfg(unix)]
mod faults;
mod format;
mod help;
mod loading;
#[path = "../support/pty.rs"]
pub mod pty;
#[cfg(unix)]
mod signals;
#[path = "../support/mod.rs"]
pub mod support;
mod updates;

use support::{Folder, Ran};

/// Plays with `arguments` and `answers`, which are parted by spaces and by `|`.
fn play(home: &Folder, arguments: &str, answers: &str) -> Ran {
    let arguments: Vec<_> = arguments.split_whitespace().chain(["--no-audio"]).collect();
    home.run(&arguments, &(answers.replace('|', "\n") + "\n"))
}

/// The player on a terminal, in `home`.
fn on_terminal(home: &Folder, arguments: &str) -> pty::Pty {
    let mut command = pty::lute_tui(
        home.path(),
        arguments.split_whitespace().chain(["--no-audio"]),
    );
    command.cwd(home.path());
    pty::Pty::spawn(command, 160, 60)
}

/// The folder of the one story that has been played with `--data-dir data`.
fn story_folder(home: &Folder) -> std::path::PathBuf {
    let mut stories = std::fs::read_dir(home.join("data/stories")).unwrap();
    stories.next().unwrap().unwrap().path()
}

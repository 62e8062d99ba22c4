//! The author's tools, through the real program: `test`, the inspector, `--watch` and `--record`.
#![allow(clippy::unwrap_used)]

#[path = "../support/pty.rs"]
pub mod pty;
#[path = "../support/mod.rs"]
pub mod support;

mod corpus;
mod damage;
mod expectations;
mod inspector;
mod manual;
mod plays;
mod scenarios;
mod starts;
mod suite;
mod watch;
mod writer;

use std::path::Path;
use std::sync::Arc;

use lute_tui::runtime::Runtime;
use lute_tui::source;
use pty::Pty;
use support::{Folder, Ran};

/// The story that these tests play.
const ORCHARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/orchard");

fn load_orchard() -> Arc<Runtime> {
    let project = source::load(Path::new(ORCHARD), &source::Options::default()).unwrap();
    Arc::new(Runtime::load(project.bundle).unwrap())
}

/// A copy of the story, with these files added.
fn orchard_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    let entries = walkdir::WalkDir::new(ORCHARD)
        .into_iter()
        .map(Result::unwrap);
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let name = entry.path().strip_prefix(Path::new(ORCHARD)).unwrap();
        folder.write(name.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

/// Runs one file, by name, against the story.
fn run_file(name: &str, text: &str) -> Ran {
    orchard_with(&[(name, text)]).run(&["test", ".", name], "")
}

/// Plays through a pipe, with these lines typed.
fn play(folder: &Folder, options: &[&str], lines: &[&str]) -> Ran {
    let typed: String = lines.iter().map(|line| format!("{line}\n")).collect();
    folder.run(&[options, &["--no-audio"]].concat(), &typed)
}

/// Plays on a terminal.
fn terminal(folder: &Folder, options: &[&str], environment: &[(&str, &str)]) -> Pty {
    let mut command = pty::lute_tui(folder.path(), [options, &["--no-audio"]].concat());
    command.cwd(folder.path());
    environment
        .iter()
        .for_each(|(name, value)| command.env(name, value));
    Pty::spawn(command, 100, 30)
}

/// Asserts the exit status of a run, and that it said this.
#[track_caller]
fn assert_said(ran: &Ran, status: i32, words: &str) {
    let said = format!("{}{}", ran.stdout, ran.stderr);
    assert!(
        ran.status == Some(status) && said.contains(words),
        "expected status {status} and {words:?}, got {:?} and:\n{said}",
        ran.status
    );
}

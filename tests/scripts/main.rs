//! The author's tools, through the real program: `test`, the inspector, `--watch` and `--record`.
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
pub mod support;

mod corpus;
mod plays;
mod scenarios;
mod suite;
mod writer;

use std::path::Path;

use support::{Folder, Ran};

/// The story that these tests play.
const ORCHARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/orchard");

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

//! Plain mode, through the real binary.
#![allow(clippy::unwrap_used)]

mod commands;
mod forms;
mod manual;
mod monkey;
#[cfg(unix)]
mod parity;
#[path = "../support/pty.rs"]
pub mod pty;
#[cfg(unix)]
mod speech;
#[path = "../support/mod.rs"]
pub mod support;
#[cfg(unix)]
mod terminal;
mod transcripts;

use support::Folder;

/// The transcript of the ferry story with these answers, which are parted by `|`.
fn play(answers: &str) -> String {
    play_in(&support::ferry::ferry(), &["ferry"], answers)
}

#[track_caller]
fn play_in(home: &Folder, arguments: &[&str], answers: &str) -> String {
    let ran = home.run(
        &[arguments, &["--no-audio"]].concat(),
        &(answers.replace('|', "\n") + "\n"),
    );
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout
}

/// What was printed in reply to the last `typed`, up to the next thing typed.
#[track_caller]
fn reply_to<'a>(transcript: &'a str, typed: &str) -> &'a str {
    let (_, after) = transcript
        .rsplit_once(&format!("\n> {typed}\n"))
        .expect(transcript);
    after.split("\n> ").next().unwrap().trim_end()
}

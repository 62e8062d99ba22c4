//! The program under measurement, and a folder for all that it reads and writes.

use std::io::{Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Result, measure, novel};

pub struct Bench {
    pub binary: PathBuf,
    folder: TempDir,
    rows: String,
}

impl Bench {
    pub fn new(binary: &Path, rows: String) -> Result<Self> {
        Ok(Self {
            binary: binary.canonicalize()?,
            folder: TempDir::new()?,
            rows,
        })
    }

    pub fn wants(&self, row: &str) -> bool {
        row.contains(&self.rows)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A folder that nothing has used yet.
    pub fn fresh_folder(&self) -> Result<PathBuf> {
        Ok(TempDir::new_in(self.folder.path())?.keep())
    }

    /// The novel of that many lines, written on first use.
    pub fn novel(&self, lines: usize) -> Result<PathBuf> {
        let folder = self.path(&format!("novel-{lines}"));
        if !folder.exists() {
            novel::write_lute(&folder, lines)?;
        }
        Ok(folder)
    }

    /// The program with `input` piped in, and no configuration of the user's.
    pub fn command(&self, input: &str) -> Result<Command> {
        let mut typed = tempfile::tempfile()?;
        typed.write_all(input.as_bytes())?;
        typed.rewind()?;
        let mut command = Command::new(&self.binary);
        command
            .env_clear()
            .env("HOME", self.path("home"))
            .stdin(typed);
        Ok(command)
    }

    /// A story's bundle, written on first use.
    pub fn compiled(&self, story: &Path) -> Result<PathBuf> {
        let bundle = story.with_extension("bundle");
        if !bundle.exists() {
            self.run("bundle", story, &["-o", &bundle.to_string_lossy()])?;
        }
        Ok(bundle)
    }

    /// Plays a story in plain mode, taking the first option at each of its `questions`.
    pub fn read_to_the_end(
        &self,
        story: &Path,
        questions: usize,
        options: &[&str],
    ) -> Result<measure::Run> {
        let mut command = self.command(&"1\n".repeat(questions + 1))?;
        let run = measure::run(
            command
                .args(["--plain", "--no-audio"])
                .args(options)
                .arg(story),
        )?;
        let has_ended = run.output.contains("The End");
        Ok(has_ended
            .then_some(run)
            .ok_or("plain mode stopped short of the end")?)
    }

    /// Runs a subcommand on a story.
    pub fn run(&self, subcommand: &str, story: &Path, options: &[&str]) -> Result<measure::Run> {
        measure::run(self.command("")?.arg(subcommand).arg(story).args(options))
    }
}

/// A measurement, or none after saying why not, so that one failure costs only its own cell.
pub fn attempt<T>(what: &str, measure: impl FnOnce() -> Result<T>) -> Option<T> {
    eprintln!("measuring {what}");
    // The terminal helper panics when it has waited too long.
    let outcome = catch_unwind(AssertUnwindSafe(measure)).ok()?;
    outcome
        .inspect_err(|error| eprintln!("failed: {error}"))
        .ok()
}

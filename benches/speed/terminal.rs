//! The full screen in a pseudo-terminal of 120×40, with text that appears at once.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::bench::Bench;
use crate::project::prose;
use crate::pty::{self, ENTER, Pty};
use crate::{Result, measure, novel};

/// How much of a line is looked for on the screen; the rest may be on the next row.
const LINE_START: usize = 40;
/// How long output is still counted after the frame that was waited for.
const AFTERMATH: Duration = Duration::from_millis(2);

pub struct Terminal(pub Pty);

/// What one key cost.
pub struct Frame {
    pub seconds: f64,
    pub bytes: usize,
    /// The length of the line that it showed.
    pub text: usize,
}

impl Terminal {
    /// Starts the program with `home` for its saves and settings.
    pub fn launch(bench: &Bench, home: &Path, arguments: &[&str]) -> Self {
        let mut command = pty::command(&bench.binary, home);
        command.args([
            "--no-audio",
            "--no-plain",
            "--data-dir",
            &home.to_string_lossy(),
        ]);
        command.args(arguments);
        Self(Pty::spawn(command, 120, 40))
    }

    /// Changes settings, through plain mode, for the next sitting in `home`.
    pub fn configure(bench: &Bench, home: &Path, story: &Path, settings: &str) -> Result<()> {
        measure::run(
            bench
                .command(settings)?
                .args(["--no-audio", "--data-dir"])
                .arg(home)
                .arg(story),
        )
        .map(drop)
    }

    /// A first sitting, at the title screen.
    pub fn title(bench: &Bench, story: &Path, options: &[&str]) -> Result<(Self, Instant)> {
        let home = bench.fresh_folder()?;
        Self::configure(bench, &home, story, "set speed instant\nset skip all\n")?;
        let launched = Instant::now();
        let mut terminal = Self::launch(
            bench,
            &home,
            &[&[&*story.to_string_lossy()], options].concat(),
        );
        terminal.0.wait_for("New game");
        Ok((terminal, launched))
    }

    pub fn new_game(bench: &Bench, story: &Path, options: &[&str]) -> Result<Self> {
        let (mut terminal, _) = Self::title(bench, story, options)?;
        terminal.time(ENTER, |screen| !screen.contains("New game"));
        Ok(terminal)
    }

    /// Seconds from sending `keys` to the output after which the screen's text `fits`.
    pub fn time(&mut self, keys: &str, fits: impl Fn(&str) -> bool) -> f64 {
        let (before, sent) = (self.0.received().len(), Instant::now());
        self.0.send(keys);
        let arrived = Cell::new(sent);
        self.0.wait_until(&format!("an answer to {keys:?}"), |pty| {
            arrived.set(Instant::now());
            pty.received().len() > before && fits(&pty.text())
        });
        (arrived.get() - sent).as_secs_f64()
    }

    /// The frame in which `keys` bring up the generated line with this number.
    pub fn show_line(&mut self, keys: &str, number: usize) -> Frame {
        let (before, line) = (self.0.received().len(), prose(number));
        let start: String = line.chars().take(LINE_START).collect();
        let seconds = self.time(keys, |screen| screen.contains(&start));
        self.0.watch(AFTERMATH);
        Frame {
            seconds,
            bytes: self.0.received().len() - before,
            text: line.len(),
        }
    }

    /// Reads the novel's first parts from its first line, and gives the frames of the lines
    /// that follow another. The first option is always taken.
    pub fn read_novel(&mut self, parts: usize) -> Vec<Frame> {
        let mut frames = Vec::new();
        self.0.wait_for(&prose(0));
        for part in 0..parts {
            let (opening, [answer, closing, next]) = novel::first_way_through(part);
            frames.extend(opening.skip(1).map(|line| self.show_line(" ", line)));
            self.time(" ", |screen| screen.contains(novel::OTHER_OPTION));
            self.show_line("1", answer);
            self.show_line(" ", closing);
            frames.push(self.show_line(" ", next));
        }
        frames
    }

    pub fn peak_bytes(&self) -> Result<f64> {
        Ok(measure::peak_bytes(self.0.process_id())
            .ok_or("the system does not tell a process's memory")?)
    }
}

//! Writes lines on a thread of its own, so that a stalled terminal or pipe never holds up
//! the director, and a signal can still keep the place.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use crate::player::{Pending, Unfinished, until_dropped};

/// How many bytes may be on their way before the story waits for them to be written.
const BACKLOG_LIMIT: usize = 32 << 10;

enum Job {
    Print(String),
    Warn(String),
    /// Dropped once everything before it has been written.
    Mark(Unfinished),
}

/// Standard output and standard error, written in the order given.
pub struct Printer {
    jobs: mpsc::Sender<Job>,
    unsent: String,
    /// The bytes printed since the last [`Self::drained`].
    backlog: usize,
}

impl Printer {
    /// `on_close` is called when whatever read the output has gone.
    pub fn start(on_close: impl Fn() + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel();
        thread::spawn(move || {
            for job in queue {
                match job {
                    Job::Print(text) => print_now(&text).unwrap_or_else(|_| on_close()),
                    Job::Warn(problem) => warn_now(&problem),
                    Job::Mark(unfinished) => drop(unfinished),
                }
            }
        });
        Self {
            jobs,
            unsent: String::new(),
            backlog: 0,
        }
    }

    /// Adds a line to those that the next [`Self::flush`] writes.
    pub fn print(&mut self, line: &str) {
        self.unsent.extend([line, "\n"]);
        self.backlog += line.len() + 1;
    }

    pub fn warn(&mut self, problem: &str) {
        self.flush();
        self.send(Job::Warn(problem.to_owned()));
    }

    /// Starts to write what has been printed.
    pub fn flush(&mut self) {
        if !self.unsent.is_empty() {
            let text = std::mem::take(&mut self.unsent);
            self.send(Job::Print(text));
        }
    }

    pub fn is_backed_up(&self) -> bool {
        self.backlog > BACKLOG_LIMIT
    }

    /// Finishes when all that has been printed is written.
    pub fn drained(&mut self) -> Pending {
        self.flush();
        self.backlog = 0;
        let (unfinished, written) = until_dropped();
        self.send(Job::Mark(unfinished));
        written
    }

    fn send(&self, job: Job) {
        // The thread lives as long as `jobs` does.
        let _ = self.jobs.send(job);
    }
}

fn print_now(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Warnings depend on the machine, so they go to standard error and stay out of transcripts.
pub fn warn_now(problem: &str) {
    // One write, so that a screen reader meets the line whole.
    let _ = io::stderr().write_all(format!("Warning: {problem}\n").as_bytes());
}

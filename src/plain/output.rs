//! Everything plain mode prints goes through here: whole lines, appended, and spoken if asked.

use std::io::{self, Write};

use super::speech::{Speech, SpeechProgram};
use crate::intake::printable;

/// Standard output, and the voice that reads it.
pub struct Output {
    speech: Option<Speech>,
    closed: bool,
}

impl Output {
    pub fn new(speech: Option<SpeechProgram>) -> Self {
        Self {
            speech: speech.map(Speech::start),
            closed: false,
        }
    }

    /// Prints and speaks a line.
    pub fn say(&mut self, line: &str) {
        self.print(line);
        self.speak(line);
    }

    pub fn say_all(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            self.say(line.as_ref());
        }
    }

    /// Prints a line without speaking it.
    pub fn print(&mut self, line: &str) {
        let mut stdout = io::stdout().lock();
        let line = format!("{}\n", printable(line));
        self.closed |= stdout
            .write_all(line.as_bytes())
            .and_then(|()| stdout.flush())
            .is_err();
    }

    /// Prints and speaks a warning.
    pub fn warn(&mut self, problem: &str) {
        print_warning(problem);
        self.speak(problem);
    }

    fn speak(&self, line: &str) {
        if let Some(speech) = &self.speech {
            speech.say(&printable(line));
        }
    }

    /// Stops the voice.
    pub fn hush(&self) {
        if let Some(speech) = &self.speech {
            speech.hush();
        }
    }

    /// Whether whatever read the output has gone.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Takes the voice away, to be finished.
    pub fn take_speech(&mut self) -> Option<Speech> {
        self.speech.take()
    }
}

/// Warnings depend on the machine, so they go to standard error and stay out of transcripts.
pub fn print_warning(problem: &str) {
    let _ = writeln!(io::stderr(), "Warning: {}", printable(problem));
}

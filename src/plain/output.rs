//! Everything plain mode says goes through here: made harmless, printed, and spoken if asked.

use super::printer::Printer;
use super::speech::Speech;
use crate::intake::printable;

/// The printed lines, and the voice that reads them.
pub struct Output {
    pub printer: Printer,
    pub speech: Option<Speech>,
}

impl Output {
    /// Prints and speaks a line.
    pub fn say(&mut self, line: &str) {
        let line = printable(line);
        self.printer.print(&line);
        self.speak(&line);
    }

    pub fn say_all(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            self.say(line.as_ref());
        }
    }

    /// Prints a piped answer, as a terminal would have shown it. It is not spoken.
    pub fn echo(&mut self, answer: &str) {
        self.printer.print(&format!("> {}", printable(answer)));
    }

    /// Prints and speaks a warning.
    pub fn warn(&mut self, problem: &str) {
        let problem = printable(problem);
        self.printer.warn(&problem);
        self.speak(&problem);
    }

    /// Stops the voice.
    pub fn hush(&self) {
        if let Some(speech) = &self.speech {
            speech.hush();
        }
    }

    fn speak(&self, line: &str) {
        if let Some(speech) = &self.speech {
            speech.say(line);
        }
    }
}

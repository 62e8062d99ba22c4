//! What the doctor finds, and how it is printed: plain lines, which also read well aloud.

use std::fmt::Display;
use std::io::{self, Write};

use crate::intake::printable;

/// One thing that was checked. Nothing can be wrong without a fix.
pub struct Finding {
    /// Its first line sums it up.
    text: String,
    verdict: Verdict,
}

enum Verdict {
    Fine,
    /// A story plays, with less than it could have.
    Warning {
        fix: String,
    },
    /// Something is broken.
    Problem {
        fix: String,
    },
}

impl Finding {
    pub fn fine(text: impl Display) -> Self {
        Self {
            text: text.to_string(),
            verdict: Verdict::Fine,
        }
    }

    pub fn warning(text: impl Display, fix: impl Display) -> Self {
        Self {
            text: text.to_string(),
            verdict: Verdict::Warning {
                fix: fix.to_string(),
            },
        }
    }

    pub fn problem(text: impl Display, fix: impl Display) -> Self {
        Self {
            text: text.to_string(),
            verdict: Verdict::Problem {
                fix: fix.to_string(),
            },
        }
    }
}

/// Prints findings as they come, and counts them.
pub struct Report<W> {
    out: W,
    warnings: usize,
    problems: usize,
}

impl<W: Write> Report<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            warnings: 0,
            problems: 0,
        }
    }

    pub fn section(
        &mut self,
        title: &str,
        findings: impl IntoIterator<Item = Finding>,
    ) -> io::Result<()> {
        writeln!(self.out, "{title}")?;
        for Finding { text, verdict } in findings {
            match verdict {
                Verdict::Fine => self.entry("  ok", &text)?,
                Verdict::Warning { fix } => {
                    self.warnings += 1;
                    self.entry("  warning", &text)?;
                    self.entry("    fix", &fix)?;
                }
                Verdict::Problem { fix } => {
                    self.problems += 1;
                    self.entry("  problem", &text)?;
                    self.entry("    fix", &fix)?;
                }
            }
        }
        writeln!(self.out)
    }

    /// Prints the totals, and says whether the report is free of problems.
    pub fn finish(mut self) -> io::Result<bool> {
        writeln!(
            self.out,
            "{}, {}.",
            count(self.problems, "problem"),
            count(self.warnings, "warning")
        )?;
        Ok(self.problems == 0)
    }

    fn entry(&mut self, label: &str, text: &str) -> io::Result<()> {
        writeln!(
            self.out,
            "{label}: {}",
            printable(text.trim_end()).replace('\n', "\n      ")
        )
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

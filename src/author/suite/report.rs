//! The report that `test` prints.

use std::fmt;
use std::io::{self, Write};

use super::{CaseResult, Status};
use crate::intake::printable_line;

/// How many files ended each way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub invalid: usize,
    pub skipped: usize,
}

impl Totals {
    /// Counts the results.
    pub fn of(results: &[CaseResult]) -> Self {
        let mut totals = Self::default();
        for result in results {
            *match result.status {
                Status::Passed => &mut totals.passed,
                Status::Failed(_) => &mut totals.failed,
                Status::Invalid(_) => &mut totals.invalid,
                Status::Skipped => &mut totals.skipped,
            } += 1;
        }
        totals
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        let rest = [
            (self.invalid, "could not be run"),
            (self.skipped, "skipped"),
        ];
        rest.into_iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(f, ", {count} {word}"))
    }
}

impl Status {
    /// What there is to say about it, each on one line that is safe to print.
    pub(super) fn details(&self) -> Vec<String> {
        let safe = |text: &str| printable_line(text).into_owned();
        match self {
            Self::Passed => Vec::new(),
            Self::Failed(misses) => misses.iter().map(|miss| safe(miss)).collect(),
            Self::Invalid(error) => vec![safe(&error.0)],
            Self::Skipped => vec!["it expects nothing; name it to play it anyway".to_owned()],
        }
    }
}

/// Writes a line for each file, its misses under it, and the totals.
pub fn write_report(out: &mut impl Write, results: &[CaseResult]) -> io::Result<()> {
    for result in results {
        let word = match result.status {
            Status::Passed => "PASS",
            Status::Failed(_) => "FAIL",
            Status::Invalid(_) => "ERROR",
            Status::Skipped => "SKIP",
        };
        writeln!(
            out,
            "{word:<5} {}",
            printable_line(&result.path.to_string_lossy())
        )?;
        for line in result.status.details() {
            writeln!(out, "      {line}")?;
        }
    }
    writeln!(out, "\n{}", Totals::of(results))?;
    out.flush()
}

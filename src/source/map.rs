//! From a command back to the line that it came from.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Diagnostics;
use super::datalog::rule_start;
use super::problem::At;
use crate::bundle::{Part, Text};
use crate::intake::printable_line;

/// A place in a source file. It prints as `file:line:column`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub file: PathBuf,
    /// Counted from 1, like `column`.
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}:{}",
            printable_line(&self.file.to_string_lossy()),
            self.line,
            self.column
        )
    }
}

/// Where each document and command of a bundle was written.
#[derive(Debug, Clone, Default)]
pub struct SourceMap {
    pub(super) files: Vec<PathBuf>,
    /// Each document's start, and the place of each of its commands.
    pub(super) documents: Vec<(At, Vec<At>)>,
    /// Each rule as written, and the start of its file.
    pub(super) rules: Vec<(Text, At)>,
}

impl SourceMap {
    /// The start of the document with this index in the bundle.
    pub fn document(&self, document: usize) -> Option<Location> {
        self.locate(self.documents.get(document)?.0)
    }

    /// Where a command was written; for one from a component, in the component's file.
    pub fn command(&self, document: usize, command: usize) -> Option<Location> {
        self.locate(self.place(document, command)?)
    }

    /// A `problem` with a part of the bundle, shown where that part was written.
    pub fn blame(&self, part: &Part, problem: &str) -> Option<Diagnostics> {
        let problem = match part {
            Part::Command { document, command } => self
                .place(*document, *command)?
                .problem(format!("this cannot run: {problem}")),
            Part::Rule(raw) => {
                let (text, file) = self.rules.iter().find(|(text, _)| {
                    // A grounded rule has its bindings after its text.
                    raw.strip_prefix(text.as_str())
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with(" ["))
                })?;
                file.problem(format!("this rule cannot run: {problem}"))
                    .near(rule_start(text))
            }
        };
        Some(Diagnostics::new(&[problem], &self.files))
    }

    /// Every file that the bundle was made from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    fn place(&self, document: usize, command: usize) -> Option<At> {
        self.documents.get(document)?.1.get(command).copied()
    }

    fn locate(&self, at: At) -> Option<Location> {
        let file = self.files.get(at.file.0 as usize)?.clone();
        Some(Location {
            file,
            line: at.line,
            column: at.column.saturating_add(1),
        })
    }
}

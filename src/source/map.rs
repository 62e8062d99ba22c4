//! From a command back to the line that it came from.

use std::fmt;
use std::path::{Path, PathBuf};

use super::problem::At;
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
}

impl SourceMap {
    /// The start of the document with this index in the bundle.
    pub fn document(&self, document: usize) -> Option<Location> {
        self.locate(self.documents.get(document)?.0)
    }

    /// Where a command was written; for one from a component, in the component's file.
    pub fn command(&self, document: usize, command: usize) -> Option<Location> {
        self.locate(*self.documents.get(document)?.1.get(command)?)
    }

    /// Every file that the bundle was made from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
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

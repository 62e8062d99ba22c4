//! Errors as an author reads them: the place, the message and the line itself.

use std::fmt;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::Location;

use super::limits::MAX_SOURCE_BYTES;
use super::problem::{At, Problem};
use super::syntax::is_name_char;
use crate::intake::{printable_line, read_text};

/// How many errors are shown.
pub const MAX_SHOWN: usize = 20;
/// How many characters of a message, and of a line on each side of the fault, are shown.
const MAX_CHARS: usize = 400;

/// One error in a project's source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// Absent when no one line is at fault, as when a file cannot be read.
    pub location: Option<Location>,
    /// The line before the fault, the fault, and the rest of the line.
    excerpt: [String; 3],
}

/// Why a project did not load: the first error of each faulty document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostics {
    pub errors: Vec<Diagnostic>,
    /// How many more were found.
    pub omitted: usize,
}

impl Diagnostics {
    pub(super) fn new(problems: &[Problem], files: &[PathBuf]) -> Self {
        let mut shown: Vec<&Problem> = Vec::new();
        let mut omitted = 0;
        // A fault in a schema or component is met once by each document that uses it.
        for problem in problems {
            match (shown.contains(&problem), shown.len() < MAX_SHOWN) {
                (true, _) => {}
                (false, true) => shown.push(problem),
                (false, false) => omitted += 1,
            }
        }
        let errors = shown
            .into_iter()
            .map(|problem| Diagnostic::new(problem, files))
            .collect();
        Self { errors, omitted }
    }
}

impl Diagnostic {
    fn new(problem: &Problem, files: &[PathBuf]) -> Self {
        let message = shortened(&problem.message);
        let Some((at, file)) = problem
            .at
            .and_then(|at| Some((at, files.get(at.file.0 as usize)?)))
        else {
            return Self {
                message,
                location: None,
                excerpt: Default::default(),
            };
        };
        // A load does not keep the texts that it is done with.
        let text = &read_text(file, MAX_SOURCE_BYTES).unwrap_or_default();
        let (before, after) = text.split_at(offset_of(at, problem.needle.as_deref(), text));
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        let width = match &problem.needle {
            Some(needle) if after.starts_with(needle.as_str()) => needle.len(),
            _ => after
                .find(|c: char| c.is_whitespace() || "={>".contains(c))
                .unwrap_or(after.len()),
        };
        let (fault, after) = after.split_at(width);
        let column = before.chars().count();
        let near_fault: String = before
            .chars()
            .skip(column.saturating_sub(MAX_CHARS))
            .collect();
        Self {
            message,
            location: Some(Location {
                file: file.clone(),
                line: line as u32,
                column: column as u32 + 1,
            }),
            excerpt: [&near_fault, fault, after].map(shortened),
        }
    }
}

fn shortened(text: &str) -> String {
    printable_line(text).chars().take(MAX_CHARS).collect()
}

/// The offset of `at`, or of the first `needle` from there that is a whole word and no comment.
fn offset_of(at: At, needle: Option<&str>, text: &str) -> usize {
    let lines_before = text
        .split_inclusive('\n')
        .take((at.line as usize).saturating_sub(1));
    let start =
        text.floor_char_boundary(lines_before.map(str::len).sum::<usize>() + at.column as usize);
    let Some(needle) = needle.filter(|needle| !needle.is_empty()) else {
        return start;
    };
    let mut line_start = start;
    for line in text.split_at(start).1.split_inclusive('\n') {
        let is_word = |&found: &usize| {
            let (before, rest) = line.split_at(found);
            !before.ends_with(is_name_char)
                && !rest.split_at(needle.len()).1.starts_with(is_name_char)
        };
        if !line.trim_start().starts_with('#')
            && let Some(found) = line
                .match_indices(needle)
                .map(|(found, _)| found)
                .find(is_word)
        {
            return line_start + found;
        }
        line_start += line.len();
    }
    start
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(location) = &self.location {
            let [before, fault, _] = &self.excerpt;
            group = group.element(
                Snippet::source(self.excerpt.concat())
                    .line_start(location.line as usize)
                    .path(shortened(&location.file.to_string_lossy()))
                    .annotation(
                        AnnotationKind::Primary.span(before.len()..before.len() + fault.len()),
                    ),
            );
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> = self.errors.iter().map(Diagnostic::to_string).collect();
        if self.omitted > 0 {
            parts.push(format!("and {} more", self.omitted));
        }
        f.write_str(&parts.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

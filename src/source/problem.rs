//! What went wrong, and where, before it is rendered.

use itertools::Itertools;

use super::files::FileId;
use crate::bundle::Text;
use crate::intake::{FileError, did_you_mean};

pub type Result<T> = std::result::Result<T, Problem>;

/// The result of a step that does not know its place; see [`Place`].
pub type Unplaced<T> = std::result::Result<T, String>;

/// A point in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct At {
    pub file: FileId,
    /// Counted from 1.
    pub line: u32,
    /// Bytes from the start of the line.
    pub column: u32,
}

impl At {
    pub fn start(file: FileId) -> Self {
        Self {
            file,
            line: 1,
            column: 0,
        }
    }

    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem {
            at: Some(self),
            needle: None,
            message: message.into(),
        }
    }
}

/// One reason that a project cannot be lowered.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub at: Option<At>,
    /// Text to point at, found from `at` onward. Parsed YAML keeps no places of its own.
    pub needle: Option<Text>,
    pub message: String,
}

impl Problem {
    /// A problem of the whole project.
    pub fn general(message: String) -> Self {
        Self {
            at: None,
            needle: None,
            message,
        }
    }

    pub fn near(self, needle: &str) -> Self {
        Self {
            needle: Some(needle.into()),
            ..self
        }
    }
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Self {
        Self::general(error.to_string())
    }
}

/// Gives an error its place.
pub trait Place<T>: Sized {
    fn at(self, at: At) -> Result<T>;

    /// Points at the first `needle` from `at` onward.
    fn near(self, at: At, needle: &str) -> Result<T> {
        self.at(at).map_err(|problem| problem.near(needle))
    }
}

impl<T, E: ToString> Place<T> for std::result::Result<T, E> {
    fn at(self, at: At) -> Result<T> {
        self.map_err(|message| at.problem(message.to_string()))
    }
}

/// "unknown `what` `name`", with the known name that it may be a slip of.
pub fn unknown<'a, S: AsRef<str> + ?Sized + 'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a S>,
) -> String {
    format!(
        "unknown {what} `{name}`{}",
        did_you_mean(name, known.into_iter().map(AsRef::as_ref))
    )
}

/// Refuses a `name` that is not one of the `members` of `what`.
pub fn expect_member(what: &str, name: &str, members: &[Text]) -> Unplaced<()> {
    if members.iter().any(|member| member == name) {
        Ok(())
    } else {
        Err(unknown(what, name, members))
    }
}

/// Every problem of one step, or what it made.
pub type Step<T> = std::result::Result<T, Vec<Problem>>;

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

/// What every part of a step made, unless some had a problem.
pub fn all<T>(results: Vec<Result<T>>) -> Step<Vec<T>> {
    let (made, problems): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
    if problems.is_empty() {
        Ok(made)
    } else {
        Err(problems)
    }
}

//! Things the reader is told in passing.

use crate::intake::printable_line;

/// One short sentence that needs no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub kind: NoticeKind,
    /// Complete by itself, such as "Quest started: Find the spoon".
    pub text: String,
}

/// What a notice is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoticeKind {
    Quest,
    Objective,
    Reward,
    Clock,
    /// Music or a sound, in words.
    Sound,
    /// The text of a plugin record that nothing handled. It is part of the story.
    Caption,
    /// The result of something the reader did, such as saving.
    Info,
    /// Something went wrong, and the story goes on.
    Warning,
}

impl Notice {
    /// A notice with `text` made safe to print.
    pub fn new(kind: NoticeKind, text: impl AsRef<str>) -> Self {
        Self {
            kind,
            text: printable_line(text.as_ref()).into_owned(),
        }
    }
}

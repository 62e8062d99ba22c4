//! What the player is doing now.

use crate::player::Command;

/// The player's state, for status lines, key bars and hosts.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlayerView {
    pub phase: Phase,
    pub waiting: Waiting,
    pub mode: Mode,
    /// A screen that the reader opened covers the story, and story time stands still.
    pub paused: bool,
    pub ui_hidden: bool,
    /// Whether the reader's settings ask for the plain presenter.
    pub wants_plain: bool,
    /// The stage's place in words.
    pub place: Option<String>,
    /// The story's clock in words, such as "Day 2, Tuesday, evening".
    pub clock: Option<String>,
    /// Why the latest automatic write failed, until one succeeds.
    pub unsaved: Option<String>,
    /// The commands that work now, in the order of [`Command::ALL`].
    pub commands: Vec<Command>,
}

/// Where the player is in its life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Title,
    Playing,
    Ended,
    /// The story halted, or a bridge has no handler.
    Failed,
    /// The reader quit or the host shut the player down.
    Closed,
}

/// What a story in play waits for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Waiting {
    /// Nothing: cues are running, or no story is in play.
    #[default]
    Nothing,
    /// A line is being typed.
    Typing,
    /// A line is shown, and waits to be released.
    Line,
    Choice,
    Bridge,
    Idle,
}

/// How lines are released.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Normal,
    Auto,
    Skip,
}

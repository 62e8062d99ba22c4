//! A branch or hub menu, ready to show.

use std::time::Duration;

use crate::bundle::{Literal, Map};
use crate::player::Action;

/// A choice in the reader's language.
#[derive(Debug, Clone, PartialEq)]
pub struct ChoiceView {
    /// Differs for each time a menu is presented.
    pub request: u64,
    pub id: String,
    pub is_hub: bool,
    pub prompt: Option<String>,
    pub options: Vec<ChoiceOption>,
    pub time_limit: Option<TimeLimit>,
    /// The plugin stamps on the `<branch>` or `<hub>`.
    pub stamps: Map<Literal>,
}

impl ChoiceView {
    /// What to list: each label with its action, or with the reason that it cannot be picked.
    /// A timed choice that waits ends with the option of letting its time run out.
    pub fn listed(&self) -> impl Iterator<Item = (&str, Result<Action, &'static str>)> {
        let options = self.options.iter().map(|option| {
            let reason = option.availability.in_words();
            (
                option.text.as_str(),
                reason.map_or_else(|| Ok(option.action()), Err),
            )
        });
        let waits = self.time_limit.iter().filter(|limit| !limit.counts_down);
        options.chain(waits.map(|_| (TimeLimit::WAIT_LABEL, Ok(Action::TimeOut))))
    }

    /// The time allowed, if it is counted down.
    pub fn countdown(&self) -> Option<Duration> {
        let limit = self.time_limit.as_ref().filter(|limit| limit.counts_down)?;
        Some(limit.total)
    }
}

/// One option of a choice.
#[derive(Debug, Clone, PartialEq)]
pub struct ChoiceOption {
    pub id: String,
    pub text: String,
    pub availability: Availability,
    pub once: bool,
    pub exit: bool,
    /// The plugin stamps on the `<choice>`.
    pub stamps: Map<Literal>,
}

impl ChoiceOption {
    /// The action that picks this option.
    pub fn action(&self) -> Action {
        Action::Choose(self.id.clone())
    }
}

/// Whether an option can be picked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Availability {
    Open,
    /// Its condition does not hold.
    Closed,
    /// It can be picked once, and was.
    Spent,
}

impl Availability {
    /// Why the option cannot be picked.
    pub fn in_words(self) -> Option<&'static str> {
        match self {
            Self::Open => None,
            Self::Closed => Some("unavailable"),
            Self::Spent => Some("already chosen"),
        }
    }
}

/// The limit on a timed choice.
#[derive(Debug, Clone, PartialEq)]
pub struct TimeLimit {
    /// The time allowed, after the reader's setting.
    pub total: Duration,
    /// The id of the option that running out of time takes.
    pub default: String,
    /// When false the choice waits, and the presenter offers [`Action::TimeOut`]
    /// as one more option, labelled [`TimeLimit::WAIT_LABEL`].
    pub counts_down: bool,
}

impl TimeLimit {
    /// The label of the option that lets a waiting choice time out.
    pub const WAIT_LABEL: &str = "Let the time run out";
}

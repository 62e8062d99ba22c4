//! What can go wrong in a playthrough.

use serde::Serialize;

use crate::bundle::{CommandKind, Placeholder, PlaceholderValue, Text};
use crate::runtime::{Input, Menu, OptionVerdict, Site};

/// A kind of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum FaultKind {
    /// The runtime could not go on.
    Halt,
    /// A branch had no open option.
    EmptyMenu,
    /// Nothing was left to do that could reach a declared ending.
    DeadEnd,
    /// The story or its bindings asked for a raise that was refused.
    RejectedRaise,
    /// The story went round without end.
    EndlessLoop,
    /// A `{{…}}` marker was shown as written.
    Unresolved,
}

impl FaultKind {
    /// Its name in a report.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Halt => "halt",
            Self::EmptyMenu => "empty menu",
            Self::DeadEnd => "dead end",
            Self::RejectedRaise => "rejected raise",
            Self::EndlessLoop => "endless loop",
            Self::Unresolved => "unresolved text",
        }
    }
}

/// Why a fault may be the explorer's doing, which makes it a warning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Doubt {
    /// It wrote values that the real game may never write.
    ActedAsTheGame,
    /// The story may not be meant for a second run.
    LaterRun,
}

/// What makes two faults the same one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FaultId {
    /// None for a fault of the bindings' flow, or one that precedes every line.
    pub site: Option<Site>,
    pub kind: FaultKind,
    pub doubt: Option<Doubt>,
}

impl FaultId {
    /// A dead end is placed at the last line read, which changes as its path gets shorter.
    pub fn is_like(self, other: Self) -> bool {
        self == Self {
            site: if self.kind == FaultKind::DeadEnd {
                self.site
            } else {
                other.site
            },
            ..other
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub id: FaultId,
    pub message: String,
    pub evidence: Evidence,
    /// How many inputs had been accepted, if the log keeps them.
    pub inputs: usize,
}

/// What a play script needs beside the accepted inputs to show a fault.
#[derive(Debug, Clone)]
pub(super) enum Evidence {
    None,
    Refused(Box<Input>),
    /// The line that should not be in the transcript.
    Shown(Text),
}

/// The prompt or open option of a menu that shows a marker for want of its value.
pub(super) fn unresolved_in<'a>(menu: &'a Menu, command: &CommandKind) -> Option<&'a Text> {
    let mut shown = menu
        .prompt
        .iter()
        .chain(menu.options.iter().map(|option| &option.text));
    if !shown.any(|text| text.contains('{')) {
        return None;
    }
    let (prompt, placeholders) = match command {
        CommandKind::Choice(branch) => (&branch.prompt, &branch.prompt_placeholders),
        CommandKind::Hub(hub) => (&hub.prompt, &hub.prompt_placeholders),
        _ => return None,
    };
    let prompt = (menu.prompt.as_ref().zip(prompt.as_ref()))
        .filter(|(shown, written)| has_unresolved(shown, written, placeholders));
    let options = menu.options.iter().zip(command.options());
    let mut open = options.filter(|(shown, _)| shown.verdict == OptionVerdict::Open);
    let option = open
        .find(|(shown, written)| has_unresolved(&shown.text, &written.text, &written.placeholders));
    prompt
        .map(|(shown, _)| shown)
        .or(option.map(|(shown, _)| &shown.text))
}

/// Host tokens and escaped braces rightly stay in a text. Any more braces are unfilled markers.
fn has_unresolved(shown: &str, written: &str, placeholders: &[Placeholder]) -> bool {
    let is_filled = |placeholder: &&Placeholder| {
        !matches!(placeholder.value, PlaceholderValue::Reserved { .. })
    };
    let filled = placeholders.iter().filter(is_filled).count();
    filled > 0 && shown.matches("{{").count() + filled > written.matches("{{").count()
}

//! The answers of the read-only queries.

use serde::{Deserialize, Serialize};

use super::{QuestStatus, Value};
use crate::bundle::{BeatKind, Map, Text};

/// A position on the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClockAt {
    /// The day; the first is 1.
    pub day: i64,
    /// An index into the clock's slots; 0 on a clock that counts days.
    pub slot: usize,
}

/// Where the clock stands, by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClockView {
    /// The day.
    pub day: i64,
    /// The slot, on a clock with slots.
    pub slot: Option<Text>,
    /// The weekday's number, on a clock with a week.
    pub weekday: Option<i64>,
    /// The weekday's label, if it has one.
    pub weekday_label: Option<Text>,
    /// The position in words, when the next advance will end the clock.
    pub last: Option<String>,
    /// Whether a finite clock has ended.
    pub ended: Option<bool>,
}

/// The world at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldView {
    /// Every path with a value.
    pub state: Map<Value>,
    /// Every fact that holds, derived ones too, in order; only when asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<Vec<String>>,
    /// The status of every quest.
    pub quests: Map<QuestStatus>,
    /// The clock, if the story has one.
    pub clock: Option<ClockView>,
}

/// The value of an expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// Never [`Value::Error`], which is a rejection.
    pub value: Value,
    /// Why the value is unknown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<String>,
}

/// Whether an occasion could be raised now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    /// The raise would be made.
    pub open: bool,
    /// Why the gate is undecided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<String>,
}

/// A beat that answers an occasion, and whether it may play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    /// The beat's id.
    pub id: Text,
    /// What kind of beat it is.
    pub kind: BeatKind,
    /// The path of its document.
    pub document: Text,
    /// Higher goes first.
    pub priority: i64,
    /// Whether it may play.
    pub verdict: Verdict,
    /// It is an entry that has been read in this run.
    pub read: bool,
    /// It plays after the winner and never wins.
    pub also: bool,
    /// The member a `for` beat is judged for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_member: Option<Text>,
    /// It was judged again at its turn in a sequence.
    pub rejudged: bool,
}

/// Whether a beat may play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "camelCase")]
pub enum Verdict {
    /// It may.
    Eligible,
    /// It may not.
    Ineligible {
        /// The first requirement it misses.
        premise: Premise,
    },
    /// A condition reads something that has no value.
    Unknown {
        /// What is missing.
        why: String,
    },
}

/// A requirement that a beat misses. `raw` is the condition's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "premise", rename_all = "camelCase")]
pub enum Premise {
    /// Its `once` is used up.
    Spent {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        once: Option<Text>,
        reason: String,
    },
    /// Its `after` does not hold.
    After {
        raw: Text,
        unmet: Vec<Prerequisite>,
        chapters: bool,
    },
    /// Its `spentBy` holds or has held.
    SpentBy { raw: Text },
    /// Its `when` is false.
    When { raw: Text },
    /// Its occasion's `raisedWhen` is false.
    Gate {
        occasion: Text,
        raw: Text,
        reads: Vec<GuardRead>,
    },
    /// The game is over.
    Terminal { occasion: Text, raw: Text },
}

/// One atom of an `after` formula.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Prerequisite {
    /// A scene has been presented.
    Visited(Text),
    /// A quest is complete.
    Completed(Text),
    /// A quest is active.
    Active(Text),
}

/// Something a false condition read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum GuardRead {
    /// A state path and its value.
    Path(Text, Value),
    /// A fact that does not hold.
    Fact(String),
    /// A fact that holds.
    Holds(String),
    /// A scene that has not been visited.
    Visited(Text),
    /// A scene that has been visited.
    Seen(Text),
}

/// A beat that is not ruled out now: a [`Candidate`] without its strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer<'a> {
    /// Its row in the index's `beats`.
    pub beat: usize,
    /// The member a `for` beat is judged for.
    pub member: Option<&'a str>,
    /// It plays after the winner and never wins.
    pub also: bool,
    /// Its condition reads something that has no value yet, such as a payload.
    pub unknown: bool,
    /// It is an entry that has been read in this run.
    pub read: bool,
}

/// A quest as a journal shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct QuestView<'a> {
    /// Its declaration.
    pub quest: &'a crate::bundle::Quest,
    pub status: QuestStatus,
    /// One for each of the declaration's objectives.
    pub objectives: Vec<ObjectiveView>,
}

/// Where an objective stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectiveView {
    pub done: bool,
    pub failed: bool,
    /// Its `visibleWhen` holds, or it has none.
    pub visible: bool,
}

/// The history of a scene, bundle beat or entry, and its prerequisite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// It has been presented in any run.
    pub ever: bool,
    /// It has been presented in this run.
    pub this_run: bool,
    /// Its `after` holds, or it has none.
    pub unlocked: bool,
}

//! What a step reports. Events point at the bundle's commands instead of copying them.

use std::sync::Arc;

use serde::Serialize;

use super::{Await, ClockAt, QuestStatus, Value};
use crate::bundle::{BeatKind, Fact, Line, Literal, Map, Raise, Reward, Segment, Text};

/// Everything that one step did, and where it stopped.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    /// In the order they happened.
    pub events: Vec<Event>,
    /// The contract's `await`.
    pub waiting: Await,
    /// The command of the pending menu or bridge call, or the one that halted.
    pub site: Option<Site>,
    /// The branches that were passed by because no option was open. Not part of the contract.
    pub bypassed: Vec<Site>,
}

impl Output {
    /// The records among the events.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.events.iter().filter_map(|event| match event {
            Event::Record(record) => Some(record),
            _ => None,
        })
    }
}

/// The address of a command: `bundle.artifacts[document].commands[command]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub document: usize,
    pub command: usize,
}

/// One thing that happened. A `document` is an index into the bundle's documents.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A command ran, or a quest moved.
    Record(Record),
    /// A scene, bundle beat or entry starts, on an empty stage.
    Presentation(Box<Presentation>),
    /// It is over; `reason` is that of its `::end`.
    PresentationEnd {
        beat: Text,
        document: usize,
        reason: Option<Text>,
    },
    /// A summary that repeats the records of one quest document's advance.
    Quest {
        document: usize,
        records: Vec<Record>,
    },
    /// The clock has moved and made its raises.
    Clock {
        from: ClockAt,
        to: ClockAt,
        passed: Vec<ClockAt>,
    },
    /// An occasion selected its beats. Not part of the contract: only a state that is
    /// [observed](crate::runtime::State::observe) reports it.
    Raised(Box<Raised>),
}

/// The start of a scene, bundle beat or entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Presentation {
    pub beat: Text,
    pub document: usize,
    pub kind: BeatKind,
    /// None when it was presented by its id.
    pub occasion: Option<Text>,
    pub target: Option<Text>,
    /// The member that a `for` beat is presented for.
    pub member: Option<Text>,
    pub also: bool,
}

/// The beats that were eligible at a raise. It precedes their presentations.
#[derive(Clone, Debug, PartialEq)]
pub struct Raised {
    pub occasion: Text,
    pub target: Option<Text>,
    /// Each beat and its `for` member, in selection order, as judged when the raise selected.
    /// A sequence judges each beat again at its turn: its presentations tell the outcome.
    pub eligible: Vec<(Text, Option<Text>)>,
}

/// The effect of one command.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The command; for a quest's move or grant, its `quest` command.
    pub site: Site,
    pub kind: RecordKind,
}

/// What a [`Record`] adds to its command.
#[derive(Clone, Debug, PartialEq)]
pub enum RecordKind {
    /// A line, rendered when it has markers. Read it with
    /// [`Runtime::spoken`](crate::runtime::Runtime::spoken).
    Line(Option<Box<Rendered>>),
    /// A staging command.
    Staging,
    /// The end of a timeline.
    Barrier,
    /// `::end`.
    End,
    /// A path has a new value.
    Set {
        path: Text,
        value: Value,
        cause: Cause,
    },
    /// A fact was asserted.
    Assert { fact: Fact, cause: Cause },
    /// The facts that fit a pattern were retracted.
    Retract { pattern: Fact, cause: Cause },
    /// A quest was accepted; `ignored` is its status when it had already started.
    Accept {
        quest: Text,
        next_run: bool,
        ignored: Option<QuestStatus>,
        cause: Cause,
    },
    /// The write of an entry that is being read again, and so was not made.
    Skipped(Skipped),
    /// A menu was answered.
    Chose(Box<Chose>),
    /// A hub's `<return>` body starts.
    HubReturn,
    /// A match took this arm, or none of them.
    Match { arm: Option<usize> },
    /// An entry's body starts.
    Entry { first_read: bool, eligible: bool },
    /// A bundle beat's body starts.
    Beat { eligible: bool },
    /// A plugin directive was called.
    Plugin(Box<PluginRecord>),
    /// A quest has a new status.
    Quest {
        quest: Text,
        status: QuestStatus,
        failed_by: Option<FailedBy>,
    },
    /// An objective is done, or has missed a deadline.
    Objective {
        quest: Text,
        objective: Text,
        failed_by: Option<FailedBy>,
    },
    /// A reward was granted.
    Grant(Arc<Grant>),
    /// A sub-quest was accepted while its parent was not active, to no effect.
    AcceptSpent {
        quest: Text,
        parent: Text,
        parent_status: QuestStatus,
    },
}

impl RecordKind {
    /// The occasions that the host must raise once the story is idle.
    pub fn raises(&self) -> &[Raise] {
        match self {
            Self::Plugin(call) => &call.raises,
            Self::Grant(grant) => &grant.reward.raises,
            _ => &[],
        }
    }
}

/// A line's text with its markers replaced.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rendered {
    pub text: Text,
    pub segments: Vec<Segment>,
    pub texts: Map<Text>,
    pub locale_segments: Map<Vec<Segment>>,
    /// A marker other than a host token had no value, and stands as written.
    pub unresolved: bool,
}

/// A line as it was said. Host tokens such as `{{userName}}` are left for the host.
#[derive(Clone, Copy, Debug)]
pub struct Spoken<'a> {
    /// The command, for its speaker, role, ids and details.
    pub line: &'a Line,
    pub text: &'a str,
    /// Empty unless the line has inline modifiers.
    pub segments: &'a [Segment],
    /// Translations by locale.
    pub texts: &'a Map<Text>,
    pub locale_segments: &'a Map<Vec<Segment>>,
    /// A marker other than a host token had no value, and stands as written.
    pub unresolved: bool,
}

/// What made a write.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The command itself.
    Command,
    /// An effect that the plugin call declares.
    Effect,
    /// This field of the call's bridge result.
    BridgeResult(Arc<str>),
    /// The host, with its answer to the call.
    Host,
    /// An effect of a reward.
    Grant(Arc<Grant>),
}

/// A write that was not made.
#[derive(Clone, Debug, PartialEq)]
pub enum Skipped {
    /// To this path.
    Set(Text),
    /// Of this fact.
    Assert(Fact),
    /// Of this pattern.
    Retract(Fact),
}

/// The answer to a menu.
#[derive(Clone, Debug, PartialEq)]
pub struct Chose {
    /// The menu as it was presented.
    pub menu: Arc<super::Menu>,
    /// An index into its options.
    pub option: usize,
}

/// A plugin call as it ran.
#[derive(Clone, Debug, PartialEq)]
pub struct PluginRecord {
    pub tag: Text,
    /// Its attributes, with `occasion.target` bound and text rendered.
    pub attrs: Map<Literal>,
    /// The rendered translations of each text attribute, by attribute and then locale.
    pub texts: Map<Map<Text>>,
    /// Its declared raises, with their targets bound.
    pub raises: Vec<Raise>,
    /// The bridge's result, when it was asked for.
    pub answered: Option<Vec<(Text, Value)>>,
    /// The paths whose bridge result was not given.
    pub unresolved: Vec<Text>,
}

/// A reward handed out. The host settles it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub quest: Text,
    pub objective: Option<Text>,
    /// Which start of the quest, counted from 1.
    pub instance: u64,
    /// Which of its owner's rewards.
    pub index: usize,
    pub reward: Reward,
    /// The new value of the path that the reward credits.
    pub credited: Option<Value>,
}

/// Why a quest or an objective failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum FailedBy {
    /// Its `fail` condition held.
    Fail,
    /// A `by` deadline passed.
    By,
    /// An `until` deadline passed.
    Until,
    /// A required sub-quest failed.
    Subquest,
    /// Its parent ended.
    Cascade,
    /// Its parent was completed another way.
    Superseded,
}

impl FailedBy {
    /// The reason as a story spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fail => "fail",
            Self::By => "by",
            Self::Until => "until",
            Self::Subquest => "subquest",
            Self::Cascade => "cascade",
            Self::Superseded => "superseded",
        }
    }
}

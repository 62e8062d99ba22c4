//! What a host sends: the seed of a playthrough and the inputs of each step.

use serde::{Deserialize, Serialize};

use super::Scalar;
use crate::bundle::{Map, Text};

/// The world a playthrough starts from, laid over the project's defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seed {
    /// Values for declared state paths.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<StateWrite>,
    /// Ground facts, written `met(mira, harbor)`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Text>,
    /// Whether the project's rules derive facts.
    pub derive: bool,
    /// The history of an earlier playthrough.
    #[serde(skip_serializing_if = "SeedSave::is_empty")]
    pub save: SeedSave,
}

impl Default for Seed {
    fn default() -> Self {
        Self {
            state: Vec::new(),
            facts: Vec::new(),
            derive: true,
            save: SeedSave::default(),
        }
    }
}

/// The history a seed starts from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SeedSave {
    /// Scenes presented at any time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub visited: Vec<Text>,
    /// Scene and bundle beats already presented.
    #[serde(skip_serializing_if = "ByTier::is_empty")]
    pub presented: ByTier,
    /// The status of each quest.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub quests: Map<QuestStatus>,
    /// How many times each quest has been started.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub quest_instances: Map<u64>,
    /// Lore entries already read.
    #[serde(skip_serializing_if = "ByTier::is_empty")]
    pub entries_read: ByTier,
}

impl SeedSave {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Ids split by when they happened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ByTier {
    /// In the current run.
    pub run: Vec<Text>,
    /// In an earlier run.
    pub user: Vec<Text>,
}

impl ByTier {
    fn is_empty(&self) -> bool {
        self.run.is_empty() && self.user.is_empty()
    }
}

/// Where a quest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum QuestStatus {
    /// Not started.
    #[default]
    Unset,
    /// Started and not yet over.
    Active,
    /// Its required objectives are done.
    Complete,
    /// It can no longer be completed.
    Failed,
}

impl QuestStatus {
    /// The status as a story spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unset => "unset",
            Self::Active => "active",
            Self::Complete => "complete",
            Self::Failed => "failed",
        }
    }

    /// The status a story's spelling names.
    pub fn parse(text: &str) -> Option<Self> {
        [Self::Unset, Self::Active, Self::Complete, Self::Failed]
            .into_iter()
            .find(|status| status.as_str() == text)
    }
}

/// One input to [`Runtime::step`](crate::runtime::Runtime::step).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum Input {
    /// Raises an occasion and presents the beats it selects.
    RaiseOccasion(Raising),
    /// Answers the pending menu.
    Choose {
        /// The pending request.
        request: u64,
        /// The id of an open option.
        option: Text,
    },
    /// Answers the pending timed menu with its default.
    Timeout {
        /// The pending request.
        request: u64,
    },
    /// Answers the pending bridge call.
    BridgeResult {
        /// The pending request.
        request: u64,
        /// The call's result, by field.
        fields: Map<Scalar>,
        /// The host's own writes, applied after the call's effects.
        #[serde(default, skip_serializing_if = "Writes::is_empty")]
        writes: Writes,
    },
    /// Moves the clock and makes its raises.
    AdvanceClock {
        /// How far.
        by: AdvanceBy,
        /// The pick for a `select: all` slot occasion.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pick: Option<Pick>,
        /// Applied before the clock moves.
        #[serde(default, skip_serializing_if = "Writes::is_empty")]
        writes: Writes,
    },
    /// Writes what the engine owns, then settles quests.
    HostWrite {
        /// What to write.
        writes: Writes,
    },
    /// Fires a declared world event at the handlers of active quests.
    WorldEvent {
        /// The event.
        name: Text,
    },
    /// Starts a new run.
    NewRun {
        /// The seed of the new run.
        #[serde(default, skip_serializing_if = "Writes::is_empty")]
        writes: Writes,
    },
    /// Presents a scene, bundle beat or entry by its id, eligible or not, as an engine does for
    /// one that answers no occasion.
    /// This input is not part of Lute's contract.
    PresentScene {
        /// The scene's id.
        scene: Text,
    },
}

impl Input {
    /// A raise with no payload, pick or writes.
    pub fn raise(occasion: &str, target: Option<&str>) -> Self {
        Self::RaiseOccasion(Raising {
            occasion: occasion.into(),
            target: target.map(Into::into),
            ..Raising::default()
        })
    }

    /// A move of the clock with no pick or writes.
    pub fn advance(by: AdvanceBy) -> Self {
        Self::AdvanceClock {
            by,
            pick: None,
            writes: Writes::default(),
        }
    }
}

/// The raise of an occasion.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Raising {
    /// The occasion.
    pub occasion: Text,
    /// What it is raised for, written whole (`npc.mira`).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Text>,
    /// What its beats read as `occasion.payload.*`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub payload: Map<Scalar>,
    /// The reader's pick, for a `select: all` occasion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pick: Option<Pick>,
    /// Applied before the raise.
    #[serde(default, skip_serializing_if = "Writes::is_empty")]
    pub writes: Writes,
}

/// The answer to a `select: all` occasion.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pick {
    /// Closes the list and presents nothing.
    Pass,
    /// Presents the beat with this id.
    Beat(Text),
}

/// How far the clock moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AdvanceBy {
    /// To the next slot.
    Slot,
    /// To the first slot of the next day.
    Day,
    /// To the next position that fits.
    To(Destination),
    /// This many slots.
    #[serde(untagged)]
    Slots(u64),
}

/// A named moment on the clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Destination {
    /// A slot, on any day.
    Slot(Text),
    /// A weekday, a slot, or both.
    Position {
        /// A weekday's label, or its number as text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        weekday: Option<Text>,
        /// A slot.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        slot: Option<Text>,
    },
}

/// What a host writes, applied in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Writes {
    /// Changes to state paths.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<StateWrite>,
    /// Ground facts to assert.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Text>,
    /// Fact patterns to retract; `_` matches anything.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retract: Vec<Text>,
    /// Quests to accept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accept: Vec<Text>,
}

impl Writes {
    /// Whether there is nothing to write.
    pub fn is_empty(&self) -> bool {
        self.state.is_empty()
            && self.facts.is_empty()
            && self.retract.is_empty()
            && self.accept.is_empty()
    }
}

/// A change to one state path: exactly one of `value` and `add`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateWrite {
    /// The declared path.
    pub path: Text,
    /// Its new value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Scalar>,
    /// A number to add to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub add: Option<Scalar>,
}

impl StateWrite {
    /// Gives `path` a value.
    pub fn set(path: &str, value: Scalar) -> Self {
        Self {
            path: path.into(),
            value: Some(value),
            add: None,
        }
    }

    /// Adds a number to `path`.
    pub fn add(path: &str, amount: Scalar) -> Self {
        Self {
            path: path.into(),
            value: None,
            add: Some(amount),
        }
    }
}

/// The terms on which Lute's scenario tests walk a single document.
///
/// Only that document's quests move; a raise reaches handlers and objectives but no beat;
/// the seed may name any path and derived facts; `scene.*` outlasts the walk; and a bridge
/// result may leave fields out, which are then unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// An index into the bundle's documents.
    pub document: usize,
    /// Quests accepted before the first settle.
    pub accepts: Vec<Text>,
    /// An undecided guard counts as false, as under `lute run`, instead of halting.
    pub lenient: bool,
}

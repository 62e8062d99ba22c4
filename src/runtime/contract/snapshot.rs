//! A state as it is saved, in the shape of Lute's snapshot schema.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Await, ClockAt, Input, QuestStatus, Scalar, Value, Writes};
use crate::bundle::{Map, Text};
use crate::runtime::Stage;

/// A resumable state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Snapshot {
    /// The version of the event contract.
    pub snapshot_version: Text,
    /// The fingerprint of the story it was taken from.
    pub project: Text,
    /// What the state waits for.
    #[serde(rename = "await")]
    pub waiting: Await,
    /// The last request id given out.
    pub request: u64,
    /// The world; at a menu or bridge call, the world before the input that led there.
    pub world: SavedWorld,
    /// How to get back to a pending menu or bridge call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continuation: Option<Box<Continuation>>,
}

/// A suspended input and the answers given to it so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Continuation {
    /// The world before the input.
    pub before: SavedWorld,
    /// The input.
    pub input: Input,
    /// The answers, oldest first.
    pub answers: Vec<Answer>,
    /// The await they lead to.
    pub pending: Await,
    /// How many events the host has been given.
    pub delivered: u64,
    /// The stage at the await.
    pub stage: Stage,
}

/// One answer to a menu or bridge call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    /// A menu's answer.
    Choice {
        /// The branch or hub.
        id: Text,
        /// The option taken.
        option: Text,
    },
    /// A bridge call's answer.
    Bridge {
        /// The directive's tag.
        tag: Text,
        /// The result, by field.
        fields: Map<Scalar>,
        /// The host's own writes.
        #[serde(default, skip_serializing_if = "no_writes")]
        writes: Box<Writes>,
    },
}

fn no_writes(writes: &Writes) -> bool {
    writes.is_empty()
}

/// Everything that outlives a presentation, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedWorld {
    /// Every path with a value, `scene.*` apart.
    pub state: Map<Value>,
    /// Base facts, as relation and arguments.
    pub facts: BTreeSet<(Text, Vec<Text>)>,
    /// The status of each quest.
    pub quests: Map<QuestStatus>,
    /// The instance number of each quest that has been started.
    pub quest_instances: Map<u64>,
    /// Scenes and bundle beats presented at any time.
    pub visited: BTreeSet<Text>,
    /// Beats spent in this run.
    pub spent_run: BTreeSet<Text>,
    /// Beats spent in any run.
    pub spent_user: BTreeSet<Text>,
    /// Where the clock stood when each beat was last spent.
    pub spent_at: Map<ClockAt>,
    /// The beat that last spent each `share` key.
    pub share_spent_by: Map<Text>,
    /// Quests accepted since the last settle.
    pub accepts: Vec<Text>,
    /// Quests accepted for the next run.
    pub next_run_accepts: Vec<Text>,
    /// Objectives that missed a deadline, as `quest.objective`.
    pub failed_objectives: BTreeSet<Text>,
    /// `Some(false)` when rules derive nothing.
    #[serde(default)]
    pub derive: Option<bool>,
    /// Seasons, rearming quests and `spentBy` beats.
    pub cadence: SavedCadence,
    /// The stage.
    pub stage: Stage,
    /// Whether the last presentation moved the clock.
    pub clock_advanced_by_beat: bool,
    /// Used by Lute during an input only; at rest, none.
    #[serde(default)]
    pub defer_by: Option<Text>,
    /// Used by Lute during an input only; at rest, false.
    pub defer_handlers: bool,
    /// Used by Lute during an input only; at rest, empty.
    pub deferred_handlers: Vec<(Text, Text)>,
    /// Used by Lute during an input only; at rest, zero.
    pub advance_cascade_depth: u64,
}

/// Conditions that act when they turn true, as last seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedCadence {
    /// Whether each season was live.
    pub live: Map<bool>,
    /// Whether each quest's `rearm` held.
    pub rearm: Map<bool>,
    /// Beats spent in their season's current window.
    pub spent_season: BTreeSet<Text>,
    /// Seasons that have been live.
    pub windows: BTreeSet<Text>,
    /// Beats whose `spentBy` has held, and where the clock stood then.
    pub latched: Map<Option<ClockAt>>,
}

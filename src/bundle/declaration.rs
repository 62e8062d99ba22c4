//! Commands that declare quests, lore entries and beats.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    Advances, Cel, Fact, ForKind, Literal, Map, Once, Position, Raise, TargetKind, Text, Tier,
    is_false,
};

/// `<quest>`. Its objectives' bodies and its handlers follow it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quest {
    pub id: Text,
    pub title: Option<Text>,
    pub title_line_id: Option<Text>,
    pub start: Option<Cel>,
    pub fail: Option<Cel>,
    pub objectives: Vec<Objective>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewards: Vec<Reward>,
    pub rearm: Option<Cel>,
    /// Absent for the default, [`Tier::User`].
    pub tier: Option<Tier>,
    pub activate: Option<Activate>,
    pub complete: Option<Complete>,
    pub accept: Option<AcceptedBy>,
}

impl Quest {
    /// Its objectives' rewards, and then its own.
    pub fn all_rewards(&self) -> impl Iterator<Item = &Reward> {
        self.objectives
            .iter()
            .flat_map(|objective| &objective.rewards)
            .chain(&self.rewards)
    }
}

/// How a sub-quest starts, when not with its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Activate {
    Accept,
}

/// What completes a quest, when not all its required objectives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Complete {
    Any,
}

/// Who accepts a quest, when not only the script.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AcceptedBy {
    External,
}

/// An objective of a [`Quest`].
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Objective {
    pub id: Text,
    pub title: Option<Text>,
    pub title_line_id: Option<Text>,
    pub done: Cel,
    pub visible_when: Option<Cel>,
    pub optional: bool,
    #[serialize_always]
    pub body: Option<Position>,
    /// The sub-quest that it stands for.
    pub quest: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewards: Vec<Reward>,
    /// The occasion at which alone it is judged.
    pub on: Option<Text>,
    /// A deadline, judged at every settle.
    pub by: Option<Cel>,
    pub target: Option<Text>,
    /// A deadline, judged at `on`.
    pub until: Option<Cel>,
}

/// What a quest or an objective grants.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reward {
    pub id: Option<Text>,
    pub kind: Text,
    pub target: Option<Text>,
    pub amount: Option<i64>,
    pub amount_min: Option<i64>,
    pub amount_max: Option<i64>,
    pub when: Option<Cel>,
    pub outcome: Option<Outcome>,
    /// The state path that the amount is added to.
    pub credits: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retracts: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asserts: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepts: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub raises: Vec<Raise>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub attrs: Map<Literal>,
}

/// The end of a quest that grants a reward, when not its completion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Failed,
}

/// `<on>`: what a quest does at an event.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub event: Text,
    pub when: Option<Cel>,
    pub body: Position,
    pub target: Option<Text>,
}

/// `::accept`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Accept {
    pub quest: Text,
    pub applies: Option<Applies>,
}

/// When an accept takes effect, when not at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Applies {
    NextRun,
}

/// `<entry>`: lore to look up; a beat too when it has `on`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: Text,
    pub target: Option<Text>,
    pub category: Option<Text>,
    pub title: Option<Text>,
    pub title_line_id: Option<Text>,
    pub series: Option<Text>,
    pub order: Option<u32>,
    pub when: Option<Cel>,
    pub body: Position,
    pub on: Option<Text>,
    pub priority: Option<i64>,
    pub once: Option<Once>,
    pub share: Option<Text>,
    pub target_kind: Option<TargetKind>,
    pub for_kind: Option<ForKind>,
    pub spent_by: Option<Cel>,
    pub advances: Option<Advances>,
}

/// `<beat>`: a scene-like beat inside a lore document.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Beat {
    /// `<document id>.<beat id>`.
    pub id: Text,
    pub on: Text,
    pub target: Option<Text>,
    pub title: Option<Text>,
    pub title_line_id: Option<Text>,
    pub when: Option<Cel>,
    pub priority: i64,
    pub once: Once,
    #[serde(default, skip_serializing_if = "is_false")]
    pub also: bool,
    pub share: Option<Text>,
    /// As written; the parsed formula is in the prerequisite edges.
    pub after: Option<Text>,
    pub target_kind: Option<TargetKind>,
    pub for_kind: Option<ForKind>,
    pub spent_by: Option<Cel>,
    pub advances: Option<Advances>,
    pub body: Position,
}

//! Commands that decide where the story goes next.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Cel, Literal, Map, Placeholder, Position, Text, exact};

/// `<branch>`: a question asked once.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub branch_id: Text,
    /// The state path that records the answer.
    pub selection_key: Text,
    #[serde(deserialize_with = "exact")]
    pub options: Vec<ChoiceOption>,
    pub converge: Position,
    pub prompt: Option<Text>,
    pub prompt_line_id: Option<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub prompt_texts: Map<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prompt_placeholders: Vec<Placeholder>,
    /// Seconds until `default` is taken.
    pub timeout: Option<u32>,
    pub default: Option<Text>,
}

/// `<hub>`: a question asked again until an exit is taken.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hub {
    pub id: Text,
    pub selection_key: Text,
    #[serde(deserialize_with = "exact")]
    pub options: Vec<ChoiceOption>,
    pub converge: Position,
    pub prompt: Option<Text>,
    pub prompt_line_id: Option<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub prompt_texts: Map<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prompt_placeholders: Vec<Placeholder>,
    /// What runs between a finished option and the next asking.
    #[serde(rename = "return")]
    pub on_return: Option<Position>,
}

/// An option of a [`Choice`] or [`Hub`].
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChoiceOption {
    pub id: Text,
    pub text: Text,
    pub line_id: Text,
    /// Always present in a hub, never in a branch; so is `exit`.
    pub once: Option<bool>,
    pub exit: Option<bool>,
    pub when: Option<Box<Cel>>,
    pub target: Position,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub placeholders: Vec<Placeholder>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub texts: Map<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub stamps: Map<Literal>,
}

/// `<match>`, or a `when=` guard: the first arm that holds runs.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub subject: Option<Cel>,
    #[serde(deserialize_with = "exact")]
    pub arms: Vec<MatchArm>,
    pub otherwise: Option<Position>,
    pub converge: Position,
}

/// An arm of a [`Match`].
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MatchArm {
    /// The `is=` pattern as written.
    pub is: Option<Text>,
    pub test: Cel,
    pub target: Position,
}

/// A transfer of control; forward unless it has `max`.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    pub target: Position,
    /// How often a backward jump is taken.
    pub max: Option<u32>,
    /// How many hub visits it ends.
    pub leaves: Option<u32>,
}

/// `::end`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub reason: Option<Text>,
}

/// The point where a timeline's tracks join.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Barrier {
    pub timeline: u32,
    /// Seconds from the timeline's start.
    pub at: f64,
}

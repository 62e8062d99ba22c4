//! Calls of plugin directives, and the effects that they declare.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Fact, Literal, Map, Placeholder, Text, is_false};

/// A plugin directive that is passed through to the host.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PluginCall {
    pub tag: Text,
    pub plugin: Option<Text>,
    pub fields: Map<Literal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retracts: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asserts: Vec<Fact>,
    /// By the name of each text attribute.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub localized: Map<LocalizedText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub raises: Vec<Raise>,
}

/// A write that a call makes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub path: Text,
    pub from: EffectSource,
}

/// Where an [`Effect`] takes its value from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum EffectSource {
    /// A field of the bridge's answer.
    BridgeResult {
        bridge_result: Text,
    },
    /// `increment` or `decrement`, by a number.
    Op {
        op: Text,
        by: Literal,
    },
    Literal(Literal),
}

/// The identity and translations of a call's text attribute.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LocalizedText {
    pub line_id: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub placeholders: Vec<Placeholder>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub texts: Map<Text>,
}

/// An occasion that the host promises to raise afterwards.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Raise {
    pub occasion: Text,
    pub target: Option<Text>,
    /// The target ends in `occasion.target`, which the runtime binds.
    #[serde(default, skip_serializing_if = "is_false")]
    pub dynamic: bool,
}

//! One compiled document.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    Advances, Cel, Clock, Command, EntityKind, Enum, Fact, ForKind, Gate, Literal, Map, Once,
    PrereqEdge, Relation, Rule, Season, StateTable, TargetKind, Text, is_false,
};

/// A compiled scene, quest or lore document.
///
/// What comes from schemas is behind `Arc`, so documents lowered together share one copy.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    pub kind: DocumentKind,
    pub lute: Text,
    pub ir_version: Text,
    pub capability_snapshot: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub identity_renames: Vec<Rename>,
    pub required_semantics: Vec<Text>,
    pub meta: Meta,
    pub state: StateTable,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub entities: Arc<[EntityKind]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub enums: Arc<[Enum]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub relations: Arc<[Relation]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub seed_facts: Arc<[Fact]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub rules: Arc<[Rule]>,
    pub commands: Vec<Command>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prereq_edges: Vec<PrereqEdge>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    pub clock: Option<Arc<Clock>>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub gates: Arc<[Gate]>,
    /// Once this holds, the game is over.
    pub terminal: Option<Arc<Cel>>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub terminal_persists: bool,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub seasons: Arc<[Season]>,
    /// The occasions that may be raised after the game is over.
    #[serde(default)]
    pub outside_run: Arc<[Text]>,
    #[serde(default)]
    pub cel_env: CelEnv,
}

impl Artifact {
    /// The commands among which quests, entries and beats are declared. A scene has none.
    pub fn declarations(&self) -> &[Command] {
        if self.kind == DocumentKind::Scene {
            &[]
        } else {
            &self.commands
        }
    }
}

/// What a document holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DocumentKind {
    #[default]
    Scene,
    Quest,
    Lore,
}

/// A document's frontmatter. A scene always has an `id`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    pub id: Option<Text>,
    pub character: Option<Text>,
    pub season: Option<i64>,
    pub episode: Option<i64>,
    pub episode_id: Option<Text>,
    pub title: Option<Text>,
    pub series: Option<Text>,
    pub content_lang: Option<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub extra: Map<Literal>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub plugin: Map<Literal>,
    /// Present on a scene that answers an occasion.
    pub beat: Option<SceneBeat>,
}

/// The occasion that a scene answers, and how it competes for it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SceneBeat {
    pub on: Text,
    pub target: Option<Text>,
    pub when: Option<Cel>,
    pub priority: i64,
    pub once: Once,
    #[serde(default, skip_serializing_if = "is_false")]
    pub also: bool,
    pub share: Option<Text>,
    pub target_kind: Option<TargetKind>,
    pub for_kind: Option<ForKind>,
    pub spent_by: Option<Cel>,
    pub advances: Option<Advances>,
}

/// A `## ` heading.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub section: u32,
    pub heading: Text,
    pub id: Option<Text>,
}

/// An identity that old saves know under another name, such as `quest:oldQuest`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rename {
    pub from: Text,
    pub to: Text,
}

/// The state roots and host functions that a document's expressions use.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CelEnv {
    pub variables: Vec<CelVariable>,
    pub functions: Vec<CelFunction>,
}

/// A state root and its CEL type.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CelVariable {
    pub name: Text,
    #[serde(rename = "type")]
    pub ty: Text,
}

/// A host function.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CelFunction {
    pub name: Text,
    pub overloads: Vec<CelOverload>,
}

/// One signature of a host function.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CelOverload {
    pub params: Vec<Text>,
    pub result: Text,
}

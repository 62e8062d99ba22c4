//! `project.index.json`: the list of documents, and what is true of the whole project.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    Advances, Cel, Clock, DocumentKind, EntityKind, Enum, Expr, Fact, FieldType, ForKind, Gate,
    Map, Once, PrereqEdge, Relation, Rename, Rule, Season, TargetKind, Text, is_false,
};

/// The index of a compiled project.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectIndex {
    pub ir_version: Text,
    #[serde(default)]
    pub capability_snapshot: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub identity_renames: Vec<Rename>,
    #[serde(default)]
    pub required_semantics: Vec<Text>,
    #[serde(default)]
    pub documents: Vec<IndexDocument>,
    #[serde(default)]
    pub entities: Vec<EntityKind>,
    #[serde(default)]
    pub enums: Vec<Enum>,
    #[serde(default)]
    pub relations: Vec<Relation>,
    #[serde(default)]
    pub seed_facts: Vec<Fact>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub prereq_edges: Vec<PrereqEdge>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<IndexEntry>,
    /// Their order breaks ties of priority.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beats: Vec<IndexBeat>,
    pub clock: Option<Clock>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<Gate>,
    pub terminal: Option<Cel>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub terminal_persists: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seasons: Vec<Season>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside_run: Vec<Text>,
    /// Empty when no plugin declares any; then any name may be raised.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub occasions: Map<Occasion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub world_events: Vec<Text>,
    /// By directive tag, the type of each result field.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub bridge_results: Map<Map<FieldType>>,
    /// Display names by speaker id.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub cast: Map<Text>,
    /// By state path.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub state_domains: Map<StateDomain>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub defs: Map<IndexDef>,
    pub content_lang: Option<Text>,
}

/// A document of the project.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct IndexDocument {
    /// The source file, from the project's root, with forward slashes.
    pub path: Text,
    /// The artifact's file, from the bundle's folder.
    pub artifact: Text,
    #[serde(default)]
    pub kind: DocumentKind,
    /// The document's id, else that of its first quest or entry.
    #[serde(default)]
    pub key: Text,
}

/// A lore entry.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct IndexEntry {
    pub id: Text,
    pub document: Text,
    pub target: Option<Text>,
    pub category: Option<Text>,
    pub series: Option<Text>,
    pub order: Option<u32>,
}

/// Anything that answers an occasion.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexBeat {
    pub id: Text,
    pub kind: BeatKind,
    pub document: Text,
    pub on: Text,
    pub target: Option<Text>,
    #[serde(default)]
    pub priority: i64,
    /// Absent on a repeatable entry.
    pub once: Option<Once>,
    pub when: Option<Text>,
    pub title: Option<Text>,
    pub share: Option<Text>,
    pub target_kind: Option<TargetKind>,
    pub for_kind: Option<ForKind>,
    pub spent_by: Option<Text>,
    pub advances: Option<Advances>,
}

/// How a beat was declared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum BeatKind {
    #[default]
    Scene,
    Entry,
    /// A `<beat>` of a lore document.
    Bundle,
}

/// A moment at which the engine asks for content.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Occasion {
    #[serde(default)]
    pub select: Select,
    #[serde(default)]
    pub target: OccasionTarget,
    pub judge: Option<Judge>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub outside_run: bool,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub payload: Map<FieldType>,
}

/// How many eligible beats a raise presents.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Select {
    #[default]
    First,
    /// The reader picks one.
    All,
    Sequence,
}

/// Whether objectives are judged before or after the beats.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Judge {
    #[default]
    After,
    Before,
}

/// What an occasion is raised for.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum OccasionTarget {
    /// Any dotted id, or no target at all.
    Any(bool),
    /// `<prefix>.<member>` of an entity kind, or of the listed part of it.
    Domain {
        prefix: Text,
        entity: Text,
        members: Option<Vec<Text>>,
    },
}

impl Default for OccasionTarget {
    fn default() -> Self {
        Self::Any(false)
    }
}

/// The closed kind or enum that a state path takes its values from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StateDomain {
    pub kind: Text,
    pub members: Vec<Text>,
}

/// A def that a host may evaluate by name.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct IndexDef {
    pub cel: Text,
    pub expr: Expr,
    pub authored: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<DefParam>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub host: bool,
}

/// A parameter of a def.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DefParam {
    pub name: Text,
    #[serde(rename = "type")]
    pub ty: FieldType,
}

//! A plugin's files, as written.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::bundle::{Form, Judge, Literal, Map, Occasion, OccasionTarget, Select, Text};
use crate::source::declarations::{Cast, DefDecl, EnumDecl};
use crate::source::yaml::Type;

/// `plugin.yaml`.
#[derive(Deserialize)]
pub struct PluginManifest {
    pub id: Text,
    #[serde(default)]
    pub version: Text,
    #[serde(default)]
    pub depends: Vec<Dependency>,
    /// The folder of each kind of export.
    #[serde(default)]
    pub exports: Map<Text>,
    #[serde(default)]
    pub options: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub id: Text,
}

/// One exported file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Export {
    pub directives: Vec<Directive>,
    pub state_shapes: Vec<Shape>,
    pub bridge_capabilities: Vec<Bridge>,
    pub defs: Vec<DefDecl>,
    pub stamp_attrs: Vec<Field>,
    pub enums: Map<Form<EnumDecl>>,
    pub frontmatter: Vec<FrontmatterKey>,
    pub events: Vec<Event>,
    pub occasions: Map<Option<OccasionDecl>>,
    pub reward_kinds: Map<Option<RewardKind>>,
    pub cast: Cast,
    pub host_tokens: Map<IgnoredAny>,
    #[serde(rename = "stateTemplates")]
    _state_templates: IgnoredAny,
}

/// An attribute, a stamp, an option, or a field of a shape or a result.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub name: Text,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default)]
    pub required: bool,
    pub default: Option<Literal>,
    /// Of a stamp: where it may stand, if not on every line and directive.
    #[serde(default)]
    pub on: Vec<Text>,
    /// Of a shape's field: the shape that it has in turn.
    pub shape: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Directive {
    pub name: Text,
    pub layer: Option<Text>,
    pub attrs: Vec<Field>,
    pub semantics: Vec<Text>,
    pub state: Slots,
    pub effects: Effects,
    pub bridge: Option<BridgeRef>,
    pub lower: Option<Lowering>,
    #[serde(rename = "description")]
    _description: IgnoredAny,
    /// The plugin that declares it.
    #[serde(skip)]
    pub owner: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Slots {
    pub declares: Vec<Slot>,
}

/// State that each call of a directive declares.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    pub scope: Text,
    pub path: Vec<Bound>,
    pub shape: Text,
}

/// A constant, or the value of one of the call's attributes.
pub type Bound = Form<FromAttr>;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FromAttr {
    from_attr: AttrName,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum AttrName {
    Bare(Text),
    Named { name: Text },
}

impl Bound {
    pub fn to_attr(name: Text) -> Self {
        Self::Long(FromAttr {
            from_attr: AttrName::Bare(name),
        })
    }

    /// The attribute that it reads.
    pub fn attr(&self) -> Option<&Text> {
        match self {
            Self::Short(_) => None,
            Self::Long(FromAttr {
                from_attr: AttrName::Bare(name) | AttrName::Named { name },
            }) => Some(name),
        }
    }

    /// Its value in a call with these attributes.
    pub fn value<'a>(&'a self, fields: &'a Map<Literal>) -> Option<&'a Literal> {
        match self {
            Self::Short(value) => Some(value),
            Self::Long(_) => fields.get(self.attr()?),
        }
    }
}

/// What a call or a grant does.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effects {
    pub writes: Vec<Write>,
    pub asserts: Vec<Text>,
    pub retracts: Vec<Text>,
    pub accepts: Vec<Text>,
    pub raises: Vec<RaiseDecl>,
}

impl Effects {
    /// The fields of a bridge's answer that are written.
    pub fn results(&self) -> impl Iterator<Item = &Text> {
        self.writes.iter().filter_map(|write| match &write.value {
            WriteValue::Result { from_bridge_result } => Some(from_bridge_result),
            _ => None,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    pub scope: Text,
    pub path: Vec<Bound>,
    pub value: WriteValue,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    rename_all_fields = "camelCase",
    expecting = "a write's value is a literal, `{ fromAttr }`, `{ fromBridgeResult }` or `{ op, by }`"
)]
pub enum WriteValue {
    Result { from_bridge_result: Text },
    Op { op: Text, by: Bound },
    Plain(Bound),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RaiseDecl {
    pub occasion: Text,
    pub target: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BridgeRef {
    pub service: Text,
    pub operation: Text,
}

/// The core record, or the core hook, that a directive stands for.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lowering {
    pub record: Text,
    pub fields: Map<Bound>,
    pub name: Option<Text>,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub name: Text,
    pub fields: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Bridge {
    pub service: Text,
    pub operation: Text,
    #[serde(default)]
    pub result: Vec<Field>,
}

#[derive(Deserialize)]
pub struct FrontmatterKey {
    pub key: Text,
}

#[derive(Deserialize)]
pub struct Event {
    pub name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct OccasionDecl {
    select: Select,
    target: OccasionTarget,
    judge: Judge,
    outside_run: bool,
    payload: Map<Type>,
    pub raised_when: Option<Text>,
    #[serde(rename = "raisedBy")]
    _raised_by: IgnoredAny,
    #[serde(rename = "description")]
    _description: IgnoredAny,
}

impl OccasionDecl {
    pub fn occasion(self) -> Occasion {
        Occasion {
            select: self.select,
            target: self.target,
            judge: Some(self.judge).filter(|judge| *judge == Judge::Before),
            outside_run: self.outside_run,
            payload: self
                .payload
                .into_iter()
                .map(|(name, ty)| (name, ty.value().clone()))
                .collect(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RewardKind {
    pub attrs: Vec<Field>,
    pub credits: Option<Text>,
    pub effects: Effects,
    #[serde(rename = "target")]
    _target: IgnoredAny,
    #[serde(rename = "description")]
    _description: IgnoredAny,
}

//! The declarations of a schema, as written.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cel::Def;
use super::problem::Unplaced;
use super::yaml::{self, Type, expect_keys, names, text_of};
use crate::bundle::{Clock, DefParam, FieldType, Form, Literal, Map, Owner, Text, Tier};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "`{ type: int, default: 0 }` or the like")]
pub struct StateDecl {
    #[serde(rename = "type")]
    pub ty: Type,
    pub default: Option<Literal>,
    pub owner: Option<Owner>,
    /// The entity kind that has one such path per member.
    pub per: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefDecl {
    /// Plugins list their defs, so each names itself.
    pub name: Option<Text>,
    cel: Text,
    params: Option<Form<IndexMap<Text, Literal>>>,
    #[serde(default)]
    host: bool,
    #[serde(default, rename = "type")]
    _type: IgnoredAny,
}

impl DefDecl {
    pub fn def(&self) -> Def {
        let param = |name: Text, ty: Option<&Literal>| {
            let ty = ty.and_then(|ty| Type::try_from(ty.clone()).ok());
            DefParam {
                name,
                ty: ty.map_or(FieldType::String, |ty| ty.value().clone()),
            }
        };
        let listed = |item: &Literal| match item {
            Literal::Map(row) => Some(param(text_of(row.get("name")?), row.get("type"))),
            _ => None,
        };
        let params = match &self.params {
            Some(Form::Long(params)) => params
                .iter()
                .map(|(name, ty)| param(name.clone(), Some(ty)))
                .collect(),
            Some(Form::Short(Literal::List(items))) => items.iter().filter_map(listed).collect(),
            _ => Vec::new(),
        };
        Def {
            body: self.cel.clone(),
            params,
            host: self.host,
        }
    }
}

impl Form<DefDecl> {
    pub fn def(&self) -> Def {
        match self {
            Self::Short(body) => Def {
                body: text_of(body),
                params: Vec::new(),
                host: false,
            },
            Self::Long(declared) => declared.def(),
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EnumDecl {
    pub members: Vec<Text>,
    pub labels: Map<Text>,
    /// Of `anchor`: where a character appears unless placed.
    pub default: Option<Text>,
    /// Of `action`: those that take a character off stage.
    pub exits: Vec<Text>,
    /// Of `musicPlayback`: those that stop the music.
    pub stops: Vec<Text>,
}

impl Form<EnumDecl> {
    pub fn long(&self) -> EnumDecl {
        match self {
            Self::Short(members) => EnumDecl {
                members: names(members),
                ..EnumDecl::default()
            },
            Self::Long(declared) => declared.clone(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[serde(expecting = "`{ members: [a, b] }` or `{ open: true }`")]
pub struct KindDecl {
    pub members: Vec<Text>,
    pub open: Option<Literal>,
    pub subset_of: Option<Text>,
    /// Members for a kind that another file declares.
    pub add: Option<Vec<Text>>,
    pub labels: Map<Form<LabelDecl>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LabelDecl {
    pub text: Text,
    pub start: Option<Text>,
    pub indefinite: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "`{ args: [kind] }` or the like")]
pub struct RelationDecl {
    pub args: Vec<Text>,
    pub tier: Option<Tier>,
    pub derive: bool,
    pub reserved: bool,
    pub key: Vec<usize>,
    pub excludes: Vec<Text>,
    #[serde(rename = "changedOn")]
    _changed_on: IgnoredAny,
}

/// The speakers by id.
pub type Cast = Map<Option<CastMember>>;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[serde(expecting = "`{ name: Name }`")]
pub struct CastMember {
    pub name: Option<Text>,
    #[serde(rename = "present")]
    _present: IgnoredAny,
    #[serde(rename = "emotions")]
    _emotions: IgnoredAny,
    #[serde(rename = "assume")]
    _assume: IgnoredAny,
    #[serde(rename = "sharedName")]
    _shared_name: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeasonDecl {
    live: Text,
}

impl Form<SeasonDecl> {
    /// The condition under which the season is open.
    pub fn live(&self) -> Text {
        match self {
            Self::Short(live) => text_of(live),
            Self::Long(declared) => declared.live.clone(),
        }
    }
}

/// A clock with no key that the IR's own reader would pass over.
#[derive(Deserialize)]
#[serde(try_from = "Literal")]
pub struct ClockDecl(pub Clock);

impl TryFrom<Literal> for ClockDecl {
    type Error = String;

    fn try_from(written: Literal) -> Unplaced<Self> {
        expect_keys(
            &written,
            &[
                "day",
                "slot",
                "slots",
                "raise",
                "raiseAtStart",
                "week",
                "last",
                "days",
            ],
        )?;
        let parts: [(_, &[_]); 3] = [
            ("raise", &["slot", "dayStart", "dayEnd"]),
            ("week", &["length", "first", "labels"]),
            ("last", &["day", "slot"]),
        ];
        for (part, keys) in parts {
            written
                .get(part)
                .map_or(Ok(()), |part| expect_keys(part, keys))?;
        }
        yaml::convert(&written).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerminalDecl {
    pub when: Text,
    #[serde(default)]
    pub persists: bool,
}

//! A document's frontmatter or a schema file, as written.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::cel::Def;
use super::files::FileId;
use super::problem::{At, Result, Unplaced};
use super::yaml::{self, Form, Type, expect_keys, names, text_of};
use crate::bundle::{Clock, DefParam, FieldType, Literal, Map, Owner, Text, Tier};

/// The keys of [`Declarations`].
pub const DECLARATION_KEYS: &[&str] = &[
    "state",
    "defs",
    "enums",
    "entities",
    "relations",
    "facts",
    "rules",
    "cast",
    "clock",
    "seasons",
    "terminal",
];

/// The top-level keys of one file.
#[derive(Default)]
pub struct Header {
    pub declarations: Declarations,
    /// Every other key. Which of them are known depends on the file's kind and plugins.
    pub keys: Map<Literal>,
}

/// What a schema, or a document for itself, declares.
#[derive(Default)]
pub struct Declarations {
    pub state: IndexMap<Text, StateDecl>,
    pub defs: Map<Form<DefDecl>>,
    pub enums: Map<Form<EnumDecl>>,
    pub entities: IndexMap<Text, KindDecl>,
    pub relations: Map<RelationDecl>,
    pub facts: Vec<Text>,
    pub rules: Vec<Text>,
    pub cast: Cast,
    pub clock: Option<ClockDecl>,
    pub seasons: Map<Form<SeasonDecl>>,
    pub terminal: Option<Form<TerminalDecl>>,
    /// Whether there is anything but state and defs.
    pub has_vocabulary: bool,
}

impl Header {
    /// Reads the frontmatter of a `.lute` file; it may have none.
    pub fn of_document(file: FileId, text: &str) -> Result<Self> {
        match split_frontmatter(file, text)? {
            ("", _) => Ok(Self::default()),
            (front, _) => yaml::parse(file, front),
        }
    }
}

/// A file up to its closing `---`, and what follows that mark.
pub fn split_frontmatter(file: FileId, text: &str) -> Result<(&str, &str)> {
    let blank = text.len() - text.trim_start().len();
    if !text.trim_start().starts_with("---") {
        return Ok(("", text));
    }
    let closes = |&end: &usize| {
        text.split_at(end + 4)
            .1
            .lines()
            .next()
            .is_none_or(|rest| rest.trim().is_empty())
    };
    let mut marks = memchr::memmem::find_iter(text.as_bytes(), "\n---").filter(|&end| end > blank);
    let end = marks
        .find(closes)
        .ok_or_else(|| At::start(file).problem("the frontmatter has no closing `---`"))?;
    Ok((text.split_at(end + 1).0, text.split_at(end + 4).1))
}

impl<'de> Deserialize<'de> for Header {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Header {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        let declared = &mut self.declarations;
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(key) = map.next_key::<Text>()? {
            if !seen.insert(key.clone()) {
                return Err(serde::de::Error::custom(format_args!(
                    "the key `{key}` is written twice"
                )));
            }
            match key.as_str() {
                "state" => declared.state = map.next_value()?,
                "defs" => declared.defs = map.next_value()?,
                "enums" => declared.enums = map.next_value()?,
                "entities" => declared.entities = map.next_value()?,
                "relations" => declared.relations = map.next_value()?,
                "facts" => declared.facts = map.next_value()?,
                "rules" => declared.rules = map.next_value()?,
                "cast" => declared.cast = map.next_value()?,
                "clock" => declared.clock = map.next_value()?,
                "seasons" => declared.seasons = map.next_value()?,
                "terminal" => declared.terminal = map.next_value()?,
                _ => {
                    self.keys.insert(key, map.next_value()?);
                    continue;
                }
            }
            declared.has_vocabulary |= key != "state" && key != "defs";
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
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

//! A document's frontmatter or a schema file, as written.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::declarations::{
    Cast, ClockDecl, DefDecl, EnumDecl, KindDecl, RelationDecl, SeasonDecl, StateDecl, TerminalDecl,
};
use super::files::FileId;
use super::limits::MAX_YAML_BYTES;
use super::problem::{At, Result};
use super::yaml;
use crate::bundle::{Form, Literal, Map, Text};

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
            (front, _) if front.len() as u64 > MAX_YAML_BYTES => {
                Err(At::start(file).problem(format!(
                    "the frontmatter is larger than the limit of {} MB",
                    MAX_YAML_BYTES >> 20
                )))
            }
            (front, _) => yaml::parse(file, front),
        }
    }
}

/// A file up to its closing `---`, and what follows that mark.
pub fn split_frontmatter(file: FileId, text: &str) -> Result<(&str, &str)> {
    if !text.contains('\n') && text.trim_end().contains('\r') {
        return Err(At::start(file)
            .problem("the lines end in CR alone; save the file with LF or CRLF line endings"));
    }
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

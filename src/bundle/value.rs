//! Literal values and declared types.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_with::skip_serializing_none;

use super::{Form, Map, Text};

/// A constant: a default, an attribute of a plugin call or a piece of metadata.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Literal {
    Text(Text),
    Bool(bool),
    Int(i64),
    Double(f64),
    List(Vec<Literal>),
    Map(Map<Literal>),
    Null,
}

impl Literal {
    /// The text, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value at `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(entries) => entries.get(key),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }
}

/// Text as it is, anything else as JSON.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            other => f.write_str(&serde_json::to_string(other).map_err(|_| fmt::Error)?),
        }
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Form::deserialize(deserializer)? {
            Form::Short(value) => value,
            Form::Long(entries) => Self::Map(entries),
        })
    }
}

/// The declared type of a payload field, a bridge result or a def's parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FieldType {
    Bool,
    Int,
    Double,
    String,
    NarrativeTime,
    Enum(Vec<Text>),
    List(Box<FieldType>),
    Record(Vec<RecordField>),
    Map {
        key: Box<FieldType>,
        value: Box<FieldType>,
    },
    EnumFromOption(Text),
    ProviderRef(Text),
    /// A member of the named enum or entity kind.
    Domain(Text),
    Entity(Text),
    SlotId {
        namespace: Text,
    },
    AssetKind(Text),
}

/// One field of a [`FieldType::Record`].
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordField {
    pub name: Text,
    #[serde(rename = "type")]
    pub ty: FieldType,
    pub default: Option<Literal>,
    #[serde(default)]
    pub required: bool,
    pub shape: Option<Text>,
}

//! What all of a project's YAML shares: errors with places, loosely written values, and types.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::files::FileId;
use super::problem::{At, Result, Unplaced, unknown};
use super::renamed;
use crate::bundle::{FieldType, Literal, Text};
use crate::intake::parse_yaml;

/// Parses `text`, which is `file` or the start of it.
pub fn parse<T: DeserializeOwned>(file: FileId, text: &str) -> Result<T> {
    parse_yaml(text).map_err(|error| {
        let line = text
            .lines()
            .nth(error.line.saturating_sub(1))
            .unwrap_or_default();
        let column: usize = line
            .chars()
            .take(error.column.saturating_sub(1))
            .map(char::len_utf8)
            .sum();
        At {
            file,
            line: error.line as u32,
            column: column as u32,
        }
        .problem(reworded(&error.message))
    })
}

/// One of serde's messages in an author's words.
fn reworded(message: &str) -> String {
    let key = message
        .strip_prefix("unknown field `")
        .and_then(|rest| rest.split('`').next());
    if let Some(complaint) = key.and_then(|key| renamed::complaint(&format!("{key}:"))) {
        return complaint;
    }
    if message.contains("no `!tag`") || message.contains("cannot start any token") {
        return "YAML needs quotes around a value that starts with `!` or `@`, and spaces where it has tabs".into();
    }
    let message = message
        .replace("unknown field", "unknown key")
        .replace("missing field", "missing key");
    match message.split_once("expected struct") {
        Some((found, _)) => format!("{found}expected keys with values"),
        None => message.replace("unknown variant", "unknown value"),
    }
}

/// Reads a value that was parsed loosely as the type that it has to be.
pub fn convert<T: DeserializeOwned>(written: &Literal) -> Unplaced<T> {
    (serde_json::to_value(written).and_then(serde_json::from_value))
        .map_err(|error| reworded(&error.to_string()))
}

/// Refuses a mapping that has any other key.
pub fn expect_keys(written: &Literal, known: &[&str]) -> Unplaced<()> {
    let Literal::Map(entries) = written else {
        return Ok(());
    };
    entries
        .keys()
        .find(|key| !known.contains(&key.as_str()))
        .map_or(Ok(()), |key| Err(unknown("key", key, known)))
}

/// Any value as the text it was written as, a string without quotes.
pub fn text_of(value: &Literal) -> Text {
    value
        .as_str()
        .map_or_else(|| value.to_string().into(), Text::from)
}

/// The names in a list, or the one name that stands for a list of it.
pub fn names(value: &Literal) -> Vec<Text> {
    match value {
        Literal::List(items) => items.iter().map(text_of).collect(),
        Literal::Null => Vec::new(),
        one => vec![text_of(one)],
    }
}

const PLAIN_TYPES: [&str; 5] = ["bool", "int", "double", "string", "narrativeTime"];

/// A declared type.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Literal")]
pub enum Type {
    Value(FieldType),
    /// Localizable text; only a directive's attribute has it.
    Text,
    /// A cast id; only a component's param has it.
    Speaker,
}

impl Type {
    /// The type of the values, where text and speakers are strings.
    pub fn value(&self) -> &FieldType {
        match self {
            Self::Value(ty) => ty,
            Self::Text | Self::Speaker => &FieldType::String,
        }
    }
}

impl TryFrom<Literal> for Type {
    type Error = String;

    fn try_from(written: Literal) -> Unplaced<Self> {
        if let Literal::Map(form) = &written
            && let (Some(members), 1) = (form.get("enum"), form.len())
        {
            return Ok(Self::Value(FieldType::Enum(names(members))));
        }
        match written.as_str() {
            Some("text") => Ok(Self::Text),
            Some("speaker") => Ok(Self::Speaker),

            Some("enum") => {
                Err("an enum lists its members inside its type: `type: { enum: [a, b] }`".into())
            }
            Some(name) if !PLAIN_TYPES.contains(&name) => {
                Err(renamed::complaint(&format!("type: {name}"))
                    .unwrap_or_else(|| unknown("type", name, PLAIN_TYPES)))
            }
            _ => convert(&written).map(Self::Value),
        }
    }
}

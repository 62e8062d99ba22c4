//! What a test reports: a file that cannot be run, or the expectations that it missed.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use serde::Deserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::intake::{folder_of, parse_yaml, read_text};

/// The size of the largest script or scenario test.
pub const MAX_SCRIPT_BYTES: u64 = 16 << 20;

/// A script or scenario test that is malformed, or names what the story does not have.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(pub(in crate::author) String);

/// A failed expectation.
pub fn miss(key: impl Display, expected: impl Display, got: impl Display) -> String {
    format!("{key}: expected {expected}, got {got}")
}

/// Items as a script would list them.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

/// A YAML file, kept so that a message can find its line.
pub struct YamlFile {
    pub path: PathBuf,
    text: String,
}

impl YamlFile {
    pub fn read(path: &Path) -> Result<Self, ScriptError> {
        let text =
            read_text(path, MAX_SCRIPT_BYTES).map_err(|error| ScriptError(error.to_string()))?;
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ScriptError> {
        parse_yaml(&self.text)
            .map_err(|error| ScriptError(format!("{}:{error}", self.path.display())))
    }

    /// The folder that the paths inside the file start from.
    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    /// An error about the file as a whole.
    pub fn error(&self, message: impl Display) -> ScriptError {
        ScriptError(format!("{}: {message}", self.path.display()))
    }

    /// `file:line` of one of its steps. It parses the file again.
    pub fn place_of_step(&self, index: usize) -> String {
        let failure = FailAtStep(index).deserialize(serde_yaml::Deserializer::from_str(&self.text));
        match failure.err().and_then(|error| error.location()) {
            Some(at) => format!("{}:{}", self.path.display(), at.line()),
            None => self.path.display().to_string(),
        }
    }
}

/// Reads up to a step and fails there, since the parser gives places to errors alone.
#[derive(Clone, Copy)]
struct FailAtStep(usize);

impl<'de> DeserializeSeed<'de> for FailAtStep {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for FailAtStep {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("steps")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_key::<String>()?.is_some_and(|key| key != "steps") {
            map.next_value::<IgnoredAny>()?;
        }
        map.next_value_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut steps: A) -> Result<(), A::Error> {
        for _ in 0..self.0 {
            steps.next_element::<IgnoredAny>()?;
        }
        steps.next_element::<bool>().map(drop)
    }
}

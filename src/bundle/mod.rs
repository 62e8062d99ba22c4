//! Lute's compiled IR as typed data: a project index and one artifact per document.
//!
//! The types follow `lute-ir-0.53.schema.json` and serialize to it. Unknown fields are
//! ignored and an unknown command kind is an error, as the contract asks of an engine.

mod artifact;
mod command;
mod control;
mod declaration;
mod expr;
mod folder;
mod form;
mod gate;
mod index;
mod line;
mod plugin;
mod position;
mod repeats;
mod sieve;
mod staging;
mod state_table;
mod union;
mod value;
mod vocabulary;
mod wire;
mod world;

pub use artifact::*;
pub use command::*;
pub use control::*;
pub use declaration::*;
pub use expr::*;
pub use folder::{BundleError, INDEX_FILE};
pub(crate) use form::Form;
pub use gate::{GateError, IR_VERSION, Semantic};
pub use index::*;
pub use line::*;
pub use plugin::*;
pub use position::Position;
pub(crate) use sieve::Word;
pub use staging::*;
pub use state_table::StateTable;
pub use value::*;
pub use vocabulary::*;
pub use world::*;

/// A string that needs no allocation up to 24 bytes.
pub type Text = compact_str::CompactString;

/// A JSON object with sorted keys.
pub type Map<T> = std::collections::BTreeMap<Text, T>;

/// A whole compiled project.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bundle {
    pub index: ProjectIndex,
    /// One artifact for each of `index.documents`, in the same order.
    pub artifacts: Vec<Artifact>,
}

/// A part of a bundle that a fault can be laid to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// `artifacts[document].commands[command]`.
    Command { document: usize, command: usize },
    /// The rule with this `raw` text.
    Rule(Text),
}

impl Bundle {
    /// Each document's index row with its artifact.
    pub fn documents(&self) -> impl Iterator<Item = (&IndexDocument, &Artifact)> {
        self.index.documents.iter().zip(&self.artifacts)
    }

    /// The commands of every document, in order.
    pub fn commands(&self) -> impl Iterator<Item = &Command> + Clone {
        self.artifacts
            .iter()
            .flat_map(|artifact| &artifact.commands)
    }
}

/// Reads a list with no room to spare. A story has very many short ones.
fn exact<'de, D: serde::Deserializer<'de>, T: serde::Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    <Box<[T]> as serde::Deserialize>::deserialize(deserializer).map(Vec::from)
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// The variant of a plain enum that is written `name` on the wire.
pub fn from_name<T: serde::de::DeserializeOwned>(name: &str) -> Option<T> {
    use serde::de::value::{Error, StrDeserializer};
    T::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

//! The port through which a story calls out to its game.

use serde::{Deserialize, Serialize};

use super::Pending;
use crate::bundle::{FieldType, Literal, Map, Raise, Text};
use crate::player::form::Answers;
use crate::runtime::{Input, Writes};

/// The game around a story. Each method returns `None` when it has no handler.
///
/// Handlers run on tasks of their own while menus keep working. A load, a rollback or
/// any input that leaves the await drops them.
pub trait PlayerHost: Send {
    /// Answers a bridge call.
    fn bridge(&mut self, _call: &BridgeCall) -> Option<Handler<BridgeAnswer>> {
        None
    }

    /// Carries out a plugin record. The batch waits for it, in skip mode too.
    fn plugin(&mut self, _call: &PluginCall) -> Option<Handler<()>> {
        None
    }

    /// Runs at idle before the story's own flow, which takes over if this yields no input.
    fn idle(&mut self) -> Option<Pending<Option<Input>>> {
        None
    }
}

/// The [`PlayerHost`] that handles nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoHost;

impl PlayerHost for NoHost {}

/// A handler's work, which must do nothing until it is first polled.
pub struct Handler<T> {
    /// The result, or why there is none.
    pub work: Pending<Result<T, String>>,
    /// The presenter gives up the terminal while the work runs.
    pub needs_terminal: bool,
}

impl<T> Handler<T> {
    /// Work that leaves the terminal alone.
    pub fn new(work: impl Future<Output = Result<T, String>> + Send + 'static) -> Self {
        Self {
            work: Box::pin(work),
            needs_terminal: false,
        }
    }
}

/// A bridge call that waits for its answer.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BridgeCall {
    pub request: u64,
    /// The plugin that owns the directive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<Text>,
    pub tag: Text,
    pub document: Text,
    pub position: String,
    pub attrs: Map<Literal>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub stamps: Map<Literal>,
    /// The fields to answer, and their types.
    pub results: Map<FieldType>,
}

/// The answer to a [`BridgeCall`].
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BridgeAnswer {
    pub fields: Answers,
    /// Applied before the lines that follow.
    #[serde(default)]
    pub writes: Writes,
}

/// A plugin record that does not wait for an answer.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PluginCall {
    /// The plugin that owns the directive. Handlers are found by this and `tag`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<Text>,
    pub tag: Text,
    pub document: Text,
    pub position: String,
    pub attrs: Map<Literal>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub stamps: Map<Literal>,
    /// Each text attribute in the reader's language.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub localized: Map<String>,
    /// The occasions that the player will raise afterwards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub raises: Vec<Raise>,
}

//! Where a step stopped, and so what the host may send next.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::bundle::{FieldType, Literal, Map, Position, Text};

/// What a state waits for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Await {
    /// An answer to a menu.
    #[serde(rename = "awaitChoice")]
    Choice { request: u64, menu: Arc<Menu> },
    /// The result of a bridge call.
    #[serde(rename = "awaitBridge")]
    Bridge {
        request: u64,
        #[serde(flatten)]
        call: Arc<BridgeCall>,
    },
    /// Anything that starts something.
    #[default]
    Idle,
    /// A new run, or an occasion raised outside the run.
    Ended { reason: EndReason },
    /// Nothing: only an earlier state can go on.
    Halted(Halt),
}

/// Why the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EndReason {
    /// The project's `terminal` condition holds.
    Terminal,
}

/// A branch or hub as it is presented, its text rendered.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Menu {
    pub construct: Construct,
    pub id: Text,
    /// The path of its document.
    pub document: Text,
    pub position: Position,
    /// How often a hub has been presented before in this visit.
    pub presentation: u32,
    pub prompt: Option<Text>,
    /// The prompt's translations, by locale.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub prompt_texts: Map<Text>,
    /// Seconds until `default` is taken.
    pub timeout: Option<u32>,
    pub default: Option<Text>,
    /// Every option, open or not, in the order of the command's.
    pub options: Vec<MenuOption>,
}

/// Which kind of menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Construct {
    /// Asked once.
    Branch,
    /// Asked again until an exit is taken.
    Hub,
}

/// An option of a [`Menu`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuOption {
    pub id: Text,
    pub text: Text,
    /// Translations by locale.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub texts: Map<Text>,
    pub verdict: OptionVerdict,
    /// It is open only because a trace could not decide its guard.
    #[serde(skip)]
    pub undecided: bool,
    /// It leaves its hub.
    pub exit: bool,
    /// It can be taken once in a presentation.
    pub once: bool,
}

/// Whether an option may be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OptionVerdict {
    /// It may.
    Open,
    /// Its guard is false.
    Closed,
    /// It is a `once` option that has been taken.
    Spent,
}

/// A plugin call that needs a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BridgeCall {
    pub tag: Text,
    /// The path of its document.
    pub document: Text,
    pub position: Position,
    /// Its attributes, with `occasion.target` bound and text rendered.
    pub attrs: Map<Literal>,
    /// The fields that the story reads, which the result must give.
    pub results: Map<FieldType>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub stamps: Map<Literal>,
}

/// Why a story cannot go on.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Halt {
    pub kind: HaltKind,
    pub message: String,
    /// The document's path and the command's position.
    pub site: Option<String>,
}

/// The two ways to halt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum HaltKind {
    /// The story needed a value that nothing supplied.
    Incomplete,
    /// The story did something it may not.
    Error,
}

//! The shape of a save.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

use crate::bundle::Text;
use crate::player::{BacklogEntry, InputLog, PendingRaise};
use crate::runtime::{Input, Snapshot, Stage};

/// The release line whose saves and profiles this player writes.
pub(super) const FORMAT_VERSION: &str = "0.53";

/// Why a save could not be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    /// It belongs to another story, another edit of this one or another save format.
    #[error("the save does not fit: {0}")]
    SaveIncompatible(String),
    /// It is malformed.
    #[error("the save is damaged: {0}")]
    SaveCorrupt(String),
    #[error("there is no such save")]
    Empty,
    /// The store could not be read or written.
    #[error("{0}")]
    Store(String),
}

impl From<std::io::Error> for SaveError {
    fn from(error: std::io::Error) -> Self {
        Self::Store(error.to_string())
    }
}

/// A checkpoint of a playthrough: what a save holds under `runtime`.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SaveRuntime<Log = InputLog> {
    /// The runtime after the last accepted input.
    pub snapshot: Snapshot,
    pub log: Log,
    pub backlog: Vec<BacklogEntry>,
    /// Declared raises that have not been sent yet.
    pub pending_raises: Vec<PendingRaise>,
    /// Inputs that the flow has planned to follow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pending_steps: Vec<Input>,
    pub(crate) resume: Option<Box<Resume>>,
}

impl<Log> SaveRuntime<Log> {
    pub(crate) fn map_log<Other>(self, change: impl FnOnce(Log) -> Other) -> SaveRuntime<Other> {
        SaveRuntime {
            snapshot: self.snapshot,
            log: change(self.log),
            backlog: self.backlog,
            pending_raises: self.pending_raises,
            pending_steps: self.pending_steps,
            resume: self.resume,
        }
    }
}

/// Where in the last input's batch the reader was. The snapshot alone is at its end.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Resume {
    /// The event to go on from; none at the batch's end.
    pub event: Option<usize>,
    /// The runtime before the last input, which is sent again to get its events back.
    pub before: Option<Snapshot>,
    /// The stage before the batch, or at its end when there is no `event`.
    pub stage: Stage,
    /// How many events had been carried out, so that no plugin handler runs twice.
    pub played: usize,
    /// The line at `event`, by which it is found again in an edited story.
    pub line: Option<(Text, Text)>,
}

/// What a save says of itself.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SaveHeading {
    pub save_version: Text,
    pub project: Text,
    pub saved_at: jiff::Timestamp,
    pub label: String,
    #[serde(default)]
    pub last_line: String,
    #[serde(default)]
    pub place: String,
    /// The run was over.
    #[serde(default)]
    pub ended: bool,
    /// A PNG as a data URL.
    pub thumbnail: Option<String>,
}

#[derive(Serialize)]
pub(super) struct SaveFile<'a> {
    #[serde(flatten)]
    pub heading: &'a SaveHeading,
    pub runtime: &'a SaveRuntime,
}

/// Reads a save's heading, and checks that the rest is at least well formed.
pub(super) fn read_heading(json: &[u8]) -> Result<SaveHeading, SaveError> {
    read_versioned(json)
}

/// Leaves the log for [`read_log`].
pub(super) fn read_runtime(json: &[u8]) -> Result<SaveRuntime<&RawValue>, SaveError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Body<Log> {
        save_version: Text,
        runtime: SaveRuntime<Log>,
    }
    let body: Body<_> = read_versioned(json)?;
    check_version(&body.save_version)?;
    Ok(body.runtime)
}

pub(super) fn read_log(json: &RawValue) -> Result<InputLog, SaveError> {
    serde_json::from_str(json.get())
        .map_err(|error| SaveError::SaveCorrupt(format!("{error} of its log")))
}

/// A file that does not parse is damaged, unless it says that it is of another format.
fn read_versioned<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, SaveError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Stamp {
        save_version: Text,
    }
    let json = str::from_utf8(json).map_err(|error| SaveError::SaveCorrupt(error.to_string()))?;
    serde_json::from_str(json).or_else(|error| {
        if let Ok(stamp) = serde_json::from_str::<Stamp>(json) {
            check_version(&stamp.save_version)?;
        }
        Err(SaveError::SaveCorrupt(error.to_string()))
    })
}

fn check_version(version: &str) -> Result<(), SaveError> {
    if version == FORMAT_VERSION {
        return Ok(());
    }
    Err(SaveError::SaveIncompatible(format!(
        "it has format {version}, and this player reads {FORMAT_VERSION}"
    )))
}

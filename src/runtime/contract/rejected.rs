//! Why an input, a seed, a query or a snapshot was refused.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A refusal. It never changes the state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message} ({code})")]
pub struct Rejected {
    /// The kind of refusal.
    pub code: RejectCode,
    /// The cause, for a person.
    pub message: String,
}

/// The contract's rejection codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RejectCode {
    /// The current await does not accept this input.
    #[serde(rename = "E-RUNTIME-BUSY")]
    Busy,
    /// The request is not the pending one.
    #[serde(rename = "E-RUNTIME-REQUEST")]
    Request,
    /// The pending await is not a timed choice.
    #[serde(rename = "E-RUNTIME-TIMEOUT")]
    Timeout,
    /// The option is missing or not open.
    #[serde(rename = "E-RUNTIME-OPTION")]
    Option,
    /// A bridge result lacks a field or has one of the wrong type.
    #[serde(rename = "E-RUNTIME-BRIDGE-SHAPE")]
    BridgeShape,
    /// An unknown name, or a value that does not fit its type.
    #[serde(rename = "E-RUNTIME-INPUT")]
    Input,
    /// A queried expression evaluates to an error.
    #[serde(rename = "E-RUNTIME-EVAL")]
    Eval,
    /// The occasion's gate is closed, or the game is over.
    #[serde(rename = "E-OCCASION-GATE")]
    Gate,
    /// The clock has ended.
    #[serde(rename = "E-CLOCK-END")]
    ClockEnd,
    /// The story has halted.
    #[serde(rename = "E-RUNTIME-HALTED")]
    Halted,
    /// The snapshot belongs to another story, or another edit of this one.
    #[serde(rename = "E-RUNTIME-SNAPSHOT-PROJECT")]
    SnapshotProject,
    /// The snapshot was written for another version of Lute.
    #[serde(rename = "E-RUNTIME-SNAPSHOT-VERSION")]
    SnapshotVersion,
}

impl RejectCode {
    pub(crate) fn because(self, message: impl Into<String>) -> Rejected {
        Rejected {
            code: self,
            message: message.into(),
        }
    }
}

impl fmt::Display for RejectCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

//! What is owed to the story at its next idle: declared raises, then planned steps.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Sender;
use crate::bundle::{Position, Text};
use crate::runtime::{Input, Output, RecordKind, Runtime};

/// An occasion that a directive or a reward declared, and that has not been raised yet.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingRaise {
    pub occasion: Text,
    pub target: Option<Text>,
    pub document: Text,
    /// Absent for a reward's raise.
    pub position: Option<Position>,
    /// The log entry whose output declared it.
    pub log_index: usize,
}

/// The inputs to send, one at each idle, before the flow is asked what comes next.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Agenda {
    pub(super) raises: VecDeque<PendingRaise>,
    pub(super) steps: VecDeque<Input>,
}

impl Agenda {
    /// Queues the raises that an output declares, in record and list order.
    pub fn absorb(&mut self, runtime: &Runtime, output: &Output, log_index: usize) {
        for record in output.records() {
            for raise in record.kind.raises() {
                let document = runtime.bundle().index.documents.get(record.site.document);
                let call = runtime
                    .command(record.site)
                    .filter(|_| matches!(record.kind, RecordKind::Plugin(_)));
                self.raises.push_back(PendingRaise {
                    occasion: raise.occasion.clone(),
                    target: raise.target.clone(),
                    document: document
                        .map(|document| document.path.clone())
                        .unwrap_or_default(),
                    position: call.map(|call| call.position),
                    log_index,
                });
            }
        }
    }

    /// Queues inputs to follow those already planned.
    pub fn plan(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.steps.extend(inputs);
    }

    /// Takes the input that is due, with who it is from.
    pub fn take(&mut self) -> Option<(Input, Sender)> {
        match self.raises.pop_front() {
            Some(raise) => Some((
                Input::raise(&raise.occasion, raise.target.as_deref()),
                Sender::Story,
            )),
            None => self.steps.pop_front().map(|input| (input, Sender::Player)),
        }
    }

    /// Whether nothing is owed.
    pub fn is_empty(&self) -> bool {
        self.raises.is_empty() && self.steps.is_empty()
    }
}

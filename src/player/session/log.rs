//! The input log: where a playthrough started and every input it accepted.

use std::sync::Arc;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_with::skip_serializing_none;

use crate::bundle::Text;
use crate::runtime::{Input, Seed, Snapshot};

/// Where a playthrough started.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum LogStart {
    Seed(Box<Seed>),
    Snapshot(Box<Snapshot>),
}

/// One accepted input.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Logged {
    pub input: Input,
    #[serde(skip_serializing_if = "Sender::is_reader")]
    pub by: Sender,
    /// The id of the menu, or the tag of the bridge call, that the input answered.
    pub answers: Option<Text>,
}

/// Who sent an input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sender {
    /// The reader, or a host on their behalf. Only such an input makes a rollback point.
    #[default]
    Reader,
    /// The flow or a handler, unasked.
    Player,
    /// A raise that the story declared.
    Story,
}

impl Sender {
    fn is_reader(&self) -> bool {
        *self == Self::Reader
    }
}

/// A start and the inputs since. Clones share their entries.
///
/// On the wire it is an array: `{"seed": …}` or `{"snapshot": …}`, then each `{"input": …}`.
#[derive(Debug, Clone)]
pub struct InputLog {
    start: Arc<LogStart>,
    last: Option<Arc<Link>>,
    inputs: usize,
}

struct Link {
    logged: Logged,
    previous: Option<Arc<Link>>,
}

impl std::fmt::Debug for Link {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.logged.fmt(out)
    }
}

impl Drop for Link {
    // A long chain dropped link by link would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.previous.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.previous.take();
        }
    }
}

impl InputLog {
    pub(super) fn new(start: LogStart) -> Self {
        Self {
            start: Arc::new(start),
            last: None,
            inputs: 0,
        }
    }

    /// Where the playthrough started.
    pub fn start(&self) -> &LogStart {
        &self.start
    }

    /// The inputs, oldest first.
    pub fn inputs(&self) -> Vec<&Logged> {
        let links = std::iter::successors(self.last.as_deref(), |link| link.previous.as_deref());
        let mut inputs: Vec<&Logged> = links.map(|link| &link.logged).collect();
        inputs.reverse();
        inputs
    }

    /// How many inputs there are, which is also the index of the last entry on the wire.
    pub fn count(&self) -> usize {
        self.inputs
    }

    /// The latest input.
    pub fn last(&self) -> Option<&Logged> {
        self.last.as_ref().map(|link| &link.logged)
    }

    pub(super) fn push(&mut self, logged: Logged) {
        self.last = Some(Arc::new(Link {
            logged,
            previous: self.last.take(),
        }));
        self.inputs += 1;
    }
}

impl PartialEq for InputLog {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start && self.inputs() == other.inputs()
    }
}

impl Serialize for InputLog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut entries = serializer.serialize_seq(Some(self.inputs + 1))?;
        entries.serialize_element(self.start())?;
        self.inputs()
            .into_iter()
            .try_for_each(|logged| entries.serialize_element(logged))?;
        entries.end()
    }
}

#[derive(Deserialize)]
struct WireEntry {
    seed: Option<Box<Seed>>,
    snapshot: Option<Box<Snapshot>>,
    input: Option<Input>,
    #[serde(default)]
    by: Sender,
    answers: Option<Text>,
}

impl<'de> Deserialize<'de> for InputLog {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(LogVisitor)
    }
}

struct LogVisitor;

impl<'de> Visitor<'de> for LogVisitor {
    type Value = InputLog;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<InputLog, A::Error> {
        let mut log = InputLog::new(LogStart::Seed(Box::default()));
        for index in 0usize.. {
            let Some(entry) = entries.next_element::<WireEntry>()? else {
                break;
            };
            match (entry.input, entry.seed, entry.snapshot) {
                (Some(input), None, None) => log.push(Logged {
                    input,
                    by: entry.by,
                    answers: entry.answers,
                }),
                (None, Some(seed), None) if index == 0 => log = InputLog::new(LogStart::Seed(seed)),
                (None, None, Some(snapshot)) if index == 0 => {
                    log = InputLog::new(LogStart::Snapshot(snapshot))
                }
                _ => {
                    return Err(serde::de::Error::custom(format_args!(
                        "log entry {index} is not an input"
                    )));
                }
            }
        }
        Ok(log)
    }
}

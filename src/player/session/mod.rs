//! A playthrough as pure data: its inputs, what it still owes the story, and its history.

mod agenda;
mod backlog;
mod checkpoint;
mod going_back;
mod history;
mod log;
mod replay;
mod runtime_session;
mod staging;

pub use agenda::{Agenda, PendingRaise};
pub use backlog::BacklogEntry;
pub(super) use backlog::{Voices, cast_name};
pub(super) use history::{History, Limits};
pub use log::{InputLog, LogStart, Logged, Sender};
pub(super) use replay::Trail;
pub use runtime_session::RuntimeSession;
pub(super) use staging::{dress, spoken};

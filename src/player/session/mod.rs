//! A playthrough as pure data: its inputs, what it still owes the story, and its history.

mod agenda;
mod log;
mod runtime_session;

pub use agenda::{Agenda, PendingRaise};
pub use log::{InputLog, LogStart, Logged, Sender};
pub use runtime_session::RuntimeSession;

//! The player core: it paces a story, and talks to the world through ports.

mod action;
pub mod bindings;
mod command;
pub mod flow;
pub mod form;
mod model;
mod ports;
mod session;
mod settings;
mod slot;
mod words;

pub use action::Action;
pub use command::{Command, CommandInfo};
pub use model::*;
pub use ports::*;
pub use session::{Agenda, InputLog, LogStart, Logged, PendingRaise, RuntimeSession, Sender};
pub use settings::*;
pub use slot::{Slot, UnknownSlot};
pub use words::{humanise, in_words};

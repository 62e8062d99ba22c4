//! The player core: it paces a story, and talks to the world through ports.
//!
//! A host gives [`Player::builder`] a story and a [`Presenter`], and then sends the
//! reader's [`Action`]s. Everything else (sound, files, saves, bridges) has a default.

mod action;
pub mod bindings;
mod builder;
mod clock;
mod command;
mod cues;
mod director;
pub mod flow;
pub mod form;
mod handle;
mod machine;
mod model;
mod ports;
mod saves;
mod scheduler;
mod session;
mod settings;
mod slot;
mod words;

pub use action::Action;
pub use builder::{Autosave, PlayerBuilder, StartError};
pub use command::{Command, CommandInfo};
pub use cues::{Cue, CueContext, CueFactory, CueKind, SoundChange, SoundCue, StandardCues};
pub use handle::{Player, PlayerError};
pub use model::*;
pub use ports::*;
pub use saves::{SaveError, SaveRuntime};
pub use session::{
    Agenda, BacklogEntry, InputLog, LogStart, Logged, PendingRaise, RuntimeSession, Sender,
};
pub use settings::*;
pub use slot::{Slot, UnknownSlot};
pub use words::{humanise, in_words};

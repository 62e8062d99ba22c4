//! A player for stories written in [Lute](https://github.com/journeyWorker/lute) 0.53.

pub mod audio;
pub mod author;
pub mod bundle;
pub mod cli;
pub mod intake;
pub mod plain;
pub mod player;
pub mod runtime;
pub mod source;
pub mod store;
pub mod tui;

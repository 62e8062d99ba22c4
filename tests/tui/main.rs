//! The full screen: through the real director on paused time, and as a program in a terminal.
#![allow(clippy::unwrap_used)]

#[path = "../support/pty.rs"]
pub mod pty;
#[path = "../support/mod.rs"]
pub mod support;

mod configuration;
mod input;
mod looks;
mod monkey;
mod reader;
mod reading;
mod screens;
#[cfg(unix)]
mod terminal;

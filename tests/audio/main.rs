//! Sound, judged by its samples: the mixer rendered offline, and recordings of the program.
#![allow(clippy::unwrap_used)]

mod channels;
mod devices;
mod files;
mod music;
#[cfg(target_os = "linux")]
#[path = "../support/pty.rs"]
pub mod pty;
#[cfg(target_os = "linux")]
mod recital;
#[cfg(target_os = "linux")]
mod server;
mod signal;
#[cfg(target_os = "linux")]
mod silence;
mod studio;
#[path = "../support/mod.rs"]
pub mod support;

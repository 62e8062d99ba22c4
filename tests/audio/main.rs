//! Sound, judged by its samples: the mixer rendered offline, and recordings of the program.
#![allow(clippy::unwrap_used)]

mod channels;
mod devices;
mod files;
mod music;
mod signal;
mod studio;
#[path = "../support/mod.rs"]
pub mod support;

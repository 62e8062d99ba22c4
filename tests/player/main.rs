//! The player core, driven through its public API on paused time.
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
pub mod support;

mod calls;
mod choices;
mod damage;
mod flow;
mod going_back;
mod handle;
mod lines;
mod monkey;
mod raises;
mod rig;
mod saves;
mod scheduling;
mod sound;
mod story;
mod updates;

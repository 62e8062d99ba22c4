//! Saves on disk.
#![allow(clippy::unwrap_used)]

mod files;
mod library;
#[path = "../support/mod.rs"]
pub mod support;

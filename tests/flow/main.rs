//! The flow: what is raised, offered and left unasked, as a reader of plain mode meets it.
#![allow(clippy::unwrap_used)]

mod bound;
mod corpus;
mod engine;
mod menus;
mod opening;
mod reading;
#[path = "../support/mod.rs"]
pub mod support;
mod time;

//! Lowering `.lute` source, and reading and writing bundles.
#![allow(clippy::unwrap_used)]

mod bridges;
mod bundles;
mod components;
mod corpus;
mod errors;
mod files;
mod flow;
mod hostile;
mod mutations;
mod plugins;
mod quests;
mod schemas;
mod slips;
mod staging;
mod story;
#[path = "../support/mod.rs"]
pub mod support;
mod text;

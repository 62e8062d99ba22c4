//! The runtime, through its library interface and through `lute-tui events`.

#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
pub mod support;

mod beats;
mod clock;
mod corpus;
mod events;
mod facts;
mod game;
mod hostile;
mod menus;
mod plugins;
mod properties;
mod queries;
mod quests;
mod rejections;
mod runs;
mod snapshots;
mod text;
mod watching;

//! The runtime, through its library interface and through `lute-tui events`.

#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
pub mod support;

mod corpus;

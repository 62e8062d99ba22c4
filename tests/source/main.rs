//! Lowering `.lute` source, and reading and writing bundles.

mod corpus;
#[path = "../support/mod.rs"]
pub mod support;

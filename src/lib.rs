//! A player for stories written in [Lute](https://github.com/journeyWorker/lute) 0.53.
//!
//! [`source`] or [`bundle`] reads a story, [`runtime`] steps it, and [`player`] paces it for a
//! reader through ports that a host supplies. The other modules are the `lute-tui` program's
//! own ports and tools. This crate is independent of the Lute project.
//!
//! `docs/embedding.md` is the guide, and [`player::Player`] the place to start.

pub mod audio;
pub mod author;
pub mod bundle;
pub mod cli;
pub mod intake;
pub mod plain;
pub mod player;
pub mod runtime;
pub mod source;
pub mod store;
pub mod tui;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

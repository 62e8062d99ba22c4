//! Tools for a story's author.

pub mod assets;

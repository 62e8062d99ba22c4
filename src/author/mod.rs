//! Tools for a story's author.

pub mod assets;
pub mod inspector;
mod scenario;
pub mod script;
pub mod smoke;
pub mod suite;
pub mod watch;
mod why;

//! Tools for a story's author.

pub mod assets;
pub mod inspector;
mod scenario;
pub mod script;
pub mod smoke;
pub mod suite;
pub mod watch;
mod why;

use std::ffi::OsStr;

/// Whether a file or folder belongs to an editor or a tool, and so to no story.
fn is_clutter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules"
}

//! Saves on disk: a folder of `.json` files for each story, and the look-up of that folder.

mod disk;
mod files;
mod library;

pub use files::FileStore;
pub use library::{Found, Identity, Library, Lookalike};

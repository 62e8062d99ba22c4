//! Saves and the profile: their formats, and keeping them in a store off the director's loop.

mod format;
mod keeper;
mod profile;
mod read_lines;
mod vault;

pub(super) use format::{Resume, SaveHeading};
pub use format::{SaveError, SaveRuntime};
pub(super) use keeper::{Keeper, Kept};
pub(super) use profile::{Profile, ProfileChanges};
pub(super) use read_lines::ReadLines;
pub(super) use vault::{Draft, Listed, Loaded, Written};

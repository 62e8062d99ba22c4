//! A state to and from Lute's snapshot, in which everything goes by its name.

mod fingerprint;
mod reader;
mod restore;
mod save;

pub use save::{statuses, values};

/// Stands between a beat's id and its member in the name of a spend.
const MEMBER_MARK: char = '@';

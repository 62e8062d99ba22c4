//! The data that crosses the runtime's edge, shaped like Lute's event and snapshot schemas.

mod event;
mod input;
mod query;
mod rejected;
mod snapshot;
mod value;
mod wait;

pub use event::*;
pub use input::*;
pub use query::*;
pub use rejected::*;
pub use snapshot::*;
pub use value::*;
pub use wait::*;

/// The version of the event contract and of snapshots.
pub const EVENT_VERSION: &str = "0.53.0";

//! Text as a terminal needs it: graphemes with widths, broken into rows, typed out over time.

mod bidi;
mod find;
mod row;
mod typewriter;
mod wrap;

pub use find::find_graphemes;
pub use row::Row;
pub use typewriter::Typewriter;
pub use wrap::wrap;

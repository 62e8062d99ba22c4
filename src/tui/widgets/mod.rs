//! The parts that screens are built from.

mod canvas;
mod document;
mod field;
mod key_bar;
mod menu;
mod picker;
mod prompt;

pub use canvas::{Canvas, ROOMY, above, below, height_of, reading_column};
pub use document::Document;
pub use field::Field;
pub use key_bar::{Hint, Hints, KeyBar};
pub use menu::{Entry, MenuList};
pub use picker::Picker;
pub use prompt::Prompt;

//! The full-screen presenter.

pub mod gesture;
pub mod keys;
pub mod stage;
pub mod terminal;
pub mod text;
pub mod theme;
pub mod widgets;

//! The full-screen presenter.
//!
//! [`FullScreen`] is the [`Presenter`](crate::player::Presenter). It only stores what the
//! director tells it, in a `Ui`. A thread of its own, the `driver`, turns that into frames
//! and keys into actions, so a slow terminal never holds the story up.
//!
//! | module | its job |
//! |---|---|
//! | `terminal` | raw mode, reading input, sending frames |
//! | `ui` | what is on screen, where a key goes, how a frame is put together |
//! | `story` | the lines being read |
//! | `pages` | every other screen |
//! | `stage` | pictures |
//! | `widgets`, `text`, `theme`, `keys`, `gesture` | the parts those are made of |

mod driver;
mod gesture;
mod keys;
mod pages;
mod presenter;
mod stage;
mod story;
mod terminal;
mod text;
pub mod theme;
mod ui;
mod widgets;

use std::path::PathBuf;

use serde::Deserialize;

pub use keys::Keymap;
pub use presenter::{Detached, FullScreen};
pub use stage::{PictureError, check_picture, describe_graphics};
pub use terminal::Painter;
pub use theme::Themes;
pub use ui::Frame;

use crate::player::bindings::Bindings;

/// The full screen's part of the configuration file.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub keys: Keymap,
    /// Whether clicks and the wheel go to the player. Without them the terminal selects text.
    pub mouse: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            keys: Keymap::default(),
            mouse: true,
        }
    }
}

/// What the full screen needs to know before it opens.
pub struct Options<'a> {
    pub config: Config,
    pub themes: Themes,
    /// The story's canvas and colours.
    pub bindings: &'a Bindings,
    /// The folder that the story's pictures are in.
    pub assets: PathBuf,
}

/// The time on tokio's clock, which is the real one unless a test has paused it.
fn now() -> std::time::Instant {
    tokio::time::Instant::now().into_std()
}

//! Plain mode: the whole game as appended lines of text, for screen readers, pipes and
//! dumb terminals.
//!
//! The director tells the [`PlainPresenter`] what happens, and it prints the story at once.
//! Questions are printed by the [`Reader`], and only when the director has settled, so the
//! same input always gives the same transcript.

mod console;
mod input;
mod output;
mod presenter;
mod prompt;
mod reader;
mod reports;
mod speech;
mod typed;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

use console::Console;
pub use input::read_line;
pub use presenter::PlainPresenter;
pub use prompt::yes_or_no;
pub use reader::{Departure, Reader};
pub use speech::SpeechProgram;

/// How plain mode is set up.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Speaks each line as it is printed.
    pub speech: Option<SpeechProgram>,
    /// Whether the terminal could show the full screen, so that `set plain off` may leave.
    pub can_leave: bool,
    /// Whether the player has an inspector, so that `inspect` is a command.
    pub has_inspector: bool,
}

/// Opens plain mode on standard input and output. Needs a tokio runtime.
pub fn open(options: Options) -> (PlainPresenter, Reader) {
    let console = Mutex::new(Console::new(options.speech, options.has_inspector));
    let shared = Arc::new(Shared {
        console,
        changed: Notify::new(),
    });
    (
        PlainPresenter::new(shared.clone()),
        Reader::new(shared, options.can_leave),
    )
}

/// What the presenter and the reader have in common.
struct Shared {
    console: Mutex<Console>,
    /// Wakes the reader when the director has moved on by itself.
    changed: Notify,
}

impl Shared {
    fn console(&self) -> MutexGuard<'_, Console> {
        self.console.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

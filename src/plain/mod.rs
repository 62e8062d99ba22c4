//! Plain mode: the whole game as appended lines of text, for screen readers, pipes and
//! dumb terminals.
//!
//! The director tells the [`PlainPresenter`] what happens, and it says so at once.
//! Questions are asked by the [`Reader`], and only when the director has settled, so the
//! same input always gives the same transcript.
//!
//! | module | its job |
//! |---|---|
//! | `presenter`, `reader` | the director's side and the reader's side of the `console` |
//! | `console` | what has been told and is being asked; no waiting, no I/O |
//! | `prompt`, `reports`, `scene` | questions, screens and the stage, in words |
//! | `typed` | typed commands |
//! | `input`, `output`, `printer`, `speech` | lines in, and lines out |

mod console;
mod input;
mod output;
mod presenter;
mod printer;
mod prompt;
mod reader;
mod reports;
mod scene;
mod speech;
mod typed;

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Notify, watch};

use console::Console;
pub use input::read_line;
use output::Output;
pub use presenter::PlainPresenter;
use printer::Printer;
pub use prompt::yes_or_no;
pub use reader::{Departure, Reader};
use speech::Speech;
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
    let (close, output_closed) = watch::channel(false);
    let output = Output {
        printer: Printer::start(move || _ = close.send_replace(true)),
        speech: options.speech.map(Speech::start),
    };
    let console = Console::new(output, io::stdin().is_terminal(), options.has_inspector);
    let shared = Arc::new(Shared {
        console: Mutex::new(console),
        changed: Notify::new(),
        output_closed,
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
    /// Whether whatever read the output has gone.
    output_closed: watch::Receiver<bool>,
}

impl Shared {
    fn console(&self) -> MutexGuard<'_, Console> {
        self.console.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

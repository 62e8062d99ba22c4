//! The loop that asks, reads a line and acts, each time the director has settled.

use std::sync::Arc;

use super::Shared;
use super::input::Input;
use crate::player::{Action, Phase, Player};

/// Why plain mode stopped reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    /// The player has closed, input has ended, or output is no longer read.
    Finished,
    /// The reader asked for the full screen.
    FullScreen,
}

/// The half of plain mode that drives the player.
pub struct Reader {
    shared: Arc<Shared>,
    input: Input,
    can_leave: bool,
}

impl Reader {
    pub(super) fn new(shared: Arc<Shared>, can_leave: bool) -> Self {
        Self {
            shared,
            input: Input::open(),
            can_leave,
        }
    }

    /// Plays until there is a reason to stop. The caller closes the player, and then
    /// calls [`Self::finish`].
    pub async fn read(&mut self, player: &Player) -> Departure {
        let mut output_closed = self.shared.output_closed.clone();
        tokio::select! {
            departure = self.converse(player) => departure,
            _ = output_closed.changed() => Departure::Finished,
        }
    }

    /// Waits until everything has been written and, for piped input, spoken.
    pub async fn finish(&self) {
        let (written, speech) = {
            let mut console = self.shared.console();
            if console.is_typed || *self.shared.output_closed.borrow() {
                console.output.hush();
            }
            (
                console.output.printer.drained(),
                console.output.speech.take(),
            )
        };
        written.await;
        if let Some(speech) = speech {
            speech.finish().await;
        }
    }

    /// Stops the speech and forgets the lines that wait to be spoken, as after Ctrl-C.
    pub fn interrupt(&self) {
        let mut console = self.shared.console();
        console.output.hush();
        if console.is_typed {
            // The terminal has echoed the key, and the shell's prompt would follow it.
            console.output.printer.print("");
        }
    }

    async fn converse(&mut self, player: &Player) -> Departure {
        loop {
            let view = player.settled().await;
            if view.phase == Phase::Closed {
                return Departure::Finished;
            }
            if self.can_leave && !view.wants_plain {
                return Departure::FullScreen;
            }
            self.let_output_catch_up().await;
            let Some(actions) = self.next_actions().await else {
                return Departure::Finished;
            };
            for action in actions {
                player.act(action);
            }
        }
    }

    async fn let_output_catch_up(&self) {
        let written = {
            let printer = &mut self.shared.console().output.printer;
            printer.is_backed_up().then(|| printer.drained())
        };
        if let Some(written) = written {
            written.await;
        }
    }

    /// What to do next: nothing if the director moves on first, and `None` at the end of input.
    async fn next_actions(&mut self) -> Option<Vec<Action>> {
        {
            let mut console = self.shared.console();
            if let Some(actions) = console.unasked_actions() {
                return Some(actions);
            }
            console.ask();
            console.output.printer.flush();
        }
        tokio::select! {
            biased;
            () = self.shared.changed.notified() => Some(Vec::new()),
            line = self.input.line() => Some(self.shared.console().take(&line?)),
        }
    }
}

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

    /// Plays until there is a reason to stop. The caller closes the player.
    pub async fn read(&mut self, player: &Player) -> Departure {
        loop {
            let view = player.settled().await;
            if view.phase == Phase::Closed || self.shared.console().output.is_closed() {
                return Departure::Finished;
            }
            if self.can_leave && !view.wants_plain {
                return Departure::FullScreen;
            }
            let Some(actions) = self.next_actions().await else {
                return Departure::Finished;
            };
            for action in actions {
                player.act(action);
            }
        }
    }

    /// Ends the speech: at once for a person who is leaving, after its last line for a pipe.
    pub async fn finish_speaking(&self) {
        let speech = {
            let mut console = self.shared.console();
            if console.is_typed || console.output.is_closed() {
                console.output.hush();
            }
            console.output.take_speech()
        };
        if let Some(speech) = speech {
            speech.finish().await;
        }
    }

    /// Ends the speech at once.
    pub async fn stop_speaking(&self) {
        self.shared.console().output.hush();
        self.finish_speaking().await;
    }

    /// What to do next: nothing if the director moves on first, and `None` at the end of input.
    async fn next_actions(&mut self) -> Option<Vec<Action>> {
        {
            let mut console = self.shared.console();
            if let Some(actions) = console.unasked_actions() {
                return Some(actions);
            }
            console.ask();
            if console.output.is_closed() {
                return None;
            }
        }
        tokio::select! {
            biased;
            () = self.shared.changed.notified() => Some(Vec::new()),
            line = self.input.line() => Some(self.shared.console().take(&line?)),
        }
    }
}

//! Ends each turn: brings the presenter's screen and everyone's view up to date.

use super::{Activity, Director};
use crate::player::machine::Overlay;
use crate::player::{Notice, PlayerView, Screen, Waiting};

/// What the presenter has been told.
#[derive(Default)]
pub(super) struct Shown {
    screen: Option<Screen>,
    overlay: Option<Overlay>,
    /// The screen may have changed, and is to be built again.
    stale: bool,
    /// The screen is to be shown even if it has not changed.
    repeat: bool,
    ui_hidden: bool,
    pub place: Option<String>,
    pub clock: Option<String>,
    /// The latest notice of the time.
    pub time_told: Option<Notice>,
}

impl Shown {
    pub fn invalidate(&mut self) {
        self.stale = true;
    }

    /// Shows the next screen even if it is the same, as when an answer is refused twice.
    pub fn repeat_screen(&mut self) {
        (self.stale, self.repeat) = (true, true);
    }

    /// A new presenter has been told nothing.
    pub fn forget(&mut self) {
        (self.screen, self.ui_hidden, self.stale) = (None, false, true);
    }
}

impl Director {
    pub(super) fn publish(&mut self, has_more: bool) {
        self.schedule_profile();
        if !self.writing.holds_requests() {
            self.show_screen();
        }
        if std::mem::replace(&mut self.shown.ui_hidden, self.machine.ui_hidden)
            != self.machine.ui_hidden
        {
            self.ports.presenter.set_ui_hidden(self.machine.ui_hidden);
        }
        let view = self.player_view();
        self.ports.presenter.update(&view);
        self.view
            .send_if_modified(|old| std::mem::replace(old, view) != *old);
        if !has_more && self.waits_for_the_reader() {
            self.settled_waiters
                .drain(..)
                .for_each(|waiter| waiter.send(()).unwrap_or(()));
        }
    }

    pub(super) fn show_screen(&mut self) {
        let overlay = self.machine.overlay();
        if !std::mem::take(&mut self.shown.stale) && overlay == self.shown.overlay.as_ref() {
            return;
        }
        self.shown.overlay = overlay.cloned();
        let screen = self.screen();
        if std::mem::take(&mut self.shown.repeat) || screen != self.shown.screen {
            match &screen {
                Some(screen) => self.ports.presenter.show_screen(screen),
                None => self.ports.presenter.hide_screen(),
            }
            self.shown.screen = screen;
        }
    }

    fn waits_for_the_reader(&self) -> bool {
        let is_at_rest = match self.activity {
            Activity::Batch(_) => self.machine.waiting == Waiting::Line,
            Activity::Loading(_) | Activity::Settling | Activity::Calling => false,
            _ => true,
        };
        (is_at_rest || self.machine.is_paused()) && self.writing.awaited + self.calls.borrowers == 0
    }

    pub(super) fn player_view(&self) -> PlayerView {
        PlayerView {
            phase: self.machine.phase,
            waiting: self.machine.waiting,
            mode: self.machine.mode,
            paused: self.machine.overlay().is_some(),
            ui_hidden: self.machine.ui_hidden,
            wants_plain: self.settings.plain,
            place: self.shown.place.clone(),
            clock: self.shown.clock.clone(),
            unsaved: self.writing.failure().cloned(),
            commands: self.machine.commands(&self.facts()),
        }
    }
}

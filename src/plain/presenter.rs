//! The director's side of plain mode: it passes each call to the console, and wakes the reader.

use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use super::{Console, Shared};
use crate::player::{
    ChoiceView, LinePacing, LineView, Notice, Pace, Pending, PlayerView, Presenter, PresenterStyle,
    Screen, Settings, StageCue, StageView, Waiting, ready,
};

/// The half of plain mode that the director drives.
pub struct PlainPresenter {
    shared: Arc<Shared>,
}

impl PlainPresenter {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self { shared }
    }

    fn console(&self) -> MutexGuard<'_, Console> {
        self.shared.changed.notify_one();
        self.shared.console()
    }
}

impl Presenter for PlainPresenter {
    fn style(&self) -> PresenterStyle {
        // A line that runs on is over as soon as it is printed.
        let runs_on = self.shared.console().runs_on();
        PresenterStyle {
            line_pacing: if runs_on {
                LinePacing::Presenter
            } else {
                LinePacing::Director
            },
            words_only: true,
            ..PresenterStyle::default()
        }
    }

    fn stage(&mut self, cue: &StageCue, stage: &StageView, pace: Pace) -> Pending {
        self.console().change_stage(cue, stage, pace);
        ready(())
    }

    fn show_line(&mut self, line: &LineView, pace: Pace) -> Pending {
        match pace {
            Pace::Normal => self.console().tell_line(line),
            Pace::Skip => self.console().skip_line(line),
        }
        ready(())
    }

    fn restore(&mut self, stage: &StageView) {
        self.console().set_stage(stage);
    }

    fn restore_lines(&mut self, recent: &[LineView]) {
        self.console().jump_to(recent.last());
    }

    fn set_music(&mut self, name: Option<&str>) {
        self.console().set_music(name);
    }

    fn show_choice(&mut self, choice: &ChoiceView, remaining: Option<Duration>) {
        self.console().show_choice(choice, remaining);
    }

    fn hide_choice(&mut self) {
        self.console().hide_choice();
    }

    fn show_screen(&mut self, screen: &Screen) {
        self.console().show_screen(Some(screen));
    }

    fn hide_screen(&mut self) {
        self.console().show_screen(None);
    }

    fn notice(&mut self, notice: &Notice) {
        self.console().notice(notice);
    }

    fn apply_settings(&mut self, settings: &Settings) {
        self.console().settings.clone_from(settings);
    }

    fn update(&mut self, view: &PlayerView) {
        let mut console = self.shared.console();
        // The reader's own wait for the director causes an update, which must not wake it.
        if console.update(view) {
            self.shared.changed.notify_one();
        }
        // The reader flushes only once the director has settled, which a handler can put off.
        if matches!(view.waiting, Waiting::Nothing | Waiting::Bridge) {
            console.output.printer.flush();
        }
    }

    fn lend_terminal(&mut self) -> Pending {
        // Woken, the reader stops reading, and starts again only when the director has settled.
        self.console().output.printer.drained()
    }
}

//! The life of one line: typed, shown, marked as read, and released.

use std::time::Duration;

use super::Director;
use crate::bundle::Text;
use crate::player::clock::seconds;
use crate::player::scheduler::CueId;
use crate::player::session::spoken;
use crate::player::{LineView, Mode, Pace, Pending, VoiceActing, Waiting};

/// The line on screen.
pub(super) struct OpenLine {
    id: CueId,
    pub view: LineView,
    pub auto_release: Option<Duration>,
}

impl Director {
    pub(super) fn start_line(&mut self, id: CueId, view: LineView, emotion_changed: bool) {
        let skipped = self.machine.start_line(view.read, self.settings.skip_mode);
        let pace = if skipped { Pace::Skip } else { Pace::Normal };
        self.history.cursor = id;
        self.unasked.line_was_shown();
        let line = self
            .history
            .events()
            .get(id)
            .and_then(|event| spoken(&self.story.runtime, event));
        if let Some(gesture) =
            line.and_then(|spoken| self.context().gesture(spoken.line, emotion_changed))
        {
            let stage = self.stage_view();
            drop(self.ports.presenter.stage(&gesture, &stage, pace));
        }
        if !skipped {
            self.catch_up_music();
        }
        let voice = (view.has_voice && !skipped && self.settings.voice == VoiceActing::On)
            .then(|| view.voice_key.clone());
        let typing = self.ports.presenter.show_line(&view, pace);
        let Some(batch) = self.batch() else { return };
        batch.hurried = false;
        batch.line = Some(OpenLine {
            id,
            view,
            auto_release: None,
        });
        if let Some(key) = voice {
            self.play_voice(&key);
        }
        if skipped {
            self.release_line()
        } else {
            self.await_typing(typing)
        }
    }

    /// Shows the open line to a presenter that has not seen it.
    pub(super) fn repeat_line(&mut self) {
        let Some(view) = self.open_line().map(|line| line.view.clone()) else {
            return;
        };
        self.machine.waiting = Waiting::Typing;
        let typing = self.ports.presenter.show_line(&view, Pace::Normal);
        self.await_typing(typing);
    }

    fn await_typing(&mut self, typing: Pending) {
        let id = self.open_line().map(|line| line.id);
        self.after(typing, move |director, ()| {
            if director.open_line().map(|line| line.id) == id {
                director.mark_read();
                if director.machine.line_shown() {
                    director.release_line();
                }
            }
        });
    }

    pub(super) fn release_line(&mut self) {
        self.mark_read();
        let Some(line) = self.batch().and_then(|batch| batch.line.take()) else {
            return;
        };
        if self.machine.waiting == Waiting::Typing && self.machine.mode == Mode::Skip {
            self.ports.presenter.reveal_line();
        }
        self.machine.waiting = Waiting::Nothing;
        self.stop_voice();
        self.finish_cue(line.id);
    }

    fn mark_read(&mut self) {
        let entry = self.history.session().log().count();
        let Some(line) = self.open_line().filter(|line| !line.view.read) else {
            return;
        };
        let (place, id) = ([entry, line.id], Text::from(&line.view.line_id));
        if self.profile.read_lines.mark(&id, place) {
            self.changes.marks.push((id, true));
        }
    }

    /// Starts, cancels or fires auto mode's timer, as the moment demands.
    pub(super) fn time_line(&mut self) {
        let (now, delay) = (self.clock.now(), seconds(Some(self.settings.auto_delay)));
        let is_timed = self.machine.times_line() && !self.is_voice_playing();
        let Some(line) = self.open_line() else { return };
        line.auto_release = is_timed.then(|| line.auto_release.unwrap_or(now + delay));
        if line.auto_release.is_some_and(|due| due <= now) {
            self.release_line();
        }
    }
}

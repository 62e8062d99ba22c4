//! Starts, ends and jumps within a run: the title, new games, endings, going back and reloads.

use std::sync::Arc;

use super::batch::Arrival;
use super::story::Story;
use super::{Activity, Director};
use crate::player::bindings::Bindings;
use crate::player::flow::Idle;
use crate::player::machine::Overlay;
use crate::player::session::{History, Limits, Trail};
use crate::player::{
    NoticeKind, Phase, PlayerError, RuntimeSession, SaveRuntime, Sender, StageView, Waiting,
};
use crate::runtime::{Await, Input, Rejected, Runtime, Stage};

/// The session after a `newRun`, if it takes one where it waits.
fn next_run(mut session: RuntimeSession) -> Result<RuntimeSession, Rejected> {
    session.step_by(
        Input::NewRun {
            writes: Default::default(),
        },
        Sender::Player,
    )?;
    Ok(session)
}

impl Director {
    pub(super) fn limits(&self) -> Limits {
        Limits::of(&self.settings)
    }

    pub(super) fn show_title(&mut self) {
        self.machine.reset(Phase::Title);
        self.begin(Activity::Title);
        self.stage = Stage::default();
        (self.shown.place, self.shown.clock) = (None, None);
        self.stop_voice();
        self.play_title_music();
    }

    pub(super) fn leave_for_title(&mut self) {
        self.keep_the_place();
        self.show_title();
        self.ports.presenter.clear_line();
        self.ports.presenter.restore(&StageView::default());
        self.list_saves();
    }

    pub(super) fn new_game(&mut self) {
        let opening = self.options.opening.clone();
        let session = if opening.is_some() {
            self.start.clone()
        } else {
            self.new_run()
        };
        // The start itself may stop at a quest handler's menu; the opening then follows it.
        let opening = opening.unwrap_or_else(|| {
            let is_over = matches!(session.waiting(), Await::Ended { .. } | Await::Halted(_));
            if is_over || !self.is_flow_opening() {
                return Vec::new();
            }
            (self.story.flow()).opening(session.runtime(), session.state())
        });
        self.history = History::new(session, self.limits());
        // What a host has already played of its own session is not shown again.
        if !self.history.is_at_start() {
            self.history.finish_batch();
        }
        self.history.agenda().plan(opening);
        self.jump();
    }

    fn is_flow_opening(&self) -> bool {
        !self.options.host_drives_idle || self.story.bindings().flow.new_game.is_some()
    }

    fn remembers_runs(&self) -> bool {
        self.options.host_drives_idle || self.story.flow().has_runs()
    }

    /// Follows on from this session if it can, else from the last ending, else starts again.
    fn new_run(&mut self) -> RuntimeSession {
        let session = self.history.session();
        let has_begun = session.log().count() > 0 || *session.waiting() != Await::Idle;
        if has_begun
            && self.remembers_runs()
            && let Ok(session) = next_run(session.clone())
        {
            return session;
        }
        if let Some(lineage) = self
            .profile
            .lineage
            .as_ref()
            .filter(|_| self.uses_lineage && self.remembers_runs())
        {
            match RuntimeSession::adopt(self.story.runtime.clone(), lineage).and_then(next_run) {
                Ok(session) => return session,
                Err(rejected) => {
                    self.notify(
                        NoticeKind::Warning,
                        format!("Your earlier runs no longer fit this story: {rejected}"),
                    );
                    self.set_lineage(None);
                }
            }
        }
        let has_ended = matches!(self.start.waiting(), Await::Ended { .. });
        has_ended
            .then(|| next_run(self.start.clone()).ok())
            .flatten()
            .unwrap_or_else(|| self.start.clone())
    }

    /// Whether a new game would differ from a first one.
    pub(super) fn has_earlier_runs(&self) -> bool {
        self.uses_lineage && self.profile.lineage.is_some() && self.remembers_runs()
    }

    pub(super) fn start_afresh(&mut self) {
        self.set_lineage(None);
        self.history = History::new(self.start.clone(), self.limits());
        self.new_game();
    }

    pub(super) fn end_the_story(&mut self) {
        if *self.history.session().waiting() == Await::Idle {
            self.keep_lineage();
        }
        self.machine.wait_for(Phase::Ended, Waiting::Nothing);
        self.begin(Activity::Ended);
        self.keep_the_place();
    }

    /// Presents the story wherever the history now stands.
    pub(super) fn jump(&mut self) {
        self.unasked = Default::default();
        self.writing.autosave_due = false;
        self.play(Arrival::Jump);
    }

    /// Whether the reader picked "End the story", which took no input that could be undone.
    pub(super) fn was_ended_by_choice(&self) -> bool {
        let session = self.history.session();
        let last = session.log().last().map(|logged| &logged.input);
        self.machine.phase == Phase::Ended
            && !self.options.host_drives_idle
            && matches!(
                self.story
                    .flow()
                    .at_idle(session.runtime(), session.state(), last),
                Idle::Menu(_)
            )
    }

    pub(super) fn step_back(&mut self) {
        if self.was_ended_by_choice() || self.history.step_back() {
            self.jump();
        }
    }

    pub(super) fn rollback(&mut self, steps: usize) -> Result<(), PlayerError> {
        let inputs = steps.saturating_sub(usize::from(self.was_ended_by_choice()));
        if steps == 0
            || self.machine.phase == Phase::Title
            || (inputs > 0 && !self.history.rollback(inputs))
        {
            return Err(PlayerError::NothingToRollback);
        }
        self.jump();
        Ok(())
    }

    pub(super) fn restore(&mut self, save: SaveRuntime) -> Result<(), PlayerError> {
        let save = save.map_log(|log| move || Ok(log.clone()));
        self.history = History::restore(&self.story.runtime, save, self.limits())?;
        let place = [self.history.session().log().count(), self.history.cursor];
        let unread = self.profile.read_lines.unmark_after(place);
        self.changes.marks.extend(unread.map(|line| (line, false)));
        self.jump();
        self.keep_the_place();
        Ok(())
    }

    /// Replays a trail on the story as it is now, and says how far that went.
    pub(super) fn carry_over(&mut self, trail: Trail, success: &str) {
        match History::replay(&self.story.runtime, trail, self.limits()) {
            Ok((history, stopped)) => {
                self.history = history;
                self.jump();
                match stopped {
                    Some(stopped) => {
                        self.notify(NoticeKind::Warning, format!("{success} {stopped}"))
                    }
                    None => self.notify(NoticeKind::Info, success),
                }
            }
            Err(rejected) => self.report("The story could not be replayed", &rejected.to_string()),
        }
    }

    pub(super) fn reload(&mut self, runtime: Arc<Runtime>, bindings: Bindings) {
        let to_the_start = History::new(self.start.clone(), self.limits()).trail();
        match History::replay(&runtime, to_the_start, self.limits()) {
            Ok((history, _)) => self.start = history.session().clone(),
            Err(rejected) => {
                return self.report("The story could not be reloaded", &rejected.to_string());
            }
        }
        self.ports.presenter.rebind(&bindings);
        self.story = Story::new(runtime, Arc::new(bindings), self.ports.assets.clone());
        self.warned.clear();
        if self.machine.phase == Phase::Title {
            self.history = History::new(self.start.clone(), self.limits());
            self.show_title();
            return self.notify(NoticeKind::Info, "Reloaded.");
        }
        let was_inspecting = self.machine.overlay() == Some(&Overlay::Inspector);
        // A half-made edit must not cost the place for good.
        let here = self.history.trail();
        let lost = self
            .cut_short
            .take()
            .filter(|(_, reached)| reached.has_the_inputs_of(&here));
        let trail = lost.map_or(here, |(wanted, _)| wanted);
        self.carry_over(trail.clone(), "Reloaded.");
        let reached = self.history.trail();
        self.cut_short = reached.falls_short_of(&trail).then_some((trail, reached));
        if was_inspecting {
            self.machine.open(Overlay::Inspector);
        }
    }

    pub(super) fn report(&mut self, title: &str, text: &str) {
        self.machine
            .open(Overlay::Report(title.to_owned(), text.to_owned()));
        self.shown.invalidate();
    }
}

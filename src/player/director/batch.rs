//! Plays the events of one input, from the reader's place to the await.

use std::time::Duration;

use super::line::OpenLine;
use super::{Activity, Director};
use crate::player::scheduler::{Admits, CueId, Scheduler, Turn};
use crate::player::session::dress;
use crate::player::{Autosave, Cue, CueKind, LineView, Mode, NoticeKind, Pace, StageView};
use crate::runtime::{Event, Record, RecordKind, Stage};

/// How many lines a presenter is reminded of after a jump.
const RECENT_LINES: usize = 60;

/// How the story came to its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// By playing on: the presenter is up to date.
    Onward,
    /// By a new game, a load or going back.
    Jump,
}

pub(super) struct Batch {
    /// The next event to make a cue of.
    next: usize,
    scheduler: Scheduler,
    /// The stage once every cue offered so far has started.
    planned: Stage,
    pub line: Option<OpenLine>,
    /// The reader has cut the staging short, up to the next line.
    pub hurried: bool,
}

impl Batch {
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        let auto = self.line.as_ref().and_then(|line| line.auto_release);
        self.scheduler.deadline(now).into_iter().chain(auto).min()
    }
}

/// Whether an event may go ahead while a `wait="false"` line is still on screen.
fn runs_beside_a_line(event: &Event) -> bool {
    use RecordKind::{Assert, Barrier, Match, Retract, Set, Skipped, Staging};
    let Event::Record(Record { kind, .. }) = event else {
        return false;
    };
    matches!(
        kind,
        Staging | Barrier | Match { .. } | Set { .. } | Assert { .. } | Retract { .. } | Skipped(_)
    )
}

impl Director {
    pub(super) fn start_batch(&mut self, arrival: Arrival) {
        let (next, planned) = (self.history.cursor, self.stage.clone());
        self.begin(Activity::Batch(Box::new(Batch {
            next,
            scheduler: Scheduler::default(),
            planned,
            line: None,
            hurried: false,
        })));
        self.show_screen();
        if arrival == Arrival::Jump {
            self.show_place();
            self.restore_music();
        }
        self.read_the_clock(next);
    }

    /// Shows the stage and the lines before the reader's place.
    pub(super) fn show_place(&mut self) {
        let context = self.context();
        let mut recent: Vec<LineView> = self
            .history
            .lines(false)
            .take(RECENT_LINES)
            .map(|entry| context.line_view(&entry))
            .collect();
        recent.reverse();
        self.ports.presenter.clear_line();
        self.ports.presenter.restore_lines(&recent);
        self.snap_stage();
    }

    fn snap_stage(&mut self) {
        let stage = self.stage_view();
        self.ports.presenter.restore(&stage);
    }

    /// The stage for the presenter, whose place the status line follows.
    pub(super) fn stage_view(&mut self) -> StageView {
        let stage = self.context().stage_view(&self.stage);
        self.shown.place = stage
            .background
            .as_ref()
            .map(|background| background.label.clone());
        stage
    }

    pub(super) fn batch(&mut self) -> Option<&mut Batch> {
        if let Activity::Batch(batch) = &mut self.activity {
            Some(batch)
        } else {
            None
        }
    }

    pub(super) fn open_line(&mut self) -> Option<&mut OpenLine> {
        self.batch()?.line.as_mut()
    }

    pub(super) fn hurry(&mut self) {
        if let Some(batch) = self.batch() {
            batch.hurried = true;
        }
    }

    /// Takes one step through the batch. Says whether there may be another to take.
    pub(super) fn play_on(&mut self) -> bool {
        self.time_line();
        let (now, skipping) = (self.clock.now(), self.machine.mode == Mode::Skip);
        let Activity::Batch(batch) = &mut self.activity else {
            return false;
        };
        let pace = if skipping || batch.hurried {
            Pace::Skip
        } else {
            Pace::Normal
        };
        let cut_short = pace == Pace::Skip && batch.scheduler.has_effects();
        let turn = batch
            .scheduler
            .turn(now, pace == Pace::Skip || self.machine.style.words_only);
        let event = self.history.events().get(batch.next);
        let moved = match (turn, event) {
            (Turn::Start(id, cue), _) => {
                self.perform(id, *cue, pace);
                true
            }
            (Turn::Take(admits), Some(event))
                if admits == Admits::Any || runs_beside_a_line(event) =>
            {
                let context = self.story.context(
                    &self.history,
                    &self.profile,
                    &self.settings,
                    &batch.planned,
                );
                let cue = self.ports.cues.cue(event, &context);
                dress(&mut batch.planned, &self.story.runtime, event);
                batch.scheduler.offer(batch.next, cue, now);
                batch.next += 1;
                true
            }
            (Turn::Take(_), None) if batch.scheduler.is_settled() => {
                self.history.finish_batch();
                self.begin(Activity::Settling);
                true
            }
            _ => false,
        };
        if cut_short {
            self.snap_stage();
        }
        moved
    }

    fn perform(&mut self, id: CueId, cue: Cue, pace: Pace) {
        let is_new = id >= self.history.played;
        self.history.played = self.history.played.max(id + 1);
        let event = self.history.events().get(id);
        let changed = event.is_some_and(|event| dress(&mut self.stage, &self.story.runtime, event));
        let finished = move |director: &mut Self, ()| director.finish_cue(id);
        match cue.kind {
            CueKind::Line(line) => return self.start_line(id, line, changed),
            CueKind::Stage(cue) => {
                let stage = self.stage_view();
                let effect = self.ports.presenter.stage(&cue, &stage, pace);
                if pace == Pace::Normal {
                    return self.after(effect, finished);
                }
            }
            CueKind::Music(cue) => return self.cue_music(cue, finished),
            CueKind::Sfx(cue) => return self.cue_sfx(cue, finished),
            CueKind::Plugin(call) => return self.run_plugin(id, &call, is_new),
            CueKind::Presentation => self.start_presentation(id),
            CueKind::Notice(time) if time.kind == NoticeKind::Clock => self.tell_the_time(time, id),
            CueKind::Notice(notice) => self.ports.presenter.notice(&notice),
            CueKind::Barrier(_) | CueKind::Silent => {}
        }
        self.finish_cue(id);
    }

    pub(super) fn finish_cue(&mut self, id: CueId) {
        if let Some(batch) = self.batch() {
            batch.scheduler.finish(id);
        }
    }

    fn start_presentation(&mut self, id: CueId) {
        self.ports.presenter.clear_line();
        self.snap_stage();
        self.read_the_clock(id);
        self.lead_with_the_time(id);
        self.writing.autosave_due |= matches!(
            self.options.autosave,
            Autosave::Always | Autosave::Presentation
        );
    }
}

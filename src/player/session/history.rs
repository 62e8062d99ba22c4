//! The recent inputs of a playthrough and the reader's place among their events.
//!
//! The stage and the backlog at any place follow from the events before it, so going
//! back is only a matter of moving that place.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Agenda, BacklogEntry, RuntimeSession, Sender, dress, spoken};
use crate::player::Settings;
use crate::runtime::{Event, Input, Record, RecordKind, Rejected, Runtime, Stage, State};

/// How many points are kept for each of the reader's inputs, at most.
const POINTS_PER_CHECKPOINT: usize = 20;

/// How much of the past is kept.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub rollback: usize,
    pub backlog: usize,
}

impl Limits {
    pub fn of(settings: &Settings) -> Self {
        Self {
            rollback: settings.rollback_depth,
            backlog: settings.backlog_limit,
        }
    }
}

/// A playthrough just after one input.
#[derive(Clone)]
pub(super) struct Point {
    pub session: RuntimeSession,
    pub agenda: Agenda,
    /// The stage before this input's events.
    pub stage: Stage,
    /// How many inputs up to this one were checkpoints, which rollback undoes with those after.
    pub checkpoints: usize,
}

impl Point {
    fn events(&self) -> &[Event] {
        &self.session.output().events
    }

    pub fn before(&self, event: usize) -> &[Event] {
        self.events().get(..event).unwrap_or(self.events())
    }

    fn stage_before(&self, event: usize) -> Stage {
        let mut stage = self.stage.clone();
        for event in self.before(event) {
            dress(&mut stage, self.session.runtime(), event);
        }
        stage
    }

    /// The lines before an event, the latest first.
    pub fn lines_before(&self, event: usize) -> impl Iterator<Item = BacklogEntry> {
        let runtime = self.session.runtime();
        self.before(event)
            .iter()
            .rev()
            .filter_map(|event| Some(BacklogEntry::of(spoken(runtime, event)?, runtime)))
    }
}

#[derive(Clone)]
pub(crate) struct History {
    pub(super) earlier: VecDeque<Arc<Point>>,
    pub(super) current: Arc<Point>,
    /// Unasked inputs that the reader has stepped back over, the next one last, each with
    /// its `played`. They are shown again, not sent again.
    pub(super) ahead: Vec<(Arc<Point>, usize)>,
    /// Lines from before the earliest point, oldest first.
    pub(super) older_lines: Arc<VecDeque<Arc<BacklogEntry>>>,
    /// The event that play would go on from: the line on screen, or the number of events at the await.
    pub cursor: usize,
    /// How many of the current events have been carried out, in this pass or an earlier one.
    pub played: usize,
    pub(super) limits: Limits,
}

impl History {
    /// A history that starts with the session's last output.
    pub fn new(session: RuntimeSession, limits: Limits) -> Self {
        let mut agenda = Agenda::default();
        agenda.absorb(session.runtime(), session.output(), session.log().count());
        let is_fresh = !session.output().events.is_empty();
        let stage = if is_fresh {
            Stage::default()
        } else {
            session.state().stage().clone()
        };
        Self::at(
            Point {
                session,
                agenda,
                stage,
                checkpoints: 0,
            },
            limits,
        )
    }

    pub(super) fn at(point: Point, limits: Limits) -> Self {
        let (earlier, ahead, older_lines) = Default::default();
        Self {
            earlier,
            current: Arc::new(point),
            ahead,
            older_lines,
            cursor: 0,
            played: 0,
            limits,
        }
    }

    pub fn session(&self) -> &RuntimeSession {
        &self.current.session
    }

    pub fn runtime(&self) -> &Arc<Runtime> {
        self.session().runtime()
    }

    pub fn events(&self) -> &[Event] {
        self.current.events()
    }

    pub fn agenda(&mut self) -> &mut Agenda {
        &mut Arc::make_mut(&mut self.current).agenda
    }

    /// Whether no input has been sent since the run started.
    pub fn is_at_start(&self) -> bool {
        self.session()
            .log()
            .last()
            .is_none_or(|last| matches!(last.input, Input::NewRun { .. }))
    }

    /// Moves the place to the await.
    pub fn finish_batch(&mut self) {
        self.cursor = self.events().len();
        self.played = self.cursor;
    }

    /// Sends an input. A rejection changes nothing.
    pub fn submit(&mut self, input: Input, by: Sender) -> Result<(), Rejected> {
        self.advance(input, by, self.current.agenda.clone(), by == Sender::Reader)
    }

    /// Sends the input that the agenda has due, if any. One that is rejected is dropped.
    pub fn deliver(&mut self, checkpoint: bool) -> Option<(Sender, Result<(), Rejected>)> {
        let mut agenda = self.current.agenda.clone();
        let (input, by) = agenda.take()?;
        let outcome = self.advance(input, by, agenda, checkpoint && by != Sender::Story);
        if outcome.is_err() {
            self.agenda().take();
        }
        Some((by, outcome))
    }

    fn advance(
        &mut self,
        input: Input,
        by: Sender,
        mut agenda: Agenda,
        checkpoint: bool,
    ) -> Result<(), Rejected> {
        if matches!(input, Input::NewRun { .. }) {
            agenda = Agenda::default();
        }
        let mut session = self.session().clone();
        session.step_by(input, by)?;
        agenda.absorb(session.runtime(), session.output(), session.log().count());
        let stage = self.current.stage_before(usize::MAX);
        self.ahead.clear();
        self.enter(
            Arc::new(Point {
                session,
                agenda,
                stage,
                checkpoints: self.current.checkpoints + usize::from(checkpoint),
            }),
            0,
        );
        self.forget_the_oldest(self.limits);
        Ok(())
    }

    fn enter(&mut self, point: Arc<Point>, played: usize) {
        self.earlier
            .push_back(std::mem::replace(&mut self.current, point));
        (self.cursor, self.played) = (0, played);
    }

    /// Goes on into an input that the reader had stepped back over.
    pub fn redo(&mut self) -> bool {
        self.ahead
            .pop()
            .map(|(point, played)| self.enter(point, played))
            .is_some()
    }

    /// Drops the points that lie beyond `limits`, and keeps the last of their lines.
    pub(super) fn forget_the_oldest(&mut self, Limits { rollback, backlog }: Limits) {
        let mut forgotten = Vec::new();
        let most = rollback
            .saturating_add(1)
            .saturating_mul(POINTS_PER_CHECKPOINT);
        // The point before the current one always stays: a save resumes from it.
        while self.earlier.len() > rollback.max(1)
            && (self.earlier.len() > most || self.checkpoints() > rollback)
        {
            forgotten.extend(self.earlier.pop_front());
        }
        let lines = forgotten
            .iter()
            .rev()
            .flat_map(|point| point.lines_before(usize::MAX));
        let lines: Vec<BacklogEntry> = lines.take(backlog).collect();
        if !forgotten.is_empty() {
            let older = Arc::make_mut(&mut self.older_lines);
            older.extend(lines.into_iter().rev().map(Arc::new));
            older.drain(..older.len().saturating_sub(backlog));
        }
    }

    /// The stage just before the event at the cursor.
    pub fn stage(&self) -> Stage {
        self.current.stage_before(self.cursor)
    }

    /// The lines up to the cursor, the latest first.
    pub fn lines(&self, with_cursor: bool) -> impl Iterator<Item = BacklogEntry> {
        let current = self
            .current
            .lines_before(self.cursor + usize::from(with_cursor));
        let earlier = self
            .earlier
            .iter()
            .rev()
            .flat_map(|point| point.lines_before(usize::MAX));
        let older = self
            .older_lines
            .iter()
            .rev()
            .map(|entry| BacklogEntry::clone(entry));
        current
            .chain(earlier)
            .chain(older)
            .take(self.limits.backlog)
    }

    /// The document that the reader is in, or was in last.
    pub fn document(&self) -> Option<usize> {
        let earlier = self
            .earlier
            .iter()
            .rev()
            .flat_map(|point| point.events().iter().rev());
        self.current
            .before(self.cursor + 1)
            .iter()
            .rev()
            .chain(earlier)
            .find_map(|event| match event {
                Event::Record(Record {
                    site,
                    kind: RecordKind::Line(_),
                }) => Some(site.document),
                Event::Presentation(presentation) => Some(presentation.document),
                _ => None,
            })
    }

    /// The world as the reader knows it. The runtime is already at the batch's end, so this
    /// is the world before the batch while a `telling` event is still to be played.
    pub fn known_state(&self, telling: impl Fn(&Event) -> bool) -> State {
        let is_untold = self.events().iter().skip(self.played).any(telling);
        self.earlier
            .back()
            .filter(|_| is_untold)
            .unwrap_or(&self.current)
            .session
            .state()
            .live()
    }
}

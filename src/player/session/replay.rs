//! Carries a playthrough over to an edited story, by sending its inputs again.
//!
//! Inputs name options, occasions and scenes by id, so they survive lines being added
//! and moved. Bridge answers are among them, so nothing is called out again.

use std::sync::Arc;

use super::{History, InputLog, Limits, LogStart, Logged, RuntimeSession, Sender, spoken};
use crate::bundle::Text;
use crate::player::{SaveRuntime, in_words};
use crate::runtime::{Await, Input, Rejected, Runtime};

/// The most declared raises sent in a row for one logged input.
const MAX_RAISES: usize = 10_000;

/// How many inputs a replay sends before it drops the points that are too old to keep.
const FORGOTTEN_AT_ONCE: usize = 256;

/// How many events away a reworded line is looked for.
const NEARBY: usize = 200;

/// The share of letter pairs that a reworded line keeps.
const ALIKE: f64 = 0.6;

/// The way to a place in a story, in terms that outlast an edit.
#[derive(Clone)]
pub(crate) struct Trail {
    pub(super) log: InputLog,
    pub(super) steps: Vec<Input>,
    /// The event in the last batch; none at its end.
    pub(super) event: Option<usize>,
    /// That event's line id, and its text as written.
    pub(super) line: Option<(Text, Text)>,
    /// Once a scene has been read to its end, its last line, after which an edit may add more.
    last_read: Option<(usize, (Text, Text))>,
}

impl Trail {
    /// Whether the reader sent the same inputs on both.
    pub fn has_the_inputs_of(&self, other: &Self) -> bool {
        self.inputs_of_the_reader().eq(other.inputs_of_the_reader())
    }

    /// Whether this, a replay of `original`, lacks some of its inputs or its line.
    pub fn falls_short_of(&self, original: &Self) -> bool {
        self.inputs_of_the_reader().count() < original.inputs_of_the_reader().count()
            || (self.line.is_none() && original.line.is_some())
    }

    fn inputs_of_the_reader(&self) -> impl Iterator<Item = &Logged> {
        self.log
            .inputs()
            .into_iter()
            .filter(|logged| logged.by == Sender::Reader)
    }
}

impl From<SaveRuntime> for Trail {
    fn from(save: SaveRuntime) -> Self {
        let (event, line) = save
            .resume
            .map(|resume| (resume.event, resume.line))
            .unwrap_or_default();
        Self {
            log: save.log,
            steps: save.pending_steps,
            event,
            line,
            last_read: None,
        }
    }
}

impl History {
    pub fn trail(&self) -> Trail {
        let event = self.events().get(self.cursor);
        let is_over = event.is_none()
            && matches!(self.session().waiting(), Await::Idle | Await::Ended { .. });
        let mut lines =
            (0..self.events().len()).filter_map(|index| Some((index, self.line_at(index)?)));
        Trail {
            log: self.session().log().clone(),
            steps: self.current.agenda.steps.iter().cloned().collect(),
            event: event.map(|_| self.cursor),
            line: self.line_at(self.cursor),
            last_read: is_over.then(|| lines.next_back()).flatten(),
        }
    }

    /// The id and the written text of an event that is a line.
    fn line_at(&self, event: usize) -> Option<(Text, Text)> {
        let line = spoken(self.runtime(), self.events().get(event)?)?.line;
        Some((line.line_id.clone(), line.text.clone()))
    }

    /// Follows a trail as far as it still applies. If that is not all the way, says where it stopped.
    pub fn replay(
        runtime: &Arc<Runtime>,
        trail: Trail,
        limits: Limits,
    ) -> Result<(Self, Option<String>), Rejected> {
        let session = match trail.log.start() {
            LogStart::Seed(seed) => RuntimeSession::begin(runtime.clone(), *seed.clone())?,
            LogStart::Snapshot(snapshot) => RuntimeSession::adopt(runtime.clone(), snapshot)?,
        };
        let mut history = Self::new(session, limits);
        let stopped = history.follow_all(&trail.log.inputs()).err();
        history.finish_batch();
        if stopped.is_some() {
            return Ok((history, stopped));
        }
        if let Some(event) = trail.event {
            history.cursor = history.find_again(event, trail.line);
        } else if let Some((event, line)) = trail.last_read {
            let read = history.find_again(event, Some(line)) + 1;
            if (read..history.cursor).any(|event| history.line_at(event).is_some()) {
                history.cursor = read;
            }
        }
        history.played = history.cursor;
        history.agenda().plan(trail.steps);
        Ok((history, None))
    }

    /// Forgetting many points at once spares making backlog lines only to drop them.
    fn follow_all(&mut self, inputs: &[&Logged]) -> Result<(), String> {
        let limits = self.limits;
        self.limits.rollback = usize::MAX;
        let outcome = inputs.iter().enumerate().try_for_each(|(done, logged)| {
            if done.is_multiple_of(FORGOTTEN_AT_ONCE) {
                self.forget_the_oldest(limits);
            }
            (self.follow(logged))
                .map_err(|why| format!("It stopped after {done} of {} steps: {why}.", inputs.len()))
        });
        self.limits = limits;
        self.forget_the_oldest(limits);
        outcome
    }

    fn follow(&mut self, logged: &Logged) -> Result<(), String> {
        // The edited story declares its own raises, which may be more or fewer.
        let due = if logged.by == Sender::Story {
            1
        } else {
            MAX_RAISES
        };
        for _ in 0..due {
            if *self.session().waiting() != Await::Idle || self.deliver(false).is_none() {
                break;
            }
        }
        if logged.by == Sender::Story {
            return Ok(());
        }
        let input = renumbered(logged, self.session().waiting())?;
        self.submit(input, logged.by)
            .map_err(|rejected| rejected.message.trim_end_matches('.').to_owned())
    }

    /// The event nearest to `event` that has the line's text, else much the same text, else
    /// its id, else any line. The text comes first, as adding a line renumbers those after it.
    fn find_again(&self, event: usize, line: Option<(Text, Text)>) -> usize {
        let Some((id, text)) = line else { return 0 };
        let lines = self.events().iter().enumerate();
        let lines =
            lines.filter_map(|(index, event)| Some((index, spoken(self.runtime(), event)?.line)));
        let best = lines.min_by_key(|(index, line)| {
            let distance = index.abs_diff(event);
            let is_alike = distance < NEARBY && strsim::sorensen_dice(&line.text, &text) > ALIKE;
            (line.text != text, !is_alike, line.line_id != id, distance)
        });
        best.map_or(self.events().len(), |(index, _)| index)
    }
}

/// A logged input for the request that is pending now, if it answers the same question.
fn renumbered(logged: &Logged, waiting: &Await) -> Result<Input, String> {
    let mut input = logged.input.clone();
    let is_same = |id: &Text| {
        logged
            .answers
            .as_ref()
            .is_none_or(|answered| answered == id)
    };
    match (&mut input, waiting) {
        (
            Input::Choose { request, .. } | Input::Timeout { request },
            Await::Choice { request: now, menu },
        ) if is_same(&menu.id) => *request = *now,
        (Input::BridgeResult { request, .. }, Await::Bridge { request: now, call })
            if is_same(&call.tag) =>
        {
            *request = *now
        }
        (_, Await::Choice { menu, .. }) => {
            return Err(format!("the choice \"{}\" is new here", in_words(&menu.id)));
        }
        (_, Await::Bridge { call, .. }) => {
            return Err(format!("the call \"{}\" is new here", in_words(&call.tag)));
        }
        (Input::Choose { .. } | Input::Timeout { .. } | Input::BridgeResult { .. }, _) => {
            let question = logged.answers.as_deref().unwrap_or_default();
            return Err(format!(
                "\"{}\" is no longer asked here",
                in_words(question)
            ));
        }
        _ => {}
    }
    Ok(input)
}

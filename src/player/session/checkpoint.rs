//! Turns a history into a save, and a save into a history.

use std::sync::Arc;

use super::history::Point;
use super::{Agenda, BacklogEntry, History, InputLog, Limits, LogStart, RuntimeSession, Voices};
use crate::player::saves::Resume;
use crate::player::{SaveError, SaveRuntime};
use crate::runtime::{RejectCode, Rejected, Runtime, Snapshot};

impl History {
    pub fn save(&self, voices: &Voices) -> SaveRuntime {
        let (runtime, point) = (self.runtime(), &self.current);
        let voiced = |entry: BacklogEntry| BacklogEntry {
            has_voice: voices.file(&entry.voice_key).is_some(),
            ..entry
        };
        let mut backlog: Vec<BacklogEntry> = self.lines(true).map(voiced).collect();
        backlog.reverse();
        let trail = self.trail();
        let before = self.earlier.back().filter(|_| trail.event.is_some());
        let resume = Resume {
            event: trail.event,
            before: before.map(|point| runtime.snapshot(point.session.state())),
            stage: if trail.event.is_some() {
                point.stage.clone()
            } else {
                self.stage()
            },
            played: trail.event.map_or(0, |_| self.played),
            line: trail.line,
        };
        SaveRuntime {
            snapshot: runtime.snapshot(point.session.state()),
            log: trail.log,
            backlog,
            pending_raises: point.agenda.raises.iter().cloned().collect(),
            pending_steps: trail.steps,
            resume: Some(Box::new(resume)),
        }
    }

    /// The save's log is asked for once its snapshot has been replayed, and may be read until then.
    pub fn restore(
        runtime: &Arc<Runtime>,
        save: SaveRuntime<impl Fn() -> Result<InputLog, SaveError>>,
        limits: Limits,
    ) -> Result<Self, SaveError> {
        let SaveRuntime {
            snapshot,
            log,
            mut backlog,
            pending_raises,
            pending_steps,
            resume,
        } = save;
        let session_at = |snapshot: &Snapshot| {
            let state = runtime.restore(snapshot).map_err(refusal)?;
            Ok::<_, SaveError>(RuntimeSession::at(runtime.clone(), state, log()?))
        };
        let agenda = Agenda {
            raises: pending_raises.into(),
            steps: pending_steps.into(),
        };
        let point = |session, stage| Point {
            session,
            agenda: agenda.clone(),
            stage,
            checkpoints: 0,
        };
        let mut history = match resume.map(|resume| *resume) {
            Some(Resume {
                event: Some(event),
                before,
                stage,
                played,
                ..
            }) => {
                if snapshot.project != runtime.fingerprint() {
                    session_at(&snapshot)?;
                }
                let before = before.as_ref().map(session_at).transpose()?;
                let session = last_batch(runtime, before.clone(), &log()?).map_err(refusal)?;
                let mut history = Self::at(point(session, stage.clone()), limits);
                history
                    .earlier
                    .extend(before.map(|session| Arc::new(point(session, stage))));
                history.cursor = event.min(history.events().len());
                history.played = played;
                let repeated = history
                    .current
                    .lines_before(history.cursor + 1)
                    .take(backlog.len())
                    .count();
                backlog.truncate(backlog.len() - repeated);
                history
            }
            resume => {
                let session = session_at(&snapshot)?;
                let stage =
                    resume.map_or_else(|| session.state().stage().clone(), |resume| resume.stage);
                Self::at(point(session, stage), limits)
            }
        };
        history.older_lines = Arc::new(backlog.into_iter().map(Arc::new).collect());
        Ok(history)
    }
}

/// Sends the log's last input again, or with no state before it replays the whole log.
fn last_batch(
    runtime: &Arc<Runtime>,
    before: Option<RuntimeSession>,
    log: &InputLog,
) -> Result<RuntimeSession, Rejected> {
    let (mut session, inputs) = match (before, log.start()) {
        (Some(before), _) => (before, log.last().into_iter().collect()),
        (None, LogStart::Seed(seed)) => (
            RuntimeSession::begin(runtime.clone(), *seed.clone())?,
            log.inputs(),
        ),
        (None, LogStart::Snapshot(start)) => (
            RuntimeSession::restore(runtime.clone(), *start.clone())?,
            log.inputs(),
        ),
    };
    for logged in inputs {
        session.step(logged.input.clone())?;
    }
    session.log = log.clone();
    Ok(session)
}

fn refusal(rejected: Rejected) -> SaveError {
    match rejected.code {
        RejectCode::SnapshotProject | RejectCode::SnapshotVersion => {
            SaveError::SaveIncompatible(rejected.message)
        }
        _ => SaveError::SaveCorrupt(rejected.message),
    }
}

//! A runtime with one playthrough of it: the state, its last output and its input log.

use std::sync::Arc;

use super::{InputLog, LogStart, Logged, Sender};
use crate::bundle::{BeatKind, CommandKind, Line};
use crate::runtime::{
    Await, Candidate, Input, Output, Rejected, Runtime, Seed, Snapshot, State, Verdict,
};

/// A playthrough at one await. Cloning it is cheap.
///
/// Every read-only query is at hand as `session.runtime().query(session.state(), …)`.
#[derive(Clone)]
pub struct RuntimeSession {
    runtime: Arc<Runtime>,
    state: State,
    output: Arc<Output>,
    pub(super) log: InputLog,
}

impl RuntimeSession {
    /// Starts from a seed.
    pub fn begin(runtime: Arc<Runtime>, seed: Seed) -> Result<Self, Rejected> {
        let (state, output) = runtime.begin(&seed)?;
        Ok(Self {
            runtime,
            state,
            output: Arc::new(output),
            log: InputLog::new(LogStart::Seed(Box::new(seed))),
        })
    }

    /// Starts from a seed and sends `inputs`, which include the raises that the story declares.
    pub fn after(
        runtime: Arc<Runtime>,
        seed: Seed,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Result<Self, Rejected> {
        let mut session = Self::begin(runtime, seed)?;
        let mut owed = super::Agenda::default();
        for input in inputs {
            owed.absorb(&session.runtime, &session.output, session.log.count());
            // A replay makes the story's own raises itself, so the log has to tell them apart.
            let due = if *session.waiting() == Await::Idle {
                owed.take()
            } else {
                None
            };
            let by = due
                .filter(|(raise, _)| *raise == input)
                .map_or(Sender::Reader, |(_, by)| by);
            session.step_by(input, by)?;
        }
        Ok(session)
    }

    /// Starts from a snapshot of this story.
    pub fn restore(runtime: Arc<Runtime>, snapshot: Snapshot) -> Result<Self, Rejected> {
        let state = runtime.restore(&snapshot)?;
        Ok(Self::at(
            runtime,
            state,
            InputLog::new(LogStart::Snapshot(Box::new(snapshot))),
        ))
    }

    /// Starts from a snapshot of this story, or from what still fits of one of another version.
    pub(crate) fn adopt(runtime: Arc<Runtime>, snapshot: &Snapshot) -> Result<Self, Rejected> {
        if snapshot.project == runtime.fingerprint() {
            return Self::restore(runtime, snapshot.clone());
        }
        let adopted = runtime.snapshot(&runtime.adopt(snapshot)?);
        Self::restore(runtime, adopted)
    }

    pub(super) fn at(runtime: Arc<Runtime>, state: State, log: InputLog) -> Self {
        let output = Output {
            waiting: state.waiting().clone(),
            site: state.site(),
            ..Output::default()
        };
        Self {
            runtime,
            state,
            output: Arc::new(output),
            log,
        }
    }

    /// Sends an input and logs it. A rejection changes nothing.
    pub fn step(&mut self, input: Input) -> Result<&Output, Rejected> {
        self.step_by(input, Sender::Reader)?;
        Ok(&self.output)
    }

    pub(crate) fn step_by(&mut self, input: Input, by: Sender) -> Result<(), Rejected> {
        let answers = match self.waiting() {
            Await::Choice { menu, .. } => Some(menu.id.clone()),
            Await::Bridge { call, .. } => Some(call.tag.clone()),
            _ => None,
        };
        self.output = Arc::new(self.runtime.step(&mut self.state, &input)?);
        self.log.push(Logged { input, by, answers });
        Ok(())
    }

    /// The story.
    pub fn runtime(&self) -> &Arc<Runtime> {
        &self.runtime
    }

    /// The state after the last input.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What the last input, or the start, gave.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// What the story waits for.
    pub fn waiting(&self) -> &Await {
        &self.output.waiting
    }

    /// The start and every accepted input.
    pub fn log(&self) -> &InputLog {
        &self.log
    }

    /// The lines of the first eligible lore entry that can be shown with no step, such as a
    /// bark in the background of a conversation. Showing them records nothing; an entry
    /// that writes or branches has to be raised at idle instead.
    pub fn static_bark(&self, occasion: &str, target: Option<&str>) -> Option<Vec<&Line>> {
        let candidates = self.runtime.candidates(&self.state, occasion, target);
        let is_eligible_entry =
            |beat: &&Candidate| beat.kind == BeatKind::Entry && beat.verdict == Verdict::Eligible;
        candidates
            .iter()
            .filter(is_eligible_entry)
            .find_map(|entry| self.static_lines(entry))
    }

    fn static_lines(&self, entry: &Candidate) -> Option<Vec<&Line>> {
        let (_, artifact) = self
            .runtime
            .bundle()
            .documents()
            .find(|(document, _)| document.path == entry.document)?;
        let body = artifact
            .commands
            .iter()
            .find_map(|command| match &command.kind {
                CommandKind::Entry(head) if head.id == entry.id => Some(head.body),
                _ => None,
            })?;
        let commands = artifact
            .commands
            .iter()
            .skip_while(|command| command.position != body);
        commands
            .take_while(|command| {
                !matches!(command.kind, CommandKind::Entry(_) | CommandKind::Beat(_))
            })
            .map(|command| match &command.kind {
                CommandKind::Line(line) if line.details().placeholders.is_empty() => Some(line),
                _ => None,
            })
            .collect()
    }
}

//! Turns a snapshot back into a state.

use super::reader::Reader;
use crate::runtime::{
    Answer, Await, Continuation, EVENT_VERSION, Input, RejectCode, Rejected, Runtime, Snapshot,
    State,
};

impl Runtime {
    /// The state that a snapshot of this very story was taken from.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<State, Rejected> {
        check_version(snapshot)?;
        if snapshot.project != self.fingerprint() {
            return Err(RejectCode::SnapshotProject.because(
                "the snapshot belongs to another story, or to another version of this one",
            ));
        }
        let saved = snapshot
            .continuation
            .as_ref()
            .map_or(&snapshot.world, |continuation| &continuation.before);
        let (world, misfit) = Reader::of_this_version(self).read(saved);
        if let Some(misfit) = misfit {
            return Err(damaged(&format!("`{misfit}` does not fit the story")));
        }
        let mut state = State::new(world);
        state.request = snapshot.request;
        match (&snapshot.continuation, &snapshot.waiting) {
            (Some(continuation), _) => self.replay(&mut state, continuation)?,
            (None, Await::Halted(_)) => state.waiting = snapshot.waiting.clone(),
            (None, _) => state.waiting = self.at_rest(&state),
        }
        if state.waiting != snapshot.waiting {
            return Err(damaged("it does not lead to where it says the story waits"));
        }
        Ok(state)
    }

    /// Takes what still fits from a snapshot of another version of the story, following its
    /// ledger of renames. The state is at rest; a suspended input is dropped.
    pub fn adopt(&self, snapshot: &Snapshot) -> Result<State, Rejected> {
        check_version(snapshot)?;
        let mut state = State::new(Reader::of_another_version(self).read(&snapshot.world).0);
        state.request = snapshot.request;
        state.waiting = self.at_rest(&state);
        Ok(state)
    }

    fn replay(&self, state: &mut State, continuation: &Continuation) -> Result<(), Rejected> {
        let earlier = state
            .request
            .checked_sub(continuation.answers.len() as u64 + 1);
        state.request = earlier.ok_or_else(|| damaged("it has more answers than requests"))?;
        let step = |state: &mut State, input: &Input| {
            self.step(state, input)
                .map(drop)
                .map_err(|rejected| damaged(&rejected.message))
        };
        step(state, &continuation.input)?;
        continuation.answers.iter().try_for_each(|answer| {
            let request = state.request;
            let input = match answer.clone() {
                Answer::Choice { option, .. } => Input::Choose { request, option },
                Answer::Bridge { fields, writes, .. } => Input::BridgeResult {
                    request,
                    fields,
                    writes: *writes,
                },
            };
            step(state, &input)
        })
    }
}

fn check_version(snapshot: &Snapshot) -> Result<(), Rejected> {
    let version = &snapshot.snapshot_version;
    if version
        .split('.')
        .take(2)
        .eq(EVENT_VERSION.split('.').take(2))
    {
        return Ok(());
    }
    Err(RejectCode::SnapshotVersion.because(format!(
        "the snapshot is for Lute {version}, and this player reads {EVENT_VERSION}"
    )))
}

fn damaged(problem: &str) -> Rejected {
    RejectCode::Input.because(format!("the snapshot is damaged: {problem}"))
}

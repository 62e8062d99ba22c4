//! Lute's event contract: a story as a pure function from a state and an input to the next.
#![allow(unused_variables)]

mod contract;
mod stage;

pub use contract::*;
pub use stage::*;

use crate::bundle::{Bundle, Command, Expr};

/// A story, linked and ready to play.
pub struct Runtime(Bundle);

/// Why a bundle cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

/// A playthrough at one moment. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct State(());

impl State {
    /// What it waits for.
    pub fn waiting(&self) -> &Await {
        todo!()
    }
    /// The command of the pending menu or bridge call, or the one that halted.
    pub fn site(&self) -> Option<Site> {
        todo!()
    }
    /// The stage, as the last step left it.
    pub fn stage(&self) -> &Stage {
        todo!()
    }
    /// A hash of the world and of where the story waits, without the request counter. O(1).
    pub fn digest(&self) -> u64 {
        todo!()
    }
    /// Asks for [`Event::Raised`] from now on.
    pub fn observe(&mut self) {
        todo!()
    }
    /// At a menu or bridge call, queries read the world from before the input, as the contract
    /// says. This is a state for queries that reads it as it is now, `scene.*` too.
    pub fn live(&self) -> State {
        todo!()
    }
}

impl Runtime {
    pub fn load(bundle: Bundle) -> Result<Self, LoadError> {
        Ok(Self(bundle))
    }
    pub fn bundle(&self) -> &Bundle {
        &self.0
    }
    pub fn fingerprint(&self) -> &str {
        todo!()
    }
    pub fn begin(&self, seed: &Seed) -> Result<(State, Output), Rejected> {
        todo!()
    }
    pub fn begin_trace(&self, seed: &Seed, trace: &Trace) -> Result<(State, Output), Rejected> {
        todo!()
    }
    /// A rejected input leaves the state unchanged.
    pub fn step(&self, state: &mut State, input: &Input) -> Result<Output, Rejected> {
        todo!()
    }
    /// Checks an input's names and types, whatever the state.
    pub fn check_input(&self, input: &Input) -> Result<(), Rejected> {
        todo!()
    }
    pub fn snapshot(&self, state: &State) -> Snapshot {
        todo!()
    }
    pub fn restore(&self, snapshot: &Snapshot) -> Result<State, Rejected> {
        todo!()
    }
    /// Takes what still fits from a snapshot of another version of the story; the state is at rest.
    pub fn adopt(&self, snapshot: &Snapshot) -> Result<State, Rejected> {
        todo!()
    }
    pub fn command(&self, site: Site) -> Option<&Command> {
        todo!()
    }
    /// The line that a record says, if it is one.
    pub fn spoken<'a>(&'a self, record: &'a Record) -> Option<Spoken<'a>> {
        todo!()
    }
    /// The output as the contract's JSON.
    pub fn wire(&self, output: &Output) -> serde_json::Value {
        todo!()
    }

    pub fn candidates(
        &self,
        state: &State,
        occasion: &str,
        target: Option<&str>,
    ) -> Vec<Candidate> {
        todo!()
    }
    pub fn eligibility(
        &self,
        state: &State,
        beat: &str,
        member: Option<&str>,
    ) -> Option<Candidate> {
        todo!()
    }
    /// The beats that are not ruled out, lazily and in selection order. It ignores the gate.
    pub fn offers<'a>(
        &'a self,
        state: &'a State,
        occasion: &str,
        target: Option<&'a str>,
    ) -> impl Iterator<Item = Offer<'a>> + use<'a> {
        std::iter::empty()
    }
    /// Whether the raise would judge an open objective of an active quest.
    pub fn judges(&self, state: &State, occasion: &str, target: Option<&str>) -> bool {
        todo!()
    }
    pub fn gate(
        &self,
        state: &State,
        occasion: &str,
        target: Option<&str>,
    ) -> Result<Gate, Rejected> {
        todo!()
    }
    pub fn terminal(&self, state: &State) -> bool {
        todo!()
    }
    pub fn evaluate(&self, state: &State, expr: &Expr) -> Result<Evaluation, Rejected> {
        todo!()
    }
    pub fn def(&self, state: &State, name: &str, args: &[Scalar]) -> Result<Evaluation, Rejected> {
        todo!()
    }
    pub fn view(&self, state: &State, with_facts: bool) -> WorldView {
        todo!()
    }
    pub fn clock(&self, state: &State) -> Option<ClockAt> {
        todo!()
    }
    pub fn clock_view(&self, state: &State) -> Option<ClockView> {
        todo!()
    }
    /// The value of any path, reserved ones (`quest.*`, `entry.*`, `clock.*`, `prev.*`) too.
    pub fn value(&self, state: &State, path: &str) -> Option<Value> {
        todo!()
    }
    /// Whether a fact or pattern such as `met(mira, _)` holds; none when that is undecided.
    pub fn holds(&self, state: &State, pattern: &str) -> Result<Option<bool>, Rejected> {
        todo!()
    }
    pub fn quest_status(&self, state: &State, quest: &str) -> Option<QuestStatus> {
        todo!()
    }
    pub fn quests<'a>(&'a self, state: &'a State) -> impl Iterator<Item = QuestView<'a>> {
        std::iter::empty()
    }
    /// The history of a scene, bundle beat or entry.
    pub fn progress(&self, state: &State, id: &str) -> Option<Progress> {
        todo!()
    }
    /// The lines that reading an entry would say now. It changes nothing.
    pub fn read_entry(&self, state: &State, id: &str) -> Vec<Record> {
        todo!()
    }
}

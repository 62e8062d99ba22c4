//! A playthrough at one moment.

use std::fmt;
use std::sync::Arc;

use imbl::Vector;

use super::machine::Plan;
use super::world::{World, mixed_hash};
use super::{Answer, Await, Input, Site, Stage};

/// A playthrough at one moment. Cloning it is cheap. It belongs to the runtime that made it.
#[derive(Clone)]
pub struct State {
    pub(super) world: World,
    pub(super) waiting: Await,
    pub(super) site: Option<Site>,
    /// The last request id given out.
    pub(super) request: u64,
    pub(super) observed: Observation,
    pub(super) suspended: Option<Box<Suspension>>,
}

/// An input that has stopped at a menu or a bridge call.
#[derive(Clone)]
pub(super) struct Suspension {
    pub plan: Plan,
    /// The world before the input, and the input. With the answers, they are what a snapshot keeps.
    pub origin: Arc<(World, Input)>,
    pub answers: Vector<Answer>,
    /// How many events the input has reported.
    pub delivered: u64,
}

/// What a step tells of its raises, beyond the contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// No more than the contract says.
    Nothing,
    /// An [`Event::Raised`](super::Event::Raised) for each, which lists no beats.
    Raises,
    /// The same with every eligible beat, which takes judging them all.
    Offers,
}

impl State {
    pub(super) fn new(world: World) -> Self {
        Self {
            world,
            waiting: Await::Idle,
            site: None,
            request: 0,
            observed: Observation::Nothing,
            suspended: None,
        }
    }

    /// What it waits for.
    pub fn waiting(&self) -> &Await {
        &self.waiting
    }

    /// The command of the pending menu or bridge call, or the one that halted.
    pub fn site(&self) -> Option<Site> {
        self.site
    }

    /// The stage, as the last step left it.
    pub fn stage(&self) -> &Stage {
        &self.world.stage
    }

    /// A hash of the world and of where the story waits, without the request counter.
    /// It costs the same however large the world is.
    pub fn digest(&self) -> u64 {
        let turns = self
            .suspended
            .as_ref()
            .map(|suspended| suspended.plan.turns());
        self.world.digest() ^ mixed_hash((self.site, turns))
    }

    /// Sets what later steps tell of their raises.
    pub fn observe(&mut self, observation: Observation) {
        self.observed = observation;
    }

    /// At a menu or bridge call, queries read the world from before the input, as the contract
    /// says. This is a state for queries that reads it as it is now, `scene.*` too.
    pub fn live(&self) -> Self {
        Self::new(self.world.clone())
    }

    /// The world that a query reads, with a fresh allowance of work.
    pub(super) fn committed(&self) -> &World {
        let world = self
            .suspended
            .as_ref()
            .map_or(&self.world, |suspended| &suspended.origin.0);
        world.meter.reset();
        world
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State")
            .field("waiting", &self.waiting)
            .field("request", &self.request)
            .finish_non_exhaustive()
    }
}

//! The game engine's part: which occasions are raised, and when time passes.
//!
//! Lute leaves both to the engine. [`Flow`] follows the bindings' `flow` where that speaks and
//! derives the rest from the bundle. Its answers depend on the runtime's state and the last
//! input alone, so saves, rollback and replay need to remember nothing for it.

mod bound;
mod engine;
mod menu;
mod occasions;
mod offer;
mod prospect;
mod roles;
mod scenes;
pub(crate) mod survey;
mod time;

pub use offer::{Ask, Effect, Idle, Offer, OfferKind};

use super::bindings::Bindings;
use crate::runtime::{Await, Input, Runtime, State};
use bound::Bound;
use menu::Moment;
use occasions::Occasion;
use scenes::LooseScenes;
use survey::Survey;
use time::Time;

/// Decides what happens whenever a story waits for its engine.
#[derive(Debug)]
pub struct Flow {
    occasions: Vec<Occasion>,
    scenes: LooseScenes,
    time: Option<Time>,
    errands: Vec<engine::Errand>,
    /// "Act as the game…", if the story reads anything that only an engine supplies.
    engine: Option<Offer>,
    /// Whether there are so many targets that each occasion gets a menu of its own.
    crowded: bool,
    new_game: Option<Input>,
    bound: Option<Bound>,
}

impl Flow {
    /// Works out the flow of a story, in one pass over its bundle.
    pub fn new(runtime: &Runtime, bindings: &Bindings) -> Self {
        let bundle = runtime.bundle();
        let survey = Survey::of(bundle);
        let occasions = occasions::of(bundle, &survey);
        let new_game = bindings.flow.new_game.as_ref();
        Self {
            scenes: LooseScenes::of(bundle),
            time: Time::of(bundle, &survey),
            errands: engine::errands(&survey),
            engine: engine::offer(bundle, &survey, &occasions),
            crowded: menu::is_crowded(&occasions),
            new_game: new_game.map(|raise| {
                occasions::raise(&bundle.index, &raise.occasion, raise.target.as_deref())
            }),
            bound: bindings
                .flow
                .idle
                .as_ref()
                .and_then(|idle| Bound::of(idle, &bundle.index)),
            occasions,
        }
    }

    /// The inputs that follow the start of a run, each to be sent at the next idle.
    pub fn opening(&self, runtime: &Runtime, state: &State) -> Vec<Input> {
        let mut inputs = match &self.new_game {
            Some(raise) => vec![raise.clone()],
            None => self.moment(runtime, state, None).opening(),
        };
        for raise in self
            .time
            .iter()
            .flat_map(|time| time.opening(runtime, state))
        {
            if !inputs.contains(&raise) {
                inputs.push(raise);
            }
        }
        inputs
    }

    /// What comes next for a story that is idle or has ended. `last` is the latest input.
    pub fn at_idle(&self, runtime: &Runtime, state: &State, last: Option<&Input>) -> Idle {
        let moment = self.moment(runtime, state, last);
        match (state.waiting(), &self.bound) {
            (Await::Ended { .. }, _) => moment.after_the_end(),
            (_, Some(bound)) => bound.at_idle(moment),
            (_, None) => moment.derived(),
        }
    }

    fn moment<'a>(
        &'a self,
        runtime: &'a Runtime,
        state: &'a State,
        last: Option<&'a Input>,
    ) -> Moment<'a> {
        Moment {
            flow: self,
            runtime,
            state,
            last,
        }
    }
}

//! The game engine's part: which occasions are raised, and when time passes.
//!
//! Lute leaves both to the engine. [`Flow`] follows the bindings' `flow` where that speaks and
//! derives the rest from the bundle. Its answers depend on the runtime's state and the last
//! input alone, so saves, rollback and replay need to remember nothing for it.

mod bound;
mod engine;
mod errands;
mod menu;
mod occasions;
mod offer;
mod opening;
mod prospect;
mod roles;
mod scenes;
mod survey;
mod targets;
mod time;
mod unasked;

pub use offer::{Ask, Effect, Idle, Offer, OfferKind};
pub(crate) use roles::is_one_time;
pub(crate) use unasked::UnaskedSteps;

use super::bindings::Bindings;
use crate::bundle::{Text, Tier};
use crate::runtime::{Await, Input, Runtime, State};
use bound::Bound;
use engine::Engine;
use errands::Errand;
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
    errands: Vec<Errand>,
    engine: Engine,
    has_runs: bool,
    new_game: Option<Input>,
    bound: Option<Bound>,
}

impl Flow {
    /// Works out the flow of a story.
    pub fn new(runtime: &Runtime, bindings: &Bindings) -> Self {
        let bundle = runtime.bundle();
        let survey = Survey::of(runtime);
        let occasions = occasions::of(bundle, &survey);
        let new_game = bindings.flow.new_game.as_ref();
        Self {
            scenes: LooseScenes::of(bundle),
            time: Time::of(runtime),
            errands: errands::of(&survey),
            engine: Engine::of(runtime, &survey, &occasions),
            has_runs: new_game.is_some() || remembers_runs(runtime),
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
        if matches!(state.waiting(), Await::Ended { .. } | Await::Halted(_)) {
            return Vec::new();
        }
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

    /// Whether the story was written for more than one run. Any other one starts afresh
    /// each time, or its one-time scenes could never be read again.
    pub fn has_runs(&self) -> bool {
        self.has_runs
    }

    /// Whether the story reads anything that only a game engine supplies.
    pub fn needs_a_game(&self) -> bool {
        self.engine.is_needed()
    }

    /// How many occasions and targets are looked into at each idle.
    pub(crate) fn raise_count(&self) -> usize {
        self.occasions
            .iter()
            .map(|occasion| occasion.raises.len())
            .sum()
    }

    /// Whether an occasion such as `runEnd` has closed this run.
    pub fn is_closed(&self, runtime: &Runtime, state: &State, last: Option<&Input>) -> bool {
        self.moment(runtime, state, last).is_closed()
    }

    /// The ids of the beats that answer such an occasion.
    pub fn closing_beats(&self) -> impl Iterator<Item = &Text> {
        self.occasions
            .iter()
            .flat_map(|occasion| &occasion.closing_beats)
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

fn remembers_runs(runtime: &Runtime) -> bool {
    let bundle = runtime.bundle();
    let mut paths = bundle.slots().map(|(_, entry)| &entry.path);
    let is_recalled = |path| runtime.reads_path(&format!("prev.{path}"));
    bundle.index.terminal.is_some()
        || bundle
            .index
            .relations
            .iter()
            .any(|relation| relation.tier == Some(Tier::User))
        || paths.any(|path| {
            path.starts_with("user.") || (path.starts_with("run.") && is_recalled(path))
        })
}

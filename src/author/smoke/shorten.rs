//! Cuts the path to a fault down to the moves that matter, and retraces it for the report.

use fixedbitset::FixedBitSet;

use super::fault::{Evidence, Fault, FaultId, FaultKind};
use super::log::Log;
use super::playthrough::Playthrough;
use super::story::Story;
use super::trap;
use super::turn::{Move, Turn, open_options};
use crate::author::script::{Claim, write_script};
use crate::runtime::{Input, Seed};

/// The most work spent on shortening the paths of one report.
pub(super) const BUDGET: u64 = 400_000;

/// A path that ends in a fault.
pub(super) struct Route {
    pub fault: Fault,
    /// Each move in words.
    pub steps: Vec<String>,
    moves: Vec<Move>,
    inputs: Vec<Input>,
}

impl Route {
    /// The shortest route that leaving out stretches of `moves` gives, within `budget`.
    pub fn shortest(story: &Story, id: FaultId, moves: &[Move], budget: u64) -> Option<Self> {
        let mut log = Log::knowing(FixedBitSet::with_capacity(story.marks.count()));
        let mut best = Self::retrace(story, id, moves, &mut log)?;
        let mut stretch = best.moves.len();
        while stretch > 0 {
            let mut at = 0;
            while at < best.moves.len() && log.work < budget {
                let mut fewer = best.moves.clone();
                fewer.drain(at..best.moves.len().min(at + stretch));
                match Self::retrace(story, id, &fewer, &mut log) {
                    Some(route) if route.moves.len() < best.moves.len() => best = route,
                    _ => at += stretch,
                }
            }
            stretch /= 2;
        }
        Some(best)
    }

    /// Makes those of `moves` that still fit, until the fault is met.
    fn retrace(story: &Story, id: FaultId, moves: &[Move], log: &mut Log) -> Option<Self> {
        (log.inputs, log.faults) = (Some(Vec::new()), Vec::new());
        let mut playthrough = Playthrough::begin(story, log).ok()?;
        let (mut made, mut steps, mut rest) = (Vec::new(), Vec::new(), moves);
        loop {
            if let Some(fault) = log.faults.drain(..).find(|fault| fault.id.is_like(id)) {
                return Some(Self {
                    fault,
                    steps,
                    moves: made,
                    inputs: log.inputs.take()?,
                });
            }
            let turn = playthrough.turn();
            let Some((step, words)) =
                next_move(turn, &mut rest).filter(|_| made.len() < moves.len())
            else {
                break;
            };
            playthrough.make(story, &step, log);
            made.push(step);
            steps.push(words);
        }
        trap::check(story, &playthrough, log);
        let fault = log.faults.drain(..).find(|fault| fault.id.is_like(id))?;
        Some(Self {
            fault,
            steps,
            moves: made,
            inputs: log.inputs.take()?,
        })
    }

    /// A play script that fails for as long as the fault is there, where a script can tell.
    pub fn script(&self, story: &Story) -> String {
        let mut inputs: Vec<_> = self
            .inputs
            .iter()
            .take(self.fault.inputs)
            .cloned()
            .collect();
        let claim = match (&self.fault.evidence, self.fault.id.kind) {
            (Evidence::Shown(text), _) => Claim::NeverShows(text),
            (Evidence::Refused(input), _) => {
                inputs.push(Input::clone(input));
                Claim::Finishes
            }
            (_, FaultKind::Halt) => Claim::Finishes,
            (_, FaultKind::DeadEnd) => Claim::EndsTheGame,
            _ => Claim::AsPlayed,
        };
        write_script(story.runtime, &Seed::default(), &inputs, claim)
    }
}

/// The next move that fits, with its words. A menu that a cut left unanswered gets its way out.
fn next_move(turn: Turn, rest: &mut &[Move]) -> Option<(Move, String)> {
    while let Some((step, after)) = rest.split_first() {
        let words = turn.describe(step);
        if let (None, Turn::Choice(site, menu)) = (&words, turn) {
            let option = open_options(menu).min_by_key(|option| !menu.options[*option].exit)?;
            let step = Move::Choose(site, option);
            return turn.describe(&step).map(|words| (step, words));
        }
        *rest = after;
        if let Some(words) = words {
            return Some((step.clone(), words));
        }
    }
    None
}

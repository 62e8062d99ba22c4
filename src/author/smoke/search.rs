//! Plans rounds of runs from what earlier rounds found, and decides when to stop.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::fault::FaultId;
use super::goal::Goal;
use super::marks::Mark;
use super::run::{self, Findings, Plan};
use super::story::Story;
use super::trail::{Spot, Trails};
use super::{Options, Progress, coverage};
use crate::bundle::Text;

/// A round has enough runs for at least this much work, within these bounds. Cores stand idle
/// at the end of each, so a large story has longer ones.
const ROUND_WORK: u64 = 16_000;
const ROUND_RUNS: (u64, u64) = (8, 256);
/// The work without a find that ends the search: so much for each command, within these bounds.
/// A quarter of it is enough once everything has been reached.
const PATIENCE_PER_COMMAND: u64 = 400;
const PATIENCE: (u64, u64) = (20_000, 160_000);
/// How many runs aim at one goal before it is given up.
const ATTEMPTS: usize = 16;
/// The most faults that are kept.
const MAX_FAULTS: usize = 200;

/// What the rounds so far have found. It does not change during a round.
#[derive(Default)]
pub(super) struct Knowledge {
    pub seen: FixedBitSet,
    pub trails: Trails,
    /// Where each fault was met by the fewest moves, and how many those are.
    pub faults: BTreeMap<FaultId, (Spot, usize)>,
}

/// What a round has added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Nothing,
    /// These trickle in for ever, so they only slow the search's end.
    Hints,
    Coverage,
}

pub(super) struct Search<'a> {
    pub story: &'a Story<'a>,
    pub known: Knowledge,
    /// What was seen before any run acted as the game.
    pub seen_unaided: Option<FixedBitSet>,
    /// How often each ending was reached.
    pub endings: BTreeMap<Text, u64>,
    pub runs: u64,
    pub lines: u64,
    /// The spots where something was first found, oldest first.
    landmarks: Vec<Spot>,
    /// The landmarks that runs have started from least, newest first.
    neglected: BinaryHeap<(Reverse<u32>, usize)>,
    /// Each landmark, by the lowest and the highest mark that it made.
    found_at: BTreeMap<Mark, Spot>,
    rng: Rng,
}

impl<'a> Search<'a> {
    /// Explores as a reader, and then, if the story needs a game, acting as that too.
    pub fn complete(
        story: &'a Story<'a>,
        options: Options,
        mut on_progress: impl FnMut(Progress),
    ) -> Self {
        let mut search = Self {
            story,
            known: Knowledge {
                seen: FixedBitSet::with_capacity(story.marks.count()),
                ..Knowledge::default()
            },
            seen_unaided: None,
            endings: BTreeMap::new(),
            runs: 0,
            lines: 0,
            landmarks: Vec::new(),
            neglected: BinaryHeap::new(),
            found_at: BTreeMap::new(),
            rng: Rng::with_seed(options.seed),
        };
        let max_runs = options.max_runs.unwrap_or(u64::MAX);
        if story.flow.needs_a_game() {
            search.until_exhausted(max_runs.div_ceil(2), &mut on_progress);
            search.seen_unaided = Some(search.known.seen.clone());
        }
        search.until_exhausted(max_runs, &mut on_progress);
        search
    }

    fn until_exhausted(&mut self, max_runs: u64, on_progress: &mut impl FnMut(Progress)) {
        let commands: usize = self
            .story
            .bundle()
            .artifacts
            .iter()
            .map(|artifact| artifact.commands.len())
            .sum();
        let patience = (commands as u64 * PATIENCE_PER_COMMAND).clamp(PATIENCE.0, PATIENCE.1);
        let (mut size, mut fruitless) = (ROUND_RUNS.0, 0);
        let (mut goals, mut attempts) = (None, VecDeque::new());
        while fruitless < patience && self.runs < max_runs {
            // Aiming is slow, so it waits until wandering has had a round without new coverage.
            if fruitless > 0 && goals.is_none() {
                let unmet = goals.insert(Goal::all(self.story, |mark| !self.known.seen[mark]));
                attempts = (0..unmet.len()).map(|goal| (goal, ATTEMPTS)).collect();
            }
            let aims = goals.as_deref().unwrap_or_default();
            let plans: Vec<_> = (0..size.min(max_runs - self.runs))
                .map(|_| self.plan(aims, &mut attempts))
                .collect();
            let (story, known) = (self.story, &self.known);
            let round: Vec<_> = plans
                .par_iter()
                .with_max_len(1)
                .map(|plan| run::play(story, known, plan))
                .collect();

            let work = round.iter().map(|found| found.log.work).sum::<u64>().max(1);
            let is_linear = self.landmarks.len() <= 1 && !round.iter().any(|found| found.was_asked);
            fruitless = match round.into_iter().map(|found| self.absorb(found)).max() {
                Some(Gain::Coverage) => 0,
                Some(Gain::Hints) => fruitless + work.div_ceil(2),
                _ => fruitless + work,
            };
            size = (size * ROUND_WORK.max(patience / 4) / work)
                .clamp(ROUND_RUNS.0, ROUND_RUNS.1.min(size * 4));
            let failures = self
                .known
                .faults
                .keys()
                .filter(|fault| fault.doubt.is_none())
                .count();
            on_progress(Progress {
                runs: self.runs,
                lines: self.lines,
                failures,
            });
            let is_thorough = fruitless >= PATIENCE.0.max(patience / 4);
            if is_linear || (is_thorough && coverage::is_complete(self)) {
                return;
            }
        }
    }

    fn plan<'g>(
        &mut self,
        goals: &'g [Goal<'g>],
        attempts: &mut VecDeque<(usize, usize)>,
    ) -> Plan<'g> {
        let goal = (self.rng.u8(..3) == 0)
            .then(|| self.next_goal(goals, attempts))
            .flatten();
        let near_the_goal = goal
            .filter(|goal| goal.is_in_a_body)
            .and_then(|goal| self.found_at.range(..=goal.mark).next_back());
        let from = match near_the_goal {
            Some((_, &spot)) => Some(self.known.trails.back(spot, 1 << self.rng.u8(..9))),
            None => self.landmark(),
        };
        Plan {
            seed: self.rng.u64(..),
            from,
            goal,
            acts_as_the_game: self.seen_unaided.is_some(),
        }
    }

    /// Goals take turns, until they are reached or out of attempts.
    fn next_goal<'g>(
        &self,
        goals: &'g [Goal<'g>],
        attempts: &mut VecDeque<(usize, usize)>,
    ) -> Option<&'g Goal<'g>> {
        let (goal, left) = std::iter::from_fn(|| attempts.pop_front())
            .find(|(goal, _)| !self.known.seen[goals[*goal].mark])?;
        attempts.extend((left > 1).then_some((goal, left - 1)));
        goals.get(goal)
    }

    /// Where a run starts: at the beginning, at a late find, or at one that has had few runs.
    fn landmark(&mut self) -> Option<Spot> {
        let number = match self.rng.u8(..8) {
            0 => return None,
            1 => {
                return self
                    .found_at
                    .range(self.story.marks.feats(0)..)
                    .next_back()
                    .map(|(_, spot)| *spot);
            }
            2 | 3 => self.landmarks.len().checked_sub(self.rng.usize(1..=8))?,
            _ => {
                let (Reverse(runs), number) = self.neglected.pop()?;
                self.neglected.push((Reverse(runs + 1), number));
                number
            }
        };
        let moves_back = self.rng.choice([0, 0, 0, 1, 1, 2, 4, 16])?;
        Some(
            self.known
                .trails
                .back(*self.landmarks.get(number)?, moves_back),
        )
    }

    /// Takes in what a run found, and says what of it is still new.
    fn absorb(&mut self, found: Findings) -> Gain {
        let Findings {
            log,
            legs,
            finds,
            faults,
            ..
        } = found;
        let (mut gain, known_faults) = (Gain::Nothing, self.known.faults.len());
        self.runs += 1;
        self.lines += log.lines;
        log.endings
            .into_iter()
            .for_each(|ending| *self.endings.entry(ending).or_default() += 1);

        let mut legs = Some(legs);
        let mut first_leg = 0;
        let mut keep = |trails: &mut Trails, spot: Spot| {
            first_leg = legs.take().map_or(first_leg, |legs| trails.keep(legs));
            Spot {
                leg: first_leg + spot.leg,
                ..spot
            }
        };
        for (spot, marks) in finds {
            let marks = log.fresh[marks]
                .iter()
                .copied()
                .filter(|mark| !self.known.seen.put(*mark));
            let marks = marks.inspect(|mark| {
                gain = gain.max(if self.story.marks.is_a_hint(*mark) {
                    Gain::Hints
                } else {
                    Gain::Coverage
                });
            });
            if let Some((lowest, highest)) = marks.minmax().into_option() {
                let spot = keep(&mut self.known.trails, spot);
                self.found_at.extend([(lowest, spot), (highest, spot)]);
                self.neglected.push((Reverse(0), self.landmarks.len()));
                self.landmarks.push(spot);
            }
        }
        for (id, (spot, moves)) in faults {
            let has_room = self.known.faults.len() < MAX_FAULTS;
            if self
                .known
                .faults
                .get(&id)
                .map_or(has_room, |(_, shortest)| moves < *shortest)
            {
                self.known
                    .faults
                    .insert(id, (keep(&mut self.known.trails, spot), moves));
            }
        }
        if self.known.faults.len() == known_faults {
            gain
        } else {
            Gain::Coverage
        }
    }
}

//! One run: a reader's moves from some point of the story, for as long as they find anything new.
//!
//! A run depends only on its plan and on what earlier rounds found, so runs can share the cores
//! in any way and still give the same results.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fault::{Fault, FaultId};
use super::goal::Goal;
use super::log::Log;
use super::playthrough::Playthrough;
use super::reader::Reader;
use super::search::Knowledge;
use super::story::Story;
use super::trail::{LEG_MOVES, Leg, Spot};
use super::trap;
use super::turn::{Move, Turn};

/// How many moves with nothing new end a run: one of these, or the last if it has a goal.
const PATIENCE: [usize; 4] = [1024, 256, 256, 64];
/// A run stops after this much work, so that the next round can build on all that were in its own.
const MAX_WORK: u64 = 100_000;
/// How many moves are tried at each turn on the way to a goal, and how far each is followed.
const TRIES: usize = 8;
const TRY_MOVES: usize = 12;

pub(super) struct Plan<'a> {
    pub seed: u64,
    /// Where to pick up; none for a new game.
    pub from: Option<Spot>,
    pub goal: Option<&'a Goal<'a>>,
    pub acts_as_the_game: bool,
}

/// What a run found. Its spots are among its own legs.
#[derive(Default)]
pub(super) struct Findings {
    pub log: Log,
    pub legs: Vec<Leg>,
    /// Each move that made fresh marks, with their place in the log.
    pub finds: Vec<(Spot, Range<usize>)>,
    /// The faults that were not known, or not by so few moves, with the number of those.
    pub faults: BTreeMap<FaultId, (Spot, usize)>,
    /// Whether the reader was asked anything.
    pub was_asked: bool,
}

pub(super) fn play(story: &Story, known: &Knowledge, plan: &Plan) -> Findings {
    let mut log = Log::knowing(known.seen.clone());
    let start = match plan.from {
        Some(spot) => Ok(known.trails.leg_to(spot)),
        None => Playthrough::begin(story, &mut log).map(|start| Leg {
            after: None,
            depth: 0,
            start,
            moves: Vec::new(),
        }),
    };
    let Ok(mut leg) = start else {
        return Findings::default();
    };
    let replayed = std::mem::take(&mut leg.moves);
    let mut run = Run {
        story,
        known,
        reader: Reader::new(plan.seed, plan.acts_as_the_game),
        playthrough: leg.start.clone(),
        found: Findings {
            log,
            legs: vec![leg],
            ..Findings::default()
        },
    };
    run.note_finds();
    for step in replayed {
        run.make(step);
    }
    match plan.goal {
        Some(goal) => run.pursue(goal),
        None => run.wander(),
    }
    run.check_for_a_trap();
    run.finish()
}

struct Run<'a> {
    story: &'a Story<'a>,
    known: &'a Knowledge,
    reader: Reader,
    playthrough: Playthrough,
    found: Findings,
}

impl Run<'_> {
    fn wander(&mut self) {
        let patience = self.reader.rng.choice(PATIENCE).unwrap_or_default();
        let mut stale = 0;
        // A hub is seen out, since one with no way out is a fault.
        while (stale < patience || self.is_back_at_a_hub())
            && let Some(step) = self.pick()
        {
            stale = if self.make(step) { 0 } else { stale + 1 };
        }
    }

    /// Takes whichever move comes closest to the goal, and wanders on once it is reached.
    fn pursue(&mut self, goal: &Goal) {
        let (mut stale, mut closest) = (0, f64::INFINITY);
        while !self.found.log.seen[goal.mark] {
            let Some(first) = self.pick().filter(|_| Some(&stale) < PATIENCE.last()) else {
                return;
            };
            let others = self
                .reader
                .sample(self.story, self.playthrough.turn(), TRIES);
            let tries = std::iter::once(first.clone())
                .chain(others.into_iter().filter(|other| *other != first));
            let Some((distance, moves)) = tries
                .map(|step| self.try_out(step, goal))
                .min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                return;
            };
            let is_news = moves
                .into_iter()
                .fold(false, |is_news, step| self.make(step) | is_news);
            stale = if is_news || distance < closest {
                0
            } else {
                stale + 1
            };
            closest = if distance < 0.0 {
                closest
            } else {
                closest.min(distance)
            };
        }
        self.wander();
    }

    /// How far from the goal a move leads; less than zero if it finds something new.
    /// An offer is followed to the next idle, since its effect may lie behind a choice.
    fn try_out(&mut self, step: Move, goal: &Goal) -> (f64, Vec<Move>) {
        let Self {
            story,
            known,
            reader,
            playthrough,
            found,
        } = self;
        let is_new = |fault: &Fault| {
            !known.faults.contains_key(&fault.id) && !found.faults.contains_key(&fault.id)
        };
        let (mut trial, mut moves) = (playthrough.clone(), Vec::new());
        let follows = matches!(trial.turn(), Turn::Idle(_));
        let (distance, is_news) = found.log.rehearse(is_new, |log| {
            let mut next = Some(step);
            while let Some(step) = next {
                trial.make(story, &step, log);
                moves.push(step);
                let goes_on = follows
                    && moves.len() < TRY_MOVES
                    && matches!(trial.turn(), Turn::Choice(..) | Turn::Bridge(..));
                next = goes_on
                    .then(|| reader.pick(story, trial.turn(), &log.seen))
                    .flatten();
            }
            log.work += 1;
            goal.distance(story.runtime, &trial.state)
        });
        (if is_news { -1.0 } else { distance }, moves)
    }

    fn check_for_a_trap(&mut self) {
        trap::check(self.story, &self.playthrough, &mut self.found.log);
        self.note_finds();
    }

    fn is_back_at_a_hub(&self) -> bool {
        matches!(self.playthrough.turn(), Turn::Choice(_, menu) if menu.presentation > 0)
    }

    fn pick(&mut self) -> Option<Move> {
        if self.found.log.work > MAX_WORK {
            return None;
        }
        let step = self
            .reader
            .pick(self.story, self.playthrough.turn(), &self.found.log.seen)?;
        self.found.was_asked = true;
        if step == Move::EndTheStory {
            self.check_for_a_trap();
        }
        Some(step)
    }

    /// Makes a move, and says whether it reached anything new.
    fn make(&mut self, step: Move) -> bool {
        let legs = &mut self.found.legs;
        if let Some(full) = legs.last().filter(|leg| leg.moves.len() >= LEG_MOVES) {
            let (depth, start) = (full.depth + full.moves.len(), self.playthrough.clone());
            legs.push(Leg {
                after: None,
                depth,
                start,
                moves: Vec::with_capacity(LEG_MOVES),
            });
        }
        self.playthrough
            .make(self.story, &step, &mut self.found.log);
        if let Some(leg) = legs.last_mut() {
            leg.moves.push(step);
        }
        self.note_finds()
    }

    fn note_finds(&mut self) -> bool {
        let Findings {
            log,
            legs,
            finds,
            faults,
            ..
        } = &mut self.found;
        let Some(leg) = legs.last() else { return false };
        let (spot, moves) = (
            Spot {
                leg: legs.len() - 1,
                moves: leg.moves.len(),
            },
            leg.depth + leg.moves.len(),
        );
        for fault in log.faults.drain(..) {
            if self
                .known
                .faults
                .get(&fault.id)
                .is_none_or(|(_, shortest)| moves < *shortest)
            {
                faults.entry(fault.id).or_insert((spot, moves));
            }
        }
        let noted = finds.last().map_or(0, |(_, marks)| marks.end);
        let is_news = log.fresh.len() > noted;
        finds.extend(is_news.then_some((spot, noted..log.fresh.len())));
        log.fresh[noted..]
            .iter()
            .any(|mark| !self.story.marks.is_a_hint(*mark))
    }

    /// Drops the legs that lead to nothing.
    fn finish(self) -> Findings {
        let mut found = self.found;
        let spots = found
            .finds
            .last()
            .map(|(spot, _)| spot)
            .into_iter()
            .chain(found.faults.values().map(|(spot, _)| spot));
        found
            .legs
            .truncate(spots.map(|spot| spot.leg + 1).max().unwrap_or(0));
        found.log.seen = Default::default();
        found
    }
}

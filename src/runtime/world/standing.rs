//! Which occasions may be raised, and which beats may answer them.

use std::ops::Range;

use itertools::Itertools;

use super::{Truth, World, meter};
use crate::runtime::program::{Condition, OccasionId, Program, SeatId, UnitId};

/// Whether a beat may play, or the first reason why not.
#[derive(Clone, Copy)]
pub enum Standing<'a> {
    Eligible,
    Spent,
    After,
    SpentBy(&'a Condition),
    When(&'a Condition),
    Unknown(&'a Condition),
}

/// Whether an occasion may be raised, or the condition that stands in the way.
#[derive(Clone, Copy)]
pub enum Seam<'a> {
    Open,
    /// The game is over.
    Over(&'a Condition),
    Closed(&'a Condition),
    Unknown(&'a Condition),
}

impl World {
    pub fn seam<'a>(
        &self,
        program: &'a Program,
        occasion: OccasionId,
        member: Option<&str>,
    ) -> Seam<'a> {
        let occasion = &program.occasions[occasion];
        let judged = |condition: &'a Condition| {
            (
                condition,
                self.scope(program, member).truth(&condition.node),
            )
        };
        match (
            program
                .terminal
                .as_ref()
                .filter(|_| !occasion.outside_run)
                .map(judged),
            occasion.gate.as_ref().map(judged),
        ) {
            (Some((terminal, Truth::True)), _) => Seam::Over(terminal),
            (_, Some((gate, Truth::False))) => Seam::Closed(gate),
            (Some((condition, Truth::Unknown)), _) | (_, Some((condition, Truth::Unknown))) => {
                Seam::Unknown(condition)
            }
            _ => Seam::Open,
        }
    }

    pub fn standing<'a>(
        &self,
        program: &'a Program,
        id: UnitId,
        member: Option<&str>,
    ) -> Standing<'a> {
        let unit = &program.units[id];
        let scope = self.scope(program, member);
        if self.is_spent(program, id, member) {
            return Standing::Spent;
        }
        if !self.is_unlocked(program, id) {
            return Standing::After;
        }
        let spent_by = unit
            .spent_by
            .as_ref()
            .map(|condition| (condition, scope.truth(&condition.node)));
        if let Some((condition, truth)) = spent_by
            && (truth == Truth::True || self.is_latched(program, id, member))
        {
            return Standing::SpentBy(condition);
        }
        match (
            unit.when
                .as_ref()
                .map(|condition| (condition, scope.truth(&condition.node))),
            spent_by,
        ) {
            (Some((when, Truth::False)), _) => Standing::When(when),
            (Some((condition, Truth::Unknown)), _) | (_, Some((condition, Truth::Unknown))) => {
                Standing::Unknown(condition)
            }
            _ => Standing::Eligible,
        }
    }

    /// The seats that answer a raise and are eligible or undecided, in selection order.
    pub fn contenders<'a>(
        &'a self,
        program: &'a Program,
        filter: SeatFilter,
    ) -> impl Iterator<Item = (SeatId, Standing<'a>)> + use<'a> {
        let first = |seats| self.history.open.first_within(seats);
        let SeatFilter(ranges) = filter;
        let mut heads = ranges.map(|seats| Some((first(seats.clone())?, seats.end)));
        std::iter::from_fn(move || {
            let rank = |(seat, _): (SeatId, _)| program.seats[seat].rank;
            let head = heads
                .iter_mut()
                .min_by_key(|head| head.map_or(usize::MAX, rank))?;
            let (seat, end) = (*head)?;
            *head = first(seat + 1..end).map(|next| (next, end));
            Some(seat)
        })
        .map(|id| {
            self.meter.charge(meter::ROW);
            (
                id,
                self.standing(
                    program,
                    program.seats[id].unit,
                    program.seats[id].member.as_deref(),
                ),
            )
        })
        .filter(|(_, standing)| matches!(standing, Standing::Eligible | Standing::Unknown(_)))
    }
}

/// The seats that answer a raise: the main ones for any target and for this one, then the `also` ones.
#[derive(Clone)]
pub struct SeatFilter([Range<SeatId>; 4]);

impl SeatFilter {
    pub fn new(program: &Program, occasion: OccasionId, target: Option<&str>) -> Self {
        let occasion = &program.occasions[occasion];
        let [any_main, any_also] = occasion.seats_for_any.clone();
        let for_target = target.and_then(|target| occasion.seats_by_target.get(target));
        let [main, also] = for_target.cloned().unwrap_or_default();
        Self([any_main, main, any_also, also])
    }

    /// Only the beats that are, or are not, `also` beats.
    pub fn also(self, also: bool) -> Self {
        let [a, b, c, d] = self.0;
        Self(if also {
            [c, d, 0..0, 0..0]
        } else {
            [a, b, 0..0, 0..0]
        })
    }

    /// Only the seats from a rank on.
    pub fn starting_at(self, program: &Program, rank: usize) -> Self {
        Self(self.0.map(|range| {
            range.start + program.seats[range.clone()].partition_point(|seat| seat.rank < rank)
                ..range.end
        }))
    }

    /// All of them, eligible or not, in selection order.
    pub fn seats(self, program: &Program) -> impl Iterator<Item = SeatId> {
        self.0
            .into_iter()
            .flatten()
            .sorted_by_key(|&seat| program.seats[seat].rank)
    }
}

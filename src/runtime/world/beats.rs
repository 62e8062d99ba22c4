//! What has been presented, and so which beats may play.

use imbl::{OrdMap, OrdSet};
use itertools::Itertools;

use super::{Truth, World};
use crate::runtime::ClockAt;
use crate::runtime::program::{
    Condition, OccasionId, Period, Program, SeatId, Source, Spender, UnitId,
};

/// The record of presentations.
#[derive(Clone, Default)]
pub struct History {
    /// Scenes and bundle beats presented at any time.
    pub visited: OrdSet<UnitId>,
    pub spends: OrdMap<Spender, Spend>,
    /// The unit that last spent each `share` key.
    pub share_spent_by: OrdMap<usize, UnitId>,
    /// Beats whose `spentBy` has held, and where the clock stood then.
    pub latches: OrdMap<Spender, Option<ClockAt>>,
    /// The seats not ruled out by their `after` or a lasting spend, so that selection skips the rest.
    open: OrdSet<SeatId>,
}

/// When something was presented.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spend {
    pub run: bool,
    pub user: bool,
    /// In its season's current window.
    pub season: bool,
    pub at: Option<ClockAt>,
}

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

    pub fn visit(&mut self, program: &Program, unit: UnitId) {
        if self.history.visited.insert(unit).is_none() {
            self.toggle_digest(("visited", unit));
            self.changed(program, Source::Visit(unit));
        }
    }

    pub fn spend_of(&self, program: &Program, unit: UnitId, member: Option<&str>) -> Spend {
        self.history
            .spends
            .get(&spender(program, unit, member))
            .copied()
            .unwrap_or_default()
    }

    /// Changes when a unit, and every beat that shares its key, counts as presented.
    pub fn spend(
        &mut self,
        program: &Program,
        unit: UnitId,
        member: Option<&str>,
        change: impl Fn(&mut Spend),
    ) {
        let share = program.units[unit].share;
        self.history
            .share_spent_by
            .extend(share.map(|share| (share, unit)));
        for &sibling in share.map_or(std::slice::from_ref(&unit), |share| &program.shares[share]) {
            self.change_spend(program, spender(program, sibling, member), &change);
        }
    }

    pub fn change_spend(
        &mut self,
        program: &Program,
        spender: Spender,
        change: impl Fn(&mut Spend),
    ) {
        let old = self
            .history
            .spends
            .get(&spender)
            .copied()
            .unwrap_or_default();
        let mut new = old;
        change(&mut new);
        if new == old {
            return;
        }
        for spend in [old, new]
            .into_iter()
            .filter(|spend| *spend != Spend::default())
        {
            self.toggle_digest((&spender, spend.run, spend.user, spend.season));
        }
        let seat = spender
            .1
            .as_ref()
            .and_then(|_| program.seat_of.get(&spender));
        let unit = spender.0;
        self.history.spends.insert(spender, new);
        match seat {
            Some(&seat) => self.reopen_seat(program, seat),
            None => self.reopen(program, unit),
        }
    }

    /// Whether an entry has been read in this run.
    pub fn was_read(&self, program: &Program, unit: UnitId, member: Option<&str>) -> bool {
        match program.units[unit].flags {
            Some(_) if program.units[unit].per_member && self.trace.is_none() => {
                self.spend_of(program, unit, member).run
            }
            flags => flags.is_some_and(|[read, _]| self.is_true(program, read)),
        }
    }

    pub(super) fn reopen(&mut self, program: &Program, unit: UnitId) {
        for &seat in &program.units[unit].seats {
            self.reopen_seat(program, seat);
        }
    }

    fn reopen_seat(&mut self, program: &Program, id: SeatId) {
        let seat = &program.seats[id];
        let timed = matches!(
            program.units[seat.unit].period,
            Period::Day | Period::Slot | Period::Week
        );
        let spent = || {
            self.is_spent(program, seat.unit, seat.member.as_deref())
                || self.is_latched(program, seat.unit, seat.member.as_deref())
        };
        let open = (timed || !spent()) && self.is_unlocked(program, seat.unit);
        match (open, self.history.open.contains(&id)) {
            (true, false) => self.history.open.insert(id),
            (false, true) => self.history.open.remove(&id),
            _ => None,
        };
    }

    pub fn is_unlocked(&self, program: &Program, unit: UnitId) -> bool {
        program.units[unit]
            .after
            .as_ref()
            .is_none_or(|(after, _)| self.scope(program, None).holds(&after.node))
    }

    fn is_spent(&self, program: &Program, id: UnitId, member: Option<&str>) -> bool {
        let unit = &program.units[id];
        if unit.spent_by.is_some() || unit.period == Period::Never {
            return false;
        }
        let spend = self.spend_of(program, id, member);
        let flag = |which: usize| {
            !unit.per_member
                && unit
                    .flags
                    .is_some_and(|flags| self.is_true(program, flags[which]))
        };
        match unit.period {
            Period::Run => spend.run || flag(0),
            Period::User => spend.user || flag(1),
            Period::Season(_) => spend.season,
            period => self.in_this(program, period, spend.at),
        }
    }

    fn is_latched(&self, program: &Program, unit: UnitId, member: Option<&str>) -> bool {
        let latch = program.units[unit]
            .spent_by
            .as_ref()
            .and_then(|_| self.history.latches.get(&(unit, member.map(Into::into))));
        latch.is_some_and(|&at| match program.units[unit].period {
            period @ (Period::Day | Period::Slot | Period::Week) => {
                self.in_this(program, period, at)
            }
            _ => true,
        })
    }

    /// Whether a position lies in the current day, slot or week.
    fn in_this(&self, program: &Program, period: Period, at: Option<ClockAt>) -> bool {
        match (&program.clock, at, self.now(program)) {
            (Some(clock), Some(at), Some(now)) => clock.same(period, at, now),
            _ => false,
        }
    }

    /// Spends each beat whose `spentBy` has come to hold.
    pub fn latch(&mut self, program: &Program) {
        while let Some(id) = self.stale.latches.remove_min() {
            let Some(spent_by) = &program.units[id].spent_by else {
                continue;
            };
            for &seat in &program.units[id].seats {
                let member = &program.seats[seat].member;
                if !self.is_latched(program, id, member.as_deref())
                    && self.scope(program, member.as_deref()).holds(&spent_by.node)
                {
                    self.history
                        .latches
                        .insert((id, member.clone()), self.now(program));
                    self.reopen_seat(program, seat);
                }
            }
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
        let open = |range: std::ops::Range<SeatId>| {
            let next = move |from: SeatId| {
                self.history
                    .open
                    .get_next(&from)
                    .copied()
                    .filter(|&seat| seat < range.end)
            };
            std::iter::successors(
                (range.start < range.end)
                    .then(|| next(range.start))
                    .flatten(),
                move |seat| next(seat + 1),
            )
        };
        let earlier = |a: &SeatId, b: &SeatId| program.seats[*a].rank < program.seats[*b].rank;
        let [a, b, c, d] = filter.0.map(open);
        (a.merge_by(b, earlier)
            .merge_by(c.merge_by(d, earlier), earlier))
        .map(|id| {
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
pub struct SeatFilter([std::ops::Range<SeatId>; 4]);

impl SeatFilter {
    pub fn new(program: &Program, occasion: OccasionId, target: Option<&str>) -> Self {
        let of = |target: Option<&str>| {
            program.occasions[occasion]
                .seats
                .get(&target.map(Into::into))
                .cloned()
                .unwrap_or_default()
        };
        let ([any_main, any_also], [main, also]) = (
            of(None),
            target.map(|target| of(Some(target))).unwrap_or_default(),
        );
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

fn spender(program: &Program, unit: UnitId, member: Option<&str>) -> Spender {
    (
        unit,
        member
            .filter(|_| program.units[unit].per_member)
            .map(Into::into),
    )
}

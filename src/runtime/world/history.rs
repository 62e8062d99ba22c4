//! What has been presented, and which beats that leaves spent.

use imbl::{OrdMap, OrdSet};

use super::seat_set::SeatSet;
use super::{Truth, World, meter};
use crate::runtime::ClockAt;
use crate::runtime::program::{Period, Program, SeatId, Source, Spender, UnitId};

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
    pub(super) open: SeatSet,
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

impl World {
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
        self.meter.charge(meter::ROW);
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
            Some(&seat) => self.reopen_seats(program, unit, &[seat]),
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
        self.reopen_seats(program, unit, &program.units[unit].seats);
    }

    fn reopen_seats(&mut self, program: &Program, unit: UnitId, seats: &[SeatId]) {
        self.meter.charge(seats.len() * meter::ROW);
        // A spend that time undoes is checked at each raise instead.
        let timed = program.units[unit].period.follows_clock();
        let unlocked = self.is_unlocked(program, unit);
        for &seat in seats {
            let member = program.seats[seat].member.as_deref();
            let spent =
                || self.is_spent(program, unit, member) || self.is_latched(program, unit, member);
            let is_open = unlocked && (timed || !spent());
            self.history.open.set(seat, is_open);
        }
    }

    pub fn is_unlocked(&self, program: &Program, unit: UnitId) -> bool {
        program.units[unit].after.as_ref().is_none_or(|(after, _)| {
            self.scope(program, None).unmetered_truth(&after.node) == Truth::True
        })
    }

    pub(super) fn is_spent(&self, program: &Program, id: UnitId, member: Option<&str>) -> bool {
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

    pub(super) fn is_latched(&self, program: &Program, unit: UnitId, member: Option<&str>) -> bool {
        let latch = program.units[unit]
            .spent_by
            .as_ref()
            .and_then(|_| self.history.latches.get(&(unit, member.map(Into::into))));
        let period = program.units[unit].period;
        latch.is_some_and(|&at| !period.follows_clock() || self.in_this(program, period, at))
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
        while let Some(id) = self.stale.latches.pop_first() {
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
                    self.reopen_seats(program, id, &[seat]);
                }
            }
        }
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

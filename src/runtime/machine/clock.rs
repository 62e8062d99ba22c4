//! Moves the clock one position at a time, settling quests at each and making its raises.

use super::{Call, Flow, Machine, Task};
use crate::bundle::Advances;
use crate::runtime::program::{Clock, OccasionId, UnitId};
use crate::runtime::{AdvanceBy, ClockAt, Event, Pick, RejectCode, Rejected, Value};

/// How many advances that beats declare may lie inside one another.
const MAX_ADVANCE_CASCADE: usize = 64;

/// A move of the clock that is under way.
#[derive(Clone)]
pub struct Movement {
    from: ClockAt,
    to: ClockAt,
    /// It was to go past the clock's last position.
    ends: bool,
    /// It skips the rest of the day.
    sleeps: bool,
    /// The day whose end has been raised.
    closed: Option<i64>,
    pick: Option<Pick>,
    passed: Vec<ClockAt>,
    by_beat: bool,
}

impl Machine<'_> {
    /// Works out a move from where the clock stands.
    pub fn movement(&self, by: &AdvanceBy, pick: Option<Pick>) -> Result<Box<Movement>, Rejected> {
        let standing = self
            .program
            .clock
            .as_ref()
            .zip(self.world.now(self.program));
        let (clock, from) = standing.ok_or_else(|| {
            RejectCode::Input.because("the story has no clock, or its paths name no position")
        })?;
        let wanted = clock
            .destination(from, by)
            .map_err(|problem| RejectCode::Input.because(problem))?;
        if let Some(last) = clock
            .last
            .filter(|&last| from > last || self.world.is_true(self.program, clock.ended))
        {
            return Err(RejectCode::ClockEnd.because(format!(
                "the clock ended at {}; a new run starts it over",
                clock.describe(last)
            )));
        }
        let to = clock.last.map_or(wanted, |last| wanted.min(last));
        let sleeps = *by == AdvanceBy::Day && to.day > from.day;
        Ok(Box::new(Movement {
            from,
            to,
            ends: to < wanted,
            sleeps,
            closed: None,
            pick,
            passed: Vec::new(),
            by_beat: false,
        }))
    }

    pub(super) fn advance_by_beat(&mut self, unit: UnitId) -> Flow {
        let unit = &self.program.units[unit];
        let by = match unit.advances {
            Some(Advances::Day) => AdvanceBy::Day,
            Some(Advances::Slots(count)) => AdvanceBy::Slots(count.into()),
            Some(Advances::Slot) | None => AdvanceBy::Slot,
        };
        if self.plan.cascade >= MAX_ADVANCE_CASCADE {
            return Err(self.error(
                None,
                format!(
                    "`{}` keeps advancing the clock into its own raise (E-ADVANCE-CASCADE)",
                    unit.id
                ),
            ));
        }
        match self.movement(&by, Some(Pick::Pass)) {
            Ok(mut movement) => {
                movement.by_beat = true;
                self.plan.cascade += 1;
                self.then([Task::Move(movement)]);
                Ok(())
            }
            Err(refusal) if refusal.code == RejectCode::ClockEnd => Ok(()),
            Err(refusal) => Err(self.error(
                None,
                format!(
                    "`{}` cannot advance the clock: {}",
                    unit.id, refusal.message
                ),
            )),
        }
    }

    /// Starts a move that the host asked for, unless its writes have ended the game.
    pub(super) fn depart(&mut self, movement: Box<Movement>) {
        if !self.world.is_over(self.program) {
            self.then([Task::Move(movement)]);
        }
    }

    pub(super) fn move_clock(&mut self, mut movement: Box<Movement>) {
        let (Some(clock), Some(at)) = (&self.program.clock, self.world.now(self.program)) else {
            return;
        };
        if at >= movement.to {
            return self.arrive(clock, movement);
        }
        let midnight = movement.sleeps || clock.is_last_slot(at);
        if midnight && movement.closed.replace(at.day) != Some(at.day) {
            self.then([Task::Move(movement)]);
            return self.close_day(clock);
        }
        let next = clock.after(
            at,
            if midnight {
                clock.slots_a_day() - at.slot
            } else {
                1
            },
        );
        let stops = next == movement.to && !movement.ends;
        let closes = !stops && (clock.is_last_slot(next) || next == movement.to);
        let day_start = clock.day_start.filter(|_| midnight);
        for occasion in [
            day_start,
            clock.slot_raise.filter(|_| stops),
            clock.day_end.filter(|_| closes),
        ]
        .into_iter()
        .flatten()
        {
            self.announce(&by_clock(occasion, None));
        }
        self.world
            .put(self.program, clock.day, Some(Value::Int(next.day)));
        if let Some((path, name)) = clock.slot.zip(clock.slots.get(next.slot)) {
            self.world
                .put(self.program, path, Some(Value::Str(name.clone())));
        }
        if next < movement.to && clock.slot_raise.is_some() {
            movement.passed.push(next);
        }
        self.then([Task::Move(movement)]);
        self.then(day_start.map(|occasion| Task::Raise(by_clock(occasion, Some(Pick::Pass)))));
        self.then([Task::Settle(0)]);
    }

    /// Settles, and then raises the day's end.
    fn close_day(&mut self, clock: &Clock) {
        if let Some(occasion) = clock.day_end {
            let call = by_clock(occasion, Some(Pick::Pass));
            self.announce(&call);
            self.then([Task::Settle(0), Task::Raise(call)]);
        }
    }

    fn arrive(&mut self, clock: &Clock, mut movement: Box<Movement>) {
        let (ends, pick) = (movement.ends, movement.pick.take());
        self.then([Task::Moved(movement)]);
        if !ends {
            self.then(
                clock
                    .slot_raise
                    .map(|occasion| Task::Raise(by_clock(occasion, pick))),
            );
        } else if !self.world.is_true(self.program, clock.ended) {
            self.world
                .put(self.program, clock.ended, Some(Value::Bool(true)));
            self.then([Task::Settle(0)]);
            self.close_day(clock);
        }
    }

    pub(super) fn report_move(&mut self, movement: Movement) {
        if movement.by_beat {
            self.plan.cascade -= 1;
            self.world.clock_advanced_by_beat = true;
        } else {
            self.summarise_quests();
        }
        self.output.events.push(Event::Clock {
            from: movement.from,
            to: movement.to,
            passed: movement.passed,
        });
    }
}

fn by_clock(occasion: OccasionId, pick: Option<Pick>) -> Call {
    Call {
        occasion,
        pick,
        by_clock: true,
        ..Call::default()
    }
}

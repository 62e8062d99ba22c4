//! Moves the clock one position at a time, settling quests at each and making its raises.

use super::{Call, Flow, Machine, Task};
use crate::bundle::Advances;
use crate::runtime::program::{Clock, OccasionId, UnitId};
use crate::runtime::{AdvanceBy, ClockAt, Destination, Event, Pick, RejectCode, Rejected, Value};

/// The most slots that one advance may pass.
const MAX_ADVANCE_SLOTS: usize = 100_000;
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

impl Clock {
    /// Where an advance from `from` is to end, however far the clock goes.
    pub fn destination(&self, from: ClockAt, by: &AdvanceBy) -> Result<ClockAt, String> {
        let (weekday, slot) = match by {
            AdvanceBy::Slot => return Ok(self.after(from, 1)),
            AdvanceBy::Day => return Ok(self.after(from, self.slots_a_day() - from.slot)),
            AdvanceBy::Slots(count) => {
                let count = usize::try_from(*count)
                    .ok()
                    .filter(|count| (1..=MAX_ADVANCE_SLOTS).contains(count));
                return Ok(self.after(
                    from,
                    count.ok_or(format!("the clock moves by 1 to {MAX_ADVANCE_SLOTS} slots"))?,
                ));
            }
            AdvanceBy::To(Destination::Slot(slot)) => (None, Some(slot)),
            AdvanceBy::To(Destination::Position {
                weekday: None,
                slot: None,
            }) => return Err("`to` names no slot and no weekday".into()),
            AdvanceBy::To(Destination::Position { weekday, slot }) => {
                (weekday.as_ref(), slot.as_ref())
            }
        };
        let slot = slot.map_or(Ok(0), |name| {
            let known = self.slots.iter().position(|slot| slot == name);
            known.ok_or_else(|| {
                format!(
                    "`{name}` is not one of the clock's slots: {}",
                    self.slots.join(", ")
                )
            })
        })?;
        let weekday = weekday
            .map(|name| {
                self.weekday_named(name)
                    .ok_or_else(|| format!("`{name}` is not one of the clock's weekdays"))
            })
            .transpose()?;
        let mut ahead = (1..=MAX_ADVANCE_SLOTS).map(|count| self.after(from, count));
        let found = ahead.find(|&at| {
            at.slot == slot && weekday.is_none_or(|weekday| self.weekday(at) == Some(weekday))
        });
        found.ok_or_else(|| format!("that moment is more than {MAX_ADVANCE_SLOTS} slots away"))
    }

    fn weekday_named(&self, name: &str) -> Option<i64> {
        let week = self.week.as_ref()?;
        let labelled = week
            .labels
            .iter()
            .position(|label| label == name)
            .map(|index| index as i64);
        labelled
            .or_else(|| name.parse().ok())
            .filter(|number| (0..week.length.into()).contains(number))
    }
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
                self.then([Task::Depart(movement)]);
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

    /// Starts a move, unless the game is over.
    pub(super) fn depart(&mut self, movement: Box<Movement>) {
        if self.world.is_over(self.program) {
            self.plan.cascade -= usize::from(movement.by_beat);
        } else {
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
            return self.then(raise(clock.day_end, Some(Pick::Pass)));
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
        for occasion in [
            clock.day_start.filter(|_| midnight),
            clock.slot_raise.filter(|_| stops),
            clock.day_end.filter(|_| closes),
        ] {
            occasion.inspect(|&occasion| {
                self.announce(&Call {
                    occasion,
                    ..Call::default()
                })
            });
        }
        self.world
            .put(self.program, clock.day, Some(Value::Int(next.day)));
        if let Some((path, name)) = clock.slot.zip(clock.slots.get(next.slot)) {
            self.world
                .put(self.program, path, Some(Value::Str(name.clone())));
        }
        movement
            .passed
            .extend((next < movement.to && clock.slot_raise.is_some()).then_some(next));
        self.then([Task::Move(movement)]);
        self.then(raise(
            clock.day_start.filter(|_| midnight),
            Some(Pick::Pass),
        ));
        self.then([Task::Settle(0)]);
    }

    fn arrive(&mut self, clock: &Clock, mut movement: Box<Movement>) {
        let (ends, pick) = (movement.ends, movement.pick.take());
        self.then([Task::Moved(movement)]);
        if !ends {
            return self.then(raise(clock.slot_raise, pick));
        }
        if !self.world.is_true(self.program, clock.ended) {
            self.world
                .put(self.program, clock.ended, Some(Value::Bool(true)));
            clock.day_end.inspect(|&occasion| {
                self.announce(&Call {
                    occasion,
                    ..Call::default()
                })
            });
            self.then(raise(clock.day_end, Some(Pick::Pass)));
            self.then([Task::Settle(0)]);
        }
    }

    pub(super) fn report_move(&mut self, movement: Movement) {
        if movement.by_beat {
            self.plan.cascade -= 1;
            self.world.clock_advanced_by_beat = true;
        } else {
            self.summarise_quests();
        }
        self.events.push(Event::Clock {
            from: movement.from,
            to: movement.to,
            passed: movement.passed,
        });
    }
}

fn raise(occasion: Option<OccasionId>, pick: Option<Pick>) -> Option<Task> {
    occasion.map(|occasion| {
        Task::Raise(Call {
            occasion,
            pick,
            by_clock: true,
            ..Call::default()
        })
    })
}

//! The declared clock and its arithmetic.

use super::{LoadError, OccasionId, PathId, Period, Program, canonical};
use crate::bundle::{ProjectIndex, Text, Week};
use crate::runtime::{AdvanceBy, ClockAt, Destination, Value};

/// The most slots that one advance may pass.
const MAX_ADVANCE_SLOTS: usize = 100_000;

/// The story's clock.
pub struct Clock {
    pub day: PathId,
    pub slot: Option<PathId>,
    /// Empty on a clock that counts days.
    pub slots: Vec<Text>,
    pub week: Option<Week>,
    pub last: Option<ClockAt>,
    pub slot_raise: Option<OccasionId>,
    pub day_start: Option<OccasionId>,
    pub day_end: Option<OccasionId>,
    /// The `clock.*` paths that follow from the position, in the order of [`Clock::readings`].
    pub derived: [PathId; 5],
    pub ended: PathId,
}

impl Program {
    pub(super) fn link_clock(&mut self, index: &ProjectIndex) -> Result<(), LoadError> {
        let Some(declared) = &index.clock else {
            return Ok(());
        };
        if declared.week.as_ref().is_some_and(|week| week.length == 0)
            || declared.slot.is_some() == declared.slots.is_empty()
        {
            return Err(LoadError::new(
                "the clock is malformed: its week has no days, or its slots no path".into(),
            ));
        }
        let day = self.add_path(&canonical(&declared.day));
        let slot = declared
            .slot
            .as_ref()
            .map(|slot| self.add_path(&canonical(slot)));
        let derived = [
            "clock.day",
            "clock.slot",
            "clock.index",
            "clock.weekday",
            "clock.weekdayLabel",
        ]
        .map(|name| self.add_path(name));
        // `{{clock.slot}}` shows the labels of the slot's own path.
        self.paths[derived[1]].declared = slot.and_then(|slot| self.paths[slot].declared.clone());
        let last_slot = declared.last.as_ref().and_then(|last| {
            declared
                .slots
                .iter()
                .position(|slot| Some(slot) == last.slot.as_ref())
        });
        let last = (declared
            .last
            .as_ref()
            .map(|last| last.day)
            .or(declared.days))
        .map(|day| ClockAt {
            day: day.into(),
            slot: last_slot.unwrap_or(declared.slots.len().saturating_sub(1)),
        });
        let ended = self.add_path("clock.ended");
        self.paths[ended].initial = last.map(|_| Value::Bool(false));
        let [slot_raise, day_start, day_end] = declared
            .raises()
            .map(|name| name.map(|name| self.add_occasion(name)));
        let (slots, week) = (declared.slots.clone(), declared.week.clone());
        self.clock = Some(Clock {
            day,
            slot,
            slots,
            week,
            last,
            slot_raise,
            day_start,
            day_end,
            derived,
            ended,
        });
        Ok(())
    }
}

impl Clock {
    pub fn slots_a_day(&self) -> usize {
        self.slots.len().max(1)
    }

    pub fn is_last_slot(&self, at: ClockAt) -> bool {
        at.slot + 1 >= self.slots_a_day()
    }

    /// The position `slots` after `at`.
    pub fn after(&self, at: ClockAt, slots: usize) -> ClockAt {
        let total = at.slot.saturating_add(slots);
        let days = i64::try_from(total / self.slots_a_day()).unwrap_or(i64::MAX);
        ClockAt {
            day: at.day.saturating_add(days),
            slot: total % self.slots_a_day(),
        }
    }

    pub fn weekday(&self, at: ClockAt) -> Option<i64> {
        let week = self.week.as_ref()?;
        Some(
            at.day
                .saturating_add(i64::from(week.first) - 1)
                .rem_euclid(week.length.into()),
        )
    }

    pub fn weekday_label(&self, at: ClockAt) -> Option<&Text> {
        self.week
            .as_ref()?
            .labels
            .get(usize::try_from(self.weekday(at)?).ok()?)
    }

    /// The values of the [`Clock::derived`] paths at a position.
    pub fn readings(&self, at: ClockAt) -> [Option<Value>; 5] {
        let index = at
            .day
            .saturating_sub(1)
            .saturating_mul(self.slots_a_day() as i64)
            .saturating_add(at.slot as i64);
        [
            Some(Value::Int(at.day)),
            self.slots.get(at.slot).cloned().map(Value::Str),
            Some(Value::Int(index)),
            self.weekday(at).map(Value::Int),
            self.weekday_label(at).cloned().map(Value::Str),
        ]
    }

    /// Whether two positions lie in the same day, slot or week.
    pub fn same(&self, period: Period, a: ClockAt, b: ClockAt) -> bool {
        let week = |at: ClockAt| {
            Some(
                at.day
                    .saturating_sub(1)
                    .div_euclid(self.week.as_ref()?.length.into()),
            )
        };
        match period {
            Period::Day => a.day == b.day,
            Period::Week => week(a) == week(b),
            _ => a == b,
        }
    }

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

    /// A position in words: `day 2 (Tue) night`.
    pub fn describe(&self, at: ClockAt) -> String {
        let weekday = self
            .weekday_label(at)
            .map_or_else(String::new, |label| format!(" ({label})"));
        let slot = self
            .slots
            .get(at.slot)
            .map_or_else(String::new, |slot| format!(" {slot}"));
        format!("day {}{weekday}{slot}", at.day)
    }
}

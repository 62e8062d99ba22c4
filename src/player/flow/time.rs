//! The clock's part of the flow: its opening raises, and letting time pass.

use std::sync::Arc;

use super::occasions::{self, Raise};
use super::offer::{Effect, Offer, OfferKind};
use crate::bundle::{Clock, ProjectIndex};
use crate::player::words::slot_in_words;
use crate::runtime::{AdvanceBy, ClockAt, Input, Runtime, State, Writes};

/// A story's clock, ready to be moved.
#[derive(Debug)]
pub(super) struct Time {
    clock: Clock,
    advance: Input,
    /// What the clock raises where a run starts.
    opening: Vec<Raise>,
    /// The last position of a finite clock.
    last: Option<(i64, usize)>,
    /// Whether the story notices a step past the last position.
    end_matters: bool,
}

impl Time {
    pub(super) fn of(runtime: &Runtime) -> Option<Self> {
        let index = &runtime.bundle().index;
        let clock = index.clock.as_ref()?;
        let [slot, day_start, day_end] = clock.raises();
        let opening = [day_start, slot]
            .into_iter()
            .flatten()
            .filter(|_| clock.raise_at_start);
        let pick = slot.and_then(|occasion| occasions::no_pick(index, occasion));
        Some(Self {
            advance: Input::AdvanceClock {
                by: AdvanceBy::Slot,
                pick,
                writes: Writes::default(),
            },
            opening: opening
                .map(|occasion| Raise::new(index, occasion, None, ""))
                .collect(),
            last: last_position(clock),
            end_matters: day_end.is_some() || runtime.reads_path("clock.ended"),
            clock: clock.clone(),
        })
    }

    pub(super) fn opening(&self, runtime: &Runtime, state: &State) -> impl Iterator<Item = Input> {
        let open = self
            .opening
            .iter()
            .filter(|raise| raise.is_open(runtime, state));
        open.map(|raise| Input::RaiseOccasion(raise.raising.clone()))
    }

    pub(super) fn has_days_left(&self, runtime: &Runtime, state: &State) -> bool {
        self.last
            .zip(runtime.clock(state))
            .is_some_and(|((last_day, _), now)| now.day < last_day)
    }

    /// The offer to send the `judged` inputs and then move on one slot, while there is time left.
    pub(super) fn offer(
        &self,
        runtime: &Runtime,
        state: &State,
        judged: impl Iterator<Item = Arc<[Input]>>,
    ) -> Option<Offer> {
        let now = runtime.clock(state)?;
        let at_last = self.last.is_some_and(|last| (now.day, now.slot) >= last);
        if at_last && runtime.clock_view(state)?.ended == Some(true) {
            return None;
        }
        let mut inputs: Vec<_> = judged.flat_map(|inputs| inputs.to_vec()).collect();
        let label = match at_last {
            true if !self.end_matters && inputs.is_empty() => return None,
            true => "Let time pass (to the end of the last day)".to_owned(),
            false => format!(
                "Let time pass (to {})",
                self.next_in_words(&runtime.bundle().index, now)
            ),
        };
        inputs.push(self.advance.clone());
        Some(Offer::new(
            &label,
            OfferKind::Time,
            Effect::Send(inputs.into()),
        ))
    }

    /// "afternoon" within a day; across midnight "Tuesday morning" or "day 2 morning".
    fn next_in_words(&self, index: &ProjectIndex, now: ClockAt) -> String {
        if let Some(slot) = self.clock.slots.get(now.slot + 1) {
            return slot_in_words(index, slot);
        }
        let weekday = self.clock.week.as_ref().and_then(|week| {
            let number = now
                .day
                .saturating_add(week.first.into())
                .checked_rem_euclid(week.length.into())?;
            week.labels.get(usize::try_from(number).ok()?)
        });
        let day = weekday.map_or_else(
            || format!("day {}", now.day.saturating_add(1)),
            ToString::to_string,
        );
        match self.clock.slots.first() {
            Some(slot) => format!("{day} {}", slot_in_words(index, slot)),
            None => day,
        }
    }
}

fn last_position(clock: &Clock) -> Option<(i64, usize)> {
    let day = clock.last.as_ref().map(|last| last.day).or(clock.days)?;
    let named = clock.last.as_ref().and_then(|last| last.slot.as_ref());
    let slot = clock.slots.iter().position(|slot| Some(slot) == named);
    Some((
        day.into(),
        slot.unwrap_or(clock.slots.len().saturating_sub(1)),
    ))
}

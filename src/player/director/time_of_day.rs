//! Tells the story's time. The runtime reports a move of the clock after the scenes that the
//! move raises, but a reader who let time pass expects to hear of it before them.

use super::Director;
use crate::player::Notice;
use crate::player::cues::clock_label;
use crate::runtime::{Event, Input};

impl Director {
    fn is_passing_time(&self) -> bool {
        let last = self.history.session().log().last();
        last.is_some_and(|last| matches!(last.input, Input::AdvanceClock { .. }))
    }

    /// Whether the event at `index` lies in a scene of the day that is ending.
    fn closes_the_day(&self, index: usize) -> bool {
        let clock = self.story.runtime.bundle().index.clock.as_ref();
        let [_, _, Some(day_end)] = clock.map_or([None; 3], |clock| clock.raises()) else {
            return false;
        };
        let events = self.history.events().iter().take(index + 1);
        let scene = events.rev().find_map(|event| match event {
            Event::Presentation(scene) => Some(scene),
            _ => None,
        });
        scene.is_some_and(|scene| scene.occasion.as_ref() == Some(day_end))
    }

    /// Brings the status line up to the event at `index`. Time that a scene takes shows when
    /// the scene is over.
    pub(super) fn read_the_clock(&mut self, index: usize) {
        let runtime = &self.story.runtime;
        if runtime.bundle().index.clock.is_none() {
            return;
        }
        let has_passed = self.is_passing_time() && !self.closes_the_day(index);
        let state =
            (self.history).known_state(|event| !has_passed && matches!(event, Event::Clock { .. }));
        let clock = runtime.clock_view(&state);
        self.shown.clock = clock.map(|clock| clock_label(&runtime.bundle().index, &clock));
    }

    /// Opens the first scene of a new time with that time.
    pub(super) fn lead_with_the_time(&mut self, index: usize) {
        if self.is_passing_time()
            && !self.closes_the_day(index)
            && let Some(notice) = self.context().time_now()
        {
            self.tell_the_time(notice, index);
        }
    }

    pub(super) fn tell_the_time(&mut self, notice: Notice, index: usize) {
        if self.shown.time_told.as_ref() != Some(&notice) {
            self.ports.presenter.notice(&notice);
            self.shown.time_told = Some(notice);
            self.read_the_clock(index);
        }
    }
}

//! Moves the reader's place back: by a line, or by the inputs that they chose.

use std::sync::Arc;

use super::History;
use super::history::Point;
use crate::runtime::{Await, Event, Record, RecordKind};

impl History {
    /// The points, the current one first.
    fn backwards(&self) -> impl Iterator<Item = &Arc<Point>> {
        std::iter::once(&self.current).chain(self.earlier.iter().rev())
    }

    /// How many points back each of the inputs that can be undone lies.
    fn checkpoint_depths(&self) -> impl Iterator<Item = usize> {
        let undoable = self.backwards().zip(self.earlier.iter().rev()).enumerate();
        undoable
            .filter(|(_, (point, previous))| point.checkpoints > previous.checkpoints)
            .map(|(depth, _)| depth + 1)
    }

    pub(super) fn checkpoints(&self) -> usize {
        self.current.checkpoints - self.earlier.front().unwrap_or(&self.current).checkpoints
    }

    pub fn can_roll_back(&self) -> bool {
        self.limits.rollback > 0 && self.checkpoints() > 0
    }

    /// Undoes `steps` of the reader's inputs, or nothing if there are fewer.
    pub fn rollback(&mut self, steps: usize) -> bool {
        let depths = self.checkpoint_depths().take(self.limits.rollback);
        let Some(depth) = steps
            .checked_sub(1)
            .and_then(|skipped| depths.into_iter().nth(skipped))
        else {
            return false;
        };
        self.go_back(depth, None);
        true
    }

    /// The line or choice before the reader's place: how many points back, and which event.
    fn place_before(&self) -> Option<(usize, Option<usize>)> {
        let mut end = self.cursor;
        let previous_points = self.earlier.iter().rev().map(Some).chain([None]);
        for (depth, (point, previous)) in self.backwards().zip(previous_points).enumerate() {
            let is_line = |event: &Event| {
                matches!(
                    event,
                    Event::Record(Record {
                        kind: RecordKind::Line(_),
                        ..
                    })
                )
            };
            if let Some(line) = point.before(end).iter().rposition(is_line) {
                return Some((depth, Some(line)));
            }
            // A checkpoint that the agenda made was never a question.
            let previous = previous?;
            if point.checkpoints > previous.checkpoints
                && (previous.agenda.is_empty() || *previous.session.waiting() != Await::Idle)
            {
                return Some((depth + 1, None));
            }
            end = usize::MAX;
        }
        None
    }

    pub fn can_step_back(&self) -> bool {
        self.place_before().is_some()
    }

    pub fn step_back(&mut self) -> bool {
        self.place_before()
            .map(|(depth, line)| self.go_back(depth, line))
            .is_some()
    }

    /// Goes to a line of an earlier point, or with none to its await, to be answered anew.
    fn go_back(&mut self, depth: usize, line: Option<usize>) {
        for _ in 0..depth {
            let Some(previous) = self.earlier.pop_back() else {
                break;
            };
            self.ahead
                .push((std::mem::replace(&mut self.current, previous), self.played));
            self.finish_batch();
        }
        match line {
            Some(line) => self.cursor = line,
            None => self.ahead.clear(),
        }
    }
}

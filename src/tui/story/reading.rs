//! The line being read: how much of it is typed, and which of its pages shows.

use std::time::Duration;

use super::transcript::RowId;
use crate::player::Unfinished;
use crate::tui::text::{Row, Typewriter};

pub struct Reading {
    /// The line's number in the transcript.
    pub number: usize,
    pub typewriter: Typewriter,
    /// Held until the whole line has been shown.
    unfinished: Option<Unfinished>,
    /// The graphemes and rows on earlier pages. Rows count only until the text itself
    /// begins, because a resize changes them.
    passed: (usize, usize),
    /// The row that this page starts with, unless it is the first.
    pub page_start: Option<RowId>,
    /// How this page ends, unless it is the last.
    pub page_end: Option<PageEnd>,
    /// How long this page has been whole.
    waited: Duration,
}

#[derive(Clone, Copy)]
pub struct PageEnd {
    pub row: RowId,
    passed: (usize, usize),
}

impl Reading {
    pub fn new(number: usize, typewriter: Typewriter, unfinished: Unfinished) -> Self {
        Self {
            number,
            typewriter,
            unfinished: Some(unfinished),
            passed: (0, 0),
            page_start: None,
            page_end: None,
            waited: Duration::ZERO,
        }
    }

    /// Finds the current page among `rows`: the line's, after those of any notices before it.
    pub fn paginate(&mut self, rows: &[(RowId, &Row)], height: usize) {
        let first = match self.passed {
            _ if rows.len() <= height => 0,
            (0, passed_rows) => passed_rows.min(rows.len() - 1),
            (graphemes, _) => (rows.iter().position(|(_, row)| row.end > graphemes))
                .unwrap_or(rows.len() - height),
        };
        let end = first.saturating_add(height.max(1));
        self.page_start = rows.get(first).filter(|_| first > 0).map(|(id, _)| *id);
        self.page_end = rows
            .get(end - 1)
            .filter(|_| end < rows.len())
            .map(|(id, row)| PageEnd {
                row: *id,
                passed: (row.end, end),
            });
    }

    /// Lets `passed` go by. With `turn_after`, a whole page is turned after that long.
    pub fn run(&mut self, passed: Duration, turn_after: Option<Duration>) {
        if self.is_page_whole() {
            self.waited = self.waited.saturating_add(passed);
        }
        self.typewriter.run(passed, self.limit());
        if self.page_end.is_none() && self.is_page_whole() {
            self.unfinished = None;
        } else if turn_after.is_some_and(|delay| self.is_page_whole() && self.waited >= delay) {
            self.advance();
        }
    }

    /// How long until the line changes by itself.
    pub fn next_change(&self, turn_after: Option<Duration>) -> Option<Duration> {
        let turn = || Some(self.page_end.and(turn_after)?.saturating_sub(self.waited));
        let finish =
            (self.page_end.is_none() && self.unfinished.is_some()).then_some(Duration::ZERO);
        self.typewriter
            .next_change(self.limit())
            .or_else(turn)
            .or(finish)
    }

    pub fn is_page_whole(&self) -> bool {
        self.typewriter.next_change(self.limit()).is_none()
    }

    /// Completes or turns the page. On the last page it does nothing, and returns false.
    pub fn advance(&mut self) -> bool {
        let Some(end) = self.page_end else {
            return false;
        };
        if self.is_page_whole() {
            (self.passed, self.waited) = (end.passed, Duration::ZERO);
        } else {
            self.typewriter.run(Duration::MAX, self.limit());
        }
        true
    }

    /// Shows the end of the line, whole.
    pub fn reveal(&mut self) {
        if self.page_end.take().is_some() {
            self.passed = (usize::MAX, 0);
        }
        self.run(Duration::MAX, None);
    }

    /// How many graphemes there are up to the end of this page.
    fn limit(&self) -> usize {
        self.page_end.map_or(usize::MAX, |end| end.passed.0)
    }
}

//! The passages shown so far, each laid out the first time that it is in view.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;

use super::Passage;
use crate::tui::text::Row;
use crate::tui::theme::Look;

/// More than the tallest screen shows.
const MAX_PASSAGES: usize = 200;

/// A row's place: its passage's number, then its own. Row 0 is the gap above the passage.
pub type RowId = (usize, usize);

/// The part of the screen that holds the story's text.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub width: u16,
    pub height: u16,
    /// Under a picture there is only the current line, with the notices that came before it.
    pub under_picture: bool,
}

#[derive(Default)]
pub struct Transcript {
    passages: VecDeque<(Passage, OnceCell<Vec<Row>>)>,
    /// The number of the oldest passage kept.
    first: usize,
    /// The width and look that the rows were laid out for.
    shape: (u16, u32),
}

impl Transcript {
    /// The number that the next passage will have.
    pub fn end(&self) -> usize {
        self.first + self.passages.len()
    }

    pub fn push(&mut self, passage: Passage) {
        if self.passages.len() == MAX_PASSAGES {
            self.passages.pop_front();
            self.first += 1;
        }
        self.passages.push_back((passage, OnceCell::new()));
    }

    /// Takes the newest passage back, if `unwanted` says so.
    pub fn pop_if(&mut self, unwanted: impl FnOnce(&Passage) -> bool) -> Option<Passage> {
        let (passage, _) = self
            .passages
            .pop_back_if(|(passage, _)| unwanted(passage))?;
        Some(passage)
    }

    /// The passages from the one numbered `number` on.
    pub fn since(&self, number: usize) -> impl Iterator<Item = &Passage> {
        self.passages
            .iter()
            .skip(number.saturating_sub(self.first))
            .map(|(passage, _)| passage)
    }

    /// Forgets the rows if `width` or `look` is new, and says whether it did.
    pub fn reshape(&mut self, look: &Look, width: u16) -> bool {
        let shape = (width, look.edition);
        let is_new = std::mem::replace(&mut self.shape, shape) != shape;
        if is_new {
            self.passages
                .iter_mut()
                .for_each(|(_, rows)| drop(rows.take()));
        }
        is_new
    }

    /// The rows of the passages numbered `numbers`, as `window` shows them.
    pub fn rows<'a>(
        &'a self,
        numbers: Range<usize>,
        look: &'a Look,
        window: Window,
    ) -> impl DoubleEndedIterator<Item = (RowId, &'a Row)> {
        let kept = numbers.start.max(self.first)..numbers.end;
        let passages =
            kept.filter_map(|number| Some((number, self.passages.get(number - self.first)?)));
        passages
            .filter(move |(_, (passage, _))| !window.under_picture || passage.goes_with_pictures())
            .flat_map(move |(number, (passage, rows))| {
                let rows = rows.get_or_init(|| {
                    let mut rows = passage.rows(look, window.width);
                    rows.insert(0, Row::default());
                    rows
                });
                let has_gap = !window.under_picture && !self.continues_notices(number);
                let rows = rows.iter().enumerate().skip(usize::from(!has_gap));
                rows.map(move |(index, row)| ((number, index), row))
            })
    }

    /// Whether this passage and the one before it are both notices, which are set close.
    fn continues_notices(&self, number: usize) -> bool {
        let is_notice = |index| {
            self.passages
                .get(index)
                .is_some_and(|(passage, _)| passage.is_notice())
        };
        let index = number - self.first;
        is_notice(index) && index.checked_sub(1).is_some_and(is_notice)
    }
}

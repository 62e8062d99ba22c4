//! A selection in a scrolling list. Only the items in view are laid out, however many there are.

use ratatui::layout::Rect;

use super::{Canvas, below, height_of};
use crate::tui::gesture::Gesture;
use crate::tui::keys::Move;
use crate::tui::text::Row;
use crate::tui::theme::Ink;

/// The columns that the pointer takes, left of the items.
const GUTTER: u16 = 2;

#[derive(Default)]
pub struct Picker {
    pub selected: usize,
    top: usize,
    /// For a selected item taller than the list: its rows above and below the view.
    hidden: (usize, usize),
    /// Where each item in view was last drawn.
    drawn: Vec<(Rect, usize)>,
}

impl Picker {
    pub fn at(selected: usize) -> Self {
        Self {
            selected,
            ..Self::default()
        }
    }

    /// The columns that an item has in a list `width` wide.
    pub fn item_width(width: u16) -> u16 {
        width.saturating_sub(GUTTER)
    }

    /// Whether some of the `count` items were out of view.
    pub fn scrolls(&self, count: usize) -> bool {
        self.drawn.len() < count
    }

    /// Selects the item that `gesture` clicks, and returns whether it clicks one.
    pub fn click(&mut self, gesture: &Gesture) -> bool {
        let Gesture::Click(position) = gesture else {
            return false;
        };
        let clicked = self.drawn.iter().find(|(area, _)| area.contains(*position));
        clicked
            .copied()
            .map(|(_, index)| self.select(index))
            .is_some()
    }

    /// Moves among `count` items, and returns whether `step` is a move at all.
    /// A list that is all in view goes round.
    pub fn step(&mut self, step: Move, count: usize) -> bool {
        let (last, page) = (count.saturating_sub(1), self.drawn.len().max(1));
        let goes_round = !self.scrolls(count);
        match (step, self.hidden) {
            (Move::Up, (above @ 1.., under)) => self.hidden = (above - 1, under + 1),
            (Move::Down, (above, under @ 1..)) => self.hidden = (above + 1, under - 1),
            (Move::Up, _) if self.selected == 0 && goes_round => self.select(last),
            (Move::Down, _) if self.selected == last && goes_round => self.select(0),
            (Move::Up, _) => self.select(self.selected.saturating_sub(1)),
            (Move::Down, _) => self.select((self.selected + 1).min(last)),
            (Move::PageUp, _) => self.select(self.selected.saturating_sub(page)),
            (Move::PageDown, _) => self.select((self.selected + page).min(last)),
            (Move::First, _) => self.select(0),
            (Move::Last, _) => self.select(last),
            _ => return false,
        }
        true
    }

    pub fn select(&mut self, index: usize) {
        if std::mem::replace(&mut self.selected, index) != index {
            self.hidden = (0, 0);
        }
    }

    /// Draws `count` items. `item` lays one out, given its index and whether it is selected.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        count: usize,
        item: impl Fn(usize, bool) -> Vec<Row>,
    ) {
        self.drawn.clear();
        if count == 0 || area.is_empty() {
            return;
        }
        self.selected = self.selected.min(count - 1);
        let room = usize::from(area.height);
        let height = |index| item(index, false).len();
        let earliest = top_ending_at(self.selected, room, height);
        let latest = top_ending_at(count - 1, room, height).min(self.selected);
        self.top = self.top.min(latest).max(earliest);

        let mut rest = area;
        let mut is_cut = false;
        for index in self.top..count {
            if rest.is_empty() {
                is_cut = true;
                break;
            }
            let mut rows = item(index, index == self.selected);
            if index == self.selected {
                let overflow = rows.len().saturating_sub(room);
                let above = self.hidden.0.min(overflow);
                self.hidden = (above, overflow - above);
                rows.drain(..above);
                let inked = rows
                    .iter()
                    .rposition(|row| row.width() > 0)
                    .map_or(0, |last| last + 1);
                for row in rest.rows().take(inked) {
                    canvas.buffer.set_style(row, canvas.look.selection);
                }
                canvas.left(
                    rest,
                    &[canvas.look.span(Ink::Accent, canvas.look.symbols.pointer)],
                );
                canvas.cursor = Some(rest.as_position());
            }
            is_cut = height_of(&rows) > rest.height;
            let beside_pointer = Rect {
                x: rest.x + GUTTER,
                width: Self::item_width(rest.width),
                ..rest
            };
            canvas.rows(beside_pointer, &rows);
            self.drawn.push((
                Rect {
                    height: height_of(&rows).min(rest.height),
                    ..rest
                },
                index,
            ));
            rest = below(rest, height_of(&rows));
        }
        canvas.scroll_marks(area, self.top > 0 || self.hidden.0 > 0, is_cut);
    }
}

/// The first item in view when `last` is at the bottom of `room` rows.
fn top_ending_at(last: usize, room: usize, height: impl Fn(usize) -> usize) -> usize {
    let mut used = 0;
    let fitting = (0..=last).rev().take_while(|&index| {
        used += height(index);
        used <= room
    });
    fitting.last().unwrap_or(last)
}

//! Finds rows that only moved between two frames, so the terminal can move them itself.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use ratatui::buffer::{Buffer, Cell, CellDiffOption};
use rustc_hash::FxHasher;

use super::pen::is_blank;

/// Scrolling costs about this many bytes, so it has to save more.
const SCROLL_COST: isize = 24;
/// Rows are known by this many of their first characters, so that a line which has only lost
/// the mark at its end still counts as moved. A wrong guess costs bytes, and is painted over.
const TELLING_CELLS: usize = 24;

/// What a row holds, in brief.
#[derive(Clone, Copy)]
pub struct RowDigest {
    hash: u64,
    /// About how many bytes it takes to write.
    cost: isize,
    /// Terminals disagree on what scrolling does to a picture.
    has_picture: bool,
}

/// Moves the contents of `rows` up by `by` rows, or down if that is negative.
pub struct Scroll {
    pub rows: Range<usize>,
    pub by: isize,
}

pub fn digest(frame: &Buffer) -> Vec<RowDigest> {
    let width = usize::from(frame.area.width).max(1);
    frame.content.chunks(width).map(digest_row).collect()
}

fn digest_row(row: &[Cell]) -> RowDigest {
    let mut hasher = FxHasher::default();
    let (mut inked, mut cost, mut has_picture) = (0, 0, false);
    for (column, cell) in row.iter().enumerate() {
        has_picture |= cell.diff_option != CellDiffOption::None;
        if !is_blank(cell) {
            inked += 1;
            if inked <= TELLING_CELLS {
                (column, cell.symbol(), cell.fg, cell.modifier).hash(&mut hasher);
            }
            cost += cell.symbol().len().cast_signed();
        }
    }
    RowDigest {
        hash: hasher.finish(),
        cost,
        has_picture,
    }
}

/// The scroll that saves the most, if any is worth its cost.
pub fn best_scroll(old: &[RowDigest], new: &[RowDigest]) -> Option<Scroll> {
    let height = new.len().cast_signed();
    let mut best = (SCROLL_COST, None);
    for by in (1 - height..height).filter(|&by| by != 0) {
        let mut start = 0;
        for end in 0..=new.len() {
            let source = end.checked_add_signed(by).and_then(|row| old.get(row));
            if source
                .zip(new.get(end))
                .is_some_and(|(source, row)| source.hash == row.hash)
            {
                continue;
            }
            if start < end {
                let scroll = Scroll::filling(start..end, by);
                match scroll.saving(old, new) {
                    Some(saving) if saving > best.0 => best = (saving, Some(scroll)),
                    _ => {}
                }
            }
            start = end + 1;
        }
    }
    best.1
}

impl Scroll {
    /// The scroll after which `moved` holds what was `by` rows further down.
    fn filling(moved: Range<usize>, by: isize) -> Self {
        let rows = moved.start.saturating_add_signed(by.min(0))
            ..moved.end.saturating_add_signed(by.max(0));
        Self { rows, by }
    }

    /// Whether the scroll leaves `row` empty.
    fn exposes(&self, row: usize) -> bool {
        let source = row.checked_add_signed(self.by);
        !source.is_some_and(|source| self.rows.contains(&source))
    }

    fn saving(&self, old: &[RowDigest], new: &[RowDigest]) -> Option<isize> {
        let saving_on = |row: usize| {
            let (old, new) = (old.get(row)?, new.get(row)?);
            let saving = match (self.exposes(row), old.hash == new.hash) {
                (false, false) => new.cost,
                (true, true) => -new.cost,
                _ => 0,
            };
            (!old.has_picture && !new.has_picture).then_some(saving)
        };
        self.rows.clone().map(saving_on).sum()
    }

    /// Does to `frame` what the scroll does to the screen.
    pub fn apply(&self, frame: &mut Buffer) {
        let width = usize::from(frame.area.width);
        let cells = &mut frame.content[self.rows.start * width..self.rows.end * width];
        let lost = self.by.unsigned_abs() * width;
        if self.by > 0 {
            cells[..lost].fill(Cell::EMPTY);
            cells.rotate_left(lost);
        } else {
            cells.rotate_right(lost);
            cells[..lost].fill(Cell::EMPTY);
        }
    }
}

//! Turns the difference between two frames into as few bytes as it can.
//!
//! Ratatui's backends place the cursor anew after every skipped space and wide character,
//! and write moved rows again. Here a new line of a story costs little more than its text.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell, CellDiffOption, CellWidth};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use super::pen::{Pen, is_blank};
use super::scroll::{RowDigest, Scroll, best_scroll, digest};

/// A gap up to this wide is cheaper to write again than to jump.
const SHORT_GAP: u16 = 4;
/// A run of blanks this long is cheaper to erase than to write.
const LONG_RUN: u16 = 12;
/// A frame of more bytes than this may arrive in parts, so it asks to be shown whole.
const LARGE_FRAME: usize = 1024;

/// Remembers what is on the screen.
pub struct Painter {
    shown: Option<(Buffer, Vec<RowDigest>)>,
    pen: Pen,
    /// Where the cursor is, when that is certain.
    at: Option<Position>,
    cursor_shown: Option<bool>,
    erases_in_color: bool,
    out: String,
}

impl Painter {
    /// `erases_in_color` says whether the terminal fills what it erases with the pen's background.
    pub fn new(erases_in_color: bool) -> Self {
        Self {
            shown: None,
            pen: Pen::default(),
            at: None,
            cursor_shown: None,
            erases_in_color,
            out: String::new(),
        }
    }

    /// Forgets what is on the screen, so that the next frame is painted whole.
    pub fn invalidate(&mut self) {
        *self = Self::new(self.erases_in_color);
    }

    /// The bytes that turn the screen into `frame`. There are none if it is that already.
    pub fn paint(&mut self, mut frame: Buffer, cursor: Option<Position>) -> String {
        for cell in frame.content.iter_mut().filter(|cell| is_blank(cell)) {
            (cell.fg, cell.modifier) = (Color::Reset, Modifier::empty());
        }
        let rows = digest(&frame);
        let before = match self.shown.take() {
            Some((mut shown, shown_rows)) if shown.area == frame.area => {
                if let Some(scroll) = best_scroll(&shown_rows, &rows) {
                    self.scroll(&scroll);
                    scroll.apply(&mut shown);
                }
                shown
            }
            _ => {
                self.show_cursor(false);
                self.pen.reset(&mut self.out);
                self.out.push_str("\x1b[2J");
                self.at = None;
                Buffer::empty(frame.area)
            }
        };
        self.paint_changes(&before, &frame);
        self.shown = Some((frame, rows));
        if let Some(position) = cursor {
            self.jump_to(position);
        }
        self.show_cursor(cursor.is_some());
        let out = std::mem::take(&mut self.out);
        if out.len() > LARGE_FRAME {
            return format!("\x1b[?2026h{out}\x1b[?2026l");
        }
        out
    }

    fn scroll(&mut self, scroll: &Scroll) {
        self.show_cursor(false);
        self.pen.reset(&mut self.out);
        let (top, bottom) = (scroll.rows.start + 1, scroll.rows.end);
        // Deleting and inserting lines works on more terminals than the scroll commands.
        let command = if scroll.by > 0 { 'M' } else { 'L' };
        let count = scroll.by.unsigned_abs();
        let _ = write!(
            self.out,
            "\x1b[{top};{bottom}r\x1b[{top}H\x1b[{count}{command}\x1b[r"
        );
        self.at = None;
    }

    fn paint_changes(&mut self, before: &Buffer, frame: &Buffer) {
        let mut erased_to = (0, 0);
        for (x, y, cell) in before.diff_iter(frame) {
            if (y, x) < erased_to {
                continue;
            }
            self.show_cursor(false);
            self.move_to(Position { x, y }, frame);
            self.pen.change_for(cell, &mut self.out);
            let run = self.erasable_run(frame, x, y);
            if x + run == frame.area.width {
                self.out.push_str("\x1b[K");
                erased_to = (y, x + run);
            } else if run >= LONG_RUN {
                let _ = write!(self.out, "\x1b[{run}X");
                erased_to = (y, x + run);
            } else {
                self.write(cell, Position { x, y }, frame.area.width);
            }
        }
    }

    /// How many cells from here on one erase would get right.
    fn erasable_run(&self, frame: &Buffer, x: u16, y: u16) -> u16 {
        let erasable = |cell: &Cell| {
            is_blank(cell)
                && cell.diff_option == CellDiffOption::None
                && self.pen.suits(cell)
                && (self.erases_in_color || cell.bg == Color::Reset)
        };
        let end = (x..frame.area.width).find(|&x| !erasable(&frame[(x, y)]));
        end.unwrap_or(frame.area.width) - x
    }

    fn write(&mut self, cell: &Cell, Position { x, y }: Position, columns: u16) {
        let symbol = cell.symbol();
        self.out.push_str(symbol);
        if symbol.starts_with('\x1b') || cell.diff_option != CellDiffOption::None {
            // A picture's own sequences may have changed anything.
            self.pen.reset(&mut self.out);
            self.at = None;
            return;
        }
        let next = x + cell.cell_width();
        // Terminals disagree on the width of emoji sequences.
        let certain = next == x + 1 || symbol.chars().nth(1).is_none();
        self.at = (certain && next < columns).then_some(Position { x: next, y });
    }

    fn move_to(&mut self, to: Position, frame: &Buffer) {
        if let Some(at) = self.at
            && at.y == to.y
            && (at.x..=at.x + SHORT_GAP).contains(&to.x)
        {
            let gap = (at.x..to.x).map(|x| &frame[(x, to.y)]);
            let rewritable = |cell: &Cell| {
                cell.symbol().len() == 1
                    && cell.diff_option == CellDiffOption::None
                    && self.pen.suits(cell)
            };
            if gap.clone().all(rewritable) {
                self.out.extend(gap.map(Cell::symbol));
                self.at = Some(to);
            }
        }
        self.jump_to(to);
    }

    fn jump_to(&mut self, to: Position) {
        let _ = match self.at {
            Some(at) if at == to => Ok(()),
            Some(at) if at.y == to.y => write!(self.out, "\x1b[{}G", to.x + 1),
            _ => write!(self.out, "\x1b[{};{}H", to.y + 1, to.x + 1),
        };
        self.at = Some(to);
    }

    fn show_cursor(&mut self, shown: bool) {
        if self.cursor_shown.replace(shown) != Some(shown) {
            self.out
                .push_str(if shown { "\x1b[?25h" } else { "\x1b[?25l" });
        }
    }
}

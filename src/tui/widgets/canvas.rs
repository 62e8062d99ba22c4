//! The frame being drawn, and the few shapes that every screen shares.

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Block, Clear, Widget};

use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};

/// Longer rows than this tire the eye.
const MAX_MEASURE: u16 = 84;
const SIDE_MARGIN: u16 = 2;
/// With fewer rows than this, gaps and pictures give way to text.
pub const ROOMY: u16 = 14;

/// The middle of `area`, as wide as is comfortable to read.
pub fn reading_column(area: Rect) -> Rect {
    let spare = area.width.saturating_sub(MAX_MEASURE);
    let margin = (spare / 2).max(SIDE_MARGIN + u16::from(area.width >= 72) * 2);
    area.inner(Margin::new(margin, 0))
}

/// The first `rows` rows of `area`.
pub fn above(area: Rect, rows: u16) -> Rect {
    Rect {
        height: rows.min(area.height),
        ..area
    }
}

/// What is left of `area` under its first `rows` rows.
pub fn below(area: Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    Rect {
        y: area.y + rows,
        height: area.height - rows,
        ..area
    }
}

pub fn height_of<T>(rows: &[T]) -> u16 {
    u16::try_from(rows.len()).unwrap_or(u16::MAX)
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub look: &'a Look,
    /// Where the terminal's own cursor will rest.
    pub cursor: Option<Position>,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, look: &'a Look) -> Self {
        Self {
            buffer,
            look,
            cursor: None,
        }
    }

    /// Draws `row` with a clear column on each side, so that it can be read on a border.
    pub fn label(&mut self, area: Rect, row: &Row) {
        let inked = Rect::new(
            area.x.saturating_add(row.indent),
            area.y,
            row.width() - row.indent,
            1,
        );
        self.clear(inked.outer(Margin::new(1, 0)));
        self.row(area, row);
    }

    pub fn row(&mut self, area: Rect, row: &Row) {
        row.draw(usize::MAX, area, self.buffer);
    }

    /// Draws as many `rows` as fit, and returns the space under them.
    pub fn rows(&mut self, area: Rect, rows: &[Row]) -> Rect {
        for (line, row) in area.rows().zip(rows) {
            self.row(line, row);
        }
        below(area, height_of(rows))
    }

    /// Draws `spans` at the top left of `area`, and returns their width.
    pub fn left(&mut self, area: Rect, spans: &[Span]) -> u16 {
        let row = self.look.clipped(spans, area.width);
        self.row(area, &row);
        row.width()
    }

    /// Draws `spans` at the top right of `area`, and returns the space left of them.
    pub fn right(&mut self, area: Rect, spans: &[Span]) -> Rect {
        let mut row = self.look.clipped(spans, area.width);
        row.indent = area.width.saturating_sub(row.width());
        self.row(area, &row);
        Rect {
            width: row.indent.saturating_sub(2),
            ..area
        }
    }

    pub fn center(&mut self, area: Rect, spans: &[Span]) {
        self.row(
            area,
            &self.look.clipped(spans, area.width).centered(area.width),
        );
    }

    pub fn rule(&mut self, area: Rect) {
        let rule = self.look.symbols.rule.repeat(area.width.into());
        self.left(area, &[self.look.span(Ink::Rule, rule)]);
    }

    /// Marks, in the margin right of `area`, that there is more above or below.
    pub fn scroll_marks(&mut self, area: Rect, more_above: bool, more_below: bool) {
        let symbols = self.look.symbols;
        let last = area.bottom().saturating_sub(1);
        for (shown, y, mark) in [
            (more_above, area.y, symbols.up),
            (more_below, last, symbols.down),
        ] {
            if shown && !area.is_empty() {
                self.left(
                    Rect::new(area.right(), y, 1, 1),
                    &[self.look.span(Ink::Accent, mark)],
                );
            }
        }
    }

    /// Makes the text in `area` recede, for a dialog to stand out. Pictures stay as they are.
    pub fn fade_text(&mut self, area: Rect) {
        let page = self.look.page;
        let is_block =
            |symbol: &str| symbol.starts_with(|it| ('\u{2580}'..='\u{259f}').contains(&it));
        for at in area.intersection(self.buffer.area).positions() {
            let cell = &mut self.buffer[at];
            let is_on_page = [page.bg, self.look.selection.bg].contains(&Some(cell.bg));
            if is_on_page && !is_block(cell.symbol()) {
                cell.set_style(Style::reset().patch(page).patch(self.look.style(Ink::Rule)));
            }
        }
    }

    /// Clears `area` and draws a border around it, over whatever was there.
    pub fn panel(&mut self, area: Rect, ink: Ink) {
        self.clear(area);
        let border = Block::bordered().border_set(self.look.symbols.border);
        border
            .border_style(self.look.style(ink))
            .render(area, self.buffer);
    }

    fn clear(&mut self, area: Rect) {
        let area = area.intersection(self.buffer.area);
        for y in area.top()..area.bottom() {
            // A wide character just outside would reach into the border.
            let outside = area
                .x
                .checked_sub(1)
                .and_then(|x| self.buffer.cell_mut((x, y)));
            if let Some(cell) = outside.filter(|cell| cell.cell_width() > 1) {
                cell.set_symbol(" ");
            }
        }
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.look.page);
    }
}

//! Rows of text that scroll, with nothing to select.

use ratatui::layout::Rect;

use super::Canvas;
use crate::tui::keys::Move;
use crate::tui::text::Row;

#[derive(Default)]
pub struct Document {
    /// The rows, and the width they were laid out for.
    layout: Option<(Vec<Row>, u16)>,
    top: usize,
    page: usize,
}

impl Document {
    /// A document that opens with its row `top` first, or as near to that as it can.
    pub fn at(top: usize) -> Self {
        Self {
            top,
            ..Self::default()
        }
    }

    /// Scrolls, and returns whether `step` is a move at all.
    pub fn step(&mut self, step: Move) -> bool {
        self.top = match step {
            Move::Up => self.top.saturating_sub(1),
            Move::Down => self.top.saturating_add(1),
            Move::PageUp => self.top.saturating_sub(self.page),
            Move::PageDown => self.top.saturating_add(self.page),
            Move::First => 0,
            Move::Last => usize::MAX,
            _ => return false,
        };
        true
    }

    /// `lay_out` is called only when the width is new.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, lay_out: impl FnOnce() -> Vec<Row>) {
        self.layout.take_if(|(_, width)| *width != area.width);
        let (rows, _) = self.layout.get_or_insert_with(|| (lay_out(), area.width));
        let last_top = rows.len().saturating_sub(area.height.into());
        self.top = self.top.min(last_top);
        self.page = area.height.saturating_sub(1).max(1).into();
        canvas.rows(area, rows.get(self.top..).unwrap_or_default());
        canvas.scroll_marks(area, self.top > 0, self.top < last_top);
    }
}

//! Rows of text that scroll, with nothing to select.

use ratatui::layout::Rect;

use super::{Canvas, Hint};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Keymap, Move};
use crate::tui::text::Row;

#[derive(Default)]
pub struct Document {
    /// The rows, and the width and look they were laid out for.
    layout: Option<(Vec<Row>, (u16, u32))>,
    top: usize,
    page: usize,
    scrolls: bool,
}

impl Document {
    /// A document that opens with its row `top` first, or as near to that as it can.
    pub fn at(top: usize) -> Self {
        Self {
            top,
            ..Self::default()
        }
    }

    /// Whether some rows were out of view.
    pub fn scrolls(&self) -> bool {
        self.scrolls
    }

    pub fn handle(&mut self, gesture: &Gesture) -> Response {
        self.top = match gesture.step() {
            Some(Move::Up) => self.top.saturating_sub(1),
            Some(Move::Down) => self.top.saturating_add(1),
            Some(Move::PageUp) => self.top.saturating_sub(self.page),
            Some(Move::PageDown) => self.top.saturating_add(self.page),
            Some(Move::First) => 0,
            Some(Move::Last) => usize::MAX,
            _ => return Response::Ignored,
        };
        Response::Handled
    }

    pub fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        let scroll = || Hint::moves(keymap, &[Move::Up, Move::Down], "Scroll");
        Vec::from_iter(self.scrolls.then(scroll))
    }

    /// `lay_out` is called only when the width or the look is new.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, lay_out: impl FnOnce() -> Vec<Row>) {
        let shape = (area.width, canvas.look.edition);
        self.layout
            .take_if(|(_, laid_out_for)| *laid_out_for != shape);
        let (rows, _) = self.layout.get_or_insert_with(|| (lay_out(), shape));
        let last_top = rows.len().saturating_sub(area.height.into());
        self.top = self.top.min(last_top);
        self.scrolls = last_top > 0;
        self.page = area.height.saturating_sub(1).max(1).into();
        canvas.rows(area, rows.get(self.top..).unwrap_or_default());
        canvas.scroll_marks(area, self.top > 0, self.top < last_top);
    }
}

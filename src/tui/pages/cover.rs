//! The title screen and the endings: a name, some words and a menu, in the middle.

use std::time::Instant;

use ratatui::layout::{Margin, Rect};

use crate::player::Menu;
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Prompt, above, below, height_of};

/// With fewer rows to spare than this, the heading goes without its ornament.
const ORNAMENT_ROWS: u16 = 2;
/// The most columns of text in a frame.
const FRAMED_WIDTH: u16 = 48;
/// The frame and the space inside it.
const FRAME: Margin = Margin::new(6, 3);

pub struct Cover {
    title: String,
    pub prompt: Prompt,
}

impl Cover {
    pub fn new(menu: &Menu, now: Instant) -> Self {
        Self {
            title: menu.title.clone(),
            prompt: Prompt::centered(menu, now),
        }
    }

    /// The rows that the cover would like, up to `most`.
    pub fn height(&self, look: &Look, width: u16, most: u16) -> u16 {
        let prompt = self.prompt.height(look, width, most);
        let heading = self.heading(look, width, most - prompt);
        prompt.saturating_add(height_of(&heading)).min(most)
    }

    /// Draws it like the cover of a book, if there is room for that.
    pub fn draw_framed(&mut self, canvas: &mut Canvas, area: Rect) {
        let room = area.inner(FRAME);
        let column = room.inner(Margin::new(room.width.saturating_sub(FRAMED_WIDTH) / 2, 0));
        let height = self.height(canvas.look, column.width, area.height);
        if column.width < FRAMED_WIDTH * 2 / 3 || height > column.height {
            return self.draw(canvas, area);
        }
        canvas.panel(middle(column, height).outer(FRAME), Ink::Rule);
        self.draw(canvas, middle(column, height));
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let block = middle(area, self.height(look, area.width, area.height));
        let spare = block.height - self.prompt.height(look, block.width, block.height);
        let rest = canvas.rows(block, &self.heading(look, block.width, spare));
        self.prompt.draw(canvas, rest);
    }

    fn heading(&self, look: &Look, width: u16, room: u16) -> Vec<Row> {
        let mut rows = look.paragraph(Ink::Heading, &self.title, width);
        rows.truncate(room.max(1).into());
        let spare = room.saturating_sub(height_of(&rows));
        if spare >= ORNAMENT_ROWS {
            let wing = look.span(Ink::Rule, look.symbols.rule.repeat(12));
            let ornament = look.span(Ink::Accent, format!(" {} ", look.symbols.ornament));
            rows.push(look.clipped(&[wing.clone(), ornament, wing], width));
        }
        if spare > 0 {
            rows.push(Row::default());
        }
        rows.into_iter().map(|row| row.centered(width)).collect()
    }
}

/// `height` rows of `area`, a little above its middle, which looks like the middle.
fn middle(area: Rect, height: u16) -> Rect {
    above(
        below(area, area.height.saturating_sub(height) * 2 / 5),
        height,
    )
}

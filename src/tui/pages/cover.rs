//! The title screen and the endings: a name, some words and a menu, in the middle.

use std::time::Instant;

use ratatui::layout::Rect;

use crate::player::Menu;
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Prompt, below, height_of};

/// With fewer rows to spare than this, the heading goes without its ornament.
const ORNAMENT_ROWS: u16 = 3;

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

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let height = self.height(look, area.width, area.height);
        // A little above the middle looks like the middle.
        let block = Rect {
            height,
            ..below(area, (area.height - height) * 2 / 5)
        };
        let spare = area.height - self.prompt.height(look, area.width, area.height);
        let rest = canvas.rows(block, &self.heading(look, area.width, spare));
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

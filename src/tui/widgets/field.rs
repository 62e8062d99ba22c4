//! One line of text that the reader types.

use ratatui::buffer::CellWidth;
use ratatui::layout::{Position, Rect};
use terminput::{KeyCode, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

use super::Canvas;
use crate::intake::printable_line;
use crate::tui::gesture::Gesture;
use crate::tui::theme::Ink;

const MAX_FIELD_BYTES: usize = 4096;

/// The text on each side of the cursor.
#[derive(Default)]
pub struct Field {
    before: String,
    after: String,
}

impl Field {
    pub fn with(text: &str) -> Self {
        Self {
            before: text.to_owned(),
            after: String::new(),
        }
    }

    pub fn text(&self) -> String {
        [self.before.as_str(), &self.after].concat()
    }

    /// Edits the text, and returns whether `gesture` was meant for a text field.
    pub fn edit(&mut self, gesture: &Gesture) -> bool {
        let event = match gesture {
            Gesture::Key(press) => press.event,
            Gesture::Paste(text) => {
                self.insert(printable_line(&text.replace('\r', " ")).trim_end());
                return true;
            }
            _ => return false,
        };
        let held = event.modifiers - KeyModifiers::SHIFT;
        let control = held == KeyModifiers::CTRL;
        match (event.code, control) {
            (KeyCode::Char(typed), false) if held.is_empty() => {
                self.insert(&printable_line(&typed.to_string()))
            }
            (KeyCode::Backspace, _) => drop(self.take_previous()),
            (KeyCode::Delete, _) | (KeyCode::Char('d'), true) => drop(self.take_next()),
            (KeyCode::Left, _) => self.after = self.take_previous() + &self.after,
            (KeyCode::Right, _) => {
                let next = self.take_next();
                self.before.push_str(&next);
            }
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                self.after = std::mem::take(&mut self.before) + &self.after
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => *self = Self::with(&self.text()),
            (KeyCode::Char('u'), true) => self.before.clear(),
            (KeyCode::Char('k'), true) => self.after.clear(),
            (KeyCode::Char('w'), true) => {
                let kept = self.before.trim_end().trim_end_matches(|c| c != ' ');
                self.before.truncate(kept.len());
            }
            _ => return false,
        }
        true
    }

    /// Draws `prompt` and as much of the text around the cursor as fits.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, prompt: &str) {
        let look = canvas.look;
        let prompt = format!("{prompt} ");
        let room = area.width.saturating_sub(prompt.cell_width() + 2);
        let mut used = 0;
        let fitting = self
            .before
            .grapheme_indices(true)
            .rev()
            .take_while(|(_, grapheme)| {
                used += grapheme.cell_width();
                used <= room
            });
        let start = fitting.last().map_or(self.before.len(), |(start, _)| start);
        let (_, visible) = self.before.split_at(start);
        let x = area.x + prompt.cell_width() + visible.cell_width();
        let text = [visible, &self.after].concat();
        canvas.left(
            area,
            &[look.span(Ink::Accent, prompt), look.span(Ink::Text, text)],
        );
        canvas.cursor = Some(Position { x, y: area.y }).filter(|&cursor| area.contains(cursor));
    }

    /// Draws the field as a search that found `found` of `total` things.
    pub fn draw_search(&self, canvas: &mut Canvas, area: Rect, found: usize, total: usize) {
        let count = canvas.look.span(Ink::Muted, format!("{found} of {total}"));
        let rest = canvas.right(area, &[count]);
        self.draw(canvas, rest, "Search:");
    }

    fn insert(&mut self, text: &str) {
        let room = MAX_FIELD_BYTES.saturating_sub(self.before.len() + self.after.len());
        self.before
            .push_str(text.split_at(text.floor_char_boundary(room)).0);
    }

    fn take_previous(&mut self) -> String {
        let length = self.before.graphemes(true).next_back().map_or(0, str::len);
        self.before.split_off(self.before.len() - length)
    }

    fn take_next(&mut self) -> String {
        let length = self.after.graphemes(true).next().map_or(0, str::len);
        self.after.drain(..length).collect()
    }
}

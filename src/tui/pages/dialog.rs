//! A menu in a box: the game menu and confirmations.

use std::time::Instant;

use ratatui::buffer::CellWidth;
use ratatui::layout::{Constraint, Margin, Rect};

use crate::player::Menu;
use crate::tui::theme::Ink;
use crate::tui::widgets::{Canvas, Prompt};

const MIN_WIDTH: u16 = 26;
const MAX_WIDTH: u16 = 52;
/// The border and the space inside it, on each side.
const SIDE: u16 = 3;
/// The fewest columns worth leaving beside the box, on both sides together.
const MIN_BESIDE: u16 = 12;

pub struct Dialog {
    title: String,
    /// The columns that its contents would like.
    width: u16,
    pub prompt: Prompt,
}

impl Dialog {
    pub fn new(menu: &Menu, now: Instant) -> Self {
        let prompt = Prompt::centered(menu, now);
        let texts = menu
            .text
            .lines()
            .chain([menu.title.as_str()])
            .map(str::cell_width);
        let widest = texts.chain(prompt.menu().map(|menu| menu.width())).max();
        Self {
            title: menu.title.clone(),
            width: widest.unwrap_or(0).clamp(MIN_WIDTH, MAX_WIDTH),
            prompt,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        // On a narrow screen, the scraps of text beside the box would only be noise.
        let room = area.width.saturating_sub(2 * SIDE);
        let width = if room < self.width + MIN_BESIDE {
            room
        } else {
            self.width
        };
        let height = self
            .prompt
            .height(look, width, area.height.saturating_sub(2));
        let edge = if height + 4 <= area.height { 2 } else { 1 };
        let frame = area.centered(
            Constraint::Length(width + 2 * SIDE),
            Constraint::Length(height + 2 * edge),
        );
        canvas.fade_text(area);
        canvas.panel(frame, Ink::Accent);
        canvas.center(
            frame.inner(Margin::new(2, 0)),
            &[look.span(Ink::Heading, format!(" {} ", self.title))],
        );
        self.prompt
            .draw(canvas, frame.inner(Margin::new(SIDE, edge)));
    }
}

//! The error screen: what went wrong, and the ways on.

use std::time::Instant;

use ratatui::layout::Rect;

use super::Sheet;
use crate::player::Menu;
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::Keymap;
use crate::tui::widgets::{Canvas, Hint, Prompt};

pub struct Failure {
    title: String,
    prompt: Prompt,
}

impl Failure {
    pub fn new(menu: &Menu, now: Instant) -> Self {
        let untitled = Menu {
            title: String::new(),
            ..menu.clone()
        };
        Self {
            title: menu.title.clone(),
            prompt: Prompt::titled(&untitled, now),
        }
    }
}

impl Sheet for Failure {
    fn title(&self) -> &str {
        &self.title
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        self.prompt.draw(canvas, area);
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        self.prompt.handle(gesture)
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        self.prompt.hints(keymap)
    }

    fn prompt(&self) -> Option<&Prompt> {
        Some(&self.prompt)
    }
}

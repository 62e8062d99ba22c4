//! The author's console: what was typed and answered, above a line to type on.

use ratatui::layout::Rect;

use super::Sheet;
use crate::player::{Action, Screen};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Key, Keymap, Move};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Document, Field, Hint, below};

pub struct Inspector {
    /// What was typed, and the reply.
    exchanges: Vec<(String, String)>,
    document: Document,
    field: Field,
    /// How many exchanges back the line in the field was recalled from.
    recalled: usize,
}

impl Inspector {
    pub fn new(exchanges: &[(String, String)]) -> Self {
        Self {
            exchanges: exchanges.to_vec(),
            document: Document::at(usize::MAX),
            field: Field::default(),
            recalled: 0,
        }
    }

    fn recall(&mut self, back: usize) {
        let typed = self.exchanges.iter().rev().map(|(typed, _)| typed.as_str());
        let earlier = [""]
            .into_iter()
            .chain(typed.filter(|typed| !typed.is_empty()))
            .nth(back);
        if let Some(line) = earlier {
            (self.field, self.recalled) = (Field::with(line), back);
        }
    }
}

impl Sheet for Inspector {
    fn title(&self) -> &str {
        "Inspector"
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let height = area.height.saturating_sub(2);
        self.document.draw(canvas, Rect { height, ..area }, || {
            rows(&self.exchanges, look, area.width)
        });
        canvas.rule(below(area, height));
        self.field
            .draw(canvas, below(area, height + 1), look.symbols.chosen);
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        match (gesture.key(), gesture.step()) {
            (Some(Key::ENTER), _) => {
                self.recalled = 0;
                return Response::Act(Action::Inspect(std::mem::take(&mut self.field).text()));
            }
            _ if self.field.edit(gesture) => {}
            (Some(_), Some(Move::Up)) => self.recall(self.recalled + 1),
            (Some(_), Some(Move::Down)) => self.recall(self.recalled.saturating_sub(1)),
            _ => return self.document.handle(gesture),
        }
        Response::Handled
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        vec![
            Hint::key(Key::ENTER, "Run"),
            Hint::moves(keymap, &[Move::Up, Move::Down], "Recall"),
            Hint::moves(keymap, &[Move::PageUp, Move::PageDown], "Scroll"),
        ]
    }

    fn refresh(&mut self, screen: &Screen) -> bool {
        let Screen::Inspector(exchanges) = screen else {
            return false;
        };
        *self = Self {
            field: std::mem::take(&mut self.field),
            ..Self::new(exchanges)
        };
        true
    }
}

fn rows(exchanges: &[(String, String)], look: &Look, width: u16) -> Vec<Row> {
    let blocks = exchanges.iter().map(|(typed, reply)| {
        let typed = if typed.is_empty() {
            String::new()
        } else {
            format!("{} {typed}", look.symbols.chosen)
        };
        [
            look.paragraph(Ink::Accent, &typed, width),
            look.paragraph(Ink::Text, reply, width),
        ]
        .concat()
    });
    blocks.collect::<Vec<_>>().join(&Row::default())
}

//! Every key and what it does, from the same tables that the keys come from.

use ratatui::buffer::CellWidth;
use ratatui::layout::Rect;

use super::Sheet;
use crate::player::Command;
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Key, Keymap, MOVES};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Document, Hint};

const MOUSE: [(&str, &str); 4] = [
    ("Click", "Go on, or pick what is clicked."),
    ("Wheel", "Show the lines so far, or scroll."),
    ("Right click", "Open or close the menu."),
    ("Middle click", "Hide the text."),
];

const FIXED: [(Key, &str); 3] = [
    (Key::QUIT, "Quit at once. Your place is kept."),
    (Key::SUSPEND, "Suspend; fg brings the story back."),
    (Key::REDRAW, "Draw the screen again."),
];

pub struct Help {
    keymap: Keymap,
    document: Document,
}

impl Help {
    pub fn new(keymap: &Keymap) -> Self {
        Self {
            keymap: keymap.clone(),
            document: Document::default(),
        }
    }
}

impl Sheet for Help {
    fn title(&self) -> &str {
        "Help"
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        self.document
            .draw(canvas, area, || rows(&self.keymap, look, area.width));
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        self.document.handle(gesture)
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        self.document.hints(keymap)
    }
}

fn rows(keymap: &Keymap, look: &Look, width: u16) -> Vec<Row> {
    let labels = |keys: Vec<Key>| {
        keys.iter()
            .map(|key| key.label(look.symbols))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let commands = Command::ALL
        .iter()
        .filter(|command| command.action().is_some());
    let commands = commands.map(|&command| {
        (
            labels(keymap.commands().keys(command).collect()),
            command.info().help,
        )
    });
    let moves = MOVES.map(|(step, _, help, _)| (labels(keymap.moves().keys(step).collect()), help));
    let digits = ("1-9".to_owned(), "Pick by number.");
    let sections: [(&str, Vec<(String, &str)>); 4] = [
        ("Reading", commands.collect()),
        ("In lists", [digits].into_iter().chain(moves).collect()),
        (
            "Mouse",
            MOUSE.map(|(button, help)| (button.to_owned(), help)).into(),
        ),
        (
            "Always",
            FIXED
                .map(|(key, help)| (key.label(look.symbols), help))
                .into(),
        ),
    ];
    let keys = sections.iter().flat_map(|(_, entries)| entries);
    let column = keys
        .map(|(keys, _)| keys.cell_width() + 2)
        .max()
        .unwrap_or(0)
        .min(width / 2);
    let blocks = sections.map(|(heading, entries)| {
        let mut rows = look.paragraph(Ink::Accent, heading, width);
        for (keys, help) in entries.into_iter().filter(|(keys, _)| !keys.is_empty()) {
            let gap = " ".repeat(column.saturating_sub(keys.cell_width()).max(1).into());
            rows.extend(look.hanging(
                &[look.span(Ink::Name, keys + &gap)],
                &[look.span(Ink::Text, help)],
                width,
            ));
        }
        rows
    });
    blocks.join(&Row::default())
}

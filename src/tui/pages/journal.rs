//! The quests that have started, and the lore that was read.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::Sheet;
use crate::player::{Journal, JournalQuest, Standing};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::Keymap;
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Document, Hint};

pub struct JournalSheet {
    journal: Journal,
    document: Document,
}

impl JournalSheet {
    pub fn new(journal: &Journal) -> Self {
        Self {
            journal: journal.clone(),
            document: Document::default(),
        }
    }
}

impl Sheet for JournalSheet {
    fn title(&self) -> &str {
        "Journal"
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        self.document
            .draw(canvas, area, || rows(&self.journal, look, area.width));
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        self.document.handle(gesture)
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        self.document.hints(keymap)
    }
}

fn rows(journal: &Journal, look: &Look, width: u16) -> Vec<Row> {
    let quests = journal
        .quests
        .iter()
        .map(|quest| quest_rows(quest, look, width));
    let lore = journal.lore.iter().map(|entry| {
        let lines = entry.lines.iter();
        let lines = lines.flat_map(|line| {
            look.hanging(&[Span::raw("  ")], &[look.span(Ink::Text, line)], width)
        });
        look.paragraph(Ink::Name, &entry.title, width)
            .into_iter()
            .chain(lines)
            .collect()
    });
    let mut blocks: Vec<Vec<Row>> = Vec::new();
    for (heading, entries) in [
        ("Quests", quests.collect::<Vec<_>>()),
        ("Lore", lore.collect()),
    ] {
        if !entries.is_empty() {
            blocks.push(look.paragraph(Ink::Accent, heading, width));
            blocks.extend(entries);
        }
    }
    if blocks.is_empty() {
        return look.paragraph(
            Ink::Muted,
            "Quests you start and lore you read will be listed here.",
            width,
        );
    }
    blocks.join(&Row::default())
}

fn quest_rows(quest: &JournalQuest, look: &Look, width: u16) -> Vec<Row> {
    let mut rows = marked(
        "",
        look.span(Ink::Name, &quest.title),
        quest.standing,
        false,
        look,
        width,
    );
    for objective in &quest.objectives {
        let ink = if objective.standing == Standing::Open {
            Ink::Text
        } else {
            Ink::Muted
        };
        let title = look.span(ink, &objective.title);
        rows.extend(marked(
            "  ",
            title,
            objective.standing,
            objective.optional,
            look,
            width,
        ));
    }
    rows
}

fn marked(
    indent: &str,
    title: Span,
    standing: Standing,
    optional: bool,
    look: &Look,
    width: u16,
) -> Vec<Row> {
    let [open, done, failed] = look.symbols.standings;
    let (mark, ink) = match standing {
        Standing::Open => (open, Ink::Accent),
        Standing::Done => (done, Ink::Muted),
        Standing::Failed => (failed, Ink::Warning),
    };
    let note = match standing {
        Standing::Open if optional => " (optional)".to_owned(),
        Standing::Open => String::new(),
        _ => format!(" ({})", standing.in_words()),
    };
    look.hanging(
        &[look.span(ink, format!("{indent}{mark} "))],
        &[title, look.span(Ink::Muted, note)],
        width,
    )
}

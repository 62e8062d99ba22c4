//! A numbered list of things to pick: a choice, the idle menu, or any screen's menu.

use std::time::Instant;

use ratatui::buffer::CellWidth;
use ratatui::layout::Rect;

use super::{Canvas, Field, Hint, Picker, below, height_of};
use crate::player::{Action, Command, Menu};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Key, Keymap, Move};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};

/// How many items have a digit. A longer list can be filtered.
const DIGITS: usize = 9;

/// One item.
pub struct Entry {
    pub label: String,
    /// What picking it does, or why it cannot be picked.
    pub action: Result<Action, &'static str>,
}

pub struct MenuList {
    entries: Vec<Entry>,
    /// The entries that the filter lets through.
    listed: Vec<usize>,
    picker: Picker,
    filter: Option<Field>,
    opened: Instant,
}

impl MenuList {
    pub fn new(entries: Vec<Entry>, selected: usize, now: Instant) -> Self {
        Self {
            listed: (0..entries.len()).collect(),
            picker: Picker::at(selected),
            filter: None,
            opened: now,
            entries,
        }
    }

    pub fn of(menu: &Menu, now: Instant) -> Self {
        let entries = menu.items.iter().map(|item| Entry {
            label: item.label.clone(),
            action: Ok(item.action.clone()),
        });
        Self::new(entries.collect(), menu.selected, now)
    }

    pub fn opened(&self) -> Instant {
        self.opened
    }

    pub fn label_of(&self, action: &Action) -> Option<&str> {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry.action.as_ref() == Ok(action))?;
        Some(&entry.label)
    }

    pub fn handle(&mut self, gesture: &Gesture) -> Response {
        if self.edit_filter(gesture) {
            return Response::Handled;
        }
        let count = self.listed.len();
        let digit = gesture
            .key()
            .and_then(Key::character)
            .and_then(|typed| typed.to_digit(10));
        match (gesture, gesture.step(), digit) {
            _ if self.picker.click(gesture) || gesture.step() == Some(Move::Pick) => {
                self.pick(self.picker.selected, Response::Pick)
            }
            (.., Some(digit @ 1..)) => self.pick(digit as usize - 1, Response::Act),
            // With nothing to scroll, these open the history.
            (Gesture::Wheel(_), ..) | (_, Some(Move::PageUp), _) if !self.picker.scrolls(count) => {
                Response::Ignored
            }
            (_, Some(step), _) if self.picker.step(step, count) => Response::Handled,
            _ if self.can_filter() && gesture.command() == Some(Command::Search) => {
                self.filter = Some(Field::default());
                Response::Handled
            }
            _ if gesture.command() == Some(Command::Advance) => Response::Handled,
            _ => Response::Ignored,
        }
    }

    pub fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        let mut hints = vec![
            Hint::moves(keymap, &[Move::Pick], "Choose"),
            Hint::moves(keymap, &[Move::Up, Move::Down], "Move"),
        ];
        if self.can_filter() {
            hints.push(Hint::command(keymap, Command::Search));
        }
        hints
    }

    /// The columns that the widest item takes, with its pointer, its number and a margin.
    pub fn width(&self) -> u16 {
        let widest = self
            .entries
            .iter()
            .map(|entry| entry.label.cell_width())
            .max();
        widest.unwrap_or(0).saturating_add(7)
    }

    /// The rows that the list would like, up to `most`.
    pub fn height(&self, look: &Look, width: u16, most: u16) -> u16 {
        let first = self.entries.iter().take(most.into());
        let heights = first.map(|entry| height_of(&rows(entry, None, false, look, width)));
        heights
            .fold(u16::from(self.filter.is_some()), u16::saturating_add)
            .min(most)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let list = below(area, self.filter.is_some().into());
        self.picker
            .draw(canvas, list, self.listed.len(), |index, selected| {
                let digit = (index < DIGITS && self.filter.is_none()).then_some(index + 1);
                let entry = self
                    .listed
                    .get(index)
                    .and_then(|&entry| self.entries.get(entry));
                entry
                    .map(|entry| rows(entry, digit, selected, look, area.width))
                    .unwrap_or_default()
            });
        if let Some(filter) = &self.filter {
            filter.draw_search(canvas, area, self.listed.len(), self.entries.len());
        }
    }

    fn can_filter(&self) -> bool {
        self.entries.len() > DIGITS
    }

    fn edit_filter(&mut self, gesture: &Gesture) -> bool {
        let Some(filter) = &mut self.filter else {
            return false;
        };
        if gesture.key() == Some(Key::ESC) {
            self.filter = None;
        } else if !filter.edit(gesture) {
            return false;
        }
        let wanted = self
            .filter
            .as_ref()
            .map(Field::text)
            .unwrap_or_default()
            .to_lowercase();
        let entries = self.entries.iter().enumerate();
        let matching = entries.filter(|(_, entry)| entry.label.to_lowercase().contains(&wanted));
        self.listed = matching.map(|(index, _)| index).collect();
        self.picker = Picker::default();
        true
    }

    fn pick(&mut self, index: usize, respond: fn(Action) -> Response) -> Response {
        let Some(entry) = self
            .listed
            .get(index)
            .and_then(|&entry| self.entries.get(entry))
        else {
            return Response::Handled;
        };
        self.picker.select(index);
        entry.action.clone().map_or(Response::Handled, respond)
    }
}

fn rows(entry: &Entry, digit: Option<usize>, selected: bool, look: &Look, width: u16) -> Vec<Row> {
    let (ink, number) = match (&entry.action, digit) {
        (Err(_), _) => (Ink::Muted, look.symbols.closed.to_owned()),
        (Ok(_), digit) => (
            if selected { Ink::Selected } else { Ink::Text },
            digit.map_or_else(|| " ".to_owned(), |digit| digit.to_string()),
        ),
    };
    let note = entry
        .action
        .as_ref()
        .err()
        .map(|note| format!(" ({note})"))
        .unwrap_or_default();
    look.hanging(
        &[look.span(Ink::Muted, number + "  ")],
        &[look.span(ink, &entry.label), look.span(Ink::Muted, note)],
        Picker::item_width(width),
    )
}

//! The lines so far, to scroll, search and hear again.

use ratatui::layout::Rect;
use ratatui::style::Modifier;

use super::Sheet;
use crate::player::{Action, Command, LineView};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Key, Keymap, Move};
use crate::tui::story::line_rows;
use crate::tui::text::{Row, find_graphemes};
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Field, Hint, Picker, below};

pub struct Backlog {
    lines: Vec<LineView>,
    /// The lines that match the search.
    listed: Vec<usize>,
    picker: Picker,
    search: Option<Field>,
}

impl Backlog {
    pub fn new(lines: &[LineView], searching: bool) -> Self {
        // All of these have been read, so the tint would say nothing.
        let untinted = |line: &LineView| LineView {
            read: false,
            ..line.clone()
        };
        Self {
            lines: lines.iter().map(untinted).collect(),
            listed: (0..lines.len()).collect(),
            picker: Picker::at(lines.len().saturating_sub(1)),
            search: searching.then(Field::default),
        }
    }

    fn query(&self) -> String {
        self.search.as_ref().map(Field::text).unwrap_or_default()
    }

    fn selected(&self) -> Option<&LineView> {
        self.lines.get(*self.listed.get(self.picker.selected)?)
    }

    fn search_again(&mut self) {
        let query = self.query();
        let matching = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| line.matches(&query));
        self.listed = matching.map(|(index, _)| index).collect();
        self.picker = Picker::at(self.listed.len().saturating_sub(1));
    }

    /// Lists every line again, with the one that was found still selected.
    fn end_search(&mut self) {
        let found = self.listed.get(self.picker.selected).copied();
        self.search = None;
        self.search_again();
        self.picker.select(found.unwrap_or(self.picker.selected));
    }

    fn replay(&self) -> Response {
        match self.selected().filter(|line| line.has_voice) {
            Some(line) => Response::Act(Action::ReplayVoice(Some(line.voice_key.clone()))),
            None => Response::Handled,
        }
    }
}

impl Sheet for Backlog {
    fn title(&self) -> &str {
        "History"
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (look, query) = (canvas.look, self.query());
        let list = below(area, if self.search.is_some() { 2 } else { 0 });
        if self.listed.is_empty() {
            let nothing = if self.lines.is_empty() {
                "Nothing has been said yet."
            } else {
                "No line matches."
            };
            canvas.left(list, &[look.span(Ink::Muted, nothing)]);
        }
        self.picker
            .draw(canvas, list, self.listed.len(), |index, _| {
                let line = self
                    .listed
                    .get(index)
                    .and_then(|&line| self.lines.get(line));
                line.map(|line| rows(line, &query, look, Picker::item_width(area.width)))
                    .unwrap_or_default()
            });
        if let Some(search) = &self.search {
            search.draw_search(canvas, area, self.listed.len(), self.lines.len());
        }
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        if let Some(search) = &mut self.search {
            if matches!(gesture.key(), Some(Key::ESC | Key::ENTER)) {
                self.end_search();
                return Response::Handled;
            }
            if search.edit(gesture) {
                self.search_again();
                return Response::Handled;
            }
        }
        match (gesture.step(), gesture.command()) {
            _ if self.picker.click(gesture) => self.replay(),
            (Some(Move::Pick), _) | (_, Some(Command::Voice)) => self.replay(),
            (Some(step), _) if self.picker.step(step, self.listed.len()) => Response::Handled,
            (_, Some(Command::Search)) => {
                self.search = Some(Field::default());
                Response::Handled
            }
            _ => Response::Ignored,
        }
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        let scroll = Hint::moves(keymap, &[Move::Up, Move::Down], "Scroll");
        if self.search.is_some() {
            return vec![Hint::key(Key::ENTER, "Go to line"), scroll];
        }
        let mut hints = vec![scroll, Hint::command(keymap, Command::Search)];
        if self.selected().is_some_and(|line| line.has_voice) {
            hints.push(Hint::moves(keymap, &[Move::Pick], "Play voice"));
        }
        hints
    }
}

fn rows(line: &LineView, query: &str, look: &Look, width: u16) -> Vec<Row> {
    // Two columns are kept for the mark of a voiced line.
    let mut rows = line_rows(line, look, width.saturating_sub(2));
    for found in find_graphemes(&line.text, query) {
        for row in rows.iter_mut().filter(|row| row.end > 0) {
            row.mark(&found, Modifier::REVERSED.into());
        }
    }
    if let Some(first) = rows.first_mut().filter(|_| line.has_voice) {
        first.append(Row::unwrapped(&[
            look.span(Ink::Muted, format!(" {}", look.symbols.sound))
        ]));
    }
    rows.push(Row::default());
    rows
}

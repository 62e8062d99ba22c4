//! The bottom row: the keys that work now. Each can be clicked too.

use ratatui::buffer::CellWidth;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;

use super::Canvas;
use crate::player::Command;
use crate::tui::keys::{Key, Keymap, Move};
use crate::tui::theme::Ink;

const GAP: u16 = 2;

/// Keys and what they do.
pub struct Hint {
    keys: Vec<Key>,
    label: &'static str,
}

impl Hint {
    pub fn key(key: Key, label: &'static str) -> Self {
        Self {
            keys: vec![key],
            label,
        }
    }

    pub fn command(keymap: &Keymap, command: Command) -> Self {
        Self::relabelled(keymap, command, command.info().label)
    }

    pub fn relabelled(keymap: &Keymap, command: Command, label: &'static str) -> Self {
        Self {
            keys: keymap.commands().keys(command).take(1).collect(),
            label,
        }
    }

    pub fn moves(keymap: &Keymap, moves: &[Move], label: &'static str) -> Self {
        let keys = moves
            .iter()
            .filter_map(|&step| keymap.moves().keys(step).next());
        Self {
            keys: keys.collect(),
            label,
        }
    }
}

/// What the bar should hold, each side in order of importance.
#[derive(Default)]
pub struct Hints {
    pub left: Vec<Hint>,
    /// These come first when room is short.
    pub right: Vec<Hint>,
}

/// Remembers where each key was drawn.
#[derive(Default)]
pub struct KeyBar {
    drawn: Vec<(Rect, Key)>,
}

impl KeyBar {
    pub fn key_at(&self, position: Position) -> Option<Key> {
        self.drawn
            .iter()
            .find(|(area, _)| area.contains(position))
            .map(|(_, key)| *key)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, hints: &Hints) {
        self.drawn.clear();
        let mut free = area;
        let from_right = hints.right.iter().rev().map(|hint| (hint, true));
        for (hint, on_right) in from_right.chain(hints.left.iter().map(|hint| (hint, false))) {
            let look = canvas.look;
            let labels: Vec<_> = hint
                .keys
                .iter()
                .map(|key| key.label(look.symbols))
                .collect();
            let are_signs = labels.iter().all(|label| !label.is_ascii());
            let keys = labels.join(if are_signs { "" } else { "/" });
            let width = keys.cell_width() + 1 + hint.label.cell_width();
            let Some(&key) = hint.keys.last().filter(|_| width <= free.width) else {
                continue;
            };
            let x = if on_right {
                free.right() - width
            } else {
                free.x
            };
            let place = Rect { x, width, ..free };
            let label = look.span(Ink::Muted, format!(" {}", hint.label));
            canvas.left(place, &[look.span(Ink::Muted, keys).bold(), label]);
            self.drawn.push((place, key));
            free.width = free.width.saturating_sub(width + GAP);
            free.x += if on_right { 0 } else { width + GAP };
        }
    }
}

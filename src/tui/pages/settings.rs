//! The settings, each stepped through its values and applied at once.

use ratatui::buffer::CellWidth;
use ratatui::layout::Rect;

use super::Sheet;
use crate::player::{Action, Screen, SettingRow};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Keymap, Move};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Hint, Picker, below, height_of};

/// The rows kept under the list for the selected setting's sentence, with the gap above it.
const HELP_ROWS: u16 = 3;

pub struct SettingsSheet {
    rows: Vec<SettingRow>,
    picker: Picker,
    /// The column that the marks for stepping back were drawn in.
    decrease_x: u16,
}

impl SettingsSheet {
    pub fn new(rows: &[SettingRow]) -> Self {
        Self {
            rows: rows.to_vec(),
            picker: Picker::default(),
            decrease_x: 0,
        }
    }

    fn stepped(&self, forward: bool) -> Response {
        let set = |row: &SettingRow| Action::Set(row.setting, row.stepped(forward).to_owned());
        self.rows
            .get(self.picker.selected)
            .map(set)
            .map_or(Response::Handled, Response::Act)
    }
}

impl Sheet for SettingsSheet {
    fn title(&self) -> &str {
        "Settings"
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (look, width) = (canvas.look, Picker::item_width(area.width));
        let labels = self
            .rows
            .iter()
            .map(|row| row.setting.label().cell_width() + 1);
        let column = labels.max().unwrap_or(0).max(width / 3);
        self.decrease_x = area.right() - width + column;
        let height = height_of(&self.rows).min(area.height.saturating_sub(HELP_ROWS).max(1));
        self.picker.draw(
            canvas,
            Rect { height, ..area },
            self.rows.len(),
            |index, selected| {
                Vec::from_iter(
                    self.rows
                        .get(index)
                        .map(|setting| row(setting, selected, column, look, width)),
                )
            },
        );
        if let Some(selected) = self.rows.get(self.picker.selected) {
            let help = look.paragraph(Ink::Muted, selected.setting.help(), area.width);
            let gap = u16::from(height_of(&help) < HELP_ROWS);
            canvas.rows(below(area, height + gap), &help);
        }
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        let was_clicked = self.picker.click(gesture);
        match (gesture, gesture.step()) {
            (Gesture::Click(at), _) if was_clicked && at.x >= self.decrease_x => {
                self.stepped(at.x > self.decrease_x + 1)
            }
            (Gesture::Click(_), _) => Response::Handled,
            (_, Some(Move::Decrease)) => self.stepped(false),
            (_, Some(Move::Increase | Move::Pick)) => self.stepped(true),
            (_, step) => Response::handled_if(
                step.is_some_and(|step| self.picker.step(step, self.rows.len())),
            ),
        }
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        vec![
            Hint::moves(keymap, &[Move::Decrease, Move::Increase], "Change"),
            Hint::moves(keymap, &[Move::Up, Move::Down], "Move"),
        ]
    }

    fn refresh(&mut self, screen: &Screen) -> bool {
        let Screen::Settings(rows) = screen else {
            return false;
        };
        self.rows.clone_from(rows);
        true
    }
}

fn row(setting: &SettingRow, selected: bool, column: u16, look: &Look, width: u16) -> Row {
    let ink = if selected { Ink::Selected } else { Ink::Text };
    let mark = |mark| look.span(Ink::Accent, if selected { mark } else { " " });
    let label = setting.setting.label();
    let spans = [
        look.span(ink, label),
        look.span(
            Ink::Text,
            " ".repeat(column.saturating_sub(label.cell_width()).into()),
        ),
        mark(look.symbols.decrease),
        look.span(ink, format!(" {} ", setting.value)),
        mark(look.symbols.increase),
    ];
    look.clipped(&spans, width)
}

//! The settings, each stepped through its values and applied at once.

use ratatui::buffer::CellWidth;
use ratatui::layout::Rect;

use super::Sheet;
use crate::player::{Action, Screen, Setting, SettingRow};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Keymap, Move};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Hint, Picker, above, below, height_of};

/// The rows kept under the list for the selected setting's sentence, with the gap above it.
const HELP_ROWS: u16 = 3;
/// Where there is room, a gap after each of these sets the settings in groups.
const GROUP_ENDS: [Setting; 3] = [Setting::SkipMode, Setting::Voice, Setting::ReorderRtl];
/// The columns for a value and its marks, left of its gauge or its alternatives.
const VALUE_WIDTH: u16 = 19;
const GAUGE_WIDTH: u16 = 20;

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
        let room = area.height.saturating_sub(HELP_ROWS).max(1);
        let grouped = height_of(&self.rows) + height_of(&GROUP_ENDS);
        let height = if grouped <= room {
            grouped
        } else {
            height_of(&self.rows).min(room)
        };
        self.picker.draw(
            canvas,
            above(area, height),
            self.rows.len(),
            |index, selected| {
                let Some(setting) = self.rows.get(index) else {
                    return Vec::new();
                };
                let gap =
                    (height == grouped && GROUP_ENDS.contains(&setting.setting)).then(Row::default);
                [row(setting, selected, column, look, width)]
                    .into_iter()
                    .chain(gap)
                    .collect()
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
    let (mut row, mut range) = (look.clipped(&spans, width), range(setting, look));
    range.indent = (column + VALUE_WIDTH).saturating_sub(row.width()).max(1);
    if column + VALUE_WIDTH + GAUGE_WIDTH <= width {
        row.append(range);
        row.clip(width, look.symbols.ellipsis);
    }
    row
}

/// A gauge for a number, and the alternatives for a word.
fn range(setting: &SettingRow, look: &Look) -> Row {
    let choices = &setting.choices;
    let is_number = choices
        .first()
        .is_some_and(|first| first.parse::<f64>().is_ok());
    if !is_number {
        let alternatives = choices.join(&format!(" {} ", look.symbols.dot));
        return Row::unwrapped(&[look.span(Ink::Muted, alternatives)]);
    }
    let number = |text: &String| text.parse().unwrap_or(f64::INFINITY);
    let lower = choices
        .iter()
        .filter(|choice| number(choice) < number(&setting.value))
        .count();
    Row::unwrapped(&look.gauge(lower as f32 / (choices.len() - 1) as f32, GAUGE_WIDTH))
}

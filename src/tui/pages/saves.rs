//! The save and load screens: each slot's label, time, place and last line, and its picture.

use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::Sheet;
use crate::player::{Action, SavesPurpose, SavesScreen, Screen, SlotRow};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Keymap, Move};
use crate::tui::stage::Thumbnail;
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Hint, Picker, ROOMY};

const THUMBNAIL_SIZE: (u16, u16) = (28, 8);
/// A narrower screen needs all its room for the list.
const MIN_WIDTH_WITH_THUMBNAIL: u16 = 80;

pub struct Saves {
    saves: SavesScreen,
    picker: Picker,
    /// The picture that was decoded last, and its row.
    thumbnail: Option<(usize, Option<Thumbnail>)>,
}

impl Saves {
    pub fn new(saves: &SavesScreen) -> Self {
        Self {
            saves: saves.clone(),
            picker: Picker::at(saves.selected),
            thumbnail: None,
        }
    }

    fn selected(&self) -> Option<&SlotRow> {
        self.saves.rows.get(self.picker.selected)
    }

    fn draw_thumbnail(&mut self, canvas: &mut Canvas, area: Rect) {
        let selected = self.picker.selected;
        let png = self
            .selected()
            .and_then(|row| row.save.as_ref()?.thumbnail.clone());
        self.thumbnail.take_if(|(row, _)| *row != selected);
        let decode = || {
            (
                selected,
                png.and_then(|png| Thumbnail::decode(&png, canvas.look.depth)),
            )
        };
        if let (_, Some(thumbnail)) = &*self.thumbnail.get_or_insert_with(decode) {
            thumbnail.render(area, canvas.buffer);
        }
    }
}

impl Sheet for Saves {
    fn title(&self) -> &str {
        match self.saves.purpose {
            SavesPurpose::Save => "Save",
            SavesPurpose::Load => "Load",
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, mut area: Rect) {
        let look = canvas.look;
        let mut saves = self.saves.rows.iter().filter_map(|row| row.save.as_ref());
        let can_show_pictures = area.width >= MIN_WIDTH_WITH_THUMBNAIL && look.can_draw_pictures();
        if can_show_pictures && saves.any(|save| save.thumbnail.is_some()) {
            let (width, height) = THUMBNAIL_SIZE;
            self.draw_thumbnail(
                canvas,
                Rect::new(area.right() - width, area.y, width, height.min(area.height)),
            );
            area.width -= width + 3;
        }
        if self.saves.rows.is_empty() {
            canvas.left(area, &[look.span(Ink::Muted, "There are no saves yet.")]);
        }
        let (slots, width) = (&self.saves.rows, Picker::item_width(area.width));
        self.picker
            .draw(canvas, area, slots.len(), |index, selected| {
                let Some(slot) = slots.get(index) else {
                    return Vec::new();
                };
                let gap = (slot.save.is_some() && area.height >= ROOMY).then(Row::default);
                rows(slot, selected, look, width)
                    .into_iter()
                    .chain(gap)
                    .collect()
            });
    }

    fn handle(&mut self, gesture: &Gesture) -> Response {
        let picks = self.picker.click(gesture) || gesture.step() == Some(Move::Pick);
        match (self.selected(), gesture.step()) {
            (Some(row), _) if picks => Response::Act(row.action.clone()),
            (Some(row), Some(Move::Delete)) if row.save.is_some() => {
                Response::Act(Action::DeleteSlot(row.slot))
            }
            (_, step) => Response::handled_if(
                step.is_some_and(|step| self.picker.step(step, self.saves.rows.len())),
            ),
        }
    }

    fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        let Some(row) = self.selected() else {
            return Vec::new();
        };
        let pick = if self.saves.purpose == SavesPurpose::Save {
            "Save"
        } else {
            "Load"
        };
        let delete = row
            .save
            .as_ref()
            .map(|_| Hint::moves(keymap, &[Move::Delete], "Delete"));
        let step = Hint::moves(keymap, &[Move::Up, Move::Down], "Move");
        [Hint::moves(keymap, &[Move::Pick], pick)]
            .into_iter()
            .chain(delete)
            .chain([step])
            .collect()
    }

    fn refresh(&mut self, screen: &Screen) -> bool {
        match screen {
            Screen::Saves(saves) if saves.purpose == self.saves.purpose => {
                (self.saves, self.thumbnail) = (saves.clone(), None);
                true
            }
            _ => false,
        }
    }
}

fn rows(slot: &SlotRow, selected: bool, look: &Look, width: u16) -> Vec<Row> {
    let name = |ink| {
        look.span(
            if selected { Ink::Selected } else { ink },
            format!("{:<10}  ", slot.slot.label()),
        )
    };
    let Some(save) = &slot.save else {
        return vec![look.clipped(&[name(Ink::Text), look.span(Ink::Muted, "empty")], width)];
    };
    let outdated = save
        .caveat()
        .map(|caveat| look.span(Ink::Warning, format!("  {caveat}")));
    let about = look.span(
        Ink::Text,
        format!(
            "  {}",
            save.whereabouts().join(&format!(" {} ", look.symbols.dot))
        ),
    );
    let details = [
        about,
        look.span(Ink::Muted, format!("  {}", save.last_line)),
    ];
    let details = outdated
        .into_iter()
        .chain(details)
        .filter(|span| !span.content.trim().is_empty());
    let heading = look.clipped(
        &[name(Ink::Name), look.span(Ink::Muted, &save.saved_at)],
        width,
    );
    [heading]
        .into_iter()
        .chain(details.map(|span| look.clipped(&[span], width)))
        .collect()
}

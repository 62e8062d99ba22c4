//! Puts one frame together: the page or the story, any dialog over it, messages and the key bar.

use std::time::Instant;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};

use super::scene::Scene;
use super::{Ui, chrome};
use crate::player::{Notice, NoticeKind, Phase, Screen};
use crate::tui::pages::{Page, Sheet};
use crate::tui::theme::Ink;
use crate::tui::widgets::{Canvas, ROOMY, above, below, height_of, reading_column};

/// A smaller terminal is only told to grow.
const MIN_SIZE: (u16, u16) = (20, 6);

/// The whole screen at one moment.
pub struct Frame {
    pub buffer: Buffer,
    /// Where the terminal's cursor rests: on the selection, or in a text field.
    pub cursor: Option<Position>,
}

impl Ui {
    pub fn frame(&mut self, area: Rect, now: Instant) -> Frame {
        self.run_story(now);
        let mut blank = Cell::EMPTY;
        blank.set_style(self.look.page);
        let mut buffer = Buffer::filled(area, blank);
        let mut cursor = None;
        if area.width < MIN_SIZE.0 || area.height < MIN_SIZE.1 {
            let plea = self
                .look
                .paragraph(Ink::Text, "Make the window larger.", area.width);
            Canvas::new(&mut buffer, &self.look).rows(area, &plea);
        } else if self.view.ui_hidden {
            self.draw_bare_stage(&mut buffer, now);
        } else {
            cursor = self.draw(&mut buffer, now);
        }
        let problems = self.scenery.stage.problems();
        if problems.is_empty() {
            return Frame { buffer, cursor };
        }
        // A picture turned out to be broken, so the layout may be another. Each is reported only once.
        problems
            .iter()
            .for_each(|problem| self.notice(&Notice::new(NoticeKind::Warning, problem)));
        self.frame(area, now)
    }

    fn draw_bare_stage(&mut self, buffer: &mut Buffer, now: Instant) {
        let area = buffer.area;
        if self.scenery.has_picture(now) {
            return self.scenery.draw(area, buffer, false, now);
        }
        let hint = self.look.span(Ink::Muted, "Any key shows the text");
        Canvas::new(buffer, &self.look).center(below(area, area.height - 1), &[hint]);
    }

    fn draw(&mut self, buffer: &mut Buffer, now: Instant) -> Option<Position> {
        let area = buffer.area;
        let column = reading_column(area);
        let mut messages = self.message_rows(column.width);
        messages.truncate((area.height / 3).into());
        let footer = height_of(&messages).max((area.height >= ROOMY).into()) + 1;
        let body = above(area, area.height - footer);

        let mut canvas = Canvas::new(buffer, &self.look);
        let mut scene = Scene {
            covered: matches!(self.pages.top(), Some((_, Page::Dialog(_)))),
            story: &mut self.story,
            scenery: &mut self.scenery,
            view: &self.view,
            name: &self.story_name,
            now,
        };
        match self.pages.backdrop() {
            Some((_, Page::Sheet(sheet))) => draw_sheet(&mut canvas, body, sheet.as_mut()),
            Some((screen, Page::Cover(cover))) => {
                if let Screen::Title(_) = screen {
                    chrome::draw_plain_mode_hint(&mut canvas, area, &self.keymap);
                }
                scene.draw_cover(&mut canvas, below(body, 1), cover);
            }
            Some((_, Page::Prompt(prompt))) => scene.draw(&mut canvas, body, Some(prompt)),
            _ if self.view.phase == Phase::Title => {}
            _ => scene.draw(
                &mut canvas,
                body,
                self.choice.as_mut().map(|(_, prompt)| prompt),
            ),
        }
        if let Some(Page::Dialog(dialog)) = self.pages.top_mut() {
            canvas.cursor = None;
            dialog.draw(&mut canvas, body);
        }
        for (place, message) in below(column, body.height).rows().zip(&messages) {
            canvas.label(place, message);
        }
        let hints = self.hints();
        self.key_bar
            .draw(&mut canvas, below(column, area.height - 1), &hints);
        canvas.cursor
    }
}

fn draw_sheet(canvas: &mut Canvas, area: Rect, sheet: &mut dyn Sheet) {
    let column = reading_column(area);
    canvas.left(column, &[canvas.look.span(Ink::Heading, sheet.title())]);
    canvas.rule(below(column, 1));
    sheet.draw(
        canvas,
        below(column, 2 + u16::from(area.height >= 2 * ROOMY)),
    );
}

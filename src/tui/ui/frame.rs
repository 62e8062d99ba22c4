//! Puts one frame together.

use std::time::Instant;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};

use super::scenery::Scenery;
use super::{Ui, chrome};
use crate::player::{Mode, Notice, NoticeKind, Phase, PlayerView, Screen, Waiting};
use crate::tui::pages::{Cover, Page, Sheet};
use crate::tui::story::{Story, Window};
use crate::tui::theme::Ink;
use crate::tui::widgets::{Canvas, Prompt, below, height_of, reading_column};

/// A smaller terminal is only told to grow.
const MIN_SIZE: (u16, u16) = (20, 6);
/// With fewer rows than this, rules, gaps and pictures give way to text.
const ROOMY: u16 = 14;
/// The least and most rows for text under a picture.
const CAPTION_ROWS: (u16, u16) = (5, 11);
/// A picture lower than this shows nothing.
const MIN_PICTURE_ROWS: u16 = 5;

/// The whole screen at one moment.
pub struct Frame {
    pub buffer: Buffer,
    /// Where the terminal's cursor rests: on the selection, or in a text field.
    pub cursor: Option<Position>,
}

impl Ui {
    pub fn frame(&mut self, area: Rect, now: Instant) -> Frame {
        for problem in self.scenery.stage.problems() {
            self.notice(&Notice::new(NoticeKind::Warning, problem));
        }
        self.story.run(&self.look, self.view.paused, now);
        let mut blank = Cell::EMPTY;
        blank.set_style(self.look.page.patch(self.look.style(Ink::Text)));
        let mut buffer = Buffer::filled(area, blank);
        let cursor = if area.width < MIN_SIZE.0 || area.height < MIN_SIZE.1 {
            let mut canvas = Canvas {
                buffer: &mut buffer,
                look: &self.look,
                cursor: None,
            };
            canvas.rows(
                area,
                &self
                    .look
                    .paragraph(Ink::Text, "Make the window larger.", area.width),
            );
            None
        } else if self.view.ui_hidden {
            self.draw_bare_stage(&mut buffer, now);
            None
        } else {
            self.draw(&mut buffer, now)
        };
        Frame { buffer, cursor }
    }

    fn draw_bare_stage(&mut self, buffer: &mut Buffer, now: Instant) {
        let area = buffer.area;
        if self.scenery.has_picture(now) {
            return self.scenery.draw(area, buffer, false, now);
        }
        let mut canvas = Canvas {
            buffer,
            look: &self.look,
            cursor: None,
        };
        canvas.center(
            below(area, area.height - 1),
            &[self.look.span(Ink::Muted, "Any key shows the text")],
        );
    }

    fn draw(&mut self, buffer: &mut Buffer, now: Instant) -> Option<Position> {
        let area = buffer.area;
        let column = reading_column(area);
        let mut messages = self.message_rows(column.width);
        messages.truncate((area.height / 3).into());
        let footer = height_of(&messages).max((area.height >= ROOMY).into()) + 1;
        let body = Rect {
            height: area.height - footer,
            ..area
        };

        let mut canvas = Canvas {
            buffer,
            look: &self.look,
            cursor: None,
        };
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
        canvas.rows(below(column, body.height), &messages);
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

/// The story with its picture, or with words in the picture's place.
struct Scene<'a> {
    story: &'a mut Story,
    scenery: &'a mut Scenery,
    view: &'a PlayerView,
    name: &'a str,
    /// Whether a dialog will be drawn over the picture.
    covered: bool,
    now: Instant,
}

impl Scene<'_> {
    fn draw(&mut self, canvas: &mut Canvas, area: Rect, prompt: Option<&mut Prompt>) {
        let (look, column) = (canvas.look, reading_column(area));
        chrome::draw_status(canvas, column, self.view, self.name);
        let under_picture = area.height >= ROOMY && self.scenery.has_picture(self.now);
        let (area, mut text) = (below(area, 1), below(column, 2));
        if under_picture {
            text = below(text, self.picture_height(area));
        }
        // A line that is on screen with a menu is never paged.
        let height = if prompt.is_some() {
            u16::MAX
        } else {
            text.height
        };
        self.story.fit(
            look,
            Window {
                width: text.width,
                height,
                under_picture,
            },
        );

        // A menu leaves some of the last line in view, and takes rows from the picture if it must.
        let most = area.height - 1 - if under_picture { MIN_PICTURE_ROWS } else { 0 };
        let context = self
            .story
            .beat_height(look)
            .clamp((!under_picture).into(), (most / 3).max(1));
        let gap = u16::from(context > 0 && most > 2 * CAPTION_ROWS.0);
        let asked = prompt
            .as_ref()
            .map(|prompt| prompt.height(look, text.width, most - context - gap) + gap);
        if let Some(asked) = asked {
            text = below(column, column.height - text.height.max(asked + context));
        }

        let effect = self.scenery.stage.text_effect(self.now);
        let rule = Rect {
            y: text.y - 1,
            ..text
        };
        canvas.rule(rule);
        if under_picture {
            let picture = Rect {
                height: rule.y - area.y,
                ..area
            };
            self.scenery
                .draw(picture, canvas.buffer, self.covered, self.now);
        } else {
            chrome::draw_cast(canvas, rule, self.scenery.actors());
            text.x = text.x.saturating_add_signed(effect.shift);
        }
        let waits = prompt.is_none()
            && self.view.mode == Mode::Normal
            && matches!(self.view.waiting, Waiting::Typing | Waiting::Line);
        let rest = self.story.draw(
            canvas,
            Rect {
                height: text.height - asked.unwrap_or(0),
                ..text
            },
            waits,
        );
        if let Some(prompt) = prompt {
            prompt.draw(canvas, below(text, rest.y - text.y + gap));
        }
        if let Some(wash) = effect.wash.filter(|_| !under_picture) {
            // A band costs a slow link far less than the whole page would.
            canvas
                .buffer
                .set_style(rule, look.washed(wash.color, wash.strength));
        }
    }

    /// The rows of `area` that the picture takes, leaving room for a rule and some text.
    fn picture_height(&self, area: Rect) -> u16 {
        let caption = (area.height * 3 / 10).clamp(CAPTION_ROWS.0, CAPTION_ROWS.1);
        self.scenery
            .stage
            .fit(Rect {
                height: area.height - 1 - caption,
                ..area
            })
            .height
    }

    fn draw_cover(&mut self, canvas: &mut Canvas, area: Rect, cover: &mut Cover) {
        let mut column = reading_column(area);
        let spare = area.height - cover.height(canvas.look, column.width, area.height);
        if spare > MIN_PICTURE_ROWS && self.scenery.has_picture(self.now) {
            let height = self
                .scenery
                .stage
                .fit(Rect {
                    height: spare - 1,
                    ..area
                })
                .height;
            self.scenery.draw(
                Rect { height, ..area },
                canvas.buffer,
                self.covered,
                self.now,
            );
            column = below(column, height + 1);
        }
        cover.draw(canvas, column);
    }
}

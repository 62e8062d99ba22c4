//! Lays the story out: in a box under its picture, or as a page of text when it has none.

use std::time::Instant;

use ratatui::layout::{Margin, Rect};

use super::chrome;
use super::scenery::Scenery;
use crate::player::{Mode, PlayerView, Waiting};
use crate::tui::pages::Cover;
use crate::tui::story::{Story, Window};
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Prompt, ROOMY, above, below, reading_column};

/// The least and most rows for text in the box, unless a menu needs more.
const BOX_ROWS: (u16, u16) = (4, 7);
/// The box is as wide as the picture if that takes no more than this on each side of the text.
const MAX_BOX_SIDE: u16 = 8;
/// A picture lower than this shows nothing.
const MIN_PICTURE_ROWS: u16 = 5;
/// With more rows than this, a menu is set apart from the line above it.
const ROWS_FOR_A_GAP: u16 = 10;

/// What is needed to draw the story, the title or an ending.
pub struct Scene<'a> {
    pub story: &'a mut Story,
    pub scenery: &'a mut Scenery,
    pub view: &'a PlayerView,
    pub name: &'a str,
    /// Whether a dialog will be drawn over the picture.
    pub covered: bool,
    pub now: Instant,
}

/// How the rows of the text are shared between the story and a menu.
#[derive(Default)]
struct Shares {
    /// The least of the story that stays in view.
    context: u16,
    gap: u16,
    prompt: u16,
}

impl Scene<'_> {
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, prompt: Option<&mut Prompt>) {
        chrome::draw_status(canvas, reading_column(area), self.view, self.name);
        if area.height >= ROOMY && self.scenery.has_picture(self.now) {
            self.draw_with_picture(canvas, below(area, 1), prompt);
        } else {
            self.draw_page(canvas, below(area, 1), prompt);
        }
    }

    fn draw_page(&mut self, canvas: &mut Canvas, area: Rect, prompt: Option<&mut Prompt>) {
        let (look, column) = (canvas.look, reading_column(area));
        let (rule, mut text) = (above(column, 1), below(column, 1));
        let window = Window {
            width: text.width,
            height: text.height,
            under_picture: false,
        };
        let shares = self.share(look, window, text.height, prompt.as_deref());
        let effect = self.scenery.stage.text_effect(self.now);
        canvas.rule(rule);
        chrome::draw_cast(canvas, rule, self.scenery.actors());
        if let Some(wash) = effect.wash {
            // A band costs a slow link far less than the whole page would.
            canvas
                .buffer
                .set_style(rule, look.washed(wash.color, wash.strength));
        }
        text.x = text.x.saturating_add_signed(effect.shift);
        self.draw_text(canvas, text, &shares, prompt);
    }

    /// The box's lower border is on the row under `area`, which messages share.
    fn draw_with_picture(&mut self, canvas: &mut Canvas, area: Rect, prompt: Option<&mut Prompt>) {
        let (look, column) = (canvas.look, reading_column(area));
        let usual_rows = (area.height / 4).clamp(BOX_ROWS.0, BOX_ROWS.1);
        let picture = self
            .scenery
            .stage
            .fit(above(area, area.height - 1 - usual_rows));
        let spare = area.height - 1 - usual_rows - picture.height;
        let mut picture = Rect {
            y: area.y + spare / 3,
            ..picture
        };
        let mut text = above(below(column, picture.bottom() + 1 - area.y), usual_rows);

        // A menu takes the rows under the box first, and then some of the picture's.
        let window = Window {
            width: text.width,
            height: text.height,
            under_picture: true,
        };
        let most = area
            .bottom()
            .saturating_sub(picture.y + MIN_PICTURE_ROWS + 1)
            .max(usual_rows);
        let shares = self.share(look, window, most, prompt.as_deref());
        text.height = text
            .height
            .max(shares.context + shares.gap + shares.prompt)
            .min(most);
        text.y = text.y.min(area.bottom() - text.height);
        let side = Some(picture.width.saturating_sub(text.width) / 2)
            .filter(|side| (3..=MAX_BOX_SIDE).contains(side))
            .unwrap_or((column.x - area.x).min(3));
        let frame = text.outer(Margin::new(side, 1));

        if self.scenery.is_in_pixels(self.covered) {
            // Nothing can be drawn over real pixels, so the picture shrinks.
            picture.height = picture.height.min(frame.y.saturating_sub(picture.y));
        }
        self.scenery
            .draw(picture, canvas.buffer, self.covered, self.now);
        canvas.panel(frame, Ink::Rule);
        self.draw_text(canvas, text, &shares, prompt);
    }

    /// Fits the story to `window`, and shares up to `most` rows between it and `prompt`.
    fn share(&mut self, look: &Look, window: Window, most: u16, prompt: Option<&Prompt>) -> Shares {
        let Some(prompt) = prompt else {
            self.story.fit(look, window);
            return Shares::default();
        };
        // A line that is on screen with a menu is never paged.
        self.story.fit(
            look,
            Window {
                height: u16::MAX,
                ..window
            },
        );
        let context = self
            .story
            .beat_height(look)
            .clamp((!window.under_picture).into(), (most / 3).max(1));
        let gap = u16::from(context > 0 && most > ROWS_FOR_A_GAP);
        Shares {
            context,
            gap,
            prompt: prompt.height(look, window.width, most.saturating_sub(context + gap)),
        }
    }

    fn draw_text(
        &mut self,
        canvas: &mut Canvas,
        area: Rect,
        shares: &Shares,
        prompt: Option<&mut Prompt>,
    ) {
        let waits = prompt.is_none()
            && self.view.mode == Mode::Normal
            && matches!(self.view.waiting, Waiting::Typing | Waiting::Line);
        let lines = above(area, area.height.saturating_sub(shares.gap + shares.prompt));
        let rest = self.story.draw(canvas, lines, waits);
        if let Some(prompt) = prompt {
            prompt.draw(canvas, below(area, rest.y - area.y + shares.gap));
        }
    }

    pub fn draw_cover(&mut self, canvas: &mut Canvas, area: Rect, cover: &mut Cover) {
        let column = reading_column(area);
        let spare = area.height - cover.height(canvas.look, column.width, area.height);
        if spare <= MIN_PICTURE_ROWS || !self.scenery.has_picture(self.now) {
            return cover.draw_framed(canvas, column);
        }
        let height = self.scenery.stage.fit(above(area, spare - 1)).height;
        let top = (spare - 1 - height) / 3;
        self.scenery.draw(
            above(below(area, top), height),
            canvas.buffer,
            self.covered,
            self.now,
        );
        cover.draw(
            canvas,
            above(below(column, top + height + 1), area.height - spare + top),
        );
    }
}

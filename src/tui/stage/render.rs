//! Orders pictures from the worker, and puts the latest one on the screen.

use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Stage;
use super::graphics::Pixels;
use super::layout::{self, HALF_BLOCK_CELL};
use super::scene::Scene;
use super::tableau::Tableau;
use super::worker::{Done, Job, Order};
use crate::intake::printable_line;

/// How long a frame waits for its new picture, to send both at once.
const PICTURE_PATIENCE: Duration = Duration::from_millis(3);

impl Stage {
    /// Whether the terminal, and the link to it, can take real pixels.
    pub fn can_show_pixels(&self) -> bool {
        self.pixels().is_some()
    }

    fn pixels(&self) -> Option<Pixels> {
        self.graphics
            .pixels()
            .filter(|_| self.pacing.allows_pixels())
    }

    pub(super) fn frame_interval(&self) -> Option<Duration> {
        self.pacing.interval(self.pixels().is_some())
    }

    /// The part of `area` that the picture fills.
    pub fn fit(&self, area: Rect) -> Rect {
        match self.pixels() {
            Some(pixels) => layout::fit(self.canvas, area, pixels.cell, self.graphics.max_size()),
            None => layout::fit(self.canvas, area, HALF_BLOCK_CELL, [u32::MAX; 2]),
        }
    }

    /// Draws the latest finished picture, and orders a new one if the stage has changed.
    pub fn render(&mut self, mut area: Rect, buffer: &mut Buffer, now: Instant) {
        if self.shown.is_none()
            || self
                .ordered
                .as_ref()
                .is_some_and(|(order, _)| order.size != self.fit(area).as_size())
        {
            self.graphics.measure_window();
        }
        let film = self
            .film(now)
            .filter(|_| self.poster.is_none())
            .map(str::to_owned);
        let pixels = self.pixels().filter(|_| !self.covered && film.is_none());
        // Real pixels on the last row would scroll the screen.
        if pixels.is_some() && self.fit(area).bottom() >= buffer.area.bottom() {
            area.height = area.height.saturating_sub(1);
        }
        let area = self.fit(area);
        if area.is_empty() {
            return;
        }
        self.collect(Duration::ZERO);
        // A first picture has yet to be decoded, and is not worth waiting for.
        if self.order(area, pixels, now) && pixels.is_none() && self.shown.is_some() {
            self.collect(PICTURE_PATIENCE);
        }
        if let Some((order, cells)) = &self.shown
            && (order.pixels.is_none() || (order.pixels, order.size) == (pixels, area.as_size()))
        {
            layout::stretch(cells, area, buffer);
        }
        if let Some(label) = film {
            layout::film_card(&label, area, buffer);
        }
    }

    /// Says whether a new picture had to be ordered.
    fn order(&mut self, area: Rect, pixels: Option<Pixels>, now: Instant) -> bool {
        if self.is_held(now) {
            return false;
        }
        // The screen is redrawn for each finished picture and each letter of text, so an
        // effect stays at one moment until its next frame is due.
        let moment = match (&self.ordered, self.frame_interval()) {
            (Some((_, last)), Some(interval)) if now < *last + interval / 4 * 3 => *last,
            _ => now,
        };
        let scene = match &self.poster {
            Some(poster) => Scene::of(poster.clone()),
            None if self.animation.end(now).is_none() || self.frame_interval().is_none() => {
                self.animation.at_rest()
            }
            None => self.animation.at(moment),
        };
        let order = Order {
            scene,
            size: area.as_size(),
            pixels,
        };
        let is_new = self.ordered.as_ref().is_none_or(|(last, _)| *last != order);
        if is_new {
            self.worker.send(Job::Draw(order.clone()));
            self.ordered = Some((order, moment));
        }
        is_new
    }

    fn collect(&mut self, patience: Duration) {
        for done in self.worker.collect(patience) {
            match done {
                Done::Frame(order, cells) => {
                    self.pacing.picture_sent();
                    self.shown = Some((order, cells));
                }
                Done::Broken(source, error) => {
                    let problem =
                        printable_line(&format!("{}: {error}", source.path.display())).into_owned();
                    self.poster.take_if(|poster| *poster == source);
                    if self.files.mark_broken(source) {
                        self.problems.push(problem);
                    }
                    self.animation.tableau = Tableau::new(&self.view, &mut self.files);
                }
            }
        }
    }
}

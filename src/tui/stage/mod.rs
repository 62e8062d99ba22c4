//! The stage: backgrounds, sprites and CGs, and the effects that play on them.
//!
//! Cues drive an `animation`, which gives a `scene` for any moment. A `worker` thread
//! paints each new scene and turns it into cells, and [`Stage::render`] copies the latest
//! cells to the screen. So a stage that has not changed costs no work and no bytes.

mod animation;
mod blocks;
mod compose;
mod effect;
mod graphics;
mod layout;
mod pacing;
mod picture;
mod scene;
mod tableau;
#[cfg(test)]
mod tests;
mod thumbnail;
mod worker;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub use graphics::describe_graphics;
pub use picture::{PictureError, check_picture};
pub use scene::Wash;
pub use thumbnail::Thumbnail;

use self::animation::Animation;
use self::graphics::{Graphics, Pixels};
use self::layout::HALF_BLOCK_CELL;
use self::pacing::Pacing;
use self::scene::{Scene, Source};
use self::tableau::{Files, Tableau};
use self::worker::{Done, Job, Order, Worker};
use crate::intake::printable_line;
use crate::player::bindings::Canvas;
use crate::player::{Pace, StageChange, StageCue, StageView};
use crate::tui::theme::ColorDepth;

/// Every scene starts by emptying the stage. The old picture stays this long, since a new
/// one nearly always follows and the layout should not flicker in between.
const SCENE_CHANGE_GRACE: Duration = Duration::from_millis(150);
/// How long a frame waits for its new picture, to send both at once.
const PICTURE_PATIENCE: Duration = Duration::from_millis(3);
/// How long a sequence's card shows when its cue has no duration.
const SEQUENCE_LENGTH: Duration = Duration::from_millis(2500);
/// How many upcoming pictures are decoded ahead.
const LOOK_AHEAD: usize = 6;

/// What a [`Stage`] needs to know of the story and the terminal.
#[derive(Debug, Clone)]
pub struct StageOptions {
    /// The folder that picture files are relative to.
    pub assets: PathBuf,
    pub canvas: Canvas,
    pub depth: ColorDepth,
    /// Whether the terminal is at the far end of a network link.
    pub remote: bool,
}

/// What a layout without pictures can show of the effects that are playing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TextEffect {
    /// Columns to the right.
    pub shift: i16,
    pub wash: Option<Wash>,
}

/// The picture part of the screen.
pub struct Stage {
    canvas: Canvas,
    files: Files,
    view: StageView,
    animation: Animation,
    poster: Option<Source>,
    /// A sequence's label, and when its card goes.
    sequence: Option<(String, Instant)>,
    held_until: Option<Instant>,
    graphics: Graphics,
    pacing: Pacing,
    reduced_motion: bool,
    covered: bool,
    worker: Worker,
    /// The last order, and the moment of the animation that it shows.
    ordered: Option<(Order, Instant)>,
    shown: Option<(Order, Buffer)>,
    problems: Vec<String>,
}

impl Stage {
    /// `wake` is called from another thread when there is something new to draw.
    pub fn new(options: StageOptions, wake: impl Fn() + Send + 'static) -> Self {
        let has_area = options.canvas.width > 0 && options.canvas.height > 0;
        let canvas = if has_area {
            options.canvas
        } else {
            Canvas::default()
        };
        Self {
            canvas,
            files: Files::new(options.assets),
            view: StageView::default(),
            animation: Animation::new(canvas, Tableau::default()),
            poster: None,
            sequence: None,
            held_until: None,
            graphics: Graphics::detect(),
            pacing: Pacing::new(options.remote),
            reduced_motion: false,
            covered: false,
            worker: Worker::start(canvas, options.depth, wake),
            ordered: None,
            shown: None,
            problems: Vec::new(),
        }
    }

    /// Starts a cue that leaves the stage as `view`. Returns how long it lasts.
    pub fn play(&mut self, cue: &StageCue, view: &StageView, pace: Pace, now: Instant) -> Duration {
        self.view.clone_from(view);
        let length = self.change(now, |stage| {
            let after = Tableau::new(view, &mut stage.files);
            stage.animation.play(cue, after, now)
        });
        if pace == Pace::Skip {
            self.finish();
            return Duration::ZERO;
        }
        if let StageChange::Sequence(film) = &cue.change {
            let length = cue.duration.unwrap_or(SEQUENCE_LENGTH);
            self.sequence = now.checked_add(length).map(|end| (film.label.clone(), end));
            return length;
        }
        if self.reduced_motion || self.frame_interval().is_none() {
            self.animation.finish();
            return Duration::ZERO;
        }
        length
    }

    /// Replaces the stage, with no effect, and puts the camera back.
    pub fn restore(&mut self, view: &StageView, now: Instant) {
        self.view.clone_from(view);
        self.sequence = None;
        self.files.forget();
        self.change(now, |stage| {
            stage.animation = Animation::new(stage.canvas, Tableau::new(view, &mut stage.files));
        });
    }

    fn change<T>(&mut self, now: Instant, change: impl FnOnce(&mut Self) -> T) -> T {
        if !self.has_picture(now) {
            (self.ordered, self.shown) = (None, None);
        }
        let had_scenery = !self.animation.tableau.is_empty();
        let result = change(self);
        if !self.animation.tableau.is_empty() {
            self.held_until = None;
        } else if had_scenery && self.shown.is_some() {
            self.held_until = Some(now + SCENE_CHANGE_GRACE);
        }
        result
    }

    /// Starts decoding pictures that are about to be shown.
    pub fn prepare(&mut self, files: &[String]) {
        let sources = files
            .iter()
            .take(LOOK_AHEAD)
            .filter_map(|file| self.files.find(file));
        self.worker.send(Job::Prepare(sources.collect()));
    }

    /// Takes every effect to its end.
    pub fn finish(&mut self) {
        self.animation.finish();
        self.sequence = None;
    }

    /// Shows one picture in place of the stage, as the title and endings do.
    pub fn set_poster(&mut self, file: Option<&str>) {
        self.poster = file.and_then(|file| self.files.find(file));
    }

    /// With reduced motion, effects jump to their end and nothing flashes.
    pub fn set_reduced_motion(&mut self, reduced: bool) {
        self.reduced_motion = reduced;
        if reduced {
            self.animation.finish();
        }
    }

    /// Says whether anything is drawn over the stage, which only half-blocks allow.
    pub fn set_covered(&mut self, covered: bool) {
        self.covered = covered;
    }

    /// What to ask the terminal, once the first frame is on its way.
    pub fn probe_query(&self) -> Option<String> {
        self.graphics.query()
    }

    /// Takes one whole reply from the terminal, however late.
    pub fn terminal_reply(&mut self, reply: &[u8]) {
        self.graphics.hear(reply);
    }

    /// Takes the time that a frame needed to reach the screen.
    pub fn frame_took(&mut self, time: Duration) {
        self.pacing.frame_took(time);
    }

    /// Whether there is anything to [`render`](Self::render).
    pub fn has_picture(&self, now: Instant) -> bool {
        self.poster.is_some() || !self.animation.tableau.is_empty() || self.is_held(now)
    }

    fn is_held(&self, now: Instant) -> bool {
        self.poster.is_none() && self.held_until.is_some_and(|end| now < end)
    }

    /// The label of the video or sequence that is playing.
    pub fn film(&self, now: Instant) -> Option<&str> {
        let sequence = self.sequence.as_ref().filter(|(_, end)| now < *end);
        let video = self.view.video.as_ref().map(|video| &video.label);
        sequence
            .map(|(label, _)| label)
            .or(video)
            .map(String::as_str)
    }

    /// The shake, flash or tint of this moment, for a layout without pictures.
    pub fn text_effect(&self, now: Instant) -> TextEffect {
        let shift = (self.animation.jolt(now).apply([0.5, 0.5])[0] - 0.5) * 100.0;
        TextEffect {
            shift: shift.round().clamp(-2.0, 2.0) as i16,
            wash: self.animation.at(now).wash,
        }
    }

    /// When the stage next changes by itself. Never, while it is at rest.
    pub fn next_frame(&self, now: Instant) -> Option<Instant> {
        let step = self.frame_interval().map(|interval| now + interval);
        let effect = self
            .animation
            .end(now)
            .map(|end| step.map_or(end, |step| step.min(end)));
        let card = self.sequence.as_ref().map(|(_, end)| *end);
        [effect, card, self.held_until]
            .into_iter()
            .flatten()
            .filter(|&moment| moment > now)
            .min()
    }

    /// Whether the terminal, and the link to it, can take real pixels.
    pub fn can_show_pixels(&self) -> bool {
        self.pixels().is_some()
    }

    fn pixels(&self) -> Option<Pixels> {
        self.graphics
            .pixels()
            .filter(|_| self.pacing.allows_pixels())
    }

    fn frame_interval(&self) -> Option<Duration> {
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
        if self.order(area, pixels, now) && pixels.is_none() {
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

    /// Takes the messages about files that could not be decoded. Each file is named once.
    pub fn problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.problems)
    }

    /// Calls `reply`, perhaps from another thread, with a small PNG of the stage at rest.
    pub fn capture(&self, reply: impl FnOnce(Option<Vec<u8>>) + Send + 'static) {
        if self.animation.tableau.is_empty() {
            return reply(None);
        }
        self.worker
            .send(Job::Capture(self.animation.at_rest(), Box::new(reply)));
    }
}

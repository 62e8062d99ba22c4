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
mod render;
mod scene;
mod tableau;
#[cfg(test)]
mod tests;
mod thumbnail;
mod worker;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;

pub use graphics::describe_graphics;
pub use picture::{PictureError, check_picture};
pub use scene::Wash;
pub use thumbnail::Thumbnail;

use self::animation::Animation;
use self::graphics::Graphics;
use self::pacing::Pacing;
use self::scene::Source;
use self::tableau::{Files, Tableau};
use self::worker::{Job, Order, Worker};
use crate::player::bindings::Canvas;
use crate::player::{Pace, StageChange, StageCue, StageView};
use crate::tui::theme::ColorDepth;

/// Every scene starts by emptying the stage. The old picture stays this long, since a new
/// one nearly always follows and the layout should not flicker in between.
const SCENE_CHANGE_GRACE: Duration = Duration::from_millis(150);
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
        let canvas = usable(options.canvas);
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

    /// Changes the canvas. The stage should be restored next.
    pub fn set_canvas(&mut self, canvas: Canvas) {
        self.canvas = usable(canvas);
        self.worker.send(Job::Canvas(self.canvas));
        self.ordered = None;
        self.files.forget();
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

/// A canvas with no area is taken to be the usual one.
fn usable(canvas: Canvas) -> Canvas {
    if canvas.width > 0 && canvas.height > 0 {
        canvas
    } else {
        Canvas::default()
    }
}

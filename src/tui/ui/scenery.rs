//! The stage as the settings allow it: pictures, or what text can show in their place.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::player::bindings::Canvas;
use crate::player::{ActorView, Pace, Pictures, Settings, StageChange, StageCue, StageView};
use crate::tui::stage::{Stage, StageOptions};
use crate::tui::theme::{ColorDepth, Look};

pub struct Scenery {
    pub stage: Stage,
    actors: Vec<ActorView>,
    pictures: Pictures,
}

impl Scenery {
    pub fn new(
        assets: PathBuf,
        canvas: Canvas,
        depth: ColorDepth,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let remote = std::env::var_os("SSH_CONNECTION").is_some();
        Self {
            stage: Stage::new(
                StageOptions {
                    assets,
                    canvas,
                    depth,
                    remote,
                },
                wake,
            ),
            actors: Vec::new(),
            pictures: Pictures::Auto,
        }
    }

    pub fn apply(&mut self, settings: &Settings, look: &Look) {
        self.pictures = if look.can_draw_pictures() {
            settings.pictures
        } else {
            Pictures::Off
        };
        self.stage.set_reduced_motion(settings.reduced_motion);
    }

    /// Starts a cue, and returns how long it takes.
    pub fn play(&mut self, cue: &StageCue, view: &StageView, pace: Pace, now: Instant) -> Duration {
        use StageChange::{Camera, Sequence, Vfx};

        self.actors.clone_from(&view.actors);
        let duration = self.stage.play(cue, view, pace, now);
        if self.has_picture(now) || matches!(cue.change, Camera { .. } | Sequence(_) | Vfx) {
            return duration;
        }
        // Nobody should wait for a fade that they cannot see.
        self.stage.finish();
        Duration::ZERO
    }

    pub fn restore(&mut self, view: &StageView, now: Instant) {
        self.actors.clone_from(&view.actors);
        self.stage.restore(view, now);
    }

    pub fn prepare(&mut self, files: &[String]) {
        if self.pictures != Pictures::Off {
            self.stage.prepare(files);
        }
    }

    pub fn actors(&self) -> &[ActorView] {
        &self.actors
    }

    pub fn has_picture(&self, now: Instant) -> bool {
        self.pictures != Pictures::Off && self.stage.has_picture(now)
    }

    /// Whether the picture is real pixels, given whether a dialog has `covered` it.
    /// Half-blocks are the one kind of picture that can be drawn over.
    pub fn is_in_pixels(&self, covered: bool) -> bool {
        !covered && self.pictures != Pictures::Blocks && self.stage.can_show_pixels()
    }

    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer, covered: bool, now: Instant) {
        self.stage.set_covered(!self.is_in_pixels(covered));
        self.stage.render(area, buffer, now);
    }
}

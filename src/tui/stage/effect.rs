//! What each effect of Lute's catalogue looks like, part of the way through.
//!
//! A binding may name any effect anywhere, so each has a meaning for every use.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use super::scene::{Mask, Pose, Wash};
use crate::player::bindings::{Canvas, Effect, EffectKind as Kind};
use crate::tui::theme::Rgb;

/// How long an effect lasts when neither its cue nor its binding says.
const USUAL_LENGTH: Duration = Duration::from_millis(400);
/// In canvas pixels, as `strength` is.
const USUAL_STRENGTH: f32 = 12.0;
/// A smaller shake would vanish inside one half-block.
const LEAST_SHAKE: f32 = 0.012;
const HOP_HEIGHT: f32 = 0.07;
pub const ZOOM_RANGE: (f32, f32) = (0.1, 8.0);

const WHITE: Rgb = Rgb([255; 3]);
const BLACK: Rgb = Rgb([0; 3]);

/// An effect, with its parameters as fractions of the canvas.
#[derive(Debug, Clone, Copy)]
pub struct Motion {
    pub kind: Kind,
    strength: f32,
    scale: f32,
    pan: [f32; 2],
    color: Option<Rgb>,
}

impl Motion {
    pub fn new(effect: &Effect, canvas: Canvas) -> Self {
        let strength = effect.strength.unwrap_or(USUAL_STRENGTH) / canvas.width as f32;
        let usual_pan = if effect.y.is_none() { 0.1 } else { 0.0 };
        Self {
            kind: effect.kind,
            strength: within(strength, (0.0, 0.1)),
            scale: within(effect.scale.unwrap_or(1.2), ZOOM_RANGE),
            pan: [
                effect.x.map_or(usual_pan, |x| fraction(x, canvas.width)),
                effect.y.map_or(0.0, |y| fraction(y, canvas.height)),
            ],
            color: effect.color.as_deref().and_then(Rgb::from_css),
        }
    }

    /// How long it plays, given the cue's own duration.
    pub fn length(&self, asked: Option<Duration>) -> Duration {
        match self.kind {
            Kind::Cut => Duration::ZERO,
            Kind::None => asked.unwrap_or_default(),
            _ => asked.unwrap_or(USUAL_LENGTH),
        }
    }

    /// The pose of something that is `shown` of the way in, and belongs at `x`.
    pub fn presence(&self, shown: f32, x: f32) -> Option<Pose> {
        let gone = 1.0 - shown;
        let window = |from, to| Pose::masked(Mask::Window(from, to));
        Some(match self.kind {
            Kind::Fade | Kind::FadeIn | Kind::FadeOut => Pose::faded(shown),
            Kind::Dissolve => Pose::masked(Mask::Speckle(shown)),
            Kind::WipeLeft => window([gone, 0.0], [1.0, 1.0]),
            Kind::WipeRight => window([0.0, 0.0], [shown, 1.0]),
            Kind::WipeUp => window([0.0, gone], [1.0, 1.0]),
            Kind::WipeDown => window([0.0, 0.0], [1.0, shown]),
            Kind::SlideLeft => Pose::shifted(gone * gone, 0.0),
            Kind::SlideRight => Pose::shifted(-gone * gone, 0.0),
            Kind::SlideIn | Kind::SlideOut => {
                let past_the_nearer_edge = if x <= 0.5 { -x - 0.5 } else { 1.5 - x };
                Pose::shifted(past_the_nearer_edge * gone * gone, 0.0)
            }
            _ => return None,
        })
    }

    /// The pose of something on its way out, which carries on in the effect's direction.
    pub fn absence(&self, gone: f32, x: f32) -> Option<Pose> {
        let kind = match self.kind {
            Kind::WipeLeft => Kind::WipeRight,
            Kind::WipeRight => Kind::WipeLeft,
            Kind::WipeUp => Kind::WipeDown,
            Kind::WipeDown => Kind::WipeUp,
            Kind::SlideLeft => Kind::SlideRight,
            Kind::SlideRight => Kind::SlideLeft,
            other => other,
        };
        Self { kind, ..*self }.presence(1.0 - gone, x)
    }

    /// A transition out and back in, at its furthest half way through.
    pub fn out_and_back(&self, progress: f32) -> Option<Pose> {
        if progress < 0.5 {
            self.absence(progress * 2.0, 0.5)
        } else {
            self.presence(progress * 2.0 - 1.0, 0.5)
        }
    }

    /// Where a zoom or pan is heading.
    pub fn destination(&self, pivot: [f32; 2]) -> Pose {
        match self.kind {
            Kind::Zoom => Pose::zoomed(self.scale, pivot),
            Kind::Pan => Pose::shifted(-self.pan[0], -self.pan[1]),
            _ => Pose::REST,
        }
    }

    /// A movement that ends where it began.
    pub fn gesture(&self, progress: f32, pivot: [f32; 2]) -> Pose {
        match self.kind {
            Kind::Hop => Pose::shifted(0.0, -HOP_HEIGHT * swell(progress)),
            Kind::Shake => {
                let reach = self.strength.max(LEAST_SHAKE) * (1.0 - progress * progress);
                Pose::shifted(reach * (progress * TAU * 4.0).sin(), 0.0)
            }
            _ => Pose::REST.towards(self.destination(pivot), swell(progress)),
        }
    }

    pub fn blur(&self, progress: f32) -> f32 {
        match self.kind {
            Kind::Blur => self.strength.max(LEAST_SHAKE) * swell(progress),
            _ => 0.0,
        }
    }

    pub fn wash(&self, progress: f32) -> Option<Wash> {
        let (color, strength) = match self.kind {
            Kind::Flash => (self.color.unwrap_or(WHITE), 1.0 - progress),
            Kind::Tint => (self.color.unwrap_or(BLACK), 0.6 * swell(progress)),
            // Only the story's own engine knows this one. A glimmer marks its place.
            Kind::Custom => (WHITE, 0.15 * swell(progress)),
            _ => return None,
        };
        Some(Wash { color, strength })
    }
}

/// Rises from 0 to 1 and falls again.
fn swell(progress: f32) -> f32 {
    (progress * PI).sin().max(0.0)
}

/// Starts and stops gently.
pub fn ease(progress: f32) -> f32 {
    progress * progress * (3.0 - 2.0 * progress)
}

/// The bindings give no unit for `x` and `y`: up to 1 is a fraction, and more is pixels.
pub fn fraction(value: f32, pixels: u32) -> f32 {
    let value = if value.abs() > 1.0 {
        value / pixels as f32
    } else {
        value
    };
    within(value, (-1.0, 1.0))
}

/// Clamps, and unlike `f32::clamp` does not let NaN through.
pub fn within(value: f32, (low, high): (f32, f32)) -> f32 {
    value.max(low).min(high)
}

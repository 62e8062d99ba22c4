//! One still picture, described without pixels. Positions are fractions of the canvas.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::effect::within;
use crate::player::bindings::{Anchor, CgLayout};
use crate::tui::theme::Rgb;

const POSITION_RANGE: (f32, f32) = (-4.0, 4.0);
const SCALE_RANGE: (f32, f32) = (0.01, 8.0);

/// A picture file as it was when it was looked up, so that an edited file is read again.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: Arc<Path>,
    pub modified: Option<SystemTime>,
}

/// Everything that decides how the stage looks at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    /// From the back to the front.
    pub layers: Vec<Layer>,
    /// The radius, as a fraction of the width.
    pub blur: f32,
    pub wash: Option<Wash>,
}

impl Scene {
    /// One picture that fills the canvas.
    pub fn of(source: Source) -> Self {
        let layers = vec![Layer::backdrop(source)];
        Self {
            layers,
            ..Self::default()
        }
    }
}

/// A colour laid over the whole stage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wash {
    pub color: Rgb,
    /// From 0, unseen, to 1, opaque.
    pub strength: f32,
}

/// A picture in a scene.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub source: Source,
    pub place: Place,
    pub pose: Pose,
}

impl Layer {
    pub fn new(source: Source, place: Place) -> Self {
        Self {
            source,
            place: place.bounded(),
            pose: Pose::REST,
        }
    }

    pub fn backdrop(source: Source) -> Self {
        Self::new(source, Place::Fitted(CgLayout::default()))
    }

    /// This layer with `pose` applied after its own.
    pub fn posed(&self, pose: Pose) -> Self {
        Self {
            pose: self.pose.then(pose),
            ..self.clone()
        }
    }

    /// The point that the layer is placed by.
    pub fn origin(&self) -> [f32; 2] {
        match self.place {
            Place::Fitted(layout) => [layout.x.unwrap_or(0.5), layout.y.unwrap_or(0.5)],
            Place::Standing(anchor) => [anchor.x, anchor.y.unwrap_or(1.0)],
        }
    }
}

/// How a layer is sized and placed at rest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// Sized to the canvas and placed by its centre.
    Fitted(CgLayout),
    /// At its own size, placed by the middle of its lower edge.
    Standing(Anchor),
}

impl Place {
    /// With the story's numbers kept in range. A NaN would make a scene differ from itself,
    /// and be drawn again without end.
    fn bounded(self) -> Self {
        let at = |value| within(value, POSITION_RANGE);
        let scaled = |value| within(value, SCALE_RANGE);
        match self {
            Self::Fitted(CgLayout { fit, x, y, scale }) => Self::Fitted(CgLayout {
                fit,
                x: x.map(at),
                y: y.map(at),
                scale: scale.map(scaled),
            }),
            Self::Standing(Anchor { x, y, scale }) => Self::Standing(Anchor {
                x: at(x),
                y: y.map(at),
                scale: scale.map(scaled),
            }),
        }
    }
}

/// How far effects have taken a layer from its place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub scale: f32,
    /// Added after scaling.
    pub shift: [f32; 2],
    pub alpha: f32,
    pub mask: Mask,
}

impl Pose {
    pub const REST: Self = Self {
        scale: 1.0,
        shift: [0.0; 2],
        alpha: 1.0,
        mask: Mask::Whole,
    };

    pub fn shifted(x: f32, y: f32) -> Self {
        Self {
            shift: [x, y],
            ..Self::REST
        }
    }

    pub fn faded(alpha: f32) -> Self {
        Self {
            alpha,
            ..Self::REST
        }
    }

    pub fn masked(mask: Mask) -> Self {
        Self { mask, ..Self::REST }
    }

    /// Scaled so that `pivot` stays where it is.
    pub fn zoomed(scale: f32, pivot: [f32; 2]) -> Self {
        Self {
            scale,
            shift: pivot.map(|at| at * (1.0 - scale)),
            ..Self::REST
        }
    }

    /// Where this pose takes a point.
    pub fn apply(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [
            x * self.scale + self.shift[0],
            y * self.scale + self.shift[1],
        ]
    }

    pub fn then(self, next: Self) -> Self {
        Self {
            scale: self.scale * next.scale,
            shift: next.apply(self.shift),
            alpha: self.alpha * next.alpha,
            mask: if next.mask == Mask::Whole {
                self.mask
            } else {
                next.mask
            },
        }
    }

    /// The pose `share` of the way from this one to `goal`.
    pub fn towards(self, goal: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            scale: between(self.scale, goal.scale),
            shift: [0, 1].map(|axis| between(self.shift[axis], goal.shift[axis])),
            ..goal
        }
    }
}

/// Which part of the canvas a layer shows in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mask {
    Whole,
    /// Between two corners.
    Window([f32; 2], [f32; 2]),
    /// This share of the pixels, scattered.
    Speckle(f32),
}

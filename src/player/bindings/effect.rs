//! Lute's catalogue of visual effects.

use serde::Deserialize;

/// An effect and its parameters. Each kind reads only the parameters that it takes.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    #[serde(rename = "effect")]
    pub kind: EffectKind,
    /// Seconds.
    pub duration: Option<f64>,
    pub strength: Option<f32>,
    pub scale: Option<f32>,
    pub x: Option<f32>,
    pub y: Option<f32>,
    pub color: Option<String>,
    /// The name of a [`EffectKind::Custom`] effect.
    pub name: Option<String>,
}

/// The effects a binding can name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EffectKind {
    Fade,
    Dissolve,
    WipeLeft,
    WipeRight,
    WipeUp,
    WipeDown,
    SlideLeft,
    SlideRight,
    Cut,
    #[default]
    None,
    FadeIn,
    FadeOut,
    SlideIn,
    SlideOut,
    Hop,
    Shake,
    Zoom,
    Pan,
    Flash,
    Blur,
    Tint,
    /// Outside the catalogue: the presenter decides what it looks like.
    Custom,
}

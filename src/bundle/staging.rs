//! Commands that dress the stage.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Text, is_false};

/// `::bg`: a new backdrop.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Background {
    pub location: Option<Text>,
    pub time: Option<Text>,
    pub asset_id: Option<Text>,
}

/// `::music`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Music {
    pub playback: Option<Text>,
    /// The playback member is one that stops the music.
    #[serde(default, skip_serializing_if = "is_false")]
    pub stop: bool,
    pub mood: Option<Text>,
    pub volume: Option<Text>,
    pub asset_id: Option<Text>,
}

/// `::sfx`: a sound effect.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sfx {
    pub sound: Option<Text>,
    pub asset_id: Option<Text>,
}

/// `::vfx`: a visual effect.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vfx {
    #[serde(rename = "type")]
    pub effect: Text,
    pub label: Option<Text>,
    pub transition: Option<Text>,
}

/// `::actor`: a character enters, moves, changes or leaves.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    pub character: Text,
    pub anchor: Option<Text>,
    pub action: Option<Text>,
    pub exit: Option<bool>,
    pub emotion: Option<Text>,
    pub costume: Option<Text>,
    pub pos_reset: Option<bool>,
    pub preload: Option<bool>,
}

/// `::camera`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub focus: Option<Text>,
    pub framing: Option<Text>,
    #[serde(rename = "move")]
    pub movement: Option<Text>,
    pub transition: Option<Text>,
}

/// `::cg`: a full-screen picture.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cg {
    pub asset_id: Text,
    /// `show` or `hide`.
    pub display: Text,
    pub layout: Option<Text>,
}

/// `::video`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Video {
    pub asset_id: Text,
    /// `show` or `hide`.
    pub display: Text,
}

/// `::sequence`: a cinematic that the game supplies.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    pub name: Text,
}

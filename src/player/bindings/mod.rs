//! `player.bindings.yaml`: which files, effects and flow a story's vocabulary stands for.

mod effect;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use effect::{Effect, EffectKind};

use crate::bundle;
use crate::intake::{YamlError, parse_yaml};

/// A story's bindings. The default binds nothing, which any story can be played with.
///
/// ```
/// use lute_tui::player::bindings::Bindings;
///
/// let bindings = Bindings::parse("sfx: { door: audio/door.ogg }")?;
/// assert_eq!(bindings.sfx["door"], "audio/door.ogg");
/// # Ok::<(), lute_tui::intake::YamlError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Bindings {
    pub bindings_version: Option<String>,
    pub canvas: Canvas,
    assets_base: Option<String>,
    pub assets: BTreeMap<String, String>,
    pub backgrounds: BTreeMap<String, Background>,
    pub characters: BTreeMap<String, Character>,
    pub anchors: BTreeMap<String, Anchor>,
    pub actions: BTreeMap<String, Effect>,
    pub transitions: BTreeMap<String, Effect>,
    pub camera_move: BTreeMap<String, Effect>,
    pub framing: BTreeMap<String, Framing>,
    pub cg_layouts: BTreeMap<String, CgLayout>,
    pub text_styles: BTreeMap<String, TextStyle>,
    pub vfx: BTreeMap<String, Effect>,
    pub music: Music,
    pub volumes: BTreeMap<String, f32>,
    pub sfx: BTreeMap<String, String>,
    pub sequences: BTreeMap<String, Sequence>,
    pub voice: Voice,
    pub ui: Ui,
    pub flow: FlowBindings,
}

impl Bindings {
    /// The name of the file beside `lute.project.yaml`.
    pub const FILE_NAME: &str = "player.bindings.yaml";

    /// Reads the text of a bindings file.
    pub fn parse(yaml: &str) -> Result<Self, YamlError> {
        parse_yaml(yaml)
    }

    /// The folder that bound files are relative to, itself relative to the bindings file.
    pub fn assets_base(&self) -> &str {
        self.assets_base.as_deref().unwrap_or("assets")
    }

    /// The file an asset id stands for: its `assets` entry, else the id itself.
    pub fn asset_file<'a>(&'a self, id: &'a str) -> &'a str {
        self.assets.get(id).map_or(id, String::as_str)
    }

    /// The picture of a `::bg`.
    pub fn backdrop_file<'a>(&'a self, background: &'a bundle::Background) -> Option<&'a str> {
        let by_place = background
            .location
            .as_ref()
            .and_then(|place| self.background_file(place, background.time.as_deref()));
        self.resolve(background.asset_id.as_deref(), by_place)
    }

    /// The file of a `::music`.
    pub fn music_file<'a>(
        &'a self,
        asset_id: Option<&'a str>,
        mood: Option<&str>,
    ) -> Option<&'a str> {
        self.resolve(
            asset_id,
            mood.and_then(|mood| self.music.moods.get(mood))
                .map(String::as_str),
        )
    }

    /// The file of a `::sfx`.
    pub fn sfx_file<'a>(&'a self, sfx: &'a bundle::Sfx) -> Option<&'a str> {
        let by_name = sfx.sound.as_deref().and_then(|sound| self.sfx.get(sound));
        self.resolve(sfx.asset_id.as_deref(), by_name.map(String::as_str))
    }

    /// An asset id's entry, else the name's binding, else the id as a file.
    fn resolve<'a>(
        &'a self,
        asset_id: Option<&'a str>,
        by_name: Option<&'a str>,
    ) -> Option<&'a str> {
        let listed = asset_id.and_then(|id| self.assets.get(id));
        listed.map(String::as_str).or(by_name).or(asset_id)
    }

    /// The picture for a place at a time of day.
    pub fn background_file(&self, location: &str, time: Option<&str>) -> Option<&str> {
        let background = self.backgrounds.get(location)?;
        Some(
            time.and_then(|time| background.times.get(time))
                .unwrap_or(&background.image),
        )
    }

    /// The sprite of a character in a costume, with an emotion.
    pub fn sprite_file(
        &self,
        character: &str,
        costume: Option<&str>,
        emotion: Option<&str>,
    ) -> Option<&str> {
        let character = self.characters.get(character)?;
        let sprite = costume
            .and_then(|name| character.costumes.get(name))
            .unwrap_or(&character.sprite);
        Some(
            emotion
                .and_then(|name| sprite.emotions.get(name))
                .unwrap_or(&sprite.default),
        )
    }

    /// The file that `voice.pattern` gives for a line's voice key.
    pub fn voice_file(&self, voice_key: &str) -> Option<String> {
        Some(
            self.voice
                .pattern
                .as_ref()?
                .replace("{voiceKey}", voice_key),
        )
    }

    /// The gain of a `volume` member: 1 for none, 0 for one with no gain.
    pub fn gain(&self, volume: Option<&str>) -> f32 {
        let Some(member) = volume else { return 1.0 };
        let gain = self.volumes.get(member).filter(|gain| gain.is_finite());
        gain.map_or(0.0, |gain| gain.clamp(0.0, 1.0))
    }
}

/// The size, in pixels, that the story's pictures were made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            width: 1920,
            height: 1080,
        }
    }
}

/// A place's picture, and its pictures at particular times.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Background {
    pub image: String,
    #[serde(default)]
    pub times: BTreeMap<String, String>,
}

/// How a cast member looks.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Character {
    pub sprite: Sprite,
    #[serde(default)]
    pub costumes: BTreeMap<String, Sprite>,
    pub name_color: Option<String>,
}

/// One outfit's pictures, by emotion.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    pub default: String,
    #[serde(default)]
    pub emotions: BTreeMap<String, String>,
}

/// Where an actor stands, as fractions of the canvas.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    pub x: f32,
    pub y: Option<f32>,
    pub scale: Option<f32>,
}

/// A camera framing.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Framing {
    pub zoom: f32,
    pub x: Option<f32>,
    pub y: Option<f32>,
}

/// How a CG is placed on the canvas.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CgLayout {
    pub fit: Fit,
    pub scale: Option<f32>,
    pub x: Option<f32>,
    pub y: Option<f32>,
}

/// Whether a picture fills its frame or fits inside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fit {
    #[default]
    Cover,
    Contain,
}

/// How a `textStyle` member looks, in CSS terms.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TextStyle {
    pub font_weight: Option<String>,
    pub font_style: Option<String>,
    pub color: Option<String>,
    pub alpha: Option<f32>,
    pub scale: Option<f32>,
    pub letter_spacing: Option<f32>,
}

/// Music files by mood.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Music {
    pub moods: BTreeMap<String, String>,
}

/// The film behind a `::sequence`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    pub video: String,
}

/// Where voice files are.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voice {
    pub pattern: Option<String>,
}

/// The title, the endings and the story's colours.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ui {
    pub font: Option<String>,
    pub title: Option<Title>,
    pub ended: Option<Ended>,
    pub theme: BTreeMap<String, String>,
}

/// The title screen. Its files are asset ids or paths.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Title {
    pub text: Option<String>,
    pub background: Option<String>,
    pub music: Option<String>,
}

/// Ending screens, chosen by the value of the state path `by`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ended {
    pub by: String,
    pub screens: BTreeMap<String, EndedScreen>,
}

/// One ending's screen.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndedScreen {
    pub title: String,
    pub text: String,
    pub background: Option<String>,
}

/// What the player raises on a new game and at idle.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FlowBindings {
    pub new_game: Option<BoundRaise>,
    pub idle: Option<IdleBinding>,
}

/// `flow.idle`: a menu of occasions, or one that is raised unasked.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdleBinding {
    pub menu: Option<Vec<BoundMenuItem>>,
    pub raise: Option<BoundRaise>,
}

/// An occasion to raise.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoundRaise {
    pub occasion: String,
    pub target: Option<String>,
}

/// A labelled occasion in the idle menu.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoundMenuItem {
    pub label: String,
    pub occasion: String,
    pub target: Option<String>,
}

//! The stage and the cues that change it, with files resolved from the bindings.

use std::time::Duration;

use crate::player::bindings::{Anchor, CgLayout, Effect, Framing};

/// What is on stage. Files are relative to the assets folder, may be missing, and are not
/// yet checked to stay inside it; they are for opening, not for printing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StageView {
    pub background: Option<BackgroundView>,
    /// In order of entry.
    pub actors: Vec<ActorView>,
    pub cg: Option<CgView>,
    pub video: Option<VideoView>,
    /// The music's name in words.
    pub music: Option<String>,
}

/// The place.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BackgroundView {
    /// The place and time in words, such as "Quayside, morning".
    pub label: String,
    pub file: Option<String>,
}

/// Someone on stage.
#[derive(Debug, Clone, PartialEq)]
pub struct ActorView {
    /// The cast id.
    pub character: String,
    pub name: String,
    pub name_color: Option<String>,
    /// In words.
    pub emotion: Option<String>,
    /// In words.
    pub costume: Option<String>,
    /// The anchor in words, such as "left".
    pub position: Option<String>,
    pub anchor: Anchor,
    pub file: Option<String>,
}

/// A full illustration.
#[derive(Debug, Clone, PartialEq)]
pub struct CgView {
    pub label: String,
    pub file: String,
    pub layout: CgLayout,
}

/// A film.
#[derive(Debug, Clone, PartialEq)]
pub struct VideoView {
    pub label: String,
    pub file: Option<String>,
}

/// One change to the picture.
#[derive(Debug, Clone, PartialEq)]
pub struct StageCue {
    pub change: StageChange,
    /// The bound action, transition, camera move or vfx.
    pub effect: Effect,
    /// The record's duration, else the effect's. With none, the presenter chooses.
    pub duration: Option<Duration>,
    /// The change as a sentence, when it is worth saying: "June enters."
    pub description: Option<String>,
}

/// What a [`StageCue`] changes. Actors are named by cast id.
#[derive(Debug, Clone, PartialEq)]
pub enum StageChange {
    Background,
    ActorEnters(String),
    /// A new emotion, costume or anchor, or an action on the spot.
    ActorChanges(String),
    ActorLeaves(String),
    Cg,
    Video,
    /// A film that plays once and is not kept on the stage.
    Sequence(VideoView),
    /// The camera lasts until the next camera cue or restored stage. The cue's effect is its move.
    Camera {
        focus: Option<String>,
        framing: Option<Framing>,
        transition: Option<Effect>,
    },
    Vfx,
}

impl StageView {
    /// The stage in sentences, for a reader who cannot see it.
    pub fn describe(&self) -> Vec<String> {
        let people: Vec<String> = self.actors.iter().map(ActorView::describe).collect();
        let people = Some(people.join(", ")).filter(|people| !people.is_empty());
        let parts = [
            (
                "Place",
                self.background.as_ref().map(|background| &background.label),
            ),
            ("Present", people.as_ref()),
            ("Picture", self.cg.as_ref().map(|cg| &cg.label)),
            ("Video", self.video.as_ref().map(|video| &video.label)),
            ("Music", self.music.as_ref()),
        ];
        parts
            .into_iter()
            .filter_map(|(what, label)| Some(format!("{what}: {}.", label?)))
            .collect()
    }

    /// The picture files that the stage shows.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        let background = self
            .background
            .iter()
            .filter_map(|background| background.file.as_ref());
        let sprites = self.actors.iter().filter_map(|actor| actor.file.as_ref());
        background
            .chain(sprites)
            .chain(self.cg.iter().map(|cg| &cg.file))
    }
}

impl ActorView {
    /// The name with what can be seen of them: "June (left, happy)".
    pub fn describe(&self) -> String {
        let details = [&self.position, &self.emotion, &self.costume];
        let details: Vec<&str> = details.into_iter().filter_map(Option::as_deref).collect();
        if details.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, details.join(", "))
        }
    }
}

//! What is on stage, and how staging commands change it.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::bundle::{Actor, Background, CommandKind, Text};

/// What staging commands have left in place. Every presentation starts from the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub bg: Option<Background>,
    pub music: Option<StageMusic>,
    /// In the order they entered.
    pub actors: Vec<StageActor>,
    pub cg: Option<StageCg>,
    pub video: Option<StageVideo>,
}

/// The music that is playing.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StageMusic {
    pub playback: Option<Text>,
    pub mood: Option<Text>,
    pub volume: Option<Text>,
    pub asset_id: Option<Text>,
}

/// A character on stage.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageActor {
    pub character: Text,
    pub anchor: Option<Text>,
    pub emotion: Option<Text>,
    pub costume: Option<Text>,
}

/// The full-screen picture that is shown.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StageCg {
    pub asset_id: Text,
    pub layout: Option<Text>,
}

/// The video that is shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StageVideo {
    pub asset_id: Text,
}

impl Stage {
    /// Applies one command. Those that leave nothing behind, lines among them, change nothing.
    pub fn apply(&mut self, command: &CommandKind) {
        match command {
            CommandKind::Background(bg) => self.bg = Some(Background::clone(bg)),
            CommandKind::Music(music) => {
                self.music = (!music.stop).then(|| StageMusic {
                    playback: music.playback.clone(),
                    mood: music.mood.clone(),
                    volume: music.volume.clone(),
                    asset_id: music.asset_id.clone(),
                });
            }
            CommandKind::Actor(actor) if actor.exit == Some(true) => {
                self.actors
                    .retain(|present| present.character != actor.character);
            }
            CommandKind::Actor(actor) => self.place(actor),
            CommandKind::Cg(cg) => {
                self.cg = (cg.display != "hide").then(|| StageCg {
                    asset_id: cg.asset_id.clone(),
                    layout: cg.layout.clone(),
                });
            }
            CommandKind::Video(video) => {
                self.video = (video.display != "hide").then(|| StageVideo {
                    asset_id: video.asset_id.clone(),
                });
            }
            _ => {}
        }
    }

    fn place(&mut self, actor: &Actor) {
        let change = |present: &mut StageActor| {
            present.anchor = actor.anchor.clone().or(present.anchor.take());
            present.emotion = actor.emotion.clone().or(present.emotion.take());
            present.costume = actor.costume.clone().or(present.costume.take());
        };
        if let Some(present) = self
            .actors
            .iter_mut()
            .find(|present| present.character == actor.character)
        {
            return change(present);
        }
        let mut entering = StageActor {
            character: actor.character.clone(),
            ..StageActor::default()
        };
        change(&mut entering);
        self.actors.push(entering);
    }
}

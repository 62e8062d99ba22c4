//! Resolves music and sound records against the bindings.

use std::time::Duration;

use super::CueContext;
use crate::bundle::{Command, Music, Sfx, Text};
use crate::player::Sound;
use crate::player::clock::seconds;
use crate::player::words::asset_in_words;
use crate::runtime::StageMusic;

/// How long `fadeOut` takes when the record does not say.
const FADE_OUT_SECONDS: f64 = 1.0;

/// A change to a sound channel.
#[derive(Debug, Clone, PartialEq)]
pub struct SoundCue {
    pub change: SoundChange,
    /// The sound in words: "Music: calm."
    pub caption: Option<String>,
}

/// What a [`SoundCue`] asks of its channel.
#[derive(Debug, Clone, PartialEq)]
pub enum SoundChange {
    Play(Sound),
    /// The record names no file, and changes the volume of the music that is playing.
    Volume {
        gain: f32,
        fade: Duration,
    },
    /// The record names a sound that no file is bound to.
    Unbound,
    Stop(Duration),
}

pub(super) fn music_name(music: &StageMusic) -> Option<String> {
    let is_silent = matches!(music.playback.as_deref(), Some("stop" | "fadeOut"));
    music
        .mood
        .as_ref()
        .or(music.asset_id.as_ref())
        .filter(|_| !is_silent)
        .map(|name| asset_in_words(name))
}

impl CueContext<'_> {
    pub(super) fn music_cue(&self, record: &Music, command: &Command) -> SoundCue {
        let Music {
            playback,
            stop,
            mood,
            volume,
            asset_id,
        } = record.clone();
        let playback = playback.or_else(|| stop.then(|| "stop".into()));
        let playback = playback.map(|playback| {
            if stop && playback != "fadeOut" {
                "stop".into()
            } else {
                playback
            }
        });
        let music = StageMusic {
            playback,
            mood,
            volume,
            asset_id,
        };
        let mut cue = self.music(&music, command.timing().duration);
        // Neither the same music again nor a stop in silence is news.
        let playing = self.stage.music.as_ref().and_then(music_name);
        cue.caption.take_if(|_| music_name(&music) == playing);
        cue
    }

    /// The cue that brings the music into line with the stage.
    pub(crate) fn stage_music(&self) -> SoundChange {
        let change = self
            .stage
            .music
            .as_ref()
            .map(|music| self.music(music, Some(0.0)).change);
        match change {
            Some(SoundChange::Play(sound)) => SoundChange::Play(Sound {
                restart: false,
                ..sound
            }),
            _ => SoundChange::Stop(Duration::ZERO),
        }
    }

    fn music(&self, music: &StageMusic, duration: Option<f64>) -> SoundCue {
        let playback = music.playback.as_deref();
        let stopping = |fade, caption: &str| SoundCue {
            change: SoundChange::Stop(fade),
            caption: Some(caption.to_owned()),
        };
        match playback {
            Some("fadeOut") => {
                return stopping(
                    seconds(duration.or(Some(FADE_OUT_SECONDS))),
                    "The music fades.",
                );
            }
            Some("stop") => return stopping(seconds(duration), "The music stops."),
            _ => {}
        }
        let (volume, fade) = (
            self.bindings.gain(music.volume.as_deref()),
            seconds(duration),
        );
        let name = music_name(music);
        let change = match self
            .bindings
            .music_file(music.asset_id.as_deref(), music.mood.as_deref())
        {
            Some(file) => SoundChange::Play(Sound {
                file: file.to_owned(),
                looped: true,
                volume,
                fade,
                restart: playback == Some("start"),
            }),
            None if name.is_none() => SoundChange::Volume { gain: volume, fade },
            None => SoundChange::Unbound,
        };
        SoundCue {
            change,
            caption: name.map(|name| format!("Music: {name}.")),
        }
    }

    pub(super) fn sfx_cue(&self, sfx: &Sfx) -> SoundCue {
        let file = self.bindings.sfx_file(sfx).map(str::to_owned);
        let once = |file| Sound {
            file,
            looped: false,
            volume: 1.0,
            fade: Duration::ZERO,
            restart: true,
        };
        // `sound` is free text, and is often already a description.
        let described = sfx
            .sound
            .as_ref()
            .filter(|sound| sound.contains(' '))
            .map(Text::to_string);
        let name = described.or_else(|| {
            sfx.sound
                .as_ref()
                .or(sfx.asset_id.as_ref())
                .map(|id| asset_in_words(id))
        });
        SoundCue {
            change: file.map_or(SoundChange::Unbound, |file| SoundChange::Play(once(file))),
            caption: name.map(|name| format!("Sound: {}.", name.trim_end_matches('.'))),
        }
    }
}

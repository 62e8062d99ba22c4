//! The port that plays sound.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Pending, ready};

/// Plays bound sounds on three channels.
///
/// A later music `play` or `stop` must win over an earlier `play` that has not started.
/// Dropping a returned [`Pending`] does not stop the sound.
pub trait AudioPort: Send {
    /// Starts a sound. Finishes when it ends or is stopped, or, for a loop, when its fade
    /// is over. A sound that cannot start finishes at once, with the reason.
    ///
    /// Music replaces the music before it over `fade`; the file that already plays only
    /// changes volume, unless `restart` is set. A voice replaces the voice before it.
    fn play(&mut self, channel: Channel, sound: Sound) -> Pending<Result<(), SoundError>>;

    /// Fades a channel out. Finishes with the fade.
    fn stop(&mut self, channel: Channel, fade: Duration) -> Pending;

    /// Applies the reader's volumes.
    fn set_volumes(&mut self, volumes: Volumes);
}

/// The three kinds of sound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Channel {
    Music,
    Sfx,
    Voice,
}

/// One sound to play.
#[derive(Debug, Clone, PartialEq)]
pub struct Sound {
    /// Relative to the assets folder, and not yet checked to stay inside it.
    pub file: String,
    pub looped: bool,
    /// A linear gain from 0 to 1.
    pub volume: f32,
    pub fade: Duration,
    pub restart: bool,
}

/// The reader's volumes, each a linear gain from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Volumes {
    pub master: f32,
    pub music: f32,
    pub sfx: f32,
    pub voice: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self {
            master: 1.0,
            music: 0.8,
            sfx: 1.0,
            voice: 1.0,
        }
    }
}

/// Why a sound was not heard. The director shows a caption instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    /// Sound is off on purpose, so the reader is told nothing.
    #[error("sound is off")]
    Off,
    /// There is no device. The reader is told once.
    #[error("{0}")]
    NoDevice(String),
    /// The file is missing or cannot be decoded. The reader is told once.
    #[error("{0}")]
    BadFile(String),
}

/// The [`AudioPort`] that plays nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silence;

impl AudioPort for Silence {
    fn play(&mut self, _: Channel, _: Sound) -> Pending<Result<(), SoundError>> {
        ready(Err(SoundError::Off))
    }

    fn stop(&mut self, _: Channel, _: Duration) -> Pending {
        ready(())
    }

    fn set_volumes(&mut self, _: Volumes) {}
}

//! One sound, from being asked for to being gone, and those who wait for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use tokio::sync::oneshot;

use crate::audio::decode::{Chunk, DecodeError};
use crate::audio::mixer::unit;
use crate::audio::playback::Fade;
use crate::intake::printable_line;
use crate::player::{Channel, Sound, SoundError, Unfinished};

/// Whoever waits for a sound. Dropping it tells them that all went well.
pub type Listener = oneshot::Sender<SoundError>;

/// Never used twice, so news of a sound that is gone finds nothing.
pub type SoundId = u64;

pub(super) struct Entry {
    pub id: SoundId,
    pub channel: Channel,
    pub sound: Sound,
    pub stage: Stage,
    pub listeners: Vec<Listener>,
    /// The `stop` calls that finish when this sound is gone.
    pub stops: Vec<Arc<Unfinished>>,
}

pub(super) enum Stage {
    /// It has no decoder yet.
    Queued,
    Loading(Receiver<Chunk>),
    /// Its first frames wait for a device.
    Loaded(Receiver<Chunk>),
    Playing(Sender<Fade>),
    Leaving(Sender<Fade>),
}

impl Entry {
    pub fn is_current_on(&self, channel: Channel) -> bool {
        self.channel == channel && !matches!(self.stage, Stage::Leaving(_))
    }

    pub fn is_loading(&self) -> bool {
        matches!(self.stage, Stage::Queued | Stage::Loading(_))
    }

    /// Takes its decoder's news. False if that is the end of it.
    pub fn decoded(&mut self, outcome: &Result<(), DecodeError>) -> bool {
        if let Err(error) = outcome {
            self.tell(&SoundError::BadFile(format!(
                "{}: {error}",
                printable_line(&self.sound.file)
            )));
            // What was decoded before the damage plays out, and then ends by itself.
            return !self.is_loading();
        }
        self.stage = match std::mem::replace(&mut self.stage, Stage::Queued) {
            Stage::Loading(chunks) => Stage::Loaded(chunks),
            other => other,
        };
        true
    }

    pub fn change_volume(&mut self, sound: Sound, listener: Listener) {
        if let Stage::Playing(fades) = &self.stage {
            let _ = fades.send(Fade::To(unit(sound.volume), sound.fade));
        }
        self.sound.volume = sound.volume;
        self.listeners.push(listener);
    }

    /// Begins to fade out. False if it never began, so that there is nothing to fade.
    pub fn leave(&mut self, fade: Duration) -> bool {
        let (Stage::Playing(fades) | Stage::Leaving(fades)) = &self.stage else {
            return false;
        };
        let _ = fades.send(Fade::Out(fade));
        self.stage = Stage::Leaving(fades.clone());
        true
    }

    /// Tells those who wait why they will not hear it.
    pub fn tell(&mut self, error: &SoundError) {
        for listener in self.listeners.drain(..) {
            let _ = listener.send(error.clone());
        }
    }
}

//! The [`AudioPort`]s: calls become messages to the engine.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use tokio::sync::oneshot;

use super::device::{Device, DeviceError};
use super::engine::{Engine, Event};
use crate::player::{
    AudioPort, Channel, Pending, Sound, SoundError, Volumes, ready, until_dropped,
};

/// The director's end of the sound engine. Dropping it ends the engine and its sounds.
pub struct Speaker {
    engine: Sender<Event>,
}

impl Speaker {
    /// A speaker for the files in `assets`, and the engine that must run for it to be heard.
    /// `open` is called at the first sound, and again after a device has failed.
    pub fn new(
        assets: impl Into<PathBuf>,
        open: impl Fn() -> Result<Box<dyn Device>, DeviceError> + Send + Sync + 'static,
    ) -> (Self, Engine) {
        let (sender, events) = channel();
        let engine = Engine::new(assets.into(), Arc::new(open), sender.clone(), events);
        (Self { engine: sender }, engine)
    }

    fn post(&self, event: Event) {
        // With no engine the event is dropped, which finishes whatever waits on it.
        let _ = self.engine.send(event);
    }
}

impl AudioPort for Speaker {
    fn play(&mut self, channel: Channel, sound: Sound) -> Pending<Result<(), SoundError>> {
        let (listener, failure) = oneshot::channel();
        self.post(Event::Play(channel, sound, listener));
        Box::pin(async { failure.await.map_or(Ok(()), Err) })
    }

    fn stop(&mut self, channel: Channel, fade: Duration) -> Pending {
        let (token, fading) = until_dropped();
        self.post(Event::Stop(channel, fade, token));
        fading
    }

    fn set_volumes(&mut self, volumes: Volumes) {
        self.post(Event::Volumes(volumes));
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.post(Event::Quit);
    }
}

/// Plays nothing, and says why.
pub(super) struct Unavailable(pub String);

impl AudioPort for Unavailable {
    fn play(&mut self, _: Channel, _: Sound) -> Pending<Result<(), SoundError>> {
        ready(Err(SoundError::NoDevice(self.0.clone())))
    }

    fn stop(&mut self, _: Channel, _: Duration) -> Pending {
        ready(())
    }

    fn set_volumes(&mut self, _: Volumes) {}
}

//! The loop that joins the director's calls, the decoders, the mixer and the device.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::decode::DecodeError;
use super::device::{Device, DeviceError};
use super::mixer::Levels;
use super::output::{Opener, Output};
use super::playback::Milestone;
use super::sounds::{Listener, SoundId, Sounds};
use crate::player::{Channel, Sound, SoundError, Unfinished, Volumes};

/// Everything the engine hears of.
pub(super) enum Event {
    Play(Channel, Sound, Listener),
    Stop(Channel, Duration, Unfinished),
    Volumes(Volumes),
    Quit,
    /// A file's first frames are ready, or it has failed.
    Decoded(SoundId, Result<(), DecodeError>),
    Reached(SoundId, Milestone),
    Opened(Result<Box<dyn Device>, DeviceError>),
    /// The device of this generation has stopped.
    Lost(u64, DeviceError),
}

/// Carries out the calls made on a [`Speaker`](super::Speaker).
pub struct Engine {
    events: Receiver<Event>,
    sounds: Sounds,
    output: Output,
    volumes: Volumes,
    has_quit: bool,
}

impl Engine {
    pub(super) fn new(
        assets: PathBuf,
        open: Opener,
        sender: Sender<Event>,
        events: Receiver<Event>,
    ) -> Self {
        Self {
            events,
            sounds: Sounds::new(assets, sender.clone()),
            output: Output::new(open, sender),
            volumes: Volumes::default(),
            has_quit: false,
        }
    }

    /// Works until the speaker is dropped. In silence it sleeps without a timer.
    pub fn run(mut self) {
        while !self.has_quit {
            let deadline = self.settle();
            self.wait(deadline);
        }
    }

    /// Carries out the calls made so far, waiting for their files and for the device.
    /// For rendering offline, in place of [`run`](Self::run).
    pub fn catch_up(&mut self) {
        loop {
            let deadline = self.settle();
            if !self.sounds.is_loading() && !self.output.is_opening() {
                return;
            }
            self.wait(deadline);
        }
    }

    fn wait(&mut self, deadline: Option<Instant>) {
        let event = match deadline {
            Some(at) => self
                .events
                .recv_timeout(at.saturating_duration_since(Instant::now()))
                .ok(),
            None => self.events.recv().ok(),
        };
        if let Some(event) = event {
            self.handle(event);
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Play(channel, sound, listener) => self.sounds.play(channel, sound, listener),
            Event::Stop(channel, fade, token) => {
                self.sounds.stop(channel, fade, Some(Arc::new(token)));
            }
            Event::Volumes(volumes) => self.volumes = volumes,
            Event::Quit => self.has_quit = true,
            Event::Decoded(id, outcome) => self.sounds.decoded(id, outcome),
            Event::Reached(id, milestone) => self.sounds.reached(id, milestone),
            Event::Opened(device) => self.output.opened(device, self.levels()),
            Event::Lost(generation, error) => self.output.lost(generation, error),
        }
    }

    /// Brings the device into line with the sounds, and says when to look again.
    fn settle(&mut self) -> Option<Instant> {
        // Every call is taken before anything starts, so that a later one wins.
        while let Ok(event) = self.events.try_recv() {
            self.handle(event);
        }
        if let Some(live) = self.output.live() {
            self.sounds.start_on(live);
        }
        let levels = self.levels();
        if let Some(live) = self.output.live() {
            live.mixer.set_levels(levels);
        }
        // Before sounds are given up on, so that each of them prompts a look for a device.
        let deadline = self.output.tend(self.sounds.need_device(levels));
        if let Some(failure) = self.output.failure() {
            self.sounds
                .do_without_device(&SoundError::NoDevice(failure.to_string()));
        }
        self.sounds.start_decoders();
        deadline
    }

    fn levels(&self) -> Levels {
        Levels {
            volumes: self.volumes,
            is_speaking: self.sounds.is_speaking(),
        }
    }
}

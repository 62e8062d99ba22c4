//! The kira mixer: a track for each channel, at the reader's volumes.

use std::convert::Infallible;
use std::sync::mpsc::Sender;
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use super::playback::{Cue, Fade};
use crate::player::{Channel, Volumes};

/// The music's gain under a voice: 8 dB down.
const DUCKED_GAIN: f32 = 0.4;
const LEVEL_DOWN: Duration = Duration::from_millis(100);
/// Slow, so that the music does not pump between one line and the next.
const LEVEL_UP: Duration = Duration::from_millis(400);

/// Everything that decides how loud a channel is.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub volumes: Volumes,
    pub is_speaking: bool,
}

impl Levels {
    pub fn gain(self, channel: Channel) -> f32 {
        let Volumes {
            master,
            music,
            sfx,
            voice,
        } = self.volumes;
        let own = match channel {
            Channel::Music if self.is_speaking && voice > 0.0 => unit(music) * DUCKED_GAIN,
            Channel::Music => unit(music),
            Channel::Sfx => unit(sfx),
            Channel::Voice => unit(voice),
        };
        unit(master) * own
    }
}

/// `gain` brought between 0 and 1.
pub(super) fn unit(gain: f32) -> f32 {
    if gain.is_nan() {
        0.0
    } else {
        gain.clamp(0.0, 1.0)
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

pub(super) struct Mixer {
    tracks: Vec<Track>,
    _manager: AudioManager<Handover>,
}

struct Track {
    channel: Channel,
    handle: TrackHandle,
    gain: f32,
}

impl Mixer {
    /// A mixer, and the renderer that a device pulls its output from.
    pub fn new(sample_rate: u32, levels: Levels) -> Option<(Self, Renderer)> {
        let settings = AudioManagerSettings {
            backend_settings: sample_rate,
            ..Default::default()
        };
        let Ok(mut manager) = AudioManager::<Handover>::new(settings);
        let mut tracks = Vec::new();
        for channel in [Channel::Music, Channel::Sfx, Channel::Voice] {
            let gain = levels.gain(channel);
            let handle = manager
                .add_sub_track(TrackBuilder::new().volume(decibels(gain)))
                .ok()?;
            tracks.push(Track {
                channel,
                handle,
                gain,
            });
        }
        let renderer = manager.backend_mut().0.take()?;
        Some((
            Self {
                tracks,
                _manager: manager,
            },
            renderer,
        ))
    }

    /// Starts a sound, unless its channel is full.
    pub fn play(&mut self, channel: Channel, cue: Cue) -> Option<Sender<Fade>> {
        let track = self
            .tracks
            .iter_mut()
            .find(|track| track.channel == channel)?;
        track.handle.play(cue).ok()
    }

    pub fn set_levels(&mut self, levels: Levels) {
        for track in &mut self.tracks {
            let gain = levels.gain(track.channel);
            if gain != track.gain {
                let swells = track.channel == Channel::Music && gain > track.gain;
                let duration = if swells { LEVEL_UP } else { LEVEL_DOWN };
                track.handle.set_volume(
                    decibels(gain),
                    Tween {
                        duration,
                        ..Default::default()
                    },
                );
                track.gain = gain;
            }
        }
    }
}

/// A kira backend that only hands its renderer over, so that one mixer serves any device.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

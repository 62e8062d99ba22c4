//! One sound inside the mixer: resamples the decoder's chunks and follows fades.
//!
//! kira's own streaming sound is not used because it trusts the length in a file's header,
//! spinning for ever on a file cut short, and fades in decibels, which leaves a hole in the
//! middle of a crossfade.

use std::convert::Infallible;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use super::decode::Chunk;

/// The shortest change of gain; a quicker one is heard as a click.
const SHORTEST_FADE: Duration = Duration::from_millis(10);

/// An order to a sound that is playing.
#[derive(Clone, Copy)]
pub(super) enum Fade {
    /// Move to a gain and play on.
    To(f32, Duration),
    /// Fall silent and end. A later one can bring the end forward, never put it off.
    Out(Duration),
}

/// What a sound tells its owner.
pub(super) enum Milestone {
    /// It has reached the gain it was fading to.
    Faded,
    Ended,
}

/// A gain on a straight line to its target.
struct Ramp {
    gain: f64,
    target: f64,
    seconds_left: f64,
    ends_sound: bool,
}

impl Ramp {
    fn follow(&mut self, fade: Fade) {
        let (target, duration, ends_sound) = match fade {
            Fade::To(gain, duration) => (gain.into(), duration, false),
            Fade::Out(duration) => (0.0, duration, true),
        };
        let seconds_left = duration.max(SHORTEST_FADE).as_secs_f64();
        if !self.ends_sound || (ends_sound && seconds_left < self.seconds_left) {
            *self = Self {
                gain: self.gain,
                target,
                seconds_left,
                ends_sound,
            };
        }
    }

    fn advance(&mut self, seconds: f64) -> f32 {
        self.gain += (self.target - self.gain) * seconds / self.seconds_left.max(seconds);
        self.seconds_left -= seconds;
        self.gain as f32
    }

    fn has_ended(&self) -> bool {
        self.ends_sound && self.seconds_left <= 0.0
    }
}

/// The decoder's frames, one at a time.
struct Source {
    chunks: Receiver<Chunk>,
    waits_for_decoder: bool,
    frames: std::vec::IntoIter<Frame>,
    sample_rate: f64,
}

impl Source {
    fn next(&mut self) -> Result<Frame, TryRecvError> {
        loop {
            if let Some(frame) = self.frames.next() {
                return Ok(frame);
            }
            let chunk = if self.waits_for_decoder {
                self.chunks.recv()?
            } else {
                self.chunks.try_recv()?
            };
            self.sample_rate = chunk.sample_rate.into();
            self.frames = chunk.frames.into_iter();
        }
    }
}

/// What it takes to start a sound.
pub(super) struct Cue {
    pub chunks: Receiver<Chunk>,
    pub gain: f32,
    pub fade_in: Duration,
    /// Whether to wait when the decoder is behind, instead of playing silence.
    pub waits_for_decoder: bool,
    pub report: Box<dyn Fn(Milestone) + Send>,
}

impl SoundData for Cue {
    type Error = Infallible;
    type Handle = Sender<Fade>;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Sender<Fade>), Infallible> {
        let (handle, fades) = channel();
        let target = self.gain.into();
        let playback = Playback {
            source: Source {
                chunks: self.chunks,
                waits_for_decoder: self.waits_for_decoder,
                frames: Vec::new().into_iter(),
                sample_rate: 0.0,
            },
            window: [Frame::ZERO; 4],
            position: 3.0,
            frames_past_end: 0,
            ramp: Ramp {
                gain: if self.fade_in.is_zero() { target } else { 0.0 },
                target,
                seconds_left: self.fade_in.as_secs_f64(),
                ends_sound: false,
            },
            fades,
            is_fading: true,
            report: Some(self.report),
        };
        Ok((Box::new(playback), handle))
    }
}

struct Playback {
    source: Source,
    /// The frame before the current one, the current one, and the two after it.
    window: [Frame; 4],
    /// How far past the current frame the next output lies, in frames of the source.
    position: f64,
    frames_past_end: usize,
    ramp: Ramp,
    fades: Receiver<Fade>,
    is_fading: bool,
    /// Gone once the sound has ended.
    report: Option<Box<dyn Fn(Milestone) + Send>>,
}

impl Playback {
    /// The frame `seconds` after the last one, or `None` while the decoder is behind.
    fn resample(&mut self, seconds: f64) -> Option<Frame> {
        while self.position >= 1.0 {
            let newest = match self.source.next() {
                Ok(frame) => frame,
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    self.frames_past_end += 1;
                    Frame::ZERO
                }
            };
            let [_, previous, current, next] = self.window;
            self.window = [previous, current, next, newest];
            self.position -= 1.0;
        }
        let [previous, current, next, after] = self.window;
        let frame = interpolate_frame(previous, current, next, after, self.position as f32);
        self.position += self.source.sample_rate * seconds;
        Some(frame)
    }
}

impl Sound for Playback {
    fn on_start_processing(&mut self) {
        for fade in self.fades.try_iter() {
            self.ramp.follow(fade);
            self.is_fading = true;
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        for frame in out {
            *frame = self.resample(dt).unwrap_or_default() * self.ramp.advance(dt);
        }
        let Some(report) = &self.report else { return };
        if self.frames_past_end >= self.window.len() || self.ramp.has_ended() {
            report(Milestone::Ended);
            self.report = None;
        } else if self.is_fading && self.ramp.seconds_left <= 0.0 {
            report(Milestone::Faded);
            self.is_fading = false;
        }
    }

    fn finished(&self) -> bool {
        self.report.is_none()
    }
}

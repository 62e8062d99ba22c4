//! Plays through cpal: Core Audio on macOS, WASAPI on Windows, ALSA on Linux.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize};

use super::{Alarm, Device, DeviceError, Feed};

/// What to try when no device opens.
pub const ADVICE: &str = "connect an output and make it the default in the system's sound settings";

/// ALSA's plugin for PulseAudio fails until the server first reports its timing, and cpal tries
/// again at once. So such failures are waited out, this long each and this many in a row.
const HICCUP_PAUSE: Duration = Duration::from_millis(10);
const MAX_HICCUPS: u32 = 300;
/// ALSA's own choice is about 10 ms, which crackles on a busy machine.
const ALSA_PERIOD_MS: u32 = 30;

impl From<cpal::Error> for DeviceError {
    fn from(error: cpal::Error) -> Self {
        Self(error.to_string())
    }
}

/// Opens the system's default output.
pub fn open() -> Result<Box<dyn Device>, DeviceError> {
    keep_alsa_off_the_screen();
    let device = cpal::default_host()
        .default_output_device()
        .ok_or_else(|| DeviceError("there is no sound output".into()))?;
    let config = device.default_output_config()?;
    Ok(Box::new(System {
        device,
        config,
        stream: None,
    }))
}

/// ALSA prints its complaints to the terminal unless each thread tells it otherwise.
fn keep_alsa_off_the_screen() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

struct System {
    device: cpal::Device,
    config: cpal::SupportedStreamConfig,
    stream: Option<cpal::Stream>,
}

impl System {
    fn stream_of<T>(&self, mut feed: Feed, alarm: Alarm) -> Result<cpal::Stream, DeviceError>
    where
        T: SizedSample + FromSample<f32>,
    {
        let channels = self.config.channels();
        let mut mix = Vec::new();
        let hiccups = Arc::new(AtomicU32::new(0));
        let hiccups_since_pull = hiccups.clone();
        let pull = move |out: &mut [T], _: &cpal::OutputCallbackInfo| {
            hiccups_since_pull.store(0, Ordering::Relaxed);
            if mix.is_empty() {
                keep_alsa_off_the_screen();
            }
            mix.resize(out.len(), 0.0);
            feed.fill(&mut mix, channels);
            for (out, &sample) in out.iter_mut().zip(&mix) {
                *out = T::from_sample(sample);
            }
        };
        let on_error = move |error: cpal::Error| match error.kind() {
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            ErrorKind::BackendError if hiccups.fetch_add(1, Ordering::Relaxed) < MAX_HICCUPS => {
                thread::sleep(HICCUP_PAUSE);
            }
            _ => alarm(error.into()),
        };
        let config = cpal::StreamConfig {
            buffer_size: self.buffer_size(),
            ..self.config.config()
        };
        Ok(self
            .device
            .build_output_stream(config, pull, on_error, None)?)
    }

    fn buffer_size(&self) -> BufferSize {
        let frames = self.config.sample_rate() / 1000 * ALSA_PERIOD_MS;
        match *self.config.buffer_size() {
            SupportedBufferSize::Range { min, max }
                if cfg!(target_os = "linux") && (min..=max).contains(&frames) =>
            {
                BufferSize::Fixed(frames)
            }
            _ => BufferSize::Default,
        }
    }
}

impl Device for System {
    fn name(&self) -> String {
        let description = self.device.description();
        description.map_or_else(|_| "the default output".into(), |it| it.name().to_owned())
    }

    fn sample_rate(&self) -> u32 {
        self.config.sample_rate()
    }

    fn start(&mut self, feed: Feed, alarm: Alarm) -> Result<(), DeviceError> {
        keep_alsa_off_the_screen();
        let stream = match self.config.sample_format() {
            SampleFormat::I16 => self.stream_of::<i16>(feed, alarm),
            SampleFormat::I24 => self.stream_of::<cpal::I24>(feed, alarm),
            SampleFormat::I32 => self.stream_of::<i32>(feed, alarm),
            SampleFormat::U16 => self.stream_of::<u16>(feed, alarm),
            _ => self.stream_of::<f32>(feed, alarm),
        }?;
        stream.play()?;
        self.stream = Some(stream);
        Ok(())
    }

    fn set_paused(&mut self, paused: bool) {
        if let Some(stream) = &self.stream {
            // Some hardware cannot pause and plays on; one that cannot resume is seen to stall.
            let _ = if paused {
                stream.pause()
            } else {
                stream.play()
            };
        }
    }
}

//! Where the mix goes: a PulseAudio or PipeWire server, or the system's output through cpal.

#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod pulse;
#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod pulse_address;
#[cfg(any(not(target_os = "linux"), feature = "alsa"))]
mod system;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kira::backend::Renderer;

#[cfg(all(target_os = "linux", not(feature = "alsa")))]
pub use pulse::{ADVICE, open};
#[cfg(any(not(target_os = "linux"), feature = "alsa"))]
pub use system::{ADVICE, open};

/// Why there is no sound.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct DeviceError(pub String);

/// An open sound output. Dropping it closes it.
pub trait Device: Send {
    /// What the user would call it.
    fn name(&self) -> String;

    /// Frames a second.
    fn sample_rate(&self) -> u32;

    /// Begins to pull frames from `feed`, as they are needed. Called once.
    fn start(&mut self, feed: Feed, alarm: Alarm) -> Result<(), DeviceError>;

    /// Stops or resumes pulling.
    fn set_paused(&mut self, paused: bool);

    /// False for an output with no deadline, such as a file: the mixer then waits for a
    /// decoder that is behind, so the same calls always give the same samples.
    fn is_live(&self) -> bool {
        true
    }
}

/// What a device calls when it has stopped working.
pub type Alarm = Box<dyn Fn(DeviceError) + Send>;

/// The mix, for a device to pull from.
pub struct Feed {
    pub(super) renderer: Renderer,
    /// Set at every pull, so that a device which stalls without a word is noticed.
    pub(super) pulled: Arc<AtomicBool>,
}

impl Feed {
    /// Fills `samples` with the next frames, interleaved over `channels`.
    pub fn fill(&mut self, samples: &mut [f32], channels: u16) {
        self.pulled.store(true, Ordering::Relaxed);
        self.renderer.on_start_processing();
        self.renderer.process(samples, channels.max(1));
    }
}

/// Whether this is an SSH login whose user has not said where sound should go.
/// Playing then would use the speakers of the remote machine.
pub fn would_play_remotely() -> bool {
    is_ssh_login() && !is_set("PULSE_SERVER")
}

fn is_ssh_login() -> bool {
    ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"]
        .into_iter()
        .any(is_set)
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

//! The sound output: the player's [`AudioPort`] on a kira mixer.
//!
//! A [`Speaker`] only posts messages, so no call waits for a file or a device. The [`Engine`]
//! reads them on its own thread. It keeps the list of sounds (`sounds`), each decoded ahead
//! on a further thread (`stream`), and the device with its mixer (`output`).

mod decode;
pub mod device;
mod engine;
mod mixer;
mod output;
mod playback;
mod sounds;
mod speaker;
mod stream;

use std::path::PathBuf;
use std::thread;

pub use decode::{DecodeError, check_file};
pub use engine::Engine;
pub use speaker::Speaker;

use crate::player::AudioPort;
use speaker::Unavailable;

/// This machine's sound output, playing files from the folder `assets`.
/// Nothing is opened until there is a sound to play.
pub fn speakers(assets: impl Into<PathBuf>) -> Box<dyn AudioPort> {
    if device::would_play_remotely() {
        return Box::new(Unavailable(
            "off over SSH, unless PULSE_SERVER is set".into(),
        ));
    }
    let (speaker, engine) = Speaker::new(assets, device::open);
    match thread::Builder::new()
        .name("sound".into())
        .spawn(|| engine.run())
    {
        Ok(_) => Box::new(speaker),
        Err(error) => Box::new(Unavailable(error.to_string())),
    }
}

//! The real engine on a device that a test pulls samples from by hand.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use lute_tui::audio::device::{Alarm, Device, DeviceError, Feed};
use lute_tui::audio::{Engine, Speaker};
use lute_tui::player::{AudioPort, Channel, Pending, Sound, SoundError, Volumes};

use crate::signal::{RATE, tone};
use crate::support::Folder;

pub type Played = Pending<Result<(), SoundError>>;

pub const FULL: Volumes = Volumes {
    master: 1.0,
    music: 1.0,
    sfx: 1.0,
    voice: 1.0,
};

/// What the test sees of the device, and does to it.
#[derive(Default)]
pub struct Socket {
    pub is_unplugged: bool,
    /// Whether it claims to run in real time, and so is expected to keep pulling.
    pub is_live: bool,
    pub times_opened: usize,
    pub is_paused: bool,
    pub feed: Option<Feed>,
    pub alarm: Option<Alarm>,
}

struct Recorder(Arc<Mutex<Socket>>);

impl Device for Recorder {
    fn name(&self) -> String {
        "a recorder".into()
    }

    fn sample_rate(&self) -> u32 {
        RATE
    }

    fn start(&mut self, feed: Feed, alarm: Alarm) -> Result<(), DeviceError> {
        let mut socket = self.0.lock().unwrap();
        (socket.feed, socket.alarm) = (Some(feed), Some(alarm));
        Ok(())
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.lock().unwrap().is_paused = paused;
    }

    fn is_live(&self) -> bool {
        self.0.lock().unwrap().is_live
    }
}

/// A folder with two-second tones in `300.wav`, `500.wav` and `700.wav`, and a speaker for it.
pub struct Studio {
    pub folder: Folder,
    pub speaker: Speaker,
    pub socket: Arc<Mutex<Socket>>,
    /// `None` once it runs on a thread, as in the program.
    engine: Option<Engine>,
}

impl Studio {
    pub fn new() -> Self {
        let folder = Folder::empty();
        for hertz in [300, 500, 700] {
            folder.write(&format!("{hertz}.wav"), tone(hertz.into(), 2.0, RATE));
        }
        let socket = Arc::<Mutex<Socket>>::default();
        let shared = socket.clone();
        let (mut speaker, engine) = Speaker::new(folder.path(), move || {
            let mut socket = shared.lock().unwrap();
            socket.times_opened += 1;
            if socket.is_unplugged {
                return Err(DeviceError("unplugged".into()));
            }
            Ok(Box::new(Recorder(shared.clone())))
        });
        speaker.set_volumes(FULL);
        Self {
            folder,
            speaker,
            socket,
            engine: Some(engine),
        }
    }

    pub fn in_real_time() -> Self {
        let mut studio = Self::new();
        let engine = studio.engine.take().unwrap();
        std::thread::spawn(|| engine.run());
        studio
    }

    pub fn play(&mut self, channel: Channel, sound: Sound) -> Played {
        self.speaker.play(channel, sound)
    }

    pub fn stop(&mut self, channel: Channel, seconds: f64) -> Pending {
        self.speaker.stop(channel, Duration::from_secs_f64(seconds))
    }

    /// The next `seconds` of the left side.
    pub fn render(&mut self, seconds: f64) -> Vec<f32> {
        self.render_stereo(seconds).0
    }

    pub fn render_stereo(&mut self, seconds: f64) -> (Vec<f32>, Vec<f32>) {
        let mut samples = vec![0.0; (seconds * f64::from(RATE)).round() as usize * 2];
        for block in samples.chunks_mut(960) {
            self.catch_up();
            if let Socket {
                feed: Some(feed),
                is_paused: false,
                ..
            } = &mut *self.socket.lock().unwrap()
            {
                feed.fill(block, 2);
            }
        }
        self.catch_up();
        samples.chunks(2).map(|frame| (frame[0], frame[1])).unzip()
    }

    /// The outcome of `work`, if it has finished with what was rendered so far.
    pub fn outcome<T>(&mut self, work: &mut Pending<T>) -> Option<T> {
        self.catch_up();
        work.now_or_never()
    }

    fn catch_up(&mut self) {
        self.engine.iter_mut().for_each(Engine::catch_up);
    }
}

pub fn once(file: &str) -> Sound {
    Sound {
        file: file.into(),
        looped: false,
        volume: 1.0,
        fade: Duration::ZERO,
        restart: false,
    }
}

pub fn looping(file: &str) -> Sound {
    Sound {
        looped: true,
        ..once(file)
    }
}

pub fn fading_in(file: &str, seconds: u64) -> Sound {
    Sound {
        fade: Duration::from_secs(seconds),
        ..looping(file)
    }
}

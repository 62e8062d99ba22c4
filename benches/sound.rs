//! How soon a ten-minute track starts, and how much memory playing it adds.
//!
//! `cargo bench --bench sound` measures WAV, and the compressed formats if ffmpeg is installed.
//! Memory is read from `/proc`, so it is shown on Linux only.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use lute_tui::audio::Speaker;
use lute_tui::audio::device::{Alarm, Device, DeviceError, Feed};
use lute_tui::player::{AudioPort, Channel, Sound};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SECONDS: usize = 600;
const RATE: u32 = 44_100;
const STARTS: usize = 21;

fn main() -> Outcome {
    // Each track is measured in a process of its own, so that none inherits another's heap.
    if let Some(track) = env::var_os("TRACK") {
        return measure(Path::new(&track));
    }
    let folder = tempfile::tempdir()?;
    let wav = folder.path().join("track.wav");
    write_track(&wav)?;
    println!(
        "| track | file | start, median | start, worst | memory added |\n|---|---|---|---|---|"
    );
    for format in ["wav", "ogg", "mp3", "flac", "m4a"] {
        let track = wav.with_extension(format);
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i"]).args([&wav, &track]);
        if track != wav && !ffmpeg.status().is_ok_and(|status| status.success()) {
            println!("| {format} | needs ffmpeg | | | |");
        } else if !Command::new(env::current_exe()?)
            .env("TRACK", track)
            .status()?
            .success()
        {
            return Err(format!("the {format} track did not play").into());
        }
    }
    Ok(())
}

fn write_track(path: &Path) -> Outcome {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    let mut random = fastrand::Rng::with_seed(1);
    for frame in 0..SECONDS * RATE as usize {
        let tone = ((frame as f64 * 0.06).cos() * 9_000.0) as i16;
        writer.write_sample(tone + random.i16(-900..900))?;
        writer.write_sample(tone + random.i16(-900..900))?;
    }
    Ok(writer.finalize()?)
}

fn measure(track: &Path) -> Outcome {
    let before = kilobytes("VmRSS:");
    let (_, _speaker, mut feed) = start(track)?;
    let mut second = vec![0.0; RATE as usize * 2];
    (0..SECONDS).for_each(|_| feed.fill(&mut second, 2));
    let added = kilobytes("VmHWM:")
        .zip(before)
        .map(|(peak, before)| (peak - before) / 1024.0);

    let mut starts = (0..STARTS)
        .map(|_| Ok(start(track)?.0))
        .collect::<Outcome<Vec<_>>>()?;
    starts.sort();
    println!(
        "| {} | {} MB | {:.1?} | {:.1?} | {} |",
        track.extension().unwrap_or_default().display(),
        fs::metadata(track)?.len() >> 20,
        starts[STARTS / 2],
        starts[STARTS - 1],
        added.map_or("unknown".into(), |megabytes| format!("{megabytes:.1} MB")),
    );
    Ok(())
}

/// The time from nothing, no engine and no mixer, to the first sample of `track`.
fn start(track: &Path) -> Outcome<(Duration, Speaker, Feed)> {
    let folder = track.parent().ok_or("no folder")?;
    let file = track.strip_prefix(folder)?.display().to_string();
    let began = Instant::now();
    let (sender, feeds) = channel();
    let (mut speaker, engine) = Speaker::new(folder, move || Ok(Box::new(Tap(sender.clone()))));
    thread::spawn(|| engine.run());
    let music = Sound {
        file,
        looped: true,
        volume: 1.0,
        fade: Duration::ZERO,
        restart: true,
    };
    drop(speaker.play(Channel::Music, music));

    let mut feed = feeds.recv_timeout(Duration::from_secs(10))?;
    let mut samples = [0.0; 256];
    while samples.iter().all(|&sample| sample == 0.0) {
        thread::sleep(Duration::from_micros(100));
        feed.fill(&mut samples, 2);
    }
    Ok((began.elapsed(), speaker, feed))
}

fn kilobytes(field: &str) -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status
        .split_once(field)?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// A device that hands the mix to the benchmark.
struct Tap(Sender<Feed>);

impl Device for Tap {
    fn name(&self) -> String {
        "the benchmark".into()
    }

    fn sample_rate(&self) -> u32 {
        RATE
    }

    fn start(&mut self, feed: Feed, _: Alarm) -> Result<(), DeviceError> {
        self.0
            .send(feed)
            .map_err(|error| DeviceError(error.to_string()))
    }

    fn set_paused(&mut self, _: bool) {}

    fn is_live(&self) -> bool {
        false
    }
}

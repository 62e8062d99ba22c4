//! Formats, sample rates, loop seams, and files that are not what they should be.

use std::fs;
use std::path::Path;

use lute_tui::audio::check_file;
use lute_tui::player::Channel::{Music, Sfx};
use lute_tui::player::SoundError;

use crate::signal::{RATE, assert_near, level, peak, tone, wav};
use crate::studio::{Studio, looping, once};

/// The formats that record exactly where their sound begins and ends.
const EXACT: [&str; 4] = ["tone.ogg", "tone.mp3", "tone.flac", "tone.m4a"];

/// Half a second of 440 Hz on the left and 660 Hz on the right; see `fixtures/make.sh`.
fn fixture(name: &str) -> Vec<u8> {
    fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/audio/fixtures")
            .join(name),
    )
    .unwrap()
}

/// A studio with `bytes` in the file `sound`, which has no extension to go by.
fn studio_with(bytes: impl AsRef<[u8]>) -> Studio {
    let studio = Studio::new();
    studio.folder.write("sound", bytes);
    studio
}

fn complaint(studio: &mut Studio, file: &str) -> String {
    let mut played = studio.play(Sfx, once(file));
    match studio.outcome(&mut played) {
        Some(Err(SoundError::BadFile(why))) => why,
        other => panic!("{file}: {other:?}"),
    }
}

#[test]
fn every_format_plays_at_its_pitch_on_its_side() {
    for name in EXACT.into_iter().chain(["tone.aac"]) {
        let mut studio = studio_with(fixture(name));
        drop(studio.play(Sfx, once("sound")));
        studio.render(0.1);
        let (left, right) = studio.render_stereo(0.3);
        for (side, own, other) in [(left, 440.0, 660.0), (right, 660.0, 440.0)] {
            assert!(
                (level(&side, own) - 0.5).abs() < 0.04,
                "{name}: {}",
                level(&side, own)
            );
            assert!(level(&side, other) < 0.01, "{name}");
        }
    }
}

#[test]
fn mono_at_any_sample_rate_keeps_its_pitch_and_length_on_both_sides() {
    for rate in [8_000, 11_025, 44_100, 96_000, 192_000] {
        let mut studio = studio_with(tone(440.0, 0.5, rate));
        drop(studio.play(Sfx, once("sound")));
        let (left, right) = studio.render_stereo(0.5);
        assert_near(level(&left, 440.0), 0.5);
        assert_eq!(left, right);
        assert!(
            peak(&studio.render(0.1)[20..]) < 0.001,
            "{rate} Hz runs long"
        );
    }
}

#[test]
fn loops_have_no_seam() {
    let wavs = [
        ("long.wav", tone(440.0, 0.5, 44_100)),
        ("short.wav", tone(440.0, 0.025, RATE)),
    ];
    for (name, bytes) in EXACT
        .map(|name| (name, fixture(name)))
        .into_iter()
        .chain(wavs)
    {
        let mut studio = studio_with(bytes);
        drop(studio.play(Music, looping("sound")));
        let heard = studio.render(5.0);
        // A lap too long or short by even two frames would put the tone out of phase.
        let (first, last) = (&heard[4_800..9_600], &heard[220_800..225_600]);
        let drift: Vec<_> = first
            .iter()
            .zip(last)
            .map(|(first, last)| first - last)
            .collect();
        assert!(peak(&drift) < 0.01, "{name} drifts by {}", peak(&drift));
        let seam = &heard[23_400..24_600];
        assert!(
            level(seam, 440.0) > 0.45,
            "{name} dips to {}",
            level(seam, 440.0)
        );
    }
}

#[test]
fn a_chained_ogg_file_plays_every_link() {
    let mut studio = studio_with(fixture("tone.ogg").repeat(2));
    drop(studio.play(Sfx, once("sound")));
    studio.render(0.6);
    assert_near(level(&studio.render(0.3), 440.0), 0.5);
}

#[test]
fn a_file_that_cannot_play_is_named_with_the_cause_and_opens_no_device() {
    let mut studio = Studio::new();
    studio.folder.write("opus.ogg", fixture("tone.opus"));
    studio.folder.write("words.mp3", "not a sound\n".repeat(99));
    studio.folder.write("hollow.wav", wav(1, RATE, []));
    studio.folder.write("slow.wav", wav(1, 1, [0.5; 99]));
    studio.folder.write("folder/inside", "");
    for (file, cause) in [
        ("opus.ogg", "Opus is not supported"),
        ("words.mp3", "not Ogg Vorbis, MP3, WAV, FLAC or AAC sound"),
        ("hollow.wav", "damaged (it holds no sound)"),
        ("slow.wav", "a sample rate of 1 Hz is not supported"),
        ("gone.ogg", "no such file"),
        ("folder", "not a regular file"),
        ("../300.wav", "leads outside the story's folder"),
    ] {
        assert_eq!(complaint(&mut studio, file), format!("{file}: {cause}"));
    }
    assert!(!complaint(&mut studio, "\x1b[2J.ogg").contains('\x1b'));
    assert_eq!(studio.socket.lock().unwrap().times_opened, 0);
}

#[test]
fn a_file_cut_short_plays_as_far_as_it_goes_and_ends() {
    for whole in [
        tone(440.0, 0.5, RATE),
        fixture("tone.mp3"),
        fixture("tone.flac"),
    ] {
        let mut studio = studio_with(&whole[..whole.len() * 3 / 4]);
        let mut played = studio.play(Sfx, once("sound"));
        assert!(level(&studio.render(0.1), 440.0) > 0.4);
        studio.render(0.35);
        assert_eq!(studio.outcome(&mut played), Some(Ok(())));
    }
}

#[test]
fn samples_that_are_not_numbers_do_not_spoil_the_mix() {
    let mut studio = studio_with(wav(1, RATE, [f32::NAN, f32::INFINITY].repeat(9_000)));
    drop(studio.play(Music, looping("300.wav")));
    drop(studio.play(Sfx, once("sound")));
    assert_near(level(&studio.render(0.2), 300.0), 0.5);
}

#[test]
fn damaged_files_end_or_fail_and_never_hang() {
    let rounds = 20 * std::env::var("LUTE_FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    let mut studio = Studio::new();
    let mut refused = 0;
    let originals = EXACT
        .map(fixture)
        .into_iter()
        .chain([fixture("tone.aac"), tone(440.0, 0.01, RATE)]);
    for original in originals {
        for _ in 0..rounds {
            let mut bytes = original.clone();
            for _ in 0..random.usize(1..8) {
                // Headers are at one end or the other.
                let reach = if random.bool() { 60 } else { 900 };
                let near_start = random.usize(..reach);
                let at = [near_start, bytes.len() - 1 - near_start][random.usize(..2)];
                bytes[at] = [0, 0xff, random.u8(..)][random.usize(..3)];
            }
            refused += usize::from(check_file(&studio.folder.write("sound", bytes)).is_err());
            let mut played = studio.play(Sfx, once("sound"));
            let ends = (0..600).any(|_| {
                assert!(studio.render(0.1).iter().all(|sample| sample.is_finite()));
                studio.outcome(&mut played).is_some()
            });
            assert!(ends);
        }
    }
    assert!(refused > 0);
}

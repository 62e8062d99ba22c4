//! Volumes, effects, voice and ducking.

use lute_tui::player::Channel::{Music, Sfx, Voice};
use lute_tui::player::{AudioPort, Sound, Volumes};

use crate::signal::{assert_near, level, peak};
use crate::studio::{FULL, Studio, looping, once};

#[test]
fn a_sounds_gain_its_channel_and_the_master_multiply() {
    let mut studio = Studio::new();
    studio.speaker.set_volumes(Volumes {
        master: 0.8,
        music: 0.5,
        sfx: 0.25,
        voice: 0.0,
    });
    drop(studio.play(
        Music,
        Sound {
            volume: 0.5,
            ..looping("300.wav")
        },
    ));
    drop(studio.play(Sfx, once("500.wav")));
    drop(studio.play(Voice, once("700.wav")));
    let heard = studio.render(0.5);
    // A voice that is turned off does not duck the music.
    assert_near(level(&heard, 300.0), 0.5 * 0.8 * 0.5 * 0.5);
    assert_near(level(&heard, 500.0), 0.5 * 0.8 * 0.25);
    assert_near(level(&heard, 700.0), 0.0);

    studio.speaker.set_volumes(Volumes {
        master: 0.0,
        ..FULL
    });
    studio.render(0.2);
    assert_eq!(peak(&studio.render(0.1)), 0.0);
}

#[test]
fn effects_overlap_and_each_finishes_with_its_sound() {
    let mut studio = Studio::new();
    let mut first = studio.play(Sfx, once("300.wav"));
    studio.render(1.0);
    let mut second = studio.play(Sfx, once("500.wav"));
    let heard = studio.render(0.98);
    assert_near(level(&heard, 300.0), 0.5);
    assert_near(level(&heard, 500.0), 0.5);
    assert_eq!(studio.outcome(&mut first), None);
    studio.render(0.04);
    assert_eq!(studio.outcome(&mut first), Some(Ok(())));
    assert_eq!(studio.outcome(&mut second), None);
}

#[test]
fn one_effect_too_many_ends_the_oldest() {
    let mut studio = Studio::new();
    let mut effects: Vec<_> = (0..33).map(|_| studio.play(Sfx, once("300.wav"))).collect();
    studio.render(0.1);
    assert_eq!(studio.outcome(&mut effects[0]), Some(Ok(())));
    assert_eq!(studio.outcome(&mut effects[1]), None);
}

#[test]
fn a_flood_of_effects_leaves_the_last_of_them_playing() {
    let mut studio = Studio::new();
    for _ in 0..20_000 {
        drop(studio.play(
            Sfx,
            Sound {
                volume: 0.0,
                ..once("300.wav")
            },
        ));
    }
    drop(studio.play(Sfx, once("500.wav")));
    assert_near(level(&studio.render(0.1), 500.0), 0.5);
}

#[test]
fn a_voice_replaces_the_one_before() {
    let mut studio = Studio::new();
    let mut first = studio.play(Voice, once("300.wav"));
    studio.render(0.1);
    drop(studio.play(Voice, once("500.wav")));
    studio.render(0.02);
    assert_eq!(studio.outcome(&mut first), Some(Ok(())));
    let heard = studio.render(0.1);
    assert_near(level(&heard, 300.0), 0.0);
    assert_near(level(&heard, 500.0), 0.5);
}

#[test]
fn music_ducks_under_a_voice_and_comes_back() {
    let mut studio = Studio::new();
    drop(studio.play(Music, looping("300.wav")));
    studio.render(0.1);
    drop(studio.play(Voice, once("700.wav")));
    studio.render(0.2);
    assert_near(level(&studio.render(1.0), 300.0), 0.2);
    studio.render(1.3);
    assert_near(level(&studio.render(0.1), 300.0), 0.5);
}

#[test]
fn a_sudden_stop_does_not_click() {
    let mut studio = Studio::new();
    drop(studio.play(Voice, once("300.wav")));
    // This ends on a crest of the wave.
    let mut heard = studio.render(0.100_833);
    drop(studio.stop(Voice, 0.0));
    heard.extend(studio.render(0.05));
    let steps: Vec<_> = heard.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(peak(&steps) < 0.025);
    assert_eq!(heard.last(), Some(&0.0));
}

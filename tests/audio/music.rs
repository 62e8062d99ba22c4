//! The rules of the music channel.

use lute_tui::player::Channel::Music;
use lute_tui::player::Sound;

use crate::signal::{RATE, assert_near, envelope, level, peak, wav};
use crate::studio::{Studio, fading_in, looping};

fn playing(file: &str) -> Studio {
    let mut studio = Studio::new();
    drop(studio.play(Music, looping(file)));
    studio.render(0.1);
    studio
}

/// Asserts that the tenths of one second lie on the straight line between two amplitudes.
#[track_caller]
fn assert_line(tenths: &[f64], from: f64, to: f64) {
    assert_eq!(tenths.len(), 10);
    for (index, &measured) in tenths.iter().enumerate() {
        assert_near(measured, from + (to - from) * (index as f64 + 0.5) / 10.0);
    }
}

#[test]
fn a_change_crossfades_and_finishes_with_the_fade() {
    let mut studio = playing("300.wav");
    let mut change = studio.play(Music, fading_in("500.wav", 1));
    let mut heard = studio.render(0.9);
    assert_eq!(studio.outcome(&mut change), None);
    heard.extend(studio.render(0.1));
    assert_line(&envelope(&heard, 300.0), 0.5, 0.0);
    assert_line(&envelope(&heard, 500.0), 0.0, 0.5);
    assert_near(level(&studio.render(0.1), 300.0), 0.0);
    assert_eq!(studio.outcome(&mut change), Some(Ok(())));
}

#[test]
fn a_stop_fades_to_silence_and_finishes_there() {
    let mut studio = playing("300.wav");
    let mut stop = studio.stop(Music, 1.0);
    assert_eq!(studio.outcome(&mut stop), None);
    assert_line(&envelope(&studio.render(1.0), 300.0), 0.5, 0.0);
    assert!(peak(&studio.render(0.1)) < 0.001);
    assert_eq!(studio.outcome(&mut stop), Some(()));
}

#[test]
fn the_same_file_only_changes_volume_unless_it_is_restarted() {
    let mut studio = Studio::new();
    // Each sample tells how far into the file it is.
    let clock = (0..RATE).map(|index| index as f32 / RATE as f32);
    studio.folder.write("clock.wav", wav(1, RATE, clock));
    let last = |samples: Vec<f32>| f64::from(*samples.last().unwrap());

    drop(studio.play(Music, looping("clock.wav")));
    assert_near(last(studio.render(0.4)), 0.4);
    drop(studio.play(
        Music,
        Sound {
            volume: 0.5,
            ..looping("clock.wav")
        },
    ));
    assert_near(last(studio.render(0.4)), 0.8 * 0.5);
    drop(studio.play(
        Music,
        Sound {
            restart: true,
            ..looping("clock.wav")
        },
    ));
    assert_near(last(studio.render(0.1)), 0.1);
}

#[test]
fn a_later_play_wins_over_one_still_loading() {
    let mut studio = Studio::new();
    let mut first = studio.play(Music, looping("300.wav"));
    drop(studio.play(Music, fading_in("500.wav", 1)));
    assert_eq!(studio.outcome(&mut first), Some(Ok(())));
    let heard = studio.render(1.0);
    assert!(level(&heard, 300.0) < 0.001);
    assert_near(level(&heard, 500.0), 0.25);
}

#[test]
fn a_stop_wins_over_a_play_still_loading() {
    let mut studio = Studio::new();
    drop(studio.play(Music, looping("300.wav")));
    let mut stop = studio.stop(Music, 5.0);
    assert_eq!(studio.outcome(&mut stop), Some(()));
    assert_eq!(peak(&studio.render(0.2)), 0.0);
}

#[test]
fn a_restore_cuts_a_fade_short() {
    let mut studio = playing("300.wav");
    drop(studio.play(Music, fading_in("500.wav", 10)));
    studio.render(2.0);
    drop(studio.play(Music, looping("300.wav")));
    studio.render(0.02);
    let heard = studio.render(0.1);
    assert_near(level(&heard, 300.0), 0.5);
    assert_near(level(&heard, 500.0), 0.0);

    drop(studio.stop(Music, 10.0));
    studio.render(0.1);
    drop(studio.stop(Music, 0.0));
    drop(studio.stop(Music, 10.0));
    studio.render(0.02);
    assert_eq!(peak(&studio.render(0.1)), 0.0);
}

#[test]
fn a_restore_to_the_music_that_is_fading_in_ends_the_one_fading_out() {
    let mut studio = playing("300.wav");
    drop(studio.play(Music, fading_in("500.wav", 10)));
    studio.render(1.0);
    drop(studio.play(Music, looping("500.wav")));
    studio.render(0.02);
    let heard = studio.render(0.1);
    assert_near(level(&heard, 300.0), 0.0);
    assert_near(level(&heard, 500.0), 0.5);
}

#[test]
fn a_change_to_a_missing_file_still_ends_the_old_music() {
    let mut studio = playing("300.wav");
    let mut change = studio.play(Music, looping("gone.ogg"));
    assert!(studio.outcome(&mut change).unwrap().is_err());
    studio.render(0.02);
    assert_eq!(peak(&studio.render(0.1)), 0.0);
}

#[test]
fn hundreds_of_quick_changes_leave_only_the_last() {
    let mut studio = Studio::new();
    for file in ["300.wav", "500.wav"].repeat(150) {
        drop(studio.play(Music, fading_in(file, 60)));
        studio.render(0.001);
    }
    drop(studio.play(Music, looping("700.wav")));
    studio.render(0.05);
    assert_near(level(&studio.render(0.1), 700.0), 0.5);
}

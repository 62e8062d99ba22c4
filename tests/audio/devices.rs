//! Devices that are absent, slow, lost or idle.

use std::sync::{Mutex, mpsc};

use futures_util::FutureExt;
use lute_tui::audio::Speaker;
use lute_tui::audio::device::DeviceError;
use lute_tui::player::Channel::{Music, Sfx, Voice};
use lute_tui::player::{AudioPort, Sound, SoundError};

use crate::signal::level;
use crate::studio::{Played, Studio, looping, once};
use crate::support::wait_until;

fn wait_for(mut played: Played) -> Result<(), SoundError> {
    let mut outcome = None;
    wait_until("the sound is over", || {
        outcome = (&mut played).now_or_never();
        outcome.is_some()
    });
    outcome.unwrap()
}

fn no_device(why: &str) -> Result<(), SoundError> {
    Err(SoundError::NoDevice(why.into()))
}

fn wait_to_hear(studio: &mut Studio, hertz: f64) {
    wait_until("the tone is heard", || {
        level(&studio.render(0.1), hertz) > 0.45
    });
}

#[test]
fn with_no_device_nothing_waits_and_the_latest_music_starts_when_one_comes() {
    let mut studio = Studio::in_real_time();
    studio.socket.lock().unwrap().is_unplugged = true;
    assert_eq!(
        wait_for(studio.play(Music, looping("300.wav"))),
        no_device("unplugged")
    );
    assert_eq!(
        wait_for(studio.play(Music, looping("500.wav"))),
        no_device("unplugged")
    );
    assert_eq!(
        wait_for(studio.play(Sfx, once("700.wav"))),
        no_device("unplugged")
    );

    studio.socket.lock().unwrap().is_unplugged = false;
    wait_to_hear(&mut studio, 500.0);
    let heard = studio.render(0.1);
    assert!(level(&heard, 300.0) + level(&heard, 700.0) < 0.01);
}

#[test]
fn a_lost_device_releases_what_waits_and_the_music_returns_with_it() {
    let mut studio = Studio::in_real_time();
    drop(studio.play(Music, looping("300.wav")));
    let line = studio.play(Voice, once("700.wav"));
    wait_to_hear(&mut studio, 700.0);
    {
        let mut socket = studio.socket.lock().unwrap();
        socket.feed = None;
        socket.alarm.take().unwrap()(DeviceError("pulled out".into()));
    }
    assert_eq!(wait_for(line), no_device("pulled out"));
    wait_to_hear(&mut studio, 300.0);
}

#[test]
fn a_device_that_stalls_without_a_word_holds_no_cue() {
    let mut studio = Studio::in_real_time();
    studio.socket.lock().unwrap().is_live = true;
    let outcome = wait_for(studio.play(Sfx, once("300.wav")));
    assert_eq!(outcome, no_device("the sound device has stopped playing"));
}

#[test]
fn a_device_that_never_opens_holds_no_cue() {
    let studio = Studio::new();
    let (_release, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    let (mut speaker, engine) = Speaker::new(studio.folder.path(), move || {
        Err(DeviceError(format!("{:?}", gate.lock().unwrap().recv())))
    });
    std::thread::spawn(|| engine.run());
    let outcome = wait_for(speaker.play(Sfx, once("300.wav")));
    assert_eq!(outcome, no_device("the sound device does not answer"));
}

#[test]
fn the_device_pauses_in_silence_and_wakes_for_the_next_sound() {
    let mut studio = Studio::in_real_time();
    let wait_for_pause = |studio: &mut Studio| {
        wait_until("the device is paused", || {
            studio.render(0.1);
            studio.socket.lock().unwrap().is_paused
        });
    };
    drop(studio.play(Sfx, once("300.wav")));
    wait_for_pause(&mut studio);
    drop(studio.play(Music, looping("500.wav")));
    wait_to_hear(&mut studio, 500.0);

    drop(studio.play(
        Music,
        Sound {
            volume: 0.0,
            ..looping("500.wav")
        },
    ));
    wait_for_pause(&mut studio);
    drop(studio.play(Music, looping("500.wav")));
    wait_to_hear(&mut studio, 500.0);
    assert_eq!(studio.socket.lock().unwrap().times_opened, 1);
}

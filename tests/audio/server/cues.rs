//! What a story's cues, and the reader's moves among them, sound like.

use std::time::Instant;

use super::daemon::Server;
use crate::pty::{self, Pty};
use crate::recital::{BELL, BELL_SECONDS, HIGH, LOUD, LOW, MUSIC, Recital, TITLE, VOICE};
use crate::signal::level;
use crate::support::wait_until;

#[test]
#[ignore = "needs pulseaudio"]
fn the_full_screen_plays_the_title_then_each_music_cue_and_pauses_the_stream_in_silence() {
    let server = Server::running();
    let recital = Recital::of(
        r#"::music{playback="start" mood="low"}
@narrator: One.
::music{playback="change" mood="low" volume="half"}
@narrator: Two.
::music{playback="change" mood="high" duration="6"}
@narrator: Three.
::music{playback="change" mood="high" volume="unlisted"}
@narrator: Four.
::music{playback="change" mood="low"}
@narrator: Five.
::music{playback="fadeOut" duration="6"}
@narrator: Six.
"#,
    )
    .with_title_music();
    let mut screen = Pty::spawn(recital.command(&server.address(), &[]), 80, 24);
    screen.wait_for("New game");
    server.wait_to_hear(&[(TITLE, MUSIC)]);
    screen.press(pty::ENTER);
    screen.wait_for("One.");
    server.wait_to_hear(&[(TITLE, 0.0), (LOW, MUSIC)]);
    screen.advance_to("Two.");
    server.wait_to_hear(&[(LOW, MUSIC / 2.0)]);

    screen.advance_to("Three.");
    let crossfade = server.record_until(&[(LOW, 0.0), (HIGH, MUSIC)]);
    assert!(
        crossfade
            .iter()
            .any(|tenth| level(tenth, LOW) > 0.05 && level(tenth, HIGH) > 0.1)
    );
    screen.advance_to("Four.");
    server.wait_to_hear(&[(HIGH, 0.0)]);
    screen.advance_to("Five.");
    server.wait_to_hear(&[(LOW, MUSIC)]);

    screen.advance_to("Six.");
    let fade = server.record_until(&[(LOW, 0.0)]);
    assert!(
        fade.iter()
            .filter(|tenth| (0.1..0.3).contains(&level(tenth, LOW)))
            .count()
            > 15
    );
    wait_until("the stream is paused", || {
        server.streams().contains("Corked: yes")
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_voice_ducks_the_music_stops_on_advance_and_replays_from_the_history() {
    let server = Server::running();
    let recital = Recital::of(
        "::music{mood=\"low\"}\n@narrator{code=\"0001\"}: Spoken.\n@narrator: Unspoken.\n",
    );
    let mut screen = Pty::spawn(recital.command(&server.address(), &[]), 80, 24);
    screen.wait_for("New game");
    screen.press(pty::ENTER);
    server.wait_to_hear(&[(VOICE, LOUD), (LOW, MUSIC * 0.4)]);
    screen.advance_to("Unspoken.");
    server.wait_to_hear(&[(VOICE, 0.0), (LOW, MUSIC)]);

    screen.press("b");
    screen.wait_for("History");
    screen.press(pty::UP);
    screen.press("v");
    server.wait_to_hear(&[(VOICE, LOUD)]);
}

#[test]
#[ignore = "needs pulseaudio"]
fn auto_mode_waits_for_the_voice() {
    const SPEECH_SECONDS: f64 = 6.0;
    let server = Server::running();
    let recital =
        Recital::of("@narrator: One.\n@narrator{code=\"0001\"}: Spoken.\n@narrator: Three.\n");
    recital.voice_lasts(SPEECH_SECONDS);
    let mut reader = recital.play(&server.address());
    reader.read_to("One.");
    let began = Instant::now();
    reader.enter("auto", "Three.");
    assert!(
        began.elapsed().as_secs_f64() > SPEECH_SECONDS,
        "{}",
        reader.terminal.text()
    );
    server.record_until(&[(VOICE, LOUD)]);
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_wait_cue_ends_with_its_sound() {
    let server = Server::running();
    let recital =
        Recital::of("@narrator: One.\n::sfx{sound=\"bell\" wait=\"true\"}\n@narrator: Two.\n");
    let mut screen = Pty::spawn(recital.command(&server.address(), &[]), 80, 24);
    screen.wait_for("New game");
    screen.press(pty::ENTER);
    screen.wait_for("One.");
    let began = Instant::now();
    screen.press(" ");
    screen.wait_for("Two.");
    assert!(began.elapsed().as_secs_f64() > BELL_SECONDS);
    server.record_until(&[(BELL, LOUD)]);
}

#[test]
#[ignore = "needs pulseaudio"]
fn skipping_is_silent_and_ends_with_the_right_music() {
    let server = Server::running();
    let recital = Recital::of(
        r#"@narrator: One.
::music{playback="start" mood="low"}
::sfx{sound="bell" wait="true"}
@narrator{code="0001"}: Spoken.
::music{playback="change" mood="high" duration="100"}
<branch id="end">
  <choice id="end" text="The end">
    @narrator: Two.
  </choice>
</branch>
"#,
    );
    let mut reader = recital.play(&server.address());
    reader.read_to("One.");
    reader.enter("set skip all", "all");
    reader.enter("skip", "The end");
    let recording = server.record_until(&[(HIGH, MUSIC)]);
    // The tenth in which the music starts is a smear of every pitch.
    let quiet = recording.iter().filter(|tenth| level(tenth, HIGH) < 0.001);
    assert!(quiet.flatten().all(|sample| sample.abs() < 0.001));
    let last = recording.last().unwrap();
    assert!(
        [LOW, BELL, VOICE]
            .into_iter()
            .all(|hertz| level(last, hertz) < 0.005)
    );
}

#[test]
#[ignore = "needs pulseaudio"]
fn rollback_and_load_in_the_middle_of_a_fade_restore_the_music() {
    let server = Server::running();
    let recital = Recital::of(
        r#"::music{playback="start" mood="low"}
<branch id="fade">
  <choice id="fade" text="Fade">
    ::music{playback="change" mood="high" duration="100"}
    @narrator: Fading.
    @narrator: Still fading.
  </choice>
</branch>
"#,
    );
    let mut reader = recital.play(&server.address());
    reader.read_to("Choose 1");
    let begin_fading = |reader: &mut crate::recital::Reader| {
        server.wait_to_hear(&[(LOW, MUSIC), (HIGH, 0.0)]);
        reader.enter("1", "Fading.");
        server.record_until(&[(HIGH, 0.015)]);
    };
    begin_fading(&mut reader);
    reader.enter("rollback", "Choose 1");
    begin_fading(&mut reader);
    reader.enter("save 1", "Saved");
    reader.enter("load 1", "Fading.");
    server.wait_to_hear(&[(LOW, 0.0), (HIGH, MUSIC)]);
}

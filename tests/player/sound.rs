//! What the audio port is asked for, and when captions stand in.

use lute_tui::player::*;

use crate::rig::{Recorder, Rig, pass};
use crate::story::{BINDINGS, story};

#[tokio::test(start_paused = true)]
async fn music_records_follow_their_playback_and_volume() {
    let body = r#"
::music{playback="start" mood="tide"}
::music{playback="change" mood="storm" volume="soft" duration="2"}
::music{volume="unbound"}
::music{playback="fadeOut"}
::music{playback="stop"}"#;
    let rig = Rig::playing(&story(body)).await;
    let expected = [
        "tide.ogg x1 over 0ns restart",
        "storm.ogg x0.25 over 2s",
        "storm.ogg x0 over 0ns",
        "stop over 1s",
        "stop over 0ns",
    ];
    assert_eq!(rig.calls("Music")[1..], expected);
}

#[tokio::test(start_paused = true)]
async fn a_waiting_sound_ends_with_its_sound_unless_it_cannot_start() {
    let story =
        story("::sfx{sound=\"horn\" wait=\"true\"}\n@narrator: After.\n::sfx{sound=\"horn\"}");
    let heard = Rig::playing(&story).await;
    pass(9.0).await;
    assert_eq!(
        (heard.time_of("line After"), heard.calls("notice").len()),
        (Some(30), 0)
    );

    let mut ports = Recorder::default();
    ports.sound_error = Some(SoundError::NoDevice("No sound device".to_owned()));
    let unheard = Rig::playing_with(&story, ports, |builder| builder).await;
    unheard.read_on().await;
    assert_eq!(unheard.time_of("line After"), Some(0));
    assert_eq!(
        unheard.calls("notice"),
        [
            "No sound device. The story goes on with captions.",
            "Sound: horn.",
            "Sound: horn."
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn skipping_is_silent_and_leaves_the_music_where_the_story_has_it() {
    let body = "@narrator: A.\n::music{mood=\"tide\"}\n::sfx{sound=\"horn\"}\n@narrator: B.\n\
        ::music{mood=\"storm\" duration=\"4\"}";
    let mut ports = Recorder::default();
    ports.has_voices = true;
    let rig = Rig::playing_with(&story(body), ports, |builder| {
        builder.with_setting(Setting::SkipMode, "all")
    })
    .await;
    rig.forget_calls();
    rig.act(Action::ToggleSkip).await;
    assert_eq!(
        (rig.calls("Music"), rig.calls("Sfx")),
        (vec!["storm.ogg x1 over 0ns".to_owned()], vec![])
    );
    assert_eq!(rig.calls("Voice"), ["stop over 0ns"]);
}

#[tokio::test(start_paused = true)]
async fn going_back_brings_the_music_into_line_with_the_stage() {
    let body = "@narrator: A.\n::music{playback=\"start\" mood=\"tide\"}\n@narrator: B.\n\
        ::music{playback=\"fadeOut\" duration=\"9\"}\n@narrator: C.";
    let rig = Rig::playing(&story(body)).await;
    rig.acts([Action::Advance, Action::Advance]).await;
    rig.forget_calls();
    rig.acts([Action::StepBack, Action::StepBack]).await;
    assert_eq!(
        rig.calls("Music"),
        ["tide.ogg x1 over 0ns", "stop over 0ns"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_voice_stops_on_advance_and_can_be_replayed_by_its_key() {
    let mut ports = Recorder::default();
    ports.has_voices = true;
    let rig = Rig::playing_with(&story("@ove: Aye.\n@ove: No."), ports, |builder| builder).await;
    let key = rig.ports.seen().line.clone().unwrap().voice_key;
    rig.set(Setting::Voice, "request").await;
    rig.acts([Action::Advance, Action::ReplayVoice(Some(key.clone()))])
        .await;
    let file = format!("voice/{key}.ogg");
    assert_eq!(rig.calls("Voice"), [&file, "stop over 0ns", &file]);
}

#[tokio::test(start_paused = true)]
async fn title_music_plays_until_the_story_starts_and_volumes_apply_at_once() {
    let bindings =
        bindings::Bindings::parse(&BINDINGS.replace("text: The Ferry", "music: title.ogg"))
            .unwrap();
    let rig = Rig::playing_with(&story("@narrator: A."), Recorder::default(), |builder| {
        builder.bindings(bindings)
    })
    .await;
    assert_eq!(
        rig.calls("Music"),
        ["title.ogg x1 over 600ms", "stop over 600ms"]
    );
    rig.set(Setting::MusicVolume, "30").await;
    assert_eq!(rig.calls("volumes"), ["0.8", "0.3"]);
}

#[tokio::test(start_paused = true)]
async fn a_save_keeps_music_that_an_earlier_scene_started() {
    let story = story("::music{playback=\"start\" mood=\"tide\"}\n::music{volume=\"soft\"}");
    let rig = Rig::playing(&story).await;
    rig.pick("Deck").await;
    let rig = rig.relaunch(&story).await;
    rig.pick("Continue").await;
    assert_eq!(rig.calls("Music"), ["tide.ogg x0.25 over 0ns"]);
}

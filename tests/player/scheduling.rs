//! When cues start: waits, delays, timelines and skipping.

use std::time::Duration;

use lute_tui::player::bindings::EffectKind;
use lute_tui::player::*;

use crate::rig::{Recorder, Rig, pass};
use crate::story::story;

const TIMELINE: &str = r#"
<timeline duration="5">
  <track channel="vfx">
    ::vfx{type="flash" duration="1" at="1"}
    ::vfx{type="spray" duration="1"}
  </track>
  <track subject="ove">
    ::actor{character="ove" at="1.5" duration="1"}
  </track>
</timeline>
@narrator: After.
"#;

#[tokio::test(start_paused = true)]
async fn a_waiting_cue_holds_the_next_for_its_delay_and_duration() {
    let rig = Rig::playing(&story(
        "::bg{location=\"quay\" wait=\"true\" delay=\"1\" duration=\"2\"}\n@narrator: Here.",
    ))
    .await;
    pass(9.0).await;
    assert_eq!(
        (rig.time_of("stage Quay"), rig.time_of("line Here")),
        (Some(10), Some(30))
    );
}

#[tokio::test(start_paused = true)]
async fn a_cue_that_does_not_wait_runs_beside_the_next() {
    let rig = Rig::playing(&story(
        "::vfx{type=\"flash\" delay=\"1\"}\n@narrator: Here.",
    ))
    .await;
    pass(9.0).await;
    assert_eq!(
        (rig.time_of("line Here"), rig.time_of("stage Effect: flash")),
        (Some(0), Some(10))
    );
}

#[tokio::test(start_paused = true)]
async fn clips_start_at_their_times_and_the_barrier_joins_them() {
    let rig = Rig::playing(&story(TIMELINE)).await;
    pass(9.0).await;
    let times = [
        "stage Effect: flash",
        "stage Old Ove enters",
        "stage Effect: spray",
        "line After",
    ]
    .map(|call| rig.time_of(call));
    assert_eq!(times, [Some(10), Some(15), Some(20), Some(50)]);
}

#[tokio::test(start_paused = true)]
async fn a_barrier_waits_for_a_clip_that_outlasts_the_timeline() {
    let body = "<timeline>\n<track channel=\"sfx\">\n::sfx{sound=\"horn\" at=\"1\"}\n</track>\n\
        </timeline>\n@narrator: After.";
    let rig = Rig::playing(&story(body)).await;
    pass(9.0).await;
    assert_eq!(rig.time_of("line After"), Some(40));
}

#[tokio::test(start_paused = true)]
async fn the_stage_settles_before_an_await_but_a_one_shot_effect_need_not() {
    let rig = Rig::playing(&story(
        "::bg{location=\"quay\" wait=\"false\" duration=\"2\"}\n\
        ::vfx{type=\"flash\" duration=\"60\"}",
    ))
    .await;
    pass(1.9).await;
    assert_eq!(rig.waiting(), Waiting::Nothing);
    pass(0.2).await;
    assert_eq!(rig.waiting(), Waiting::Idle);
}

#[tokio::test(start_paused = true)]
async fn staging_runs_beside_a_line_that_does_not_wait_up_to_the_next_line() {
    let rig = Rig::playing(&story(
        "@narrator{wait=\"false\"}: First.\n::bg{location=\"quay\"}\n@narrator: Second.",
    ))
    .await;
    pass(9.0).await;
    assert_eq!(
        (rig.line().as_str(), rig.calls("stage")),
        ("First.", vec!["Quay.".to_owned()])
    );
    rig.act(Action::Advance).await;
    assert_eq!(rig.line(), "Second.");
}

#[tokio::test(start_paused = true)]
async fn the_batch_waits_for_the_release_of_a_last_line_that_does_not_wait() {
    let rig = Rig::playing(&story(
        "@narrator{wait=\"false\"}: First.\n::bg{location=\"quay\"}",
    ))
    .await;
    pass(9.0).await;
    assert_eq!(rig.waiting(), Waiting::Line);
}

#[tokio::test(start_paused = true)]
async fn skipping_snaps_the_clips_left_in_their_order() {
    let rig = Rig::playing(&story(TIMELINE)).await;
    pass(1.2).await;
    rig.act(Action::ToggleSkip).await;
    let mut described = rig.calls("stage");
    described.retain(|call| !call.starts_with('-'));
    assert_eq!(
        described,
        [
            "Effect: flash.",
            "Old Ove enters. (snap)",
            "Effect: spray. (snap)"
        ]
    );
    assert_eq!(rig.time_of("line After"), Some(12));
}

#[tokio::test(start_paused = true)]
async fn advancing_cuts_a_staging_wait_short_and_stops_at_the_next_line() {
    let rig = Rig::playing(&story(TIMELINE)).await;
    rig.act(Action::Advance).await;
    assert_eq!(
        (rig.calls("line"), rig.waiting()),
        (vec!["After.".to_owned()], Waiting::Line)
    );
}

#[tokio::test(start_paused = true)]
async fn an_open_menu_stops_story_time() {
    let rig = Rig::playing(&story(TIMELINE)).await;
    rig.act(Action::OpenMenu).await;
    pass(10.0).await;
    rig.act(Action::Close).await;
    pass(9.0).await;
    assert_eq!(rig.time_of("line After"), Some(150));
}

#[tokio::test(start_paused = true)]
async fn a_presenter_of_words_waits_out_no_staging() {
    let mut ports = Recorder::default();
    ports.style.words_only = true;
    let rig = Rig::playing_with(&story(TIMELINE), ports, |builder| builder).await;
    assert_eq!(rig.time_of("line After"), Some(0));
}

#[tokio::test(start_paused = true)]
async fn an_unbound_vfx_is_custom_and_a_bound_one_has_its_duration() {
    let rig = Rig::playing(&story("::vfx{type=\"flash\"}\n::vfx{type=\"spray\"}")).await;
    let cues = rig.ports.seen().cues.clone();
    assert_eq!(
        (cues[0].effect.kind, cues[0].duration),
        (EffectKind::Flash, Some(Duration::from_secs(2)))
    );
    assert_eq!(
        (cues[1].effect.kind, cues[1].effect.name.as_deref()),
        (EffectKind::Custom, Some("spray"))
    );
}

#[tokio::test(start_paused = true)]
async fn slow_files_bring_up_the_loading_screen_and_missing_ones_one_notice() {
    let mut ports = Recorder::default();
    ports.load_time = Duration::from_secs(1);
    let body =
        "::bg{location=\"quay\" time=\"night\"}\n::cg{assetId=\"lost.png\"}\n@narrator: Here.";
    let rig = Rig::playing_with(&story(body), ports, |builder| builder).await;
    pass(0.2).await;
    assert_eq!(
        rig.screen(),
        Some(Screen::Loading(Progress {
            loaded: 1,
            total: 2
        }))
    );
    pass(1.0).await;
    assert_eq!((rig.screen(), rig.line().as_str()), (None, "Here."));
    assert_eq!(rig.calls("ensure"), ["quay-night.png lost.png"]);
    rig.read_on().await;
    rig.pick("Deck").await;
    pass(2.0).await;
    assert_eq!(rig.calls("notice Some files are missing").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_presentation_starts_on_an_empty_stage() {
    let rig = Rig::playing(&story(
        "::bg{location=\"quay\"}\n::actor{character=\"ove\"}\n@ove{emotion=\"cross\"}: Off!",
    ))
    .await;
    assert_eq!(
        rig.ports.seen().stage.pictures().collect::<Vec<_>>(),
        ["quay.png", "ove-cross.png"]
    );
    rig.read_on().await;
    rig.pick("Deck").await;
    assert_eq!(rig.ports.seen().stage, StageView::default());
}

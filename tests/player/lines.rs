//! Pacing lines, auto and skip, read marks, languages and host tokens.

use std::time::Duration;

use lute_tui::player::*;

use crate::rig::{Recorder, Rig, pass};
use crate::story::{FARE, story, story_with};

fn typist(style: PresenterStyle) -> Recorder {
    let mut ports = Recorder::default();
    (ports.types, ports.style) = (true, style);
    ports
}

#[tokio::test(start_paused = true)]
async fn advance_reveals_a_typing_line_and_then_releases_it() {
    let rig = Rig::playing_with(&story(FARE), typist(PresenterStyle::default()), |builder| {
        builder
    })
    .await;
    assert_eq!(rig.waiting(), Waiting::Typing);
    rig.act(Action::Advance).await;
    assert_eq!(
        (rig.line().as_str(), rig.waiting()),
        ("One.", Waiting::Line)
    );
    rig.act(Action::Advance).await;
    assert_eq!(rig.line(), "Two.");
}

#[tokio::test(start_paused = true)]
async fn a_presenter_that_confirms_lines_keeps_an_early_advance_as_the_release() {
    let style = PresenterStyle {
        confirms_lines: true,
        ..PresenterStyle::default()
    };
    let rig = Rig::playing_with(&story(FARE), typist(style), |builder| builder).await;
    rig.act(Action::Advance).await;
    assert_eq!(
        (rig.line().as_str(), rig.waiting()),
        ("One.", Waiting::Typing)
    );
    rig.ports.seen().typing = None;
    pass(0.1).await;
    assert_eq!(rig.line(), "Two.");
}

#[tokio::test(start_paused = true)]
async fn under_presenter_pacing_only_the_presenter_ends_a_line() {
    let style = PresenterStyle {
        line_pacing: LinePacing::Presenter,
        ..PresenterStyle::default()
    };
    let rig = Rig::playing_with(&story(FARE), typist(style), |builder| builder).await;
    rig.acts([Action::Advance, Action::Advance, Action::ToggleAuto])
        .await;
    pass(60.0).await;
    assert_eq!(rig.line(), "One.");
    rig.ports.seen().typing = None;
    pass(0.1).await;
    assert_eq!(rig.line(), "Two.");
}

#[tokio::test(start_paused = true)]
async fn auto_waits_for_the_voice_and_then_the_delay() {
    let mut ports = Recorder::default();
    ports.has_voices = true;
    let rig = Rig::playing_with(&story(FARE), ports, |builder| builder).await;
    rig.act(Action::ToggleAuto).await;
    pass(60.0).await;
    assert_eq!(
        (rig.time_of("line Two"), rig.waiting()),
        (Some(45), Waiting::Choice)
    );
}

#[tokio::test(start_paused = true)]
async fn a_menu_cancels_the_auto_timer() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.act(Action::ToggleAuto).await;
    pass(1.0).await;
    rig.acts([Action::OpenMenu, Action::Close]).await;
    pass(9.0).await;
    assert_eq!(rig.time_of("line Two"), Some(25));
}

#[tokio::test(start_paused = true)]
async fn skip_passes_read_lines_and_stops_at_an_unread_one() {
    let rig = Rig::playing(&story(
        "@narrator: A.\n@narrator: B.\n@narrator: C.\n@narrator: D.",
    ))
    .await;
    rig.acts([Action::Advance, Action::StepBack]).await;
    rig.forget_calls();
    rig.act(Action::ToggleSkip).await;
    assert_eq!(rig.calls("line"), ["B. (snap)", "C."]);
    assert_eq!(rig.player.view().mode, Mode::Normal);
}

#[tokio::test(start_paused = true)]
async fn skipping_all_stops_at_a_choice() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.set(Setting::SkipMode, "all").await;
    rig.act(Action::ToggleSkip).await;
    assert_eq!(
        (rig.waiting(), rig.player.view().mode),
        (Waiting::Choice, Mode::Normal)
    );
}

#[tokio::test(start_paused = true)]
async fn hidden_text_comes_back_before_anything_is_passed() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.act(Action::ToggleUi).await;
    assert!(rig.player.view().ui_hidden);
    rig.act(Action::Advance).await;
    assert_eq!(
        (rig.player.view().ui_hidden, rig.line().as_str()),
        (false, "One.")
    );
}

#[tokio::test(start_paused = true)]
async fn a_line_has_its_speaker_role_and_styled_spans() {
    let rig = Rig::playing(&story(
        "@ove{os emotion=\"cross\"}: Get :shout[off]:pause{s=0.5} now.",
    ))
    .await;
    let line = rig.ports.seen().line.clone().unwrap();
    assert_eq!(line.transcript(), "Old Ove (off-screen): Get off now.");
    assert_eq!(
        (line.name_color.as_deref(), line.emotion.as_deref()),
        (Some("#abc"), Some("cross"))
    );
    assert!(
        matches!(&line.spans[1], Span::Text { text, style, .. } if text == "off" && style.font_weight.is_some())
    );
    assert_eq!(line.spans[2], Span::Pause(Duration::from_millis(500)));
}

#[tokio::test(start_paused = true)]
async fn control_characters_never_reach_a_presenter() {
    let rig = Rig::playing(&story("@narrator: Red \u{1b}[31m\u{9b}alert.")).await;
    assert_eq!(rig.line(), "Red \u{fffd}[31m\u{fffd}alert.");
}

#[tokio::test(start_paused = true)]
async fn a_host_token_is_asked_for_once_and_remembered() {
    let story = story("@narrator: Hello, {{userName}}.\n@narrator: {{userName:capitalize}}!");
    let rig = Rig::playing_with(&story, Recorder::default(), PlayerBuilder::ask_reader).await;
    rig.act(Action::Answer(" ".to_owned())).await;
    assert!(matches!(rig.screen(), Some(Screen::Question(question)) if question.problem.is_some()));
    rig.acts([Action::Answer("sam".to_owned()), Action::Advance])
        .await;
    assert_eq!(rig.calls("line"), ["Hello, sam.", "Sam!"]);
    rig.player.shutdown().await.unwrap();
    let rig = Rig::build(
        &story,
        Recorder::default(),
        &rig.store,
        PlayerBuilder::ask_reader,
    )
    .await;
    rig.act(Action::Continue).await;
    assert_eq!(rig.line(), "Sam!");
}

#[tokio::test(start_paused = true)]
async fn a_new_language_applies_to_the_next_text_and_the_backlog() {
    let body = r#"
@narrator{code="0010"}: One.
@narrator{code="0020"}: {{run.coins}} coins.
::sign{code="0030" words="Closed"}
@narrator{code="0040"}: Untranslated.
<branch id="fare" prompt="Pay?">
  <choice id="pay" text="Pay">
  </choice>
</branch>"#;
    let bundle = r#"{"schemaVersion": 1, "locales": ["sv"], "entries": {
        "start.narrator_0010": {"sv": "Ett."}, "start.narrator_0020": {"sv": "Mynt: {{run.coins}}."},
        "start~sign~0030~words": {"sv": "Stängt"}, "start.fare.pay": {"sv": "Betala"}}}"#;
    let rig = Rig::playing(&story_with(
        body,
        &[("locales/bundle.json".to_owned(), bundle.to_owned())],
    ))
    .await;
    rig.act(Action::OpenSettings).await;
    let Some(Screen::Settings(rows)) = rig.screen() else {
        panic!()
    };
    let language = rows
        .iter()
        .find(|row| row.setting == Setting::Language)
        .unwrap();
    assert_eq!(
        (language.value.as_str(), language.stepped(true)),
        ("en", "sv")
    );
    rig.set(Setting::Language, "sv").await;
    rig.act(Action::Close).await;
    rig.read_on().await;
    assert_eq!(rig.calls("line"), ["One.", "Mynt: 0.", "Untranslated."]);
    assert_eq!(rig.calls("notice"), ["Stängt"]);
    assert_eq!(
        rig.ports.seen().choice.as_ref().unwrap().0.options[0].text,
        "Betala"
    );
    assert_eq!(rig.backlog().await, ["Ett.", "Mynt: 0.", "Untranslated."]);
}

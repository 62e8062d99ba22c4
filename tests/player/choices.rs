//! Choice views and timed choices.

use std::time::Duration;

use lute_tui::player::*;
use lute_tui::runtime::Input;

use crate::rig::{Rig, pass};
use crate::story::story;

const TIMED: &str = r#"
<branch id="rope" timeout="5" default="miss">
  <choice id="catch" text="Catch">
    @narrator: Caught.
  </choice>
  <choice id="miss" text="Miss">
    @narrator: Missed.
  </choice>
</branch>"#;

#[tokio::test(start_paused = true)]
async fn a_choice_view_has_verdicts_and_stamps_and_only_open_options_are_taken() {
    let body = r#"
<hub id="talk" prompt="{{run.coins}} coins" tone="low">
  <choice id="ask" text="Ask" once tone="shy">
  </choice>
  <choice id="bribe" text="Bribe" when="run.coins > 0">
  </choice>
  <choice id="go" text="Go" exit>
  </choice>
</hub>"#;
    let rig = Rig::playing(&story(body)).await;
    rig.choose("ask").await;
    rig.choose("bribe").await;
    let (choice, remaining) = rig.ports.seen().choice.clone().unwrap();
    let verdicts: Vec<_> = choice
        .options
        .iter()
        .map(|option| (option.availability, option.once, option.exit))
        .collect();
    assert_eq!(
        verdicts,
        [
            (Availability::Spent, true, false),
            (Availability::Closed, false, false),
            (Availability::Open, false, true)
        ]
    );
    assert_eq!(
        (choice.prompt.as_deref(), choice.is_hub, remaining),
        (Some("0 coins"), true, None)
    );
    assert_eq!(
        (
            choice.stamps["tone"].as_str(),
            choice.options[0].stamps["tone"].as_str()
        ),
        (Some("low"), Some("shy"))
    );
    assert_eq!(rig.calls("notice"), ["That option is not open."]);
}

#[tokio::test(start_paused = true)]
async fn a_countdown_ticks_pauses_under_a_menu_and_sends_a_timeout() {
    let rig = Rig::playing(&story(TIMED)).await;
    pass(2.5).await;
    assert_eq!(
        rig.ports.seen().choice.as_ref().unwrap().1,
        Some(Duration::from_secs(3))
    );
    rig.act(Action::OpenBacklog).await;
    pass(60.0).await;
    rig.act(Action::Close).await;
    pass(9.0).await;
    assert_eq!(rig.time_of("line Missed"), Some(650));
    let session = rig.player.session().await.unwrap();
    assert!(matches!(
        session.log().last().unwrap().input,
        Input::Timeout { .. }
    ));
}

#[tokio::test(start_paused = true)]
async fn the_reader_can_double_the_time_or_have_the_choice_wait() {
    let story = story(TIMED);
    let doubled = Rig::playing(&story).await;
    doubled.set(Setting::TimedChoices, "double").await;
    pass(60.0).await;
    assert_eq!(doubled.time_of("line Missed"), Some(100));

    let waiting = Rig::playing(&story).await;
    waiting.set(Setting::TimedChoices, "wait").await;
    pass(60.0).await;
    assert_eq!(waiting.waiting(), Waiting::Choice);
    waiting.act(Action::TimeOut).await;
    assert_eq!(waiting.line(), "Missed.");
}

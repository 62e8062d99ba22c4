//! Rollback, stepping back and the backlog.

use lute_tui::player::*;

use crate::rig::Rig;
use crate::story::{FARE, story};

#[tokio::test(start_paused = true)]
async fn rollback_returns_to_the_choice_with_its_state_log_and_backlog() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.choose("pay").await;
    rig.read_on().await;
    rig.act(Action::Rollback).await;
    assert_eq!(
        (rig.choice_id().as_deref(), rig.int("run.coins").await),
        (Some("fare"), 0)
    );
    assert_eq!(rig.player.session().await.unwrap().log().count(), 1);
    rig.choose("dodge").await;
    assert_eq!(rig.backlog().await, ["One.", "Two.", "Dodged."]);
}

#[tokio::test(start_paused = true)]
async fn the_bound_opening_is_a_rollback_step_that_plays_again() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.read_on().await;
    assert_eq!(
        rig.player.rollback(2).await,
        Err(PlayerError::NothingToRollback)
    );
    rig.act(Action::Rollback).await;
    assert_eq!(rig.line(), "One.");
}

#[tokio::test(start_paused = true)]
async fn stepping_back_goes_line_by_line_and_through_the_choice() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.choose("pay").await;
    rig.acts([Action::Advance, Action::StepBack]).await;
    assert_eq!(
        (rig.line(), rig.ports.seen().recent.join(" ")),
        ("Paid.".to_owned(), "One. Two.".to_owned())
    );
    rig.act(Action::StepBack).await;
    assert_eq!(rig.choice_id().as_deref(), Some("fare"));
    rig.acts([Action::StepBack, Action::StepBack]).await;
    assert_eq!((rig.line().as_str(), rig.choice_id()), ("One.", None));
    assert!(!rig.player.view().commands.contains(&Command::StepBack));
}

#[tokio::test(start_paused = true)]
async fn stepping_back_restores_the_stage_of_that_line() {
    let rig = Rig::playing(&story(
        "::bg{location=\"quay\"}\n@narrator: A.\n::bg{location=\"deck\"}\n@narrator: B.",
    ))
    .await;
    rig.acts([Action::Advance, Action::StepBack]).await;
    assert_eq!(rig.ports.seen().stage.describe(), ["Place: Quay."]);
    assert_eq!(rig.player.view().place.as_deref(), Some("Quay"));
}

#[tokio::test(start_paused = true)]
async fn the_last_hundred_inputs_can_be_undone_and_two_hundred_lines_are_kept() {
    let body = r#"
<hub id="count">
  <choice id="more" text="More">
    ::set{run.coins += 1}
    @narrator: {{run.coins}}
  </choice>
  <choice id="stop" text="Stop" exit>
  </choice>
</hub>"#;
    let rig = Rig::playing(&story(body)).await;
    for _ in 0..250 {
        rig.choose("more").await;
    }
    let expected: Vec<String> = (51..=250).map(|coins| coins.to_string()).collect();
    assert_eq!(rig.backlog().await, expected);
    assert_eq!(
        rig.player.rollback(101).await,
        Err(PlayerError::NothingToRollback)
    );
    rig.player.rollback(100).await.unwrap();
    assert_eq!(rig.int("run.coins").await, 150);
    assert_eq!(rig.backlog().await.last().unwrap(), "150");
}

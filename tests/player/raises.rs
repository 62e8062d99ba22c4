//! The queue of declared raises.

use std::sync::Arc;

use lute_tui::player::*;
use lute_tui::runtime::Runtime;

use crate::rig::Rig;
use crate::story::{scene, story_with};

/// A deck scene that declares these calls' raises, and a bell that counts them.
fn ringing(calls: &str) -> Arc<Runtime> {
    let deck = scene("deck", &format!("{calls}\n@narrator: Pulled."));
    story_with(
        "",
        &[
            deck,
            scene(
                "bell",
                "::set{run.bells += 1}\n@narrator: Bell {{run.bells}}.",
            ),
        ],
    )
}

#[tokio::test(start_paused = true)]
async fn raises_follow_the_presentation_once_each_before_the_idle_menu() {
    let rig = Rig::playing(&ringing("::ring{}\n::ring{}")).await;
    rig.pick("Deck").await;
    rig.read_on().await;
    assert_eq!(rig.calls("line"), ["Pulled.", "Bell 1.", "Bell 2."]);
    assert_eq!(rig.waiting(), Waiting::Idle);
}

#[tokio::test(start_paused = true)]
async fn a_rejected_raise_is_dropped_and_the_rest_go_on() {
    let rig = Rig::playing(&ringing("::knock{}")).await;
    rig.pick("Deck").await;
    rig.read_on().await;
    assert_eq!(
        (
            rig.int("run.bells").await,
            rig.calls("notice A raise").len()
        ),
        (1, 1)
    );
}

#[tokio::test(start_paused = true)]
async fn one_rollback_undoes_the_input_however_many_raises_were_delivered() {
    for delivered in 0..3 {
        let rig = Rig::playing(&ringing("::ring{}\n::ring{}")).await;
        rig.pick("Deck").await;
        rig.acts(vec![Action::Advance; delivered]).await;
        rig.act(Action::Rollback).await;
        assert_eq!(
            (rig.waiting(), rig.int("run.bells").await),
            (Waiting::Idle, 0)
        );
        rig.pick("Deck").await;
        rig.read_on().await;
        assert_eq!(rig.int("run.bells").await, 2);
    }
}

#[tokio::test(start_paused = true)]
async fn pending_raises_are_saved_and_delivered_once_after_a_load() {
    let story = ringing("::ring{}\n::ring{}");
    for delivered in 0..3 {
        let rig = Rig::playing(&story).await;
        rig.pick("Deck").await;
        rig.acts(vec![Action::Advance; delivered]).await;
        let rig = rig.relaunch(&story).await;
        let pending = rig.stored("save:auto").unwrap()["runtime"]["pendingRaises"]
            .as_array()
            .unwrap()
            .clone();
        assert_eq!(pending.len(), 2 - delivered);
        assert!(
            pending
                .iter()
                .all(|raise| raise["logIndex"] == 2 && raise["document"] == "deck.lute")
        );
        rig.act(Action::Continue).await;
        rig.read_on().await;
        assert_eq!(rig.int("run.bells").await, 2);
    }
}

#[tokio::test(start_paused = true)]
async fn stepping_back_over_a_raise_does_not_deliver_it_again() {
    let rig = Rig::playing(&ringing("::ring{}")).await;
    rig.pick("Deck").await;
    rig.acts([Action::Advance, Action::StepBack]).await;
    rig.read_on().await;
    assert_eq!(
        rig.calls("line"),
        ["Pulled.", "Bell 1.", "Pulled.", "Bell 1."]
    );
    assert_eq!(rig.int("run.bells").await, 1);
}

#[tokio::test(start_paused = true)]
async fn nothing_is_delivered_after_the_end_or_in_the_next_run() {
    let rig = Rig::playing(&ringing("::ring{}\n::set{run.ending = 'ashore'}")).await;
    rig.pick("Deck").await;
    rig.read_on().await;
    rig.pick("New game").await;
    assert_eq!(
        (rig.calls("line"), rig.waiting()),
        (vec!["Pulled.".to_owned()], Waiting::Idle)
    );
}

#[tokio::test(start_paused = true)]
async fn a_raise_that_raises_itself_ends_in_an_error() {
    let rig = Rig::playing(&story_with("::ring{}", &[scene("bell", "::ring{}")])).await;
    assert_eq!(rig.player.settled().await.phase, Phase::Failed);
    assert!(rig.menu().text.contains("go round for ever"));
}

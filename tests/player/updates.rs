//! Saves, marks and earlier runs when the story is edited.

use lute_tui::player::bindings::Bindings;
use lute_tui::player::*;

use crate::rig::Rig;
use crate::story::{BINDINGS, FARE, story};

async fn paid_then_edited(edited: &str) -> Rig {
    let rig = Rig::playing(&story(FARE)).await;
    rig.choose("pay").await;
    rig.act(Action::Advance).await;
    rig.relaunch(&story(edited)).await
}

#[tokio::test(start_paused = true)]
async fn an_old_save_is_carried_over_to_the_same_line_and_stays_untouched() {
    let rig = paid_then_edited(
        &FARE
            .replace(
                "@narrator: Paid.",
                "@narrator: New.\n::set{run.coins += 4}\n@narrator: Paid.",
            )
            .replace("One.", "Uno."),
    )
    .await;
    let original = rig.store.get("save:auto").unwrap();
    rig.pick("Continue").await;
    assert_eq!(
        (rig.menu().title.as_str(), rig.player.view().phase),
        ("Carry this save over?", Phase::Title)
    );
    rig.pick("Yes").await;
    assert_eq!(rig.backlog().await[..3], ["Uno.", "Two.", "New."]);
    assert_eq!(rig.line(), "Coins: 5.");
    rig.read_on().await;
    assert_ne!(rig.store.get("save:auto").unwrap(), original);
    assert_eq!(rig.store.get("save:earlier-1").unwrap(), original);
}

#[tokio::test(start_paused = true)]
async fn carrying_over_stops_where_the_story_differs_and_says_so() {
    let edits = [
        (FARE.replace("\"pay\"", "\"tip\""), "fare", "pay"),
        (
            FARE.replace("\"fare\"", "\"toll\""),
            "toll",
            "\"toll\" is new here",
        ),
    ];
    for (edited, choice, reason) in edits {
        let rig = paid_then_edited(&edited).await;
        rig.acts([Action::Continue, Action::Confirm(true)]).await;
        assert_eq!(rig.choice_id().as_deref(), Some(choice));
        let notice = rig.calls("notice").join("\n");
        assert!(
            notice.contains("stopped after 1 of 2 steps") && notice.contains(reason),
            "{notice}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn read_marks_settings_and_earlier_runs_outlast_an_edit() {
    let crossing =
        "::set{user.trips += 1}\n@narrator: Trip {{user.trips}}.\n::set{run.ending = 'ashore'}";
    let rig = Rig::playing(&story(crossing)).await;
    rig.set(Setting::Plain, "on").await;
    rig.read_on().await;
    let edited = story(&format!("{crossing}\n@narrator: The end."));
    let rig = rig.relaunch(&edited).await;
    rig.act(Action::NewGame).await;
    assert_eq!(
        (
            rig.line().as_str(),
            rig.ports.seen().line.as_ref().unwrap().read
        ),
        ("Trip 2.", true)
    );
    rig.read_on().await;
    let rig = rig.relaunch(&edited).await;
    rig.act(Action::NewGame).await;
    assert_eq!(
        (rig.line().as_str(), rig.player.view().wants_plain),
        ("Trip 3.", true)
    );
}

#[tokio::test(start_paused = true)]
async fn a_reload_returns_to_the_edited_line_and_closes_a_reported_error() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.choose("pay").await;
    rig.player.report("Broken", "line 3");
    rig.player.settled().await;
    assert_eq!(rig.menu().text, "line 3");
    rig.player.reload(
        story(&FARE.replace("Paid.", "Paid up.")),
        Bindings::parse(BINDINGS).unwrap(),
    );
    rig.player.settled().await;
    assert_eq!((rig.line().as_str(), rig.screen()), ("Paid up.", None));
    rig.act(Action::Rollback).await;
    assert_eq!(rig.choice_id().as_deref(), Some("fare"));
}

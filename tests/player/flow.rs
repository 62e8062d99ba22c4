//! The title, endings, later runs, notices and the journal.

use lute_tui::player::bindings::Bindings;
use lute_tui::player::*;
use lute_tui::runtime::Input;

use crate::rig::{Recorder, Rig};
use crate::story::{FARE, load, scene, story, story_with};
use crate::support::Folder;

const CROSSING: &str =
    "::set{user.trips += 1}\n@narrator: Trip {{user.trips}}.\n::set{run.ending = 'ashore'}";

#[tokio::test(start_paused = true)]
async fn the_ending_screen_is_the_bound_one_or_the_stock_one() {
    let bound = Rig::playing(&story("::set{run.ending = 'ashore'}"))
        .await
        .menu();
    assert_eq!(
        (bound.title.as_str(), bound.text.as_str()),
        ("Ashore", "Dry feet.")
    );
    assert_eq!(
        Rig::playing(&story("::set{run.ending = 'adrift'}"))
            .await
            .menu()
            .title,
        "The End"
    );
}

#[tokio::test(start_paused = true)]
async fn later_runs_remember_earlier_ones_across_launches_until_started_afresh() {
    let story = story(CROSSING);
    let rig = Rig::playing(&story).await;
    rig.read_on().await;
    rig.pick("New game").await;
    assert_eq!(rig.line(), "Trip 2.");
    rig.read_on().await;
    let rig = rig.relaunch(&story).await;
    assert_eq!(rig.labels()[0], "New game");
    rig.pick("New game").await;
    assert_eq!(rig.line(), "Trip 3.");
    assert!(matches!(
        rig.player.session().await.unwrap().log().start(),
        LogStart::Snapshot(_)
    ));
    rig.acts([Action::StartAfresh, Action::Confirm(true)]).await;
    assert_eq!(rig.line(), "Trip 1.");
}

#[tokio::test(start_paused = true)]
async fn a_host_that_chose_its_start_is_not_given_the_lineage() {
    let story = story(CROSSING);
    let rig = Rig::playing(&story).await;
    rig.read_on().await;
    rig.player.shutdown().await.unwrap();
    let session = RuntimeSession::begin(story.clone(), Default::default()).unwrap();
    let rig = Rig::build(&story, Recorder::default(), &rig.store, |builder| {
        builder.session(session)
    })
    .await;
    rig.act(Action::NewGame).await;
    assert_eq!(rig.line(), "Trip 1.");
}

#[tokio::test(start_paused = true)]
async fn the_title_asks_first_in_play_but_not_at_the_ending() {
    let rig = Rig::playing(&story(CROSSING)).await;
    rig.acts([Action::ToTitle, Action::Confirm(false)]).await;
    assert_eq!(rig.player.view().phase, Phase::Playing);
    rig.read_on().await;
    rig.act(Action::ToTitle).await;
    assert_eq!(rig.menu().title, "The Ferry");
}

#[tokio::test(start_paused = true)]
async fn new_game_asks_before_it_replaces_a_run_in_progress() {
    let story = story(FARE);
    let rig = Rig::playing(&story).await;
    rig.act(Action::Advance).await;
    let rig = rig.relaunch(&story).await;
    rig.pick("New game").await;
    rig.pick("No").await;
    rig.pick("Continue").await;
    assert_eq!(rig.line(), "Two.");
}

#[tokio::test(start_paused = true)]
async fn a_lone_scene_plays_to_its_end_and_again() {
    let folder = Folder::with(&[
        ("lute.project.yaml", "{}"),
        (
            "a.lute",
            "---\nkind: scene\nid: a\n---\n## A\n@narrator: Alone.",
        ),
    ]);
    let rig = Rig::playing_with(&load(&folder), Recorder::default(), |builder| {
        builder.bindings(Bindings::default())
    })
    .await;
    rig.read_on().await;
    rig.pick("New game").await;
    assert_eq!(rig.calls("line"), ["Alone.", "Alone."]);
}

#[tokio::test(start_paused = true)]
async fn a_host_that_drives_idle_gets_no_derived_flow() {
    let adjust = |builder: PlayerBuilder| builder.bindings(Bindings::default()).host_drives_idle();
    let rig = Rig::playing_with(&story(FARE), Recorder::default(), adjust).await;
    assert_eq!(
        (rig.waiting(), rig.screen(), rig.calls("line").len()),
        (Waiting::Idle, None, 0)
    );
}

#[tokio::test(start_paused = true)]
async fn a_halt_offers_rollback_and_leaves_the_autosave_usable() {
    let story = story_with(
        "",
        &[scene(
            "deck",
            "::set{run.coins = 1 % run.bells}\n@narrator: Never.",
        )],
    );
    let rig = Rig::playing(&story).await;
    rig.pick("Deck").await;
    assert_eq!(rig.labels()[..2], ["Undo my last choice", "Load"]);
    let rig = rig.relaunch(&story).await;
    rig.act(Action::Continue).await;
    assert_eq!(rig.waiting(), Waiting::Idle);
}

#[tokio::test(start_paused = true)]
async fn quests_are_announced_and_the_journal_tells_nothing_early() {
    let quest = r#"---
kind: quest
id: jobs
---
<quest id="cross" title="Cross the sound" start="true">
  <objective id="fare" title="Pay the fare" done="run.coins > 0"/>
  <objective id="secret" title="Find the hatch" done="run.open" visibleWhen="run.bells > 0" optional/>
  <reward kind="STAMP" amount="2"/>
</quest>"#;
    let lore = "---\nkind: lore\nid: notes\n---\n<entry id=\"tides\" title=\"Tides\" on=\"gull\">\n\
        @narrator: Twice a day.\n</entry>";
    let files = [("jobs.lute", quest), ("notes.lute", lore)]
        .map(|(name, text)| (name.to_owned(), text.to_owned()));
    let rig = Rig::playing(&story_with(FARE, &files)).await;
    let journal = async || {
        rig.act(Action::OpenJournal).await;
        let Some(Screen::Journal(journal)) = rig.screen() else {
            panic!()
        };
        rig.act(Action::Close).await;
        journal
    };
    rig.choose("pay").await;
    let early = journal().await;
    assert_eq!(
        (
            early.quests[0].standing,
            early.quests[0].objectives.len(),
            early.lore.len()
        ),
        (Standing::Open, 1, 0)
    );
    rig.read_on().await;
    let notices = [
        "Quest started: Cross the sound",
        "Objective done: Pay the fare",
        "Quest complete: Cross the sound",
        "Reward: 2 stamp",
    ];
    assert_eq!(rig.calls("notice"), notices);
    rig.player
        .send(lute_tui::runtime::Input::raise("gull", None))
        .await
        .unwrap();
    rig.read_on().await;
    let late = journal().await;
    assert_eq!(late.quests[0].standing, Standing::Done);
    assert_eq!(
        late.lore,
        [JournalEntry {
            title: "Tides".to_owned(),
            lines: vec!["Twice a day.".to_owned()]
        }]
    );
}

struct Restless;

impl PlayerHost for Restless {
    fn idle(&mut self) -> Option<Pending<Option<Input>>> {
        Some(ready(Some(Input::raise("deck", None))))
    }
}

#[tokio::test(start_paused = true)]
async fn a_story_that_talks_for_ever_without_asking_is_stopped() {
    let mut ports = Recorder::default();
    ports.style.line_pacing = LinePacing::Presenter;
    let adjust =
        |builder: PlayerBuilder| builder.host(Box::new(Restless)).autosave(Autosave::Never);
    let rig = Rig::playing_with(&story(""), ports, adjust).await;
    assert_eq!(rig.player.settled().await.phase, Phase::Failed);
    assert!(rig.menu().text.contains("go round for ever"));
}

#[tokio::test(start_paused = true)]
async fn time_that_was_let_pass_is_told_once_after_the_old_days_scene_and_before_the_new() {
    let world = "
state: { run.day: { type: int, default: 1, owner: engine } }
clock: { day: run.day, raise: { dayEnd: dusk, dayStart: dawn } }";
    let manifest = "defaults: { luteVersion: '0.53.0', uses: [world.schema.yaml] }";
    let folder = Folder::with(&[
        ("lute.project.yaml", manifest),
        ("world.schema.yaml", world),
    ]);
    for (name, text) in [
        scene("dusk", "@narrator: Dusk."),
        scene("dawn", "@narrator: Dawn."),
    ] {
        folder.write(&name, text);
    }
    let unbound = |builder: PlayerBuilder| builder.bindings(Bindings::default());
    let rig = Rig::playing_with(&load(&folder), Recorder::default(), unbound).await;
    rig.pick(&rig.labels()[0]).await;
    let seen = || {
        (
            rig.line(),
            rig.player.view().clock.unwrap(),
            rig.calls("notice"),
        )
    };
    assert_eq!(seen(), ("Dusk.".into(), "Day 1".into(), vec![]));
    rig.act(Action::Advance).await;
    assert_eq!(
        seen(),
        ("Dawn.".into(), "Day 2".into(), vec!["Day 2.".into()])
    );
    rig.read_on().await;
    assert_eq!(rig.calls("notice"), ["Day 2."]);
}

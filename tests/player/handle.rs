//! The handle, and the ways a host starts a player.

use lute_tui::player::*;
use lute_tui::runtime::{Event, Input, Menu, Scalar, Seed, StateWrite, Writes};

use crate::rig::{Recorder, Rig, pass};
use crate::story::{FARE, story, story_with};

fn set(path: &str, value: Scalar) -> Input {
    Input::HostWrite {
        writes: Writes {
            state: vec![StateWrite::set(path, value)],
            ..Writes::default()
        },
    }
}

#[tokio::test(start_paused = true)]
async fn send_is_taken_only_at_idle_and_a_rejection_changes_nothing() {
    let rig = Rig::playing(&story(FARE)).await;
    let busy = PlayerError::Busy {
        phase: Phase::Playing,
        waiting: Waiting::Line,
    };
    assert_eq!(rig.player.send(Input::raise("deck", None)).await, Err(busy));
    rig.choose("pay").await;
    rig.read_on().await;
    assert!(matches!(
        rig.player.send(Input::raise("nothing", None)).await,
        Err(PlayerError::Rejected(_))
    ));
    assert_eq!(rig.waiting(), Waiting::Idle);
    rig.player.send(Input::raise("deck", None)).await.unwrap();
    assert_eq!(rig.player.settled().await.waiting, Waiting::Line);
}

#[tokio::test(start_paused = true)]
async fn after_the_end_a_write_is_refused_and_a_new_run_is_taken() {
    let rig = Rig::playing(&story("")).await;
    rig.player
        .send(set("run.ending", Scalar::Text("adrift".into())))
        .await
        .unwrap();
    assert_eq!(rig.player.settled().await.phase, Phase::Ended);
    assert!(matches!(
        rig.player.send(set("run.coins", Scalar::Int(1))).await,
        Err(PlayerError::Rejected(_))
    ));
    rig.player
        .send(Input::NewRun {
            writes: Writes::default(),
        })
        .await
        .unwrap();
    assert_eq!(rig.player.settled().await.phase, Phase::Playing);
}

#[tokio::test(start_paused = true)]
async fn restore_clears_the_history_and_later_read_marks_and_rewrites_the_autosave() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.read_on().await;
    let checkpoint = rig.player.snapshot().await.unwrap();
    rig.choose("pay").await;
    rig.read_on().await;
    rig.player.restore(checkpoint.clone()).await.unwrap();
    pass(1.0).await;
    assert_eq!(
        (rig.choice_id().as_deref(), rig.backlog().await.len()),
        (Some("fare"), 2)
    );
    assert_eq!(
        rig.player.rollback(1).await,
        Err(PlayerError::NothingToRollback)
    );
    assert_eq!(
        rig.stored("save:auto").unwrap()["runtime"],
        serde_json::to_value(&checkpoint).unwrap()
    );
    rig.choose("pay").await;
    assert!(!rig.ports.seen().line.as_ref().unwrap().read);
}

#[tokio::test(start_paused = true)]
async fn a_checkpoint_resumes_in_a_fresh_player_but_not_in_another_story() {
    let fare = story(FARE);
    let rig = Rig::playing(&fare).await;
    rig.choose("pay").await;
    let save = rig.player.snapshot().await.unwrap();
    let fresh = Rig::build(&fare, Recorder::default(), &Default::default(), |builder| {
        builder.snapshot(save.snapshot.clone())
    })
    .await;
    fresh.player.restore(save.clone()).await.unwrap();
    assert_eq!(fresh.backlog().await, ["One.", "Two.", "Paid."]);
    let other = Rig::playing(&story("@narrator: Other.")).await;
    assert!(matches!(
        other.player.restore(save).await,
        Err(PlayerError::Save(SaveError::SaveIncompatible(_)))
    ));
}

#[tokio::test(start_paused = true)]
async fn a_player_starts_from_a_seed_or_from_the_hosts_session_and_gives_it_back() {
    let story = story("@narrator: {{run.coins}} coins.");
    let seed = Seed {
        state: vec![StateWrite::set("run.coins", Scalar::Int(7))],
        ..Seed::default()
    };
    let seeded = Rig::playing_with(&story, Recorder::default(), |builder| {
        builder.seed(seed.clone())
    })
    .await;
    assert_eq!(seeded.line(), "7 coins.");

    let session = RuntimeSession::begin(story.clone(), seed).unwrap();
    let hosted = Rig::playing_with(&story, Recorder::default(), |builder| {
        builder.session(session)
    })
    .await;
    assert_eq!(hosted.line(), "7 coins.");
    hosted.player.shutdown().await.unwrap();
    let mut session = hosted.player.session().await.unwrap();
    assert_eq!(
        session
            .step(Input::raise("deck", None))
            .unwrap()
            .records()
            .count(),
        1
    );
    assert_eq!(
        hosted.player.send(Input::raise("deck", None)).await,
        Err(PlayerError::Closed)
    );
}

#[tokio::test(start_paused = true)]
async fn a_static_bark_can_be_read_during_a_choice_and_records_nothing() {
    let lore = r#"---
kind: lore
id: gulls
---
<entry id="rich" on="gull" priority="2">
  @narrator: {{run.coins}} gulls.
</entry>
<entry id="plain" on="gull" priority="1">
  @ove: Mine!
</entry>"#;
    let rig = Rig::playing(&story_with(
        FARE,
        &[("gulls.lute".to_owned(), lore.to_owned())],
    ))
    .await;
    rig.read_on().await;
    let before = rig.player.snapshot().await.unwrap();
    let session = rig.player.session().await.unwrap();
    assert_eq!(session.static_bark("gull", None).unwrap()[0].text, "Mine!");
    assert_eq!(rig.player.snapshot().await.unwrap(), before);
}

struct Shouting(Box<dyn CueFactory>, Recorder);

impl CueFactory for Shouting {
    fn cue(&mut self, event: &Event, context: &CueContext) -> Cue {
        self.1.note("cue".to_owned());
        let mut cue = self.0.cue(event, context);
        if let CueKind::Line(line) = &mut cue.kind {
            line.text = line.text.to_uppercase();
        }
        cue
    }

    fn choice(&mut self, request: u64, menu: &Menu, context: &CueContext) -> ChoiceView {
        self.0.choice(request, menu, context)
    }
}

#[tokio::test(start_paused = true)]
async fn a_wrapped_cue_factory_is_asked_once_for_each_event() {
    let ports = Recorder::default();
    let wrap =
        |builder: PlayerBuilder| builder.wrap_cues(|base| Box::new(Shouting(base, ports.clone())));
    let rig = Rig::playing_with(&story(FARE), ports.clone(), wrap).await;
    rig.read_on().await;
    assert_eq!(rig.calls("line"), ["ONE.", "TWO."]);
    assert_eq!(
        rig.calls("cue").len(),
        rig.player.session().await.unwrap().output().events.len()
    );
}

#[tokio::test(start_paused = true)]
async fn a_new_presenter_is_shown_where_the_story_stands() {
    let rig = Rig::playing(&story(&format!("::bg{{location=\"quay\"}}{FARE}"))).await;
    rig.act(Action::Advance).await;
    let second = Recorder::default();
    rig.player.set_presenter(Box::new(second.clone()));
    rig.player.settled().await;
    let seen = second.seen();
    assert_eq!(
        (seen.line.as_ref().unwrap().text.as_str(), seen.recent.len()),
        ("Two.", 1)
    );
    assert!(seen.stage.background.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_host_hears_of_each_accepted_input_once() {
    let rig = Rig::playing(&story(FARE)).await;
    let mut steps = rig.player.steps();
    rig.choose("swim").await;
    rig.choose("pay").await;
    rig.read_on().await;
    rig.pick("Deck").await;
    rig.player.shutdown().await.unwrap();
    let mut heard = Vec::new();
    while let Some(step) = steps.recv().await {
        let said = step
            .output()
            .records()
            .find_map(|record| step.runtime().spoken(record));
        heard.push((step.log().count(), said.unwrap().text.to_owned()));
    }
    assert_eq!(heard, [(2, "Paid.".to_owned()), (3, "On deck.".to_owned())]);
}

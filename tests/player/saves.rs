//! Saves, autosaves and the profile.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lute_tui::player::*;

use crate::rig::{Recorder, Rig, pass};
use crate::story::{FARE, story};

const ONE: Slot = Slot::Numbered(1);

#[tokio::test(start_paused = true)]
async fn a_save_and_the_profile_have_the_documented_shape() {
    let story = story(&format!("::bg{{location=\"quay\"}}{FARE}"));
    let rig = Rig::playing(&story).await;
    rig.act(Action::SaveSlot(ONE)).await;
    pass(1.0).await;
    let save = rig.stored("save:1").unwrap();
    assert_eq!(
        (&save["saveVersion"], &save["project"], &save["label"]),
        (&"0.53".into(), &story.fingerprint().into(), &"Start".into())
    );
    assert!(save["savedAt"].as_str().unwrap().ends_with('Z'));
    assert_eq!(save["thumbnail"], "data:image/png;base64,cG5n");
    let runtime = &save["runtime"];
    assert_eq!(runtime["snapshot"]["await"]["type"], "awaitChoice");
    assert_eq!(
        (
            &runtime["log"][0]["seed"]["derive"],
            &runtime["log"][1]["input"]["occasion"]
        ),
        (&true.into(), &"start".into())
    );
    assert_eq!(
        (
            &runtime["backlog"][0]["text"],
            runtime["pendingRaises"].to_string()
        ),
        (&"One.".into(), "[]".to_owned())
    );
    let profile = rig
        .stored(&format!("profile:{}", story.fingerprint()))
        .unwrap();
    assert_eq!(
        (
            &profile["profileVersion"],
            profile["readLines"].as_array().unwrap().len()
        ),
        (&"0.53".into(), 1)
    );
    assert_eq!(profile["settings"]["skipMode"], "read");
}

#[tokio::test(start_paused = true)]
async fn quitting_at_any_place_continues_on_the_very_line_with_its_backlog() {
    let story = story(FARE);
    let steps = [
        Action::Advance,
        Action::Advance,
        Action::Choose("pay".to_owned()),
        Action::Advance,
        Action::Advance,
    ];
    for taken in 0..=steps.len() {
        let rig = Rig::playing(&story).await;
        rig.acts(steps[..taken].to_vec()).await;
        let before = (
            rig.waiting(),
            rig.backlog().await,
            rig.player.snapshot().await.unwrap(),
        );
        let rig = rig.relaunch(&story).await;
        rig.pick("Continue").await;
        assert_eq!(
            (
                rig.waiting(),
                rig.backlog().await,
                rig.player.snapshot().await.unwrap()
            ),
            before
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_save_with_only_the_documented_fields_loads_at_its_await() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.act(Action::QuickSave).await;
    let mut save = rig.stored("save:quick").unwrap();
    save.as_object_mut().unwrap().retain(|key, _| {
        ["saveVersion", "project", "savedAt", "label", "runtime"].contains(&key.as_str())
    });
    save["runtime"]
        .as_object_mut()
        .unwrap()
        .remove("resume")
        .unwrap();
    rig.store
        .set("save:quick", save.to_string().as_bytes())
        .unwrap();
    rig.act(Action::QuickLoad).await;
    assert_eq!(rig.choice_id().as_deref(), Some("fare"));
}

#[tokio::test(start_paused = true)]
async fn each_autosave_policy_writes_only_where_it_says() {
    let story = story(&format!("::bg{{location=\"quay\"}}{FARE}"));
    let policies = [
        (Autosave::Always, Some("One."), Some("Two.")),
        (Autosave::Presentation, Some("One."), Some("One.")),
        (Autosave::Choice, None, Some("Two.")),
        (Autosave::Never, None, None),
    ];
    for (policy, at_start, at_choice) in policies {
        let rig = Rig::playing_with(&story, Recorder::default(), |builder| {
            builder.autosave(policy)
        })
        .await;
        let last_line = || {
            rig.stored("save:auto")
                .map(|save| save["lastLine"].as_str().unwrap().to_owned())
        };
        assert_eq!(last_line().as_deref(), at_start, "{policy:?}");
        rig.read_on().await;
        assert_eq!(last_line().as_deref(), at_choice, "{policy:?}");
        rig.player.shutdown().await.unwrap();
        assert_eq!(rig.ports.seen().captures == 0, policy == Autosave::Never);
    }
}

#[tokio::test(start_paused = true)]
async fn overwriting_and_deleting_ask_first() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.acts([
        Action::SaveSlot(ONE),
        Action::Advance,
        Action::SaveSlot(ONE),
        Action::Confirm(false),
    ])
    .await;
    assert_eq!(rig.stored("save:1").unwrap()["lastLine"], "One.");
    rig.acts([
        Action::SaveSlot(ONE),
        Action::Confirm(true),
        Action::OpenLoad,
    ])
    .await;
    let Some(Screen::Saves(saves)) = rig.screen() else {
        panic!()
    };
    let newest = &saves.rows[saves.selected];
    assert_eq!(
        (
            newest.slot,
            newest.save.as_ref().unwrap().last_line.as_str()
        ),
        (ONE, "Two.")
    );
    rig.act(Action::DeleteSlot(ONE)).await;
    assert!(rig.stored("save:1").is_some());
    rig.act(Action::Confirm(true)).await;
    assert!(rig.stored("save:1").is_none());
    assert!(matches!(rig.screen(), Some(Screen::Saves(saves)) if saves.rows.len() == 1));
}

#[tokio::test(start_paused = true)]
async fn a_corrupt_save_is_set_aside_and_one_of_another_format_is_refused_and_kept() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.store
        .set("save:1", b"{\"saveVersion\": \"0.53\", \"proj")
        .unwrap();
    rig.store
        .set("save:2", b"{\"saveVersion\": \"0.50\"}")
        .unwrap();
    rig.acts([Action::LoadSlot(ONE), Action::LoadSlot(Slot::Numbered(2))])
        .await;
    let notices = rig.calls("notice").join("\n");
    assert!(
        notices.contains("Slot 1 was not loaded: the save is damaged")
            && notices.contains("it has format 0.50"),
        "{notices}"
    );
    assert!(
        rig.store
            .get("corrupt:1:save:1")
            .unwrap()
            .unwrap()
            .ends_with(b"proj")
    );
    assert_eq!(
        (rig.stored("save:2").is_some(), rig.line().as_str()),
        (true, "One.")
    );
}

#[tokio::test(start_paused = true)]
async fn a_profile_of_another_version_keeps_marks_and_settings_but_no_lineage() {
    let story = story(
        "::set{user.trips += 1}\n@narrator: Trip {{user.trips}}.\n::set{run.ending = 'ashore'}",
    );
    let rig = Rig::playing(&story).await;
    rig.set(Setting::TextSpeed, "15").await;
    rig.read_on().await;
    rig.player.shutdown().await.unwrap();
    let key = format!("profile:{}", story.fingerprint());
    let mut profile = rig.stored(&key).unwrap();
    profile["profileVersion"] = "0.46".into();
    rig.store.set(&key, profile.to_string().as_bytes()).unwrap();
    let rig = rig.relaunch(&story).await;
    rig.acts([Action::NewGame, Action::OpenSettings]).await;
    assert_eq!(
        (
            rig.line().as_str(),
            rig.ports.seen().line.as_ref().unwrap().read
        ),
        ("Trip 1.", true)
    );
    assert!(matches!(rig.screen(), Some(Screen::Settings(rows)) if rows[0].value == "15"));
}

#[tokio::test(start_paused = true)]
async fn two_players_at_once_lose_no_read_mark_or_setting() {
    let story = story(FARE);
    let first = Rig::playing(&story).await;
    let second = Rig::build(&story, Recorder::default(), &first.store, |builder| builder).await;
    second.acts([Action::NewGame, Action::Confirm(true)]).await;
    first.choose("pay").await;
    second.choose("dodge").await;
    first.set(Setting::TextSpeed, "15").await;
    second.set(Setting::SkipMode, "all").await;
    pass(1.0).await;
    let profile = first
        .stored(&format!("profile:{}", story.fingerprint()))
        .unwrap();
    assert_eq!(profile["readLines"].as_array().unwrap().len(), 4);
    assert_eq!(
        (
            &profile["settings"]["textSpeed"],
            &profile["settings"]["skipMode"]
        ),
        (&15.into(), &"all".into())
    );
}

#[tokio::test(start_paused = true)]
async fn settings_follow_the_reader_to_another_story_but_overrides_do_not() {
    let reader = Arc::new(MemoryStore::default());
    let adjust = |builder: PlayerBuilder| {
        builder
            .reader_store(reader.clone())
            .with_setting(Setting::TextSpeed, "instant")
    };
    let rig = Rig::playing_with(&story(FARE), Recorder::default(), adjust).await;
    rig.set(Setting::Plain, "on").await;
    rig.player.shutdown().await.unwrap();
    assert_eq!(
        Settings::stored(&*reader),
        Settings {
            plain: true,
            ..Settings::default()
        }
    );
    let other = Rig::playing_with(&story(""), Recorder::default(), |builder| {
        builder.reader_store(reader.clone())
    })
    .await;
    assert!(other.player.view().wants_plain);
}

/// A store whose disk can fill up.
#[derive(Default)]
struct Cramped {
    inner: MemoryStore,
    is_full: AtomicBool,
}

impl KeyValueStore for Cramped {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.inner.get(key)
    }

    fn update(&self, key: &str, change: Change) -> io::Result<()> {
        if self.is_full.load(Ordering::SeqCst) {
            Err(io::Error::other("disk full"))
        } else {
            self.inner.update(key, change)
        }
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.inner.remove(key)
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        self.inner.keys()
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_write_is_shown_and_its_read_marks_go_with_the_next() {
    let (story, store) = (story(FARE), Arc::new(Cramped::default()));
    store.is_full.store(true, Ordering::SeqCst);
    let rig = Rig::playing_with(&story, Recorder::default(), |builder| {
        builder.store(store.clone())
    })
    .await;
    rig.read_on().await;
    rig.act(Action::QuickSave).await;
    assert_eq!(
        rig.calls("notice"),
        [
            "The autosave could not be written: disk full",
            "Not saved: disk full"
        ]
    );
    store.is_full.store(false, Ordering::SeqCst);
    rig.player.shutdown().await.unwrap();
    let profile = store
        .get(&format!("profile:{}", story.fingerprint()))
        .unwrap()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&profile).unwrap()["readLines"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[tokio::test(start_paused = true)]
async fn closing_says_when_the_place_could_not_be_kept() {
    let store = Arc::new(Cramped::default());
    let rig = Rig::playing_with(&story(FARE), Recorder::default(), |builder| {
        builder.store(store.clone())
    })
    .await;
    store.is_full.store(true, Ordering::SeqCst);
    assert!(
        rig.player
            .shutdown()
            .await
            .unwrap_err()
            .to_string()
            .contains("disk full")
    );
}

/// A store that takes a tenth of a second over each autosave, on the test's paused clock.
#[derive(Default)]
struct Sluggish(MemoryStore);

impl KeyValueStore for Sluggish {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.0.get(key)
    }

    fn update(&self, key: &str, change: Change) -> io::Result<()> {
        if key == "save:auto" {
            let delay = tokio::time::advance(std::time::Duration::from_millis(100));
            tokio::runtime::Handle::current().block_on(delay);
        }
        self.0.update(key, change)
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.0.remove(key)
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        self.0.keys()
    }
}

#[tokio::test(start_paused = true)]
async fn a_save_goes_ahead_of_a_resting_autosave_and_quitting_writes_that() {
    let (story, store) = (story(FARE), Arc::new(Sluggish::default()));
    let last_line = |key| {
        let save: serde_json::Value =
            serde_json::from_slice(&store.get(key).unwrap().unwrap()).unwrap();
        save["lastLine"].as_str().unwrap().to_owned()
    };
    let rig = Rig::playing_with(&story, Recorder::default(), |builder| {
        builder.store(store.clone())
    })
    .await;
    rig.read_on().await;
    rig.act(Action::QuickSave).await;
    assert_eq!(["save:quick", "save:auto"].map(last_line), ["Two.", "One."]);
    rig.choose("pay").await;
    rig.player.shutdown().await.unwrap();
    assert_eq!(
        ["save:quick", "save:auto"].map(last_line),
        ["Two.", "Paid."]
    );
}

#[tokio::test(start_paused = true)]
async fn a_save_whose_log_alone_is_damaged_is_set_aside() {
    let rig = Rig::playing(&story(FARE)).await;
    rig.read_on().await;
    rig.act(Action::QuickSave).await;
    let mut save = rig.stored("save:quick").unwrap();
    save["runtime"]["log"][1] = serde_json::json!({ "input": 7 });
    rig.store
        .set("save:1", save.to_string().as_bytes())
        .unwrap();
    rig.act(Action::LoadSlot(ONE)).await;
    let notices = rig.calls("notice").join("\n");
    assert!(
        notices.contains("of its log. It was set aside as corrupt:1:save:1"),
        "{notices}"
    );
    assert_eq!(rig.stored("save:1"), None);
}

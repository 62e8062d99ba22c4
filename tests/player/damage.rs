//! Seeded damage to saves and profiles. `LUTE_FUZZ_ROUNDS=100` makes it a long run.

use std::sync::Arc;

use fastrand::Rng;
use lute_tui::player::*;
use serde_json::{Value, json};

use crate::monkey::busy_story;
use crate::rig::{Recorder, Rig};

/// Replaces or removes one value, at any depth.
fn damage(mut value: &mut Value, rng: &mut Rng) {
    while rng.u8(..12) > 0 && has_parts(value) {
        value = match value {
            Value::Array(items) => rng.choice(items.iter_mut()).unwrap(),
            Value::Object(fields) => rng.choice(fields.values_mut()).unwrap(),
            _ => unreachable!(),
        };
    }
    match value {
        Value::Array(items) if rng.bool() => drop(items.pop()),
        Value::Object(fields) if rng.bool() => fields.retain(|_, _| rng.u8(..4) > 0),
        Value::Number(_) => {
            *value = rng
                .choice([json!(0), json!(7), json!(-1), json!(u64::MAX), json!(1e300)])
                .unwrap()
        }
        Value::String(_) => {
            *value = rng
                .choice(["", "deck", "\u{1b}[2J\u{7}", "../..", "999-9999"])
                .unwrap()
                .into()
        }
        _ => {
            *value = rng
                .choice([json!(null), json!(true), json!([]), json!({})])
                .unwrap()
        }
    }
}

fn has_parts(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|fields| !fields.is_empty())
}

#[tokio::test(start_paused = true)]
async fn a_damaged_save_or_profile_never_stops_the_player_or_reaches_the_screen_raw() {
    let story = busy_story();
    let rig = Rig::playing(&story).await;
    rig.choose("pay").await;
    rig.read_on().await;
    rig.pick("Deck").await;
    rig.choose("ring").await;
    rig.act(Action::QuickSave).await;
    rig.player.shutdown().await.unwrap();
    let keys = [
        "save:quick".to_owned(),
        format!("profile:{}", story.fingerprint()),
    ];

    let cases = 400 * std::env::var("LUTE_FUZZ_ROUNDS").map_or(1, |count| count.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..cases {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let store = Arc::new(MemoryStore::default());
        for key in &keys {
            let mut file = rig.stored(key).unwrap();
            let part = if file.get("runtime").is_some() && rng.u8(..4) > 0 {
                &mut file["runtime"]
            } else {
                &mut file
            };
            (0..rng.u8(..3)).for_each(|_| damage(part, &mut rng));
            let mut text = file.to_string().into_bytes();
            if rng.u8(..20) == 0 {
                text.truncate(rng.usize(..text.len()));
            }
            store.set(key, &text).unwrap();
        }
        let victim = Rig::build(&story, Recorder::default(), &store, |builder| builder).await;
        let mut shown = String::new();
        for action in [
            Action::OpenLoad,
            Action::QuickLoad,
            Action::Confirm(true),
            Action::OpenBacklog,
            Action::OpenJournal,
            Action::OpenSettings,
            Action::Close,
            Action::Close,
            Action::Close,
            Action::StepBack,
            Action::ToggleAuto,
            Action::Advance,
            Action::Advance,
            Action::Choose("below".to_owned()),
            Action::Rollback,
            Action::QuickSave,
        ] {
            victim.act(action).await;
            shown += &match victim.screen() {
                Some(Screen::Backlog(lines)) => lines.iter().map(LineView::transcript).collect(),
                Some(Screen::Settings(rows)) => rows.into_iter().map(|row| row.value).collect(),
                screen => screen
                    .as_ref()
                    .and_then(Screen::menu)
                    .map_or_else(String::new, |menu| menu.text.clone()),
            };
            shown.extend(victim.player.view().place);
        }
        loaded += u64::from(victim.player.view().phase == Phase::Playing);
        victim.player.shutdown().await.unwrap();
        shown.extend(
            [
                victim.calls("notice"),
                victim.calls("line"),
                victim.calls("stage"),
            ]
            .concat(),
        );
        assert!(!shown.contains(['\u{1b}', '\u{7}']), "{shown:?}");
    }
    assert!(0 < loaded && loaded < cases, "{loaded} of {cases} loaded");
}

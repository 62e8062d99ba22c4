//! Seeded random play of the `island` story, of mutations of its bundle and of its snapshots.
//!
//! `LUTE_FUZZ_ROUNDS=100` makes each test run a hundred times as many cases.

use std::path::Path;

use fastrand::Rng;
use lute_tui::bundle::Bundle;
use lute_tui::runtime::{Await, Input, Runtime, Seed, State};
use lute_tui::source;
use serde_json::{Value as Json, from_value, json};

use crate::game::{raising, reloaded};

fn island() -> Bundle {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runtime/island");
    source::load(&folder, &Default::default())
        .unwrap_or_else(|error| panic!("{error}"))
        .bundle
}

fn seeds(count: u64) -> impl Iterator<Item = u64> {
    0..count * std::env::var("LUTE_FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// An input that often, but not always, suits the state.
fn any_input(random: &mut Rng, state: &State) -> Input {
    let person = random.choice(["ada", "bo", "cy"]).unwrap();
    let input = match (state.waiting(), random.u8(..24)) {
        (Await::Choice { request, .. }, 1) => json!({ "type": "timeout", "request": request }),
        (Await::Choice { request, menu }, 2..) => {
            json!({ "type": "choose", "request": request, "option": random.choice(&menu.options).unwrap().id })
        }
        (Await::Bridge { request, .. }, 1..) => {
            json!({ "type": "bridgeResult", "request": request, "fields": { "roll": random.u8(..6) } })
        }
        (Await::Ended { .. }, 12..) | (_, 0) => json!({ "type": "newRun" }),
        (_, 1) => raising("album"),
        (_, 2) => json!({ "type": "worldEvent", "name": "storm" }),
        (_, 3) => {
            json!({ "type": "hostWrite", "writes": { "facts": [format!("at({person}, reef)")], "accept": ["voyage"] } })
        }
        (_, 4) => {
            json!({ "type": "hostWrite", "writes": { "state": [{ "path": format!("run.trust.{person}"), "add": -1 }] } })
        }
        (_, 5..8) => {
            json!({ "type": "raiseOccasion", "occasion": "catch", "payload": { "weight": random.u8(..5) } })
        }
        (_, 8..12) => {
            let beat = random.choice(["chart", "gossip", "isle.nets"]);
            json!({ "type": "raiseOccasion", "occasion": "board", "pick": { "beat": beat } })
        }
        (_, 12) => json!({ "type": "advanceClock", "by": "day" }),
        (_, 13..17) => json!({ "type": "advanceClock", "by": random.u8(1..4) }),
        _ => raising(&format!("talk@npc.{person}")),
    };
    from_value(input).unwrap()
}

/// Takes random steps. After each, the state must restore, and a refusal must have changed nothing.
fn wander(runtime: &Runtime, state: &mut State, random: &mut Rng, steps: usize) {
    for _ in 0..steps {
        let before = runtime.snapshot(state);
        match runtime.step(state, &any_input(random, state)) {
            Ok(output) => drop(serde_json::to_vec(&runtime.wire(&output)).unwrap()),
            Err(_) => assert_eq!(runtime.snapshot(state), before),
        }
    }
    runtime.view(state, true);
    for occasion in runtime.bundle().index.occasions.keys() {
        runtime.candidates(state, occasion, Some("npc.ada"));
    }
}

#[test]
fn stepping_a_restored_snapshot_equals_stepping_the_original() {
    let runtime = Runtime::load(island()).unwrap();
    for seed in seeds(12) {
        let mut random = Rng::with_seed(seed);
        let (mut state, _) = runtime.begin(&Seed::default()).unwrap();
        for _ in 0..120 {
            let mut restored = reloaded(&runtime, &state);
            assert_eq!(
                runtime.view(&restored.live(), true),
                runtime.view(&state.live(), true),
                "seed {seed}"
            );
            assert_eq!(restored.digest(), state.digest(), "seed {seed}");
            let input = any_input(&mut random, &state);
            assert_eq!(
                runtime.step(&mut restored, &input),
                runtime.step(&mut state, &input),
                "seed {seed}"
            );
            assert_eq!(
                runtime.snapshot(&restored),
                runtime.snapshot(&state),
                "seed {seed}"
            );
            assert!(
                !matches!(state.waiting(), Await::Halted(_)),
                "seed {seed}: {state:?}"
            );
        }
    }
}

#[test]
fn stepping_a_clone_leaves_the_original_alone() {
    let runtime = Runtime::load(island()).unwrap();
    for seed in seeds(10) {
        let mut random = Rng::with_seed(seed);
        let (mut state, _) = runtime.begin(&Seed::default()).unwrap();
        wander(&runtime, &mut state, &mut random, 20);
        let look = |state: &State| (runtime.snapshot(state), runtime.view(&state.live(), true));
        let before = look(&state);
        wander(&runtime, &mut state.clone(), &mut random, 40);
        assert_eq!(look(&state), before, "seed {seed}");
    }
}

/// The pointer of every part of a JSON value.
fn pointers(value: &Json, here: String, all: &mut Vec<String>) {
    match value {
        Json::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| pointers(item, format!("{here}/{index}"), all)),
        Json::Object(fields) => fields
            .iter()
            .for_each(|(key, field)| pointers(field, format!("{here}/{key}"), all)),
        _ => {}
    }
    all.push(here);
}

/// Changes a few parts of `original`, mostly to something else of the same sort, so that it still parses.
fn mutated(original: &Json, parts: &[String], random: &mut Rng) -> Json {
    let mut value = original.clone();
    for _ in 0..random.usize(1..5) {
        let pointer = random.choice(parts).unwrap();
        let key = pointer
            .rsplit('/')
            .next()
            .unwrap()
            .trim_end_matches(char::is_numeric);
        let alike: Vec<_> = parts
            .iter()
            .filter(|other| {
                other
                    .trim_end_matches(char::is_numeric)
                    .ends_with(&format!("/{key}"))
            })
            .collect();
        let other = random
            .choice(alike)
            .and_then(|other| original.pointer(other))
            .cloned()
            .unwrap_or_default();
        match (value.pointer_mut(pointer), random.u8(..3)) {
            (Some(Json::Number(number)), _) => {
                *number = random
                    .choice([0, -1, 1, 99, u32::MAX.into(), i64::MAX, i64::MIN])
                    .unwrap()
                    .into()
            }
            (Some(Json::Bool(flag)), _) => *flag = !*flag,
            (Some(Json::Array(items)), 0) => items.truncate(random.usize(..=items.len())),
            (Some(Json::Array(items)), 1) => items.extend(random.choice(items.clone())),
            (Some(Json::Array(items)), _) => random.shuffle(items),
            (Some(Json::String(text)), 0) => {
                *text = random
                    .choice([
                        "",
                        "_",
                        "{{",
                        "clock.day",
                        "occasion.target",
                        "001-0100",
                        "002-0200",
                    ])
                    .unwrap()
                    .into()
            }
            (Some(part), _) => *part = other,
            (None, _) => {}
        }
    }
    value
}

#[test]
fn a_mutated_bundle_is_refused_or_plays_without_a_panic() {
    let mut bundle = island();
    // Only the index's vocabulary is read, so the copies would waste most mutations.
    for artifact in &mut bundle.artifacts {
        (
            artifact.rules,
            artifact.relations,
            artifact.entities,
            artifact.seed_facts,
        ) = Default::default();
    }
    let original = json!([bundle.index, bundle.artifacts]);
    let mut parts = Vec::new();
    pointers(&original, String::new(), &mut parts);
    let (mut refused, mut played) = (0, 0);
    for seed in seeds(300) {
        let mut random = Rng::with_seed(seed);
        let Ok((index, artifacts)) = from_value(mutated(&original, &parts, &mut random)) else {
            continue;
        };
        let Ok(runtime) = Runtime::load(Bundle { index, artifacts }) else {
            refused += 1;
            continue;
        };
        let (mut state, _) = runtime.begin(&Seed::default()).unwrap();
        wander(&runtime, &mut state, &mut random, 30);
        let _ = runtime.restore(&runtime.snapshot(&state));
        played += 1;
    }
    assert!(
        refused > 10 && played > 10,
        "{refused} refused, {played} played"
    );
}

#[test]
fn a_mutated_snapshot_is_refused_or_plays_without_a_panic() {
    let runtime = Runtime::load(island()).unwrap();
    let (mut refused, mut played) = (0, 0);
    for seed in seeds(12) {
        let mut random = Rng::with_seed(seed);
        let (mut state, _) = runtime.begin(&Seed::default()).unwrap();
        wander(&runtime, &mut state, &mut random, 40);
        let original = json!(runtime.snapshot(&state));
        let mut parts = Vec::new();
        pointers(&original, String::new(), &mut parts);
        for _ in 0..25 {
            let Ok(snapshot) = from_value(mutated(&original, &parts, &mut random)) else {
                continue;
            };
            let (restored, adopted) = (runtime.restore(&snapshot), runtime.adopt(&snapshot));
            *if restored.is_ok() {
                &mut played
            } else {
                &mut refused
            } += 1;
            for mut state in restored.into_iter().chain(adopted) {
                wander(&runtime, &mut state, &mut random, 10);
            }
        }
    }
    assert!(
        refused > 10 && played > 10,
        "{refused} refused, {played} played"
    );
}

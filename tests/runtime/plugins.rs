//! Plugin calls, their declared effects and bridge results.

use lute_tui::runtime::{Await, RejectCode};
use serde_json::{Value as Json, json};

use crate::game::{Game, NOTHING, Story, setting};

const DIRECTIVES: &str = r#"directives:
  - name: duel
    layer: bridge
    semantics: [bridgeCall]
    attrs: [{ name: foe, required: true, type: { entity: foe } }, { name: rounds, type: int, default: 3 }]
    bridge: { service: arena, operation: duel }
    effects:
      writes:
        - { scope: run, path: [outcome], value: { fromBridgeResult: outcome } }
        - { scope: run, path: [scars], value: { fromBridgeResult: scars } }
        - { scope: run, path: [duels], value: { op: increment, by: 1 } }
      asserts: ["fought(@foe)"]
  - name: banner
    attrs: [{ name: title, type: text }, { name: foe, required: true, type: { entity: foe } }]
    effects: { raises: [{ occasion: meet, target: "@foe" }] }
"#;

/// Raises a beat about any foe, for `kato`.
fn meet(body: &str) -> Game {
    let world = "
state:
  run.outcome: { type: { enum: [win, lose] }, default: lose }
  run.scars: { type: int, default: 0 }
  run.duels: { type: int, default: 0 }
entities:
  foe: { members: [kato, vex] }
relations:
  fought: { args: [foe], tier: run }
";
    let bridge = "bridgeCapabilities:
  - service: arena
    operation: duel
    result: [{ name: outcome, type: { enum: [win, lose] } }, { name: scars, type: int }]";
    let story = Story::new(world)
        .occasions("meet: { target: { prefix: foe, entity: foe } }")
        .export("directives", DIRECTIVES)
        .export("bridge", bridge);
    let mut game = story
        .scene("arena", "on: meet\ntarget: \"kind:foe\"", body)
        .begin();
    assert_eq!(game.raise("meet@foe.kato"), NOTHING);
    game
}

const DUEL: &str = "::duel{foe=occasion.target}\n@narrator: {{run.outcome}} in duel {{run.duels}}";

fn result(fields: Json, writes: Json) -> Json {
    json!({ "type": "bridgeResult", "request": 1, "fields": fields, "writes": writes })
}

#[test]
fn a_call_waits_for_the_fields_that_the_story_reads_and_then_applies_its_effects() {
    let mut game = meet(DUEL);
    let waiting = &game.wire()["await"];
    assert_eq!(waiting["attrs"], json!({ "foe": "kato", "rounds": 3 }));
    assert_eq!(
        waiting["results"],
        json!({ "outcome": { "enum": ["win", "lose"] } })
    );
    assert_eq!(
        game.send(result(json!({ "outcome": "win" }), json!({}))),
        ["win in duel 1"]
    );
    assert_eq!(game.facts("fought"), ["fought(kato)"]);
    assert_eq!(
        game.records("plugin")[0]["unresolvedEffects"],
        json!(["run.scars"])
    );
}

#[test]
fn the_hosts_own_writes_follow_the_effects_of_the_call() {
    let mut game = meet(DUEL);
    assert_eq!(
        game.send(result(
            json!({ "outcome": "lose" }),
            setting("run.duels", 40)
        )),
        ["lose in duel 40"]
    );
    let last = game.records("set").pop().unwrap();
    assert_eq!([&last["effectOf"], &last["by"]], ["duel", "host"]);
}

#[test]
fn a_call_whose_result_nothing_reads_does_not_wait() {
    let game = meet("::duel{foe=\"vex\"}");
    assert_eq!(
        (&game.output.waiting, game.value("run.duels")),
        (&Await::Idle, "1".into())
    );
}

#[test]
fn a_call_carries_its_rendered_text_and_its_bound_raises() {
    let game = meet(
        "::banner{code=\"a\" title=\"{{userName}}: {{run.duels}} duels\" foe=occasion.target}",
    );
    let call = &game.records("plugin")[0];
    assert_eq!(call["attrs"]["title"], "{{userName}}: 0 duels");
    assert_eq!(
        call["localized"],
        json!({ "title": { "lineId": "arena~banner~a~title" } })
    );
    assert_eq!(
        call["raises"],
        json!([{ "occasion": "meet", "target": "foe.kato" }])
    );
}

#[test]
fn a_result_of_the_wrong_shape_is_refused_and_the_call_goes_on_waiting() {
    let mut game = meet(DUEL);
    for fields in [
        json!({}),
        json!({ "outcome": "draw" }),
        json!({ "outcome": true }),
        json!({ "outcome": "win", "scars": 1.5 }),
    ] {
        assert_eq!(
            game.refused(result(fields, json!({}))),
            RejectCode::BridgeShape
        );
    }
    assert_eq!(
        game.refused(result(json!({ "outcome": "win" }), setting("run.nope", 1))),
        RejectCode::Input
    );
    assert_eq!(
        game.refused(json!({ "type": "bridgeResult", "request": 2, "fields": {} })),
        RejectCode::Request
    );
    assert_eq!(
        game.refused(json!({ "type": "choose", "request": 1, "option": "x" })),
        RejectCode::Busy
    );
    assert_eq!(
        game.send(result(json!({ "outcome": "win" }), json!({}))),
        ["win in duel 1"]
    );
}

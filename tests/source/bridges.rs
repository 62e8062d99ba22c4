//! Typed bridge directives, from their declaration to the branch on their result.

use serde_json::json;

use crate::story::{Story, assert_has};

const FAIR: &str = r#"bridgeCapabilities:
  - service: fair
    operation: toss
    replay: recorded
    result:
      - { name: score, type: int }
      - { name: rank, type: { enum: [fail, bronze, silver, gold] } }
stateShapes:
  - name: tossResult
    fields:
      - { name: rank, type: { enum: [fail, bronze, silver, gold] } }
      - { name: attempts, type: int, default: 0 }
directives:
  - name: minigame
    layer: bridge
    attrs:
      - { name: resultKey, required: true, type: { slotId: { namespace: scene.minigame } } }
      - { name: sync, type: bool, default: true }
    semantics: [writes.sceneState, bridgeCall]
    state:
      declares: [{ scope: scene, path: [minigame, { fromAttr: { name: resultKey, slotType: localId } }], shape: tossResult }]
    effects:
      writes:
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey } }, rank], value: { fromBridgeResult: rank } }
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey } }, attempts], value: { op: increment, by: 1 } }
    bridge: { service: fair, operation: toss }
"#;

const STALL: &str = r#"::minigame{resultKey="hoops"}
<match subject="scene.minigame.hoops.rank">
  <when is="gold">
    @bo: The big goose is yours.
    ::set{scene.cheer += 2}
  </when>
  <when is="silver|bronze">
    @bo: Have a ribbon.
    ::set{scene.cheer += 1}
  </when>
  <otherwise>
    @bo: Another go?
  </otherwise>
</match>
@narrator: Cheer {{scene.cheer}} after {{scene.minigame.hoops.attempts}}."#;

fn fair(plugin: &str, body: &str) -> Story {
    Story::scene("state: { scene.cheer: { type: int, default: 0 } }", body).with_plugin(plugin)
}

#[test]
fn each_rank_of_the_minigame_takes_its_arm() {
    let story = fair(FAIR, STALL);
    let outcomes = [
        ("gold", ["The big goose is yours.", "Cheer 2 after 1."]),
        ("silver", ["Have a ribbon.", "Cheer 1 after 1."]),
        ("bronze", ["Have a ribbon.", "Cheer 1 after 1."]),
        ("fail", ["Another go?", "Cheer 0 after 1."]),
    ];
    for (rank, lines) in outcomes {
        let mut play = story.play();
        assert!(play.raise("start").is_empty());
        assert_eq!(
            play.answer(json!({"type": "bridgeResult", "fields": {"rank": rank}})),
            lines
        );
    }
}

#[test]
fn the_index_types_the_result_fields_that_are_written() {
    let results = json!(fair(FAIR, STALL).bundle().index.bridge_results);
    assert_eq!(
        results,
        json!({"minigame": {"rank": {"enum": ["fail", "bronze", "silver", "gold"]}}})
    );
}

#[test]
fn a_match_that_misses_a_rank_is_refused() {
    let body = STALL.replace("  <otherwise>\n    @bo: Another go?\n  </otherwise>\n", "");
    let error = "s.lute:8:17: this `<match>` does not cover `fail`; add an arm or `<otherwise>` (E-NONEXHAUSTIVE)";
    fair(FAIR, &body).assert_refused(error);
}

#[test]
fn a_result_cannot_be_read_after_a_call_that_may_not_have_answered() {
    for unsure in ["wait=\"false\"", "when=\"scene.cheer > 0\""] {
        let call = format!("::minigame{{resultKey=\"hoops\" {unsure}}}");
        let read = "@bo: {{scene.minigame.hoops.rank}}";
        let error = fair(FAIR, &format!("{call}\n{read}")).error();
        assert!(
            error.starts_with("s.lute:8:8: ") && error.ends_with("(E-MAYBE-UNSET)"),
            "{error}"
        );
        let tested = read.replace("@bo", "@bo{when=\"has(scene.minigame.hoops.rank)\"}");
        fair(FAIR, &format!("{call}\n{tested}")).bundle();
        fair(
            FAIR,
            &format!("{call}\n@bo: {{{{scene.minigame.hoops.attempts}}}}"),
        )
        .bundle();
        fair(
            FAIR,
            &format!("::minigame{{resultKey=\"hoops\"}}\n{call}\n{read}"),
        )
        .bundle();
    }
}

#[test]
fn a_read_that_the_unanswered_call_cannot_reach_is_let_be() {
    let body = r#"<branch id="b">
<choice id="watch" text="Watch">
::minigame{resultKey="hoops" wait="false"}
</choice>
<choice id="play" text="Play">
::minigame{resultKey="hoops"}
@bo: {{scene.minigame.hoops.rank}}
</choice>
</branch>"#;
    assert_has(fair(FAIR, body).all("timing"), json!([{"wait": false}]));
}

#[test]
fn a_match_may_name_the_missing_result_as_unset() {
    let body = STALL
        .replace("hoops\"}", "hoops\" wait=\"false\"}")
        .replace("is=\"gold\"", "is=\"unset\"");
    fair(FAIR, &body).bundle();
}

#[test]
fn a_faulty_declaration_is_refused_at_its_place() {
    let faults = [
        (
            "name: sync",
            "name: wait",
            "18:11: `wait` belongs to the core stamp, so a plugin cannot declare it (E-PLUGIN-RESERVED-STAMP-ATTR)",
        ),
        (
            "{ fromBridgeResult: rank }",
            "gold",
            "14:5: the bridge `::minigame` writes nothing",
        ),
        (
            "}, attempts]",
            "}, atempts]",
            "25:79: unknown field of the slot's shape `tossResult`: `atempts`; did you mean `attempts`?",
        ),
        (
            "fromBridgeResult: rank",
            "fromBridgeResult: rnak",
            "24:113: unknown result of `fair/toss`: `rnak`; did you mean `rank`?",
        ),
    ];
    for (right, wrong, error) in faults {
        fair(&FAIR.replace(right, wrong), STALL)
            .assert_refused(&format!("plugins/kit/all/kit.yaml:{error}"));
    }
}

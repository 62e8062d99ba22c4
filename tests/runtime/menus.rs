//! Branches, hubs, jumps and the stage.

use lute_tui::runtime::Await;
use serde_json::json;

use crate::game::{NOTHING, one_scene};

const GOLD: &str = "state:\n  run.gold: { type: int, default: 0 }";

const HUB: &str = r#"<hub id="desk" prompt="You have {{run.gold}}.">
  <return>
    @narrator: back
  </return>
  <choice id="dig" text="Dig for coin {{run.gold}}" once>
    ::set{run.gold += 1}
  </choice>
  <choice id="buy" text="Buy" when="run.gold > 0">
    @narrator: bought
  </choice>
  <choice id="flee" text="Flee">
    ::jump{to="far"}
  </choice>
  <choice id="leave" text="Leave" exit>
    @narrator: bye
  </choice>
</hub>
@narrator{when="scene.visited.desk.dig"}: muddy
::label{name="far"}
@narrator: outside"#;

#[test]
fn a_hub_asks_again_with_fresh_verdicts_and_text_until_its_exit() {
    let mut game = one_scene(GOLD, HUB).begin();
    game.raise("go");
    assert_eq!(
        game.options(),
        ["dig: Open", "buy: Closed", "flee: Open", "leave: Open"]
    );
    assert_eq!(game.choose("dig"), ["back"]);
    assert_eq!(
        game.options(),
        ["dig: Spent", "buy: Open", "flee: Open", "leave: Open"]
    );
    let menu = &game.wire()["await"]["menu"];
    assert_eq!(
        [&menu["prompt"], &menu["options"][0]["text"]],
        ["You have 1.", "Dig for coin 1"]
    );
    assert_eq!(menu["presentation"], 1);
    assert_eq!(game.choose("buy"), ["bought", "back"]);
    assert_eq!(game.choose("leave"), ["bye", "muddy", "outside"]);
}

#[test]
fn a_jump_past_a_hub_ends_the_visit_without_its_return() {
    let mut game = one_scene(GOLD, HUB).begin();
    game.raise("go");
    assert_eq!(game.choose("flee"), ["outside"]);
    assert_eq!(game.output.waiting, Await::Idle);
}

#[test]
fn scene_state_starts_afresh_at_each_presentation() {
    let mut game = one_scene(GOLD, HUB).begin();
    game.raise("go");
    game.choose("dig");
    game.choose("leave");
    game.raise("go");
    assert_eq!(game.options()[0], "dig: Open");
    assert_eq!(game.choose("leave"), ["bye", "outside"]);
}

#[test]
fn a_hub_with_nothing_left_runs_its_return_and_closes() {
    let body = "<hub id=\"h\">\n<return>\n@narrator: back\n</return>\n<choice id=\"a\" text=\"A\" once>\n\
        @narrator: a\n</choice>\n</hub>\n@narrator: after";
    let mut game = one_scene("", body).begin();
    game.raise("go");
    assert_eq!(game.choose("a"), ["a", "back", "after"]);
    assert_eq!(game.output.bypassed, []);
}

#[test]
fn a_timeout_is_the_choice_of_the_default() {
    let body = r#"<branch id="door" timeout="5" default="wait">
  <choice id="run" text="Run">
    @narrator: ran
  </choice>
  <choice id="wait" text="Wait" into="run.gold" value="3">
    @narrator: waited with {{run.gold}}
  </choice>
</branch>
@narrator: {{scene.choices.door}}"#;
    let story = one_scene(GOLD, body);
    let [mut timed, mut chosen] = [story.begin(), story.begin()];
    timed.raise("go");
    chosen.raise("go");
    assert_eq!(
        timed.send(json!({ "type": "timeout", "request": 1 })),
        ["waited with 3", "wait"]
    );
    chosen.choose("wait");
    assert_eq!(timed.output, chosen.output);
}

#[test]
fn an_inner_loop_starts_its_count_again_on_each_outer_turn() {
    let body = "::label{name=\"outer\"}\n@narrator: o\n::label{name=\"inner\"}\n@narrator: i\n\
        ::jump{to=\"inner\" max=\"2\"}\n::jump{to=\"outer\" max=\"1\"}";
    assert_eq!(one_scene("", body).begin().raise("go").concat(), "oiiioiii");
}

#[test]
fn a_branch_in_a_loop_is_a_new_request_each_turn() {
    let body = "::label{name=\"top\"}\n<branch id=\"b\">\n<choice id=\"again\" text=\"Again\">\n\
        ::jump{to=\"top\" max=\"2\"}\n</choice>\n</branch>\n@narrator: out";
    let mut game = one_scene("", body).begin();
    game.raise("go");
    assert_eq!(
        [game.choose("again"), game.choose("again")],
        [NOTHING, NOTHING]
    );
    assert_eq!(game.request(), 3);
    assert_eq!(game.choose("again"), ["out"]);
}

#[test]
fn an_end_stops_only_its_presentation_and_gives_its_reason() {
    let story = one_scene("", "::end{reason=\"left\"}").scene(
        "rider",
        "on: go\nalso: true",
        "@narrator: rider",
    );
    let mut game = story.begin();
    assert_eq!(game.raise("go"), ["rider"]);
    assert_eq!(
        game.wire()["events"][2],
        json!({ "type": "presentationEnd", "beat": "only", "document": "only.lute", "reason": "left" })
    );
}

#[test]
fn the_stage_follows_staging_and_is_emptied_by_the_next_presentation() {
    let vocabulary = "enums:
  anchor: { members: [left, middle], default: middle }
  action: { members: [enter, leave], exits: [leave] }
  emotion: [glad]
  musicPlayback: { members: [start, stop], stops: [stop] }";
    let body = r#"::bg{location="quay"}
::music{playback="start" assetId="tide"}
::actor{character="ada" action="enter" anchor="left"}
::actor{character="bo" action="enter"}
::actor{character="ada" emotion="glad"}
::cg{assetId="map"}
<branch id="b">
  <choice id="on" text="On">
    ::actor{character="bo" action="leave"}
    ::music{playback="stop"}
    ::cg{assetId="map" display="hide"}
  </choice>
</branch>"#;
    let mut game = one_scene(vocabulary, body)
        .scene("bare", "on: next", "@narrator: bare")
        .begin();
    game.raise("go");
    let ada = json!({ "character": "ada", "anchor": "left", "emotion": "glad" });
    let stage = json!(game.state.stage());
    assert_eq!(
        stage["actors"],
        json!([ada, { "character": "bo", "anchor": "middle" }])
    );
    assert_eq!(
        [&stage["music"]["assetId"], &stage["cg"]["assetId"]],
        ["tide", "map"]
    );
    game.choose("on");
    assert_eq!(
        json!(game.state.stage()),
        json!({ "bg": { "location": "quay" }, "music": null, "actors": [ada], "cg": null, "video": null })
    );
    game.raise("next");
    assert_eq!(*game.state.stage(), Default::default());
}

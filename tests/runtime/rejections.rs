//! Inputs that are refused. `Game::refused` also checks that the state is unchanged.

use lute_tui::runtime::RejectCode;
use serde_json::json;

use crate::game::{Game, Story, raising, setting};

fn game() -> Game {
    let world = r#"
state:
  run.day: { type: int, default: 2, owner: engine }
  run.n: { type: int, default: 0 }
  run.mood: { type: { enum: [calm, cross] }, default: calm }
clock: { day: run.day }
entities:
  person: { members: [ada] }
relations:
  met: { args: [person], tier: run }
  known: { args: [person], derive: true }
rules: ["known(P) :- met(P)"]
"#;
    let hub = r#"<hub id="h">
<choice id="once" text="Once" once>
@narrator: once
</choice>
<choice id="shut" text="Shut" when="run.n > 0">
@narrator: shut
</choice>
<choice id="crash" text="Crash" exit>
::set{run.n = 1 / run.n}
</choice>
</hub>"#;
    Story::new(world)
        .occasions("go: {}, talk: { target: { prefix: npc, entity: person } }, gift: { payload: { count: int } }")
        .scene("room", "on: go", hub)
        .quests("quests", "<quest id=\"auto\" start=\"true\">\n<objective id=\"o\" done=\"run.n > 5\"/>\n</quest>")
        .begin()
}

#[test]
fn a_menu_takes_nothing_but_one_of_its_open_options() {
    let mut game = game();
    game.raise("go");
    game.choose("once");
    let choose =
        |request, option| json!({ "type": "choose", "request": request, "option": option });
    for (input, code) in [
        (raising("go"), RejectCode::Busy),
        (json!({ "type": "newRun" }), RejectCode::Busy),
        (
            json!({ "type": "bridgeResult", "request": 2, "fields": {} }),
            RejectCode::Busy,
        ),
        (choose(1, "crash"), RejectCode::Request),
        (
            json!({ "type": "timeout", "request": 1 }),
            RejectCode::Request,
        ),
        (
            json!({ "type": "timeout", "request": 2 }),
            RejectCode::Timeout,
        ),
        (choose(2, "once"), RejectCode::Option),
        (choose(2, "shut"), RejectCode::Option),
        (choose(2, "absent"), RejectCode::Option),
    ] {
        assert_eq!(game.refused(input.clone()), code, "{input}");
    }
}

#[test]
fn an_answer_is_refused_when_nothing_has_asked() {
    assert_eq!(
        game().refused(json!({ "type": "choose", "request": 0, "option": "once" })),
        RejectCode::Busy
    );
    assert_eq!(
        game().refused(json!({ "type": "timeout", "request": 0 })),
        RejectCode::Timeout
    );
}

#[test]
fn a_halted_story_takes_no_input() {
    let mut game = game();
    game.raise("go");
    game.choose("crash");
    assert_eq!(
        game.refused(json!({ "type": "newRun" })),
        RejectCode::Halted
    );
}

#[test]
fn an_input_with_an_unknown_name_or_a_misfit_value_is_refused() {
    let mut game = game();
    let gift = |payload| json!({ "type": "raiseOccasion", "occasion": "gift", "payload": payload });
    for input in [
        raising("gone"),
        raising("go@npc.ada"),
        raising("talk"),
        raising("talk@npc.eve"),
        raising("talk@ada"),
        gift(json!({})),
        gift(json!({ "count": "many" })),
        gift(json!({ "count": 1, "extra": 1 })),
        json!({ "type": "raiseOccasion", "occasion": "go", "pick": "pass" }),
        json!({ "type": "worldEvent", "name": "storm" }),
        json!({ "type": "worldEvent", "name": "questComplete" }),
        json!({ "type": "advanceClock", "by": 0 }),
        json!({ "type": "advanceClock", "by": { "to": "dusk" } }),
        json!({ "type": "advanceClock", "by": "day", "writes": setting("run.day", 5) }),
        json!({ "type": "presentScene", "scene": "nowhere" }),
    ] {
        assert_eq!(game.refused(input.clone()), RejectCode::Input, "{input}");
    }
}

#[test]
fn writes_are_refused_whole_when_one_of_them_is_wrong() {
    let mut game = game();
    let after_a_good_one = |write| json!({ "state": [{ "path": "run.n", "value": 9 }, write] });
    for writes in [
        after_a_good_one(json!({ "path": "run.m", "value": 1 })),
        after_a_good_one(json!({ "path": "run.day", "value": 1 })),
        after_a_good_one(json!({ "path": "run.mood", "add": 1 })),
        after_a_good_one(json!({ "path": "run.n" })),
        setting("run.n", 1.5),
        setting("run.n", (1_i64 << 53) + 1),
        setting("run.mood", "glad"),
        setting("scene.choices.h", "once"),
        setting("quest.auto.state", "complete"),
        setting("clock.index", 4),
        json!({ "facts": ["met(_)"] }),
        json!({ "facts": ["met(eve)"] }),
        json!({ "facts": ["met(ada, ada)"] }),
        json!({ "facts": ["known(ada)"] }),
        json!({ "retract": ["met ada"] }),
        json!({ "accept": ["auto"] }),
    ] {
        assert_eq!(
            game.refused(json!({ "type": "hostWrite", "writes": writes })),
            RejectCode::Input,
            "{writes}"
        );
    }
}

//! Seeds, the end of the game and new runs.

use lute_tui::runtime::{Await, RejectCode};
use serde_json::json;

use crate::game::{NOTHING, Story, beat, raising, setting};

fn story() -> Story {
    let world = r#"
state:
  run.floor: { type: int, default: 1 }
  run.fate: { type: string }
  user.runs: { type: int, default: 0 }
entities:
  thing: { members: [rope, key] }
relations:
  holding: { args: [thing], tier: run }
  knows: { args: [thing], tier: user }
facts: ["holding(rope)"]
terminal: "run.floor >= 9"
"#;
    let quests = r#"<quest id="climb" start="true" tier="run">
<objective id="top" done="run.floor >= 9"/>
<reward kind="XP" amount="1"/>
<on event="questComplete">
@narrator: epilogue
</on>
</quest>
<quest id="veteran" start="true">
<objective id="once" done="user.runs > 0"/>
<objective id="high" done="run.floor > 4"/>
</quest>
<quest id="bounty" tier="run">
<objective id="o" done="run.floor > 20"/>
</quest>"#;
    let lore = beat("daily", r#"on="go""#)
        + &beat("ever", r#"on="go" once="user""#)
        + "<entry id=\"note\" on=\"go\" once=\"user\">\n@narrator: note\n</entry>\n"
        + &beat("last", r#"on="summit""#);
    Story::new(world)
        .occasions(
            "go: { select: sequence }, summit: { select: sequence }, gallery: { outsideRun: true }",
        )
        .quests("quests", quests)
        .lore(&lore)
        .scene(
            "top",
            "on: summit\npriority: 1",
            "::set{run.floor = 9}\n@narrator: top",
        )
        .scene(
            "board",
            "on: gallery\nonce: false",
            "::accept{quest=\"bounty\" at=\"nextRun\"}\n@narrator: signed",
        )
}

#[test]
fn the_raise_that_ends_the_game_plays_out_and_only_outside_occasions_follow() {
    let mut game = story().begin();
    assert_eq!(game.raise("summit"), ["top", "epilogue", "last"]);
    assert!(matches!(game.output.waiting, Await::Ended { .. }));
    assert_eq!(game.refused(raising("go")), RejectCode::Gate);
    assert_eq!(
        game.refused(
            json!({ "type": "raiseOccasion", "occasion": "go", "writes": setting("run.floor", 1) })
        ),
        RejectCode::Gate
    );
    assert_eq!(
        game.refused(json!({ "type": "hostWrite", "writes": {} })),
        RejectCode::Busy
    );
    assert_eq!(game.raise("gallery"), ["signed"]);
    assert!(game.runtime.terminal(&game.state));
}

#[test]
fn a_new_run_resets_the_run_tier_and_remembers_it_as_prev() {
    let mut game = story().begin();
    assert_eq!(game.raise("go"), ["daily", "ever", "note"]);
    game.write(json!({
        "state": [{ "path": "user.runs", "add": 1 }, { "path": "run.fate", "value": "fell" }],
        "facts": ["holding(key)", "knows(key)"],
        "retract": ["holding(rope)"],
    }));
    game.raise("summit");
    game.send(json!({ "type": "newRun", "writes": setting("run.floor", 2) }));
    assert_eq!(game.output.waiting, Await::Idle);
    assert_eq!(
        [
            "run.floor",
            "run.fate",
            "prev.run.floor",
            "prev.run.fate",
            "user.runs"
        ]
        .map(|path| game.value(path)),
        ["2", "none", "9", "fell", "1"]
    );
    assert_eq!(
        [game.facts("holding"), game.facts("knows")],
        [["holding(rope)"], ["knows(key)"]]
    );
    assert_eq!(
        [game.quest("climb"), game.quest("veteran")],
        ["active", "complete"]
    );
    assert_eq!(game.raise("go"), ["daily"]);
    game.new_run();
    assert_eq!(game.value("prev.run.fate"), "none");
}

#[test]
fn an_accept_for_the_next_run_waits_for_it_and_applies_once() {
    let mut game = story().begin();
    game.raise("gallery");
    for expected in ["unset", "active", "unset"] {
        assert_eq!(game.quest("bounty"), expected);
        game.new_run();
    }
}

#[test]
fn a_seed_resumes_the_history_of_a_save() {
    let save = json!({
        "presented": { "user": ["lore.ever"], "run": ["lore.daily"] },
        "entriesRead": { "user": ["lore.note"] },
        "quests": { "veteran": "active" },
        "questInstances": { "climb": 4 },
    });
    let state = json!([
        { "path": "quest.veteran.objectives.once.done", "value": true },
        { "path": "prev.run.floor", "value": 5 },
    ]);
    let mut game = story().begin_from(json!({ "save": save, "state": state }));
    assert_eq!(game.raise("go"), NOTHING);
    assert_eq!(game.value("prev.run.floor"), "5");
    game.raise("summit");
    assert_eq!(game.quest("veteran"), "complete");
    assert_eq!(game.records("grant")[0]["instance"], 4);
}

#[test]
fn a_visit_in_a_save_spends_once_ever_but_not_once_a_run() {
    let mut game =
        story().begin_from(json!({ "save": { "visited": ["lore.daily", "lore.ever"] } }));
    assert_eq!(game.raise("go"), ["daily", "note"]);
}

#[test]
fn a_seed_that_does_not_fit_the_story_is_refused() {
    let runtime = story().runtime();
    for seed in [
        setting("run.flor", 1),
        setting("run.floor", "high"),
        json!({ "facts": ["holding(sword)"] }),
        json!({ "save": { "visited": ["nowhere"] } }),
        json!({ "save": { "presented": { "run": ["note"] } } }),
        json!({ "save": { "quests": { "nothing": "active" } } }),
        json!({ "save": { "questInstances": { "climb": 0 } } }),
    ] {
        let refused = runtime
            .begin(&serde_json::from_value(seed.clone()).unwrap())
            .unwrap_err();
        assert_eq!(refused.code, RejectCode::Input, "{seed}");
    }
}

//! Snapshots of other stories, of other versions, and damaged ones.

use lute_tui::runtime::{RejectCode, Runtime, Snapshot};
use serde_json::{Value as Json, json};

use crate::game::{Game, Story, one_scene};

const WORLD: &str =
    "state:\n  run.n: { type: int, default: 0 }\n  run.ratio: { type: double, default: 1.0 }";
const MENU: &str = "::set{run.n += 1}\n<hub id=\"h\">\n<choice id=\"stay\" text=\"Stay\">\n@narrator: stay\n</choice>\n</hub>";

fn at_a_menu() -> Game {
    let mut game = one_scene(WORLD, MENU).begin();
    game.raise("go");
    game.choose("stay");
    game
}

/// The code with which a snapshot is refused once `pointer` holds `value`.
fn refusal(game: &Game, pointer: &str, value: Json) -> RejectCode {
    let mut saved = json!(game.runtime.snapshot(&game.state));
    *saved.pointer_mut(pointer).unwrap() = value;
    game.runtime
        .restore(&serde_json::from_value(saved).unwrap())
        .unwrap_err()
        .code
}

#[test]
fn a_snapshot_at_a_menu_keeps_the_world_before_the_input_and_the_answers_since() {
    let game = at_a_menu();
    let saved = json!(game.runtime.snapshot(&game.state));
    assert_eq!(saved["world"]["state"]["run.n"]["value"], 0);
    assert_eq!(
        saved["continuation"]["answers"],
        json!([{ "choice": { "id": "h", "option": "stay" } }])
    );
    assert_eq!(
        [&saved["request"], &saved["continuation"]["delivered"]],
        [2, 4]
    );
}

#[test]
fn any_edit_to_the_story_makes_its_snapshots_foreign() {
    let game = at_a_menu();
    let saved = game.runtime.snapshot(&game.state);
    assert!(one_scene(WORLD, MENU).runtime().restore(&saved).is_ok());
    for edited in [
        one_scene(WORLD, &MENU.replace(": stay", ": wait")),
        one_scene(WORLD, &MENU.replace("+= 1", "+= 2")),
        one_scene(&WORLD.replace("1.0", "2.0"), MENU),
    ] {
        assert_eq!(
            edited.runtime().restore(&saved).unwrap_err().code,
            RejectCode::SnapshotProject
        );
    }
}

#[test]
fn a_story_has_the_same_fingerprint_from_its_compiled_bundle() {
    let story = one_scene(WORLD, MENU);
    story.bundle().write(&story.folder.join("out")).unwrap();
    let compiled =
        Runtime::load(lute_tui::bundle::Bundle::read(&story.folder.join("out")).unwrap()).unwrap();
    assert_eq!(compiled.fingerprint(), story.runtime().fingerprint());
}

#[test]
fn a_snapshot_of_another_minor_version_is_refused() {
    assert_eq!(
        refusal(&at_a_menu(), "/snapshotVersion", json!("0.52.0")),
        RejectCode::SnapshotVersion
    );
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let game = at_a_menu();
    for (pointer, value) in [
        ("/request", json!(0)),
        ("/continuation", json!(null)),
        ("/continuation/answers", json!([])),
        ("/continuation/answers/0/choice/option", json!("leave")),
        ("/continuation/input/occasion", json!("gone")),
        (
            "/continuation/before/state/run.n",
            json!({ "kind": "bool", "value": true }),
        ),
        ("/continuation/before/facts", json!([["met", ["ada"]]])),
        ("/continuation/before/visited", json!(["nowhere"])),
    ] {
        assert_eq!(
            refusal(&game, pointer, value),
            RejectCode::Input,
            "{pointer}"
        );
    }
}

#[test]
fn an_infinite_number_survives_a_snapshot() {
    let mut game = one_scene(
        WORLD,
        "@narrator{when=\"run.ratio > 1000.0\"}: vast\n::set{run.ratio = 1.0 / 0.0}",
    )
    .begin();
    game.raise("go");
    assert_eq!(game.raise("go"), ["vast"]);
}

#[test]
fn a_later_version_adopts_what_still_fits_and_follows_its_renames() {
    let version = |members: &str, quest: &str| {
        Story::new(&format!(
            "{WORLD}\n  run.mood: {{ type: {{ enum: [{members}] }}, default: calm }}"
        ))
        .quests(
            "quests",
            &format!(
                "<quest id=\"{quest}\" start=\"true\">\n\
                <objective id=\"o\" done=\"run.n == 1\"/>\n</quest>"
            ),
        )
    };
    let mut old = version("calm, cross", "errand").begin();
    old.set("run.n", 1);
    old.set("run.n", 2);
    old.set("run.mood", "cross");
    let saved: Snapshot = old.runtime.snapshot(&old.state);

    let story = version("calm", "favour");
    story.file(
        "lute.project.yaml",
        &(story.folder.read("lute.project.yaml")
            + "identity:\n  renames:\n    \"quest:errand\": \"quest:favour\"\n"),
    );
    let mut new = story.begin();
    new.state = new.runtime.adopt(&saved).unwrap();
    assert_eq!(
        [
            new.quest("favour"),
            new.value("quest.favour.objectives.o.done"),
            new.value("run.n"),
            new.value("run.mood")
        ],
        ["complete", "true", "2", "calm"]
    );
}

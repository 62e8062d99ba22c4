//! The read-only questions.

use lute_tui::runtime::{Evaluation, RejectCode, Rejected, Scalar, Value};
use lute_tui::source;
use serde_json::{Value as Json, json};

use crate::game::{Game, Story, beat};

fn game() -> Game {
    let world = r#"
state:
  run.day: { type: int, default: 3, owner: engine }
  run.gold: { type: int, default: 2 }
  run.blank: { type: int }
clock: { day: run.day, days: 3 }
terminal: "run.gold > 99"
defs:
  atLeast: { type: bool, params: { n: int }, cel: "run.gold >= n", host: true }
"#;
    let lore = [
        beat("used", r#"on="go" priority="9""#),
        beat(
            "later",
            r#"on="go" after="visited('lore.used') && visited('lore.rich')""#,
        ),
        beat("rich", r#"on="go" when="run.gold > 5""#),
        beat("solved", r#"on="go" spentBy="run.gold == 2""#),
        beat("free", r#"on="go""#),
        beat("unsure", r#"on="go" when="run.blank > 0""#),
        beat("vault", r#"on="vault""#),
        "<entry id=\"note\">\n::set{run.gold += 1}\n@narrator: {{run.gold}} coins\n</entry>\n"
            .into(),
    ];
    let shop = "::set{run.gold = 0}\n<branch id=\"b\">\n<choice id=\"go\" text=\"Go\">\n@narrator: gone\n</choice>\n</branch>";
    Story::new(world)
        .occasions(r#"go: {}, shop: {}, vault: { raisedWhen: "run.gold > 5" }, fog: { raisedWhen: "run.blank > 0" }"#)
        .lore(&lore.concat())
        .scene("shop", "on: shop", shop)
        .begin()
}

fn evaluate(game: &Game, text: &str) -> Result<Evaluation, Rejected> {
    game.runtime.evaluate(
        &game.state,
        &source::expression(text, game.runtime.bundle())
            .unwrap()
            .expr,
    )
}

fn verdict(game: &Game, beat: &str) -> Json {
    json!(
        game.runtime
            .eligibility(&game.state, beat, None)
            .unwrap()
            .verdict
    )
}

#[test]
fn candidates_come_in_selection_order_each_with_the_first_requirement_it_misses() {
    let mut game = game();
    game.raise("go");
    let candidates = json!(game.runtime.candidates(&game.state, "go", None));
    let reasons: Vec<_> = (candidates.as_array().unwrap().iter())
        .map(|candidate| &candidate["verdict"])
        .map(|verdict| {
            verdict["premise"]["premise"]
                .as_str()
                .or(verdict["verdict"].as_str())
                .unwrap()
        })
        .collect();
    assert_eq!(
        reasons,
        ["spent", "after", "when", "spentBy", "eligible", "unknown"]
    );
    assert_eq!(
        candidates[1]["verdict"]["premise"]["unmet"],
        json!([{ "visited": "lore.rich" }])
    );
    assert_eq!(
        game.runtime
            .offers(&game.state, "go", None)
            .map(|offer| offer.unknown)
            .collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn a_verdict_names_a_closed_gate_with_what_it_read_or_the_end_of_the_game() {
    let mut game = game();
    assert_eq!(
        verdict(&game, "lore.vault")["premise"]["reads"],
        json!([{ "kind": "path", "value": ["run.gold", { "kind": "int", "value": 2 }] }])
    );
    game.set("run.gold", 100);
    assert_eq!(
        verdict(&game, "lore.vault")["premise"]["premise"],
        "terminal"
    );
    assert_eq!(game.runtime.eligibility(&game.state, "nothing", None), None);
}

#[test]
fn a_gate_is_open_closed_or_undecided() {
    let game = game();
    let gate = |occasion| {
        game.runtime
            .gate(&game.state, occasion, None)
            .map(|gate| json!(gate))
            .map_err(|rejected| rejected.code)
    };
    assert_eq!(gate("go"), Ok(json!({ "open": true })));
    assert_eq!(gate("vault"), Ok(json!({ "open": false })));
    assert_eq!(
        gate("fog"),
        Ok(json!({ "open": false, "unresolved": ["state path `run.blank` has no value"] }))
    );
    assert_eq!(gate("absent"), Err(RejectCode::Input));
}

#[test]
fn an_expression_has_a_value_is_unknown_with_reasons_or_is_refused() {
    let game = game();
    assert_eq!(
        evaluate(&game, "run.gold * 2 + now()").unwrap().value,
        Value::Int(6)
    );
    let unknown = evaluate(&game, "run.blank + run.blank").unwrap();
    assert_eq!(
        (unknown.value, unknown.unresolved.len()),
        (Value::Unknown, 1)
    );
    assert_eq!(
        evaluate(&game, "1 / (run.gold - 2)").unwrap_err().code,
        RejectCode::Eval
    );
}

#[test]
fn a_def_takes_arguments_of_its_declared_types() {
    let game = game();
    let def = |name, args: &[Scalar]| {
        game.runtime
            .def(&game.state, name, args)
            .map(|found| found.value)
            .map_err(|rejected| rejected.code)
    };
    assert_eq!(def("atLeast", &[Scalar::Int(2)]), Ok(Value::Bool(true)));
    assert_eq!(def("atLeast", &[Scalar::Int(3)]), Ok(Value::Bool(false)));
    for (name, args) in [
        ("atLeast", &[][..]),
        ("atLeast", &[Scalar::Bool(true)]),
        ("atMost", &[]),
    ] {
        assert_eq!(def(name, args), Err(RejectCode::Input));
    }
}

#[test]
fn at_a_menu_queries_read_the_world_before_the_input_unless_asked_for_the_live_one() {
    let mut game = game();
    game.raise("shop");
    assert_eq!(
        game.runtime.view(&game.state, false).state["run.gold"],
        Value::Int(2)
    );
    assert_eq!(
        game.runtime.value(&game.state.live(), "run.gold"),
        Some(Value::Int(0))
    );
}

#[test]
fn the_view_of_a_clock_says_when_the_next_advance_ends_it() {
    let mut game = game();
    let clock = |game: &Game| {
        game.runtime
            .view(&game.state, false)
            .clock
            .map(|clock| (clock.day, clock.last, clock.ended))
    };
    assert_eq!(clock(&game), Some((3, Some("day 3".into()), Some(false))));
    game.advance("day");
    assert_eq!(clock(&game), Some((3, None, Some(true))));
}

#[test]
fn reading_an_entry_aside_gives_its_lines_and_changes_nothing() {
    let game = game();
    let lines = game.runtime.read_entry(&game.state, "note");
    assert_eq!(game.runtime.spoken(&lines[0]).unwrap().text, "3 coins");
    assert_eq!(
        [game.value("run.gold"), game.value("entry.note.read")],
        ["2", "false"]
    );
}

#[test]
fn an_entry_about_a_kind_reads_aside_for_each_member_it_was_read_for() {
    let entry = "<entry id=\"guide\" on=\"spot\" target=\"kind:bird\">\n@narrator: A {{occasion.target}}.\n</entry>";
    let mut game = Story::new("entities:\n  bird: { members: [gull, tern, wren] }")
        .occasions("spot: { target: { prefix: bird, entity: bird } }")
        .lore(entry)
        .begin();
    game.raise("spot@bird.wren");
    game.raise("spot@bird.gull");
    game.new_run();
    let lines = game.runtime.read_entry(&game.state, "guide");
    let texts: Vec<_> = lines
        .iter()
        .map(|line| game.runtime.spoken(line).unwrap().text)
        .collect();
    assert_eq!(texts, ["A gull.", "A wren."]);
}

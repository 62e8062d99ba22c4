//! Which beats answer an occasion, and what presenting them spends.

use lute_tui::runtime::{Await, HaltKind, RejectCode};
use serde_json::json;

use crate::game::{Game, NOTHING, Story, beat, raising, setting};

const WORLD: &str = "
state:
  run.n: { type: int, default: 0 }
  run.blank: { type: int }
  run.seen: { type: int, default: 0, per: pet }
entities:
  pet: { members: [rex, tom, kit], labels: { rex: Rex the dog } }
  cat: { subsetOf: pet, members: [tom, kit] }
relations:
  fed: { args: [pet], tier: run }
cast:
  tom: { name: Thomas }
";

fn story(beats: &[String]) -> Story {
    Story::new(WORLD)
        .occasions(
            r#"go: {}, board: { select: all }, dawn: { select: sequence },
  pat: { target: { prefix: pet, entity: pet } }, gift: { payload: { count: int } },
  feed: { target: { prefix: pet, entity: pet }, raisedWhen: "!holds('fed', [occasion.target])" }"#,
        )
        .lore(&beats.concat())
}

fn game(beats: &[String]) -> Game {
    story(beats).begin()
}

#[test]
fn priority_wins_and_then_the_order_of_the_project() {
    let beats = [
        beat("low", r#"on="go" priority="-1""#),
        beat("first", r#"on="go""#),
        beat("high", r#"on="go" priority="5""#),
    ];
    let mut game = story(&beats)
        .scene("a", "on: go", "@narrator: earlier file")
        .begin();
    let said: Vec<_> = (0..5).flat_map(|_| game.raise("go")).collect();
    assert_eq!(said, ["high", "earlier file", "first", "low"]);
}

#[test]
fn after_and_when_must_both_hold() {
    let mut game = game(&[
        beat(
            "second",
            r#"on="go" after="visited('lore.first')" when="run.n > 0""#,
        ),
        beat("first", r#"on="go""#),
    ]);
    assert_eq!(
        [game.raise("go"), game.raise("go")],
        [vec!["first"], vec![]]
    );
    game.set("run.n", 1);
    assert_eq!(game.raise("go"), ["second"]);
}

#[test]
fn an_also_beat_follows_the_winner_and_is_judged_only_at_the_raise() {
    let main =
        "<beat id=\"main\" on=\"go\">\n::set{run.n = 1}\n@narrator: main\n</beat>\n".to_owned();
    let mut game = game(&[
        beat("early", r#"on="go" also priority="9" when="run.n == 0""#),
        beat("late", r#"on="go" also when="run.n == 1""#),
        main,
    ]);
    assert_eq!(game.raise("go"), ["main", "early"]);
    assert_eq!(game.raise("go"), ["late"]);
}

#[test]
fn a_sequence_judges_each_beat_again_at_its_turn() {
    let supper = "<beat id=\"supper\" on=\"dawn\">\n::set{run.n = 1}\n@narrator: supper\n</beat>\n"
        .to_owned();
    let when = |id, n| beat(id, &format!("on=\"dawn\" when=\"run.n == {n}\""));
    let mut game = game(&[
        when("passed", 1),
        supper,
        when("closed", 0),
        when("opened", 1),
    ]);
    assert_eq!(game.raise("dawn"), ["supper", "opened"]);
}

#[test]
fn a_list_presents_the_pick_and_spends_nothing_else() {
    let mut game = game(&[beat("a", r#"on="board""#), beat("b", r#"on="board""#)]);
    let pick = |pick| json!({ "type": "raiseOccasion", "occasion": "board", "pick": pick });
    assert_eq!(game.refused(raising("board")), RejectCode::Input);
    assert_eq!(game.send(pick(json!("pass"))), NOTHING);
    assert_eq!(game.send(pick(json!({ "beat": "lore.b" }))), ["b"]);
    assert_eq!(
        game.refused(pick(json!({ "beat": "lore.b" }))),
        RejectCode::Input
    );
    assert_eq!(game.send(pick(json!({ "beat": "lore.a" }))), ["a"]);
    assert_eq!(game.raise("board"), NOTHING);
}

#[test]
fn a_member_outranks_its_sub_kind_and_that_its_kind() {
    let mut game = game(&[
        beat("pet", r#"on="pat" target="kind:pet""#),
        beat("cat", r#"on="pat" target="kind:cat""#),
        beat("tom", r#"on="pat" target="pet.tom""#),
    ]);
    let said: Vec<_> = (0..3).flat_map(|_| game.raise("pat@pet.tom")).collect();
    assert_eq!(said, ["tom", "cat", "pet"]);
}

#[test]
fn a_kind_beat_reads_writes_and_names_the_member_it_is_raised_for() {
    let mut game = game(&[r#"<beat id="pat" on="pat" target="kind:pet" once="false" when="run.seen[occasion.target] < 2">
::set{run.seen[occasion.target] += 1}
::assert{fed(occasion.target)}
@narrator: {{occasion.target}} {{run.seen[occasion.target]}}
</beat>"#
        .into()]);
    let said: Vec<_> = ["rex", "tom", "tom", "tom", "kit"]
        .iter()
        .flat_map(|pet| game.raise(&format!("pat@pet.{pet}")))
        .collect();
    assert_eq!(said, ["Rex the dog 1", "Thomas 1", "Thomas 2", "kit 1"]);
    assert_eq!(game.facts("fed"), ["fed(kit)", "fed(rex)", "fed(tom)"]);
}

#[test]
fn a_for_beat_plays_and_is_spent_member_by_member() {
    let purr = r#"<beat id="purr" on="dawn" for="kind:pet" when="holds('fed', [occasion.target])">
@narrator: {{occasion.target}}
</beat>"#;
    let mut game = game(&[purr.into()]);
    game.write(json!({ "facts": ["fed(kit)", "fed(tom)"] }));
    assert_eq!(game.raise("dawn"), ["Thomas", "kit"]);
    game.write(json!({ "facts": ["fed(rex)"] }));
    assert_eq!(game.raise("dawn"), ["Rex the dog"]);
}

#[test]
fn beats_that_share_a_key_are_spent_together() {
    let entry =
        "<entry id=\"note\" on=\"board\" once=\"run\" share=\"warm\">\n@narrator: note\n</entry>\n"
            .to_owned();
    let mut game = game(&[
        beat("radio", r#"on="go" once="run" share="warm""#),
        beat("roof", r#"on="dawn" once="run" share="warm""#),
        entry,
    ]);
    assert_eq!(game.raise("go"), ["radio"]);
    assert_eq!(
        [game.raise("dawn"), game.raise("board")],
        [NOTHING, NOTHING]
    );
    game.new_run();
    assert_eq!(game.raise("dawn"), ["roof"]);
}

#[test]
fn spent_by_repeats_a_beat_until_its_condition_has_once_held() {
    let mut game = game(&[beat("puzzle", r#"on="go" spentBy="run.n == 1""#)]);
    assert_eq!(
        [game.raise("go"), game.raise("go")],
        [["puzzle"], ["puzzle"]]
    );
    game.set("run.n", 1);
    game.set("run.n", 0);
    assert_eq!(game.raise("go"), NOTHING);
    game.new_run();
    assert_eq!(game.raise("go"), ["puzzle"]);
}

#[test]
fn an_undecided_beat_halts_only_when_it_could_win() {
    let mut game = game(&[
        beat("sure", r#"on="go" priority="1""#),
        beat("unsure", r#"on="go" when="run.blank > 0""#),
    ]);
    assert_eq!(
        (game.raise("go"), &game.output.waiting),
        (vec!["sure".to_owned()], &Await::Idle)
    );
    game.raise("go");
    assert_eq!(game.halt().kind, HaltKind::Incomplete);
}

#[test]
fn a_payload_lasts_for_its_raise() {
    let mut game = game(&[
        "<beat id=\"g\" on=\"gift\" when=\"occasion.payload.count > 1\">\n\
        @narrator: {{occasion.payload.count}} gifts\n</beat>"
            .into(),
    ]);
    let gift = |count| json!({ "type": "raiseOccasion", "occasion": "gift", "payload": { "count": count } });
    assert_eq!(
        [game.send(gift(1)), game.send(gift(3))],
        [vec![], vec!["3 gifts"]]
    );
    assert_eq!(game.value("occasion.payload.count"), "none");
}

#[test]
fn a_gate_is_judged_after_the_writes_of_its_raise_and_a_refusal_undoes_them() {
    let mut game = game(&[beat("meal", r#"on="feed" once="false""#)]);
    let feed = |writes| json!({ "type": "raiseOccasion", "occasion": "feed", "target": "pet.rex", "writes": writes });
    assert_eq!(
        game.refused(feed(json!({ "facts": ["fed(rex)"] }))),
        RejectCode::Gate
    );
    game.write(json!({ "facts": ["fed(rex)"] }));
    assert_eq!(game.refused(feed(setting("run.n", 4))), RejectCode::Gate);
    assert_eq!(game.send(feed(json!({ "retract": ["fed(_)"] }))), ["meal"]);
}

#[test]
fn an_entry_writes_only_on_its_first_read_in_a_run() {
    let mut game = game(&[
        "<entry id=\"log\" on=\"go\" target=\"item.log\">\n::set{run.n += 1}\n\
        ::assert{fed(rex)}\n@narrator: {{run.n}}\n</entry>"
            .into(),
    ]);
    assert_eq!([game.raise("go"), game.raise("go")], [["1"], ["1"]]);
    assert_eq!(game.records("skipped").len(), 2);
    game.new_run();
    assert_eq!(
        [
            game.value("entry.log.read"),
            game.value("entry.log.everRead")
        ],
        ["false", "true"]
    );
    assert_eq!(game.raise("go"), ["1"]);
    assert_eq!(game.records("entry")[0]["firstRead"], true);
}

#[test]
fn a_scene_with_no_occasion_is_presented_by_its_id() {
    let mut game = story(&[beat("next", r#"on="go" after="visited('alone')""#)])
        .scene("alone", "", "@narrator: alone")
        .begin();
    assert_eq!(
        game.send(json!({ "type": "presentScene", "scene": "alone" })),
        ["alone"]
    );
    assert_eq!(game.raise("go"), ["next"]);
}

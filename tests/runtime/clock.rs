//! Moving the clock, and what follows it: raises, spends, deadlines and seasons.

use lute_tui::runtime::{Await, RejectCode};
use serde_json::json;

use crate::game::{NOTHING, Story, beat, setting};

/// A clock of three slots whose raises say where they are made. `more` continues its declaration.
fn story(more: &str, beats: &str) -> Story {
    let world = format!(
        "state:
  run.day: {{ type: int, default: 1, owner: engine }}
  run.slot: {{ type: {{ enum: [morning, noon, night] }}, default: morning, owner: engine }}
  run.n: {{ type: int, default: 0 }}
  season.fair.tokens: {{ type: int, default: 0 }}
seasons:
  fair: {{ live: \"clock.weekday == 2\" }}
clock:
  day: run.day
  slot: run.slot
  slots: [morning, noon, night]
  raise: {{ slot: tick, dayStart: open, dayEnd: close }}
  week: {{ length: 3, first: 1, labels: [Sun, Mon, Tue] }}
{more}"
    );
    let announce = |on| {
        format!(
            "<beat id=\"{on}\" on=\"{on}\" once=\"false\">\n@narrator: {on} {{{{run.day}}}} {{{{run.slot}}}}\n</beat>\n"
        )
    };
    Story::new(&world)
        .occasions(
            "go: { select: sequence }, tick: { raisedWhen: \"run.n >= 0\" }, open: {}, close: {}",
        )
        .lore(&(["tick", "open", "close"].map(announce).concat() + beats))
}

#[test]
fn an_advance_raises_each_midnight_and_the_slot_only_where_it_stops() {
    let mut game = story("", "").begin();
    assert_eq!(game.advance("slot"), ["tick 1 noon"]);
    assert_eq!(
        game.advance(3),
        ["close 1 night", "open 2 morning", "tick 2 noon"]
    );
    let at = json!([{ "day": 1, "slot": "night" }, { "day": 2, "slot": "morning" }]);
    let passed = json!({ "occasion": "tick", "beats": 1, "at": at });
    assert_eq!(
        game.wire()["events"].as_array().unwrap().last().unwrap()["passed"],
        passed
    );
    assert_eq!(
        ["index", "weekday", "weekdayLabel"].map(|path| game.value(&format!("clock.{path}"))),
        ["4", "2", "Tue"]
    );
}

#[test]
fn a_day_closes_where_the_clock_stands() {
    assert_eq!(
        story("", "").begin().advance("day"),
        ["close 1 morning", "open 2 morning", "tick 2 morning"]
    );
}

#[test]
fn a_named_moment_is_the_next_one_and_never_the_present() {
    let mut game = story("", "").begin();
    for (to, arrival) in [
        (json!("morning"), "tick 2 morning"),
        (json!({ "weekday": "Tue" }), "tick 5 morning"),
        (json!({ "weekday": "2", "slot": "night" }), "tick 5 night"),
    ] {
        assert_eq!(game.advance(json!({ "to": to })).last().unwrap(), arrival);
    }
}

#[test]
fn a_closed_gate_skips_the_raise_and_the_clock_moves_on() {
    let mut game = story("", "").begin();
    assert_eq!(
        game.send(json!({ "type": "advanceClock", "by": "slot", "writes": setting("run.n", -1) })),
        NOTHING
    );
    assert_eq!(game.value("run.slot"), "noon");
}

#[test]
fn writes_that_end_the_game_leave_the_clock_where_it_is() {
    let mut game = story("terminal: \"run.n == 9\"", "").begin();
    game.send(json!({ "type": "advanceClock", "by": "day", "writes": setting("run.n", 9) }));
    assert!(matches!(game.output.waiting, Await::Ended { .. }));
    assert_eq!(game.value("run.day"), "1");
}

#[test]
fn a_finite_clock_closes_its_last_day_once_and_ends_until_a_new_run() {
    let quest = r#"<quest id="out" start="true" tier="run">
<objective id="o" done="run.n > 0" by="clock.ended"/>
</quest>"#;
    let mut game = story("  last: { day: 2, slot: noon }", "")
        .quests("quests", quest)
        .begin();
    assert_eq!(game.advance(4).last().unwrap(), "tick 2 noon");
    assert_eq!(game.quest("out"), "active");
    assert_eq!(game.advance("day"), ["close 2 noon"]);
    assert_eq!(game.quest("out"), "failed by by");
    assert_eq!(
        game.refused(json!({ "type": "advanceClock", "by": "slot" })),
        RejectCode::ClockEnd
    );
    game.new_run();
    assert_eq!(game.advance("slot"), ["tick 1 noon"]);
}

#[test]
fn a_spend_lasts_for_its_slot_day_or_week() {
    let beats =
        ["slot", "day", "week"].map(|period| beat(period, &format!("on=\"go\" once=\"{period}\"")));
    let mut game = story("", &beats.concat()).begin();
    assert_eq!(
        [game.raise("go"), game.raise("go")],
        [vec!["slot", "day", "week"], vec![]]
    );
    for (by, expected) in [
        (1, &["slot"][..]),
        (6, &["slot", "day"]),
        (3, &["slot", "day", "week"]),
    ] {
        game.advance(by);
        assert_eq!(game.raise("go"), expected);
    }
}

#[test]
fn a_beat_moves_the_clock_before_the_next_beat_of_its_raise() {
    let beats =
        beat("work", r#"on="go" advances="3""#) + &beat("rest", r#"on="go" when="run.day == 2""#);
    assert_eq!(
        story("", &beats).begin().raise("go"),
        [
            "work",
            "close 1 night",
            "open 2 morning",
            "tick 2 morning",
            "rest"
        ]
    );
}

#[test]
fn a_menu_in_a_midnight_raise_holds_the_clock_until_it_is_answered() {
    let dream = "<beat id=\"dream\" on=\"close\" priority=\"1\">\n<branch id=\"b\">\n\
        <choice id=\"wake\" text=\"Wake\">\n@narrator: awake on {{run.day}}\n</choice>\n</branch>\n</beat>";
    let mut game = story("", dream).begin();
    assert_eq!(game.advance(3), NOTHING);
    assert_eq!(
        game.choose("wake"),
        ["awake on 1", "open 2 morning", "tick 2 morning"]
    );
}

#[test]
fn quests_settle_at_every_position_that_a_long_advance_passes() {
    let quest = r#"<quest id="lunch" start="true">
<objective id="o" done="run.n > 0" by="run.slot == 'noon'"/>
<on event="questFailed">
@narrator: missed at {{run.slot}}
</on>
</quest>"#;
    let story = story("", "").quests("quests", quest);
    assert_eq!(story.begin().advance(2), ["missed at noon", "tick 1 night"]);
    let mut sleeper = story.begin();
    sleeper.advance("day");
    assert_eq!(sleeper.quest("lunch"), "active");
}

#[test]
fn an_objective_judged_at_the_slot_raise_wins_a_tie_with_its_deadline() {
    let quest = "<quest id=\"q\" start=\"true\">\n\
        <objective id=\"o\" on=\"tick\" done=\"run.slot == 'noon'\" by=\"clock.index >= 1\"/>\n</quest>";
    let mut game = story("", "").quests("quests", quest).begin();
    game.advance("slot");
    assert_eq!(game.quest("q"), "complete");
}

#[test]
fn a_season_that_opens_again_resets_its_state_beats_and_quests() {
    let stall = "<beat id=\"stall\" on=\"go\" once=\"season:fair\">\n::set{season.fair.tokens += 2}\n@narrator: stall\n</beat>";
    let quest = "<quest id=\"prize\" tier=\"season:fair\" start=\"clock.weekday == 2\">\n\
        <objective id=\"o\" done=\"season.fair.tokens > 0\"/>\n</quest>";
    let mut game = story("", stall).quests("quests", quest).begin();
    game.advance("day");
    assert_eq!(
        [game.raise("go"), game.raise("go")],
        [vec!["stall"], vec![]]
    );
    assert_eq!(
        [game.quest("prize"), game.value("prev.season.fair.tokens")],
        ["complete", "none"]
    );
    game.advance(12);
    assert_eq!(
        [
            game.quest("prize"),
            game.value("prev.season.fair.tokens"),
            game.value("season.fair.tokens")
        ],
        ["active", "2", "0"]
    );
    assert_eq!(game.raise("go"), ["stall"]);
}

#[test]
fn a_clock_without_slots_counts_days_and_outlives_a_run_when_its_day_does() {
    let world =
        "state:\n  user.day: { type: int, default: 1, owner: engine }\nclock:\n  day: user.day";
    let mut game = Story::new(world)
        .lore(&beat("daily", r#"on="go" once="day""#))
        .begin();
    game.advance("slot");
    assert_eq!(game.raise("go"), ["daily"]);
    game.new_run();
    assert_eq!(
        (game.raise("go").len(), game.value("clock.index")),
        (0, "1".into())
    );
}

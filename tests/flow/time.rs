//! The clock's part.

use crate::reading::read;
use crate::support::tale::Tale;

fn with_clock(more: &str) -> Tale {
    Tale::new(&format!(
        "
enums: {{ slot: {{ members: [am, pm], labels: {{ am: morning, pm: evening }} }} }}
state:
  run.day: {{ type: int, default: 1, owner: engine }}
  run.slot: {{ type: {{ domain: slot }}, default: am, owner: engine }}
clock: {{ day: run.day, slot: run.slot, slots: [am, pm], {more} }}"
    ))
}

#[test]
fn the_clock_makes_its_opening_raises_after_the_start_and_they_are_never_offered() {
    let tale = with_clock("raise: { slot: tick, dayStart: dawn }, raiseAtStart: true")
        .line("arrive", "on: start");
    let reading = read(
        &tale
            .line("bell", "on: tick; once: false")
            .line("cock", "on: dawn; once: false"),
        "",
    );
    assert_eq!(reading.said(), ["arrive", "cock", "bell"]);
    assert_eq!(
        reading.menu(),
        ["Let time pass (to evening)", "End the story"]
    );
}

#[test]
fn time_never_passes_unasked_and_runs_out_with_the_clock() {
    let tale =
        with_clock("days: 2").line("guest", "on: door; when: run.day == 2 && run.slot == 'pm'");
    assert_eq!(
        read(&tale, "1").menu(),
        ["Let time pass (to day 2 morning)", "End the story"]
    );
    let reading = read(&tale, "1 1 1");
    assert_eq!(reading.said(), ["guest"]);
    assert!(reading.has_ended());
}

#[test]
fn the_next_day_goes_by_its_weekday() {
    let tale = with_clock("week: { length: 3, first: 1, labels: [Oneday, Twoday, Restday] }")
        .line("arrive", "on: start");
    assert_eq!(
        read(&tale, "1").menu()[0],
        "Let time pass (to Restday morning)"
    );
}

#[test]
fn the_last_day_can_be_seen_out_if_its_end_is_raised() {
    let tale = with_clock("days: 1, raise: { dayEnd: dusk }").line("diary", "on: dusk");
    assert_eq!(
        read(&tale, "1").menu()[0],
        "Let time pass (to the end of the last day)"
    );
    assert_eq!(read(&tale, "1 1").said(), ["diary"]);
}

#[test]
fn an_occasion_that_only_judges_objectives_is_raised_just_before_time_passes() {
    let quest = "<quest id=\"wait\" title=\"Wait\" start=\"true\">
        <objective id=\"sit\" title=\"Sit\" on=\"slotEnd\" done=\"run.slot == 'am'\"/>
        <on event=\"questComplete\">\n@narrator: waited\n</on>\n</quest>";
    let tale = with_clock("days: 2").document("quest", quest);
    assert_eq!(
        read(&tale, "").menu(),
        ["Let time pass (to evening)", "End the story"]
    );
    assert_eq!(read(&tale, "1").said(), ["waited"]);
}

#[test]
fn an_ending_that_nothing_has_earned_waits_for_the_last_day() {
    let tale = with_clock("days: 2").line("farewell", "on: gameEnd");
    assert!(!read(&tale, "1").menu().contains(&"Game end"));
    assert_eq!(
        read(&tale, "1 1").menu(),
        ["Game end", "Let time pass (to evening)"]
    );
}

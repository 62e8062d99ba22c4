//! What the derived menu offers, and how it words it.

use crate::reading::read;
use crate::support::tale::Tale;

const TOWN: &str = "
state: { run.key: { type: bool, default: false } }
entities:
  place: { members: [square, oldMill, vault], labels: { square: the market square } }
";
const VISIT: &str = "visit: { select: first, target: { prefix: place, entity: place } }";

#[test]
fn only_targets_with_an_eligible_beat_are_offered_by_their_labels() {
    let tale = (Tale::new(TOWN).occasions(VISIT))
        .scene(
            "stalls",
            "on: visit; target: place.square; title: A theft",
            "::set{run.key = true}",
        )
        .line("wheel", "on: visit; target: place.oldMill")
        .line("gold", "on: visit; target: place.vault; when: run.key");
    assert_eq!(
        read(&tale, "").menu(),
        ["Visit: The market square", "Visit: Old mill"]
    );
    assert_eq!(read(&tale, "1").menu(), ["Visit: Old mill", "Visit: Vault"]);
}

#[test]
fn a_closed_gate_hides_its_occasion() {
    let tale = (Tale::new(TOWN)
        .occasions("search: { select: first }, unlock: { select: first, raisedWhen: run.key }"))
    .scene("drawer", "on: search; once: false", "::set{run.key = true}")
    .line("door", "on: unlock");
    assert_eq!(read(&tale, "").menu(), ["Search", "End the story"]);
    assert_eq!(read(&tale, "1").menu(), ["Search", "Unlock"]);
}

#[test]
fn the_picks_of_a_select_all_occasion_are_a_menu_of_titles() {
    let entry = |id| {
        format!(
            "<entry id=\"{id}\" on=\"board\" title=\"Lost: a {id}\">\n@narrator: {id}\n</entry>\n"
        )
    };
    let tale = Tale::new("")
        .occasions("board: { select: all }")
        .document("lore", &(entry("cat") + &entry("glove")));
    assert_eq!(
        read(&tale, "1").menu(),
        ["Lost: a cat", "Lost: a glove", "Go back"]
    );
    assert_eq!(read(&tale, "1 2").said(), ["glove"]);
}

#[test]
fn a_raise_that_only_judges_an_objective_is_offered_until_that_is_done() {
    let quest = "<quest id=\"post\" title=\"Post\" start=\"true\">
        <objective id=\"drop\" title=\"Drop it\" on=\"visit\" target=\"place.vault\" done=\"true\"/>\n</quest>";
    let tale = Tale::new(TOWN).occasions(VISIT).document("quest", quest);
    assert_eq!(read(&tale, "").menu(), ["Visit: Vault", "End the story"]);
    assert!(read(&tale, "1").has_ended());
}

#[test]
fn an_occasion_that_a_directive_raises_is_never_offered() {
    let tale = (Tale::new("")
        .occasions("pull: { select: first }, bell: { select: first, raisedBy: declared }"))
    .plugin(
        "directives",
        "directives: [{ name: ring, effects: { raises: [{ occasion: bell }] } }]",
    )
    .scene("rope", "on: pull; once: false", "::ring")
    .line("dong", "on: bell; once: false");
    let reading = read(&tale, "1");
    assert_eq!(
        (reading.said(), reading.menu()),
        (vec!["dong"], vec!["Pull", "End the story"])
    );
}

#[test]
fn a_payload_is_asked_for() {
    let tale = (Tale::new("").occasions("bid: { select: first, payload: { coins: int } }"))
        .line("sold", "on: bid; when: occasion.payload.coins > 40")
        .line("laughter", "on: bid; once: false; priority: -1");
    assert_eq!(read(&tale, "1 7").said(), ["laughter"]);
    assert_eq!(read(&tale, "1 41").said(), ["sold"]);
}

#[test]
fn a_crowded_story_gives_each_occasion_a_menu_of_its_own() {
    let beat = |(on, n)| {
        format!(
            "<beat id=\"{on}{n}\" on=\"{on}\" target=\"npc.guard{n}\">\n@narrator: {on} {n}\n</beat>\n"
        )
    };
    let beats: String = itertools::iproduct!(["bribe", "talk"], 1..=7)
        .map(beat)
        .collect();
    let tale = Tale::new("").document("lore", &beats);
    assert_eq!(read(&tale, "").menu(), ["Bribe", "Talk"]);
    assert_eq!(read(&tale, "2").menu()[..2], ["Guard 1", "Guard 2"]);
    assert_eq!(read(&tale, "2 3").said(), ["talk 3"]);
}

#[test]
fn a_quest_that_is_accepted_outside_the_story_can_be_taken_up() {
    let quest = "<quest id=\"rats\" title=\"Rats\" accept=\"external\">
        <objective id=\"trap\" title=\"Trap them\" done=\"true\"/>
        <on event=\"questComplete\">\n@narrator: quiet\n</on>\n</quest>";
    let tale = Tale::new("").document("quest", quest);
    assert_eq!(read(&tale, "").menu(), ["Accept: Rats", "End the story"]);
    assert_eq!(read(&tale, "1").said(), ["quiet"]);
}

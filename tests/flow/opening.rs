//! How a run starts, goes on unasked, and ends.

use crate::reading::{Reading, read};
use crate::support::Folder;
use crate::support::tale::Tale;

#[test]
fn a_lone_scene_with_no_occasion_plays_and_ends() {
    let home = Folder::with(&[(
        "first.lute",
        "---\nkind: scene\nid: first\n---\n## One\n@narrator: hello\n",
    )]);
    let reading = Reading::of(&home, "first.lute", "");
    assert_eq!(reading.said(), ["hello"]);
    assert!(reading.has_ended());
}

#[test]
fn scenes_with_no_occasion_follow_their_after_and_then_their_numbers() {
    let tale = Tale::new("")
        .line("coda", "after: \"visited('part10')\"")
        .line("part10", "")
        .line("part2", "");
    assert_eq!(read(&tale, "").said(), ["part2", "part10", "coda"]);
}

#[test]
fn chapters_run_on_when_nothing_else_is_on_offer() {
    let tale = Tale::new("")
        .manifest("chapters: [{ on: story, scenes: [dawn, ascent] }]")
        .line("dawn", "")
        .line("ascent", "");
    let reading = read(&tale, "");
    assert_eq!(reading.said(), ["dawn", "ascent"]);
    assert!(reading.has_ended());
}

#[test]
fn the_next_chapter_is_first_on_the_menu_and_its_title_is_not_given_away() {
    let tale = Tale::new("")
        .manifest("chapters: [{ on: story, scenes: [dawn, ascent] }]")
        .line("dawn", "");
    let tale = tale
        .line("ascent", "title: The guide dies")
        .line("gossip", "on: chat");
    assert_eq!(read(&tale, "").menu(), ["Continue", "Chat"]);
}

#[test]
fn the_title_and_the_start_of_a_run_are_raised_unasked_and_never_offered() {
    let tale = Tale::new("")
        .line("logo", "on: title; once: false")
        .line("wake", "on: runStart; once: false");
    let reading = read(
        &tale
            .line("arrive", "on: start")
            .line("gossip", "on: chat; once: false"),
        "",
    );
    assert_eq!(reading.said(), ["logo", "wake", "arrive"]);
    assert_eq!(reading.menu(), ["Chat", "End the story"]);
}

#[test]
fn the_only_occasion_that_looks_like_a_beginning_opens_the_story() {
    let tale = Tale::new("")
        .line("knock", "on: caseOpen")
        .line("verdict", "on: accuse")
        .line("gossip", "on: chat");
    let reading = read(&tale, "");
    assert_eq!(
        (reading.said(), reading.menu()),
        (vec!["knock"], vec!["Accuse", "Chat"])
    );
    assert_eq!(
        read(&tale.line("wares", "on: shopOpen"), "").menu().len(),
        4
    );
}

#[test]
fn raising_the_end_of_the_run_ends_the_story_and_the_next_run_remembers() {
    let tale = Tale::new("state: { user.runs: { type: int, default: 0 } }")
        .scene("wake", "on: start", "@narrator: run {{user.runs}}")
        .occasions("start: {}, chat: {}, runEnd: { payload: { won: bool } }")
        .line("gossip", "on: chat; once: false")
        .scene("sleep", "on: runEnd", "::set{user.runs += 1}");
    assert_eq!(read(&tale, "").menu(), ["Chat", "Run end"]);
    assert!(read(&tale, "2 1").has_ended());
    assert_eq!(read(&tale, "2 1 1").said(), ["run 1"]);
}

#[test]
fn a_story_that_only_reads_its_previous_run_is_given_one() {
    let body =
        "@narrator{when=\"has(prev.run.lit)\"}: again\n::set{run.lit = true}\n@narrator: lit";
    let tale = Tale::new("state: { run.lit: { type: bool, default: false } }").scene(
        "lamp",
        "on: start",
        body,
    );
    assert_eq!(read(&tale, "1").said(), ["again", "lit"]);
}

#[test]
fn an_unread_beat_outside_the_run_is_offered_after_the_game_is_over() {
    let tale = Tale::new("state: { run.over: { type: bool, default: false } }\nterminal: run.over")
        .occasions("start: { select: first }, credits: { select: first, outsideRun: true }")
        .scene("fall", "on: start", "::set{run.over = true}")
        .line("names", "on: credits");
    assert_eq!(read(&tale, "").menu(), ["Credits", "End the story"]);
    assert!(read(&tale, "1").has_ended());
}

//! What is printed, and how answers are taken.

use std::io::Write;
use std::process::Stdio;

use crate::support::ferry::{CROSSING, ferry};
use crate::support::{assert_in_order, wait_until};
use crate::{play, play_in, reply_to};

#[test]
fn a_whole_story_reads_as_plain_lines() {
    insta::assert_snapshot!(play("1|4|1"));
}

#[test]
fn the_same_input_gives_the_same_transcript() {
    let answers = "1|save 1|look|3|back|saves|load 1|journal|1|history|3";
    let first = play(answers);
    for _ in 0..5 {
        assert_eq!(play(answers), first);
    }
}

#[test]
fn answers_saved_on_windows_are_read_alike() {
    let ran = ferry().run(&["ferry", "--no-audio"], "\u{feff}1\r\n4\r\n1");
    assert_eq!(ran.stdout, play("1|4|1"));
}

#[test]
fn an_option_is_picked_by_the_start_of_its_text() {
    assert_in_order(
        &play("new|SETTLE at|pull"),
        &["Mind the paint.", "The barge slides past."],
    );
}

#[test]
fn an_option_is_picked_by_what_follows_its_colon_but_never_by_a_wrong_number() {
    let home = ferry();
    let crossing = CROSSING
        .replace("Settle at the oars", "Row: Steadily")
        .replace("Set sail alone", "90 strokes");
    home.write("ferry/crossing.lute", crossing);
    let transcript = play_in(&home, &["ferry"], "1|9|stead");
    assert!(reply_to(&transcript, "9").starts_with("Type an option's number"));
    assert!(reply_to(&transcript, "stead").starts_with("Ida: Mind the paint."));
}

#[test]
fn a_bad_answer_says_what_is_valid_without_repeating_the_scene() {
    let transcript = play("1||9|2|se|dance|4");
    assert_eq!(
        reply_to(&transcript, "2"),
        "Option 2 is unavailable.\nChoose 1 to 4."
    );
    assert_eq!(
        reply_to(&transcript, "se"),
        "That fits options 3 and 4.\nChoose 1 to 4."
    );
    assert_eq!(transcript.matches("Type an option's number").count(), 3);
    assert_eq!(transcript.matches("What do you do?").count(), 1);
    assert!(transcript.contains("Mind the paint."));
}

#[test]
fn a_timed_choice_can_be_left_to_run_out() {
    assert_in_order(
        &play("1|4|3"),
        &["3. Let the time run out", "The wash soaks you."],
    );
}

#[test]
fn verbosity_sets_how_much_is_described() {
    let brief = play("set verbosity brief|1|4|1");
    assert_in_order(&brief, &["Jetty", "Cross the river"]);
    assert!(!brief.contains("enters") && !brief.to_lowercase().contains("horn"));
    assert_in_order(
        &play("set verbosity full|1|4"),
        &["Ida (calm) enters.\nIda: One coin", "Ida (cross)."],
    );
    assert!(!play("1|4").contains("cross)"));
}

#[test]
fn escapes_in_the_story_or_the_input_are_not_printed() {
    let home = ferry();
    home.write(
        "ferry/crossing.lute",
        CROSSING.replace("tied up", "\u{1b}[2Jtied \u{9b}1mup"),
    );
    let transcript = play_in(&home, &["ferry"], "1|search \u{1b}[31m");
    assert!(transcript.contains("tied"));
    assert!(!transcript.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn piped_input_leaves_no_trace_among_the_readers_saves() {
    let home = ferry();
    assert!(play_in(&home, &["ferry"], "1|save 1|set pace line").contains("Slot 1"));
    assert!(!home.join(".local").exists());
}

#[test]
fn the_end_of_input_keeps_the_very_line() {
    let (home, arguments) = (ferry(), ["ferry", "--data-dir", "data"]);
    play_in(&home, &arguments, "set pace line|1|");
    let resumed = play_in(&home, &arguments, "continue");
    assert!(
        resumed.ends_with("Ida: One coin, or you row.\n"),
        "{resumed}"
    );
}

#[test]
fn a_closed_pipe_ends_the_player_quietly() {
    let home = ferry();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = home.command();
    command
        .args(["ferry", "--no-audio"])
        .stdin(Stdio::piped())
        .stdout(writer)
        .stderr(Stdio::piped());
    let mut player = command.spawn().unwrap();
    // Input stays open, so only the closed output can end it.
    let _ = player.stdin.as_mut().unwrap().write_all(b"1\n");
    wait_until("the player ends", || player.try_wait().unwrap().is_some());
    let output = player.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_jump_says_only_what_is_different_there() {
    let transcript = play("1|save 1|4|back|4|1|load 1");
    assert!(reply_to(&transcript, "back").starts_with("Last line: You (thinking)"));
    assert!(
        reply_to(&transcript, "load 1").starts_with("Loaded: Slot 1.\nPresent: Ida.\nLast line: ")
    );
}

#[test]
fn music_is_named_once_while_it_plays_on() {
    let home = ferry();
    let music = "::music{mood=\"shanty\"}\n";
    let crossing = CROSSING
        .replace("@you{", &format!("{music}@you{{"))
        .replace("@radio{", &format!("{music}@radio{{"));
    home.write("ferry/crossing.lute", crossing);
    let transcript = play_in(&home, &["ferry"], "1|4|back|4");
    assert_eq!(
        transcript.matches("Music: shanty.").count(),
        1,
        "{transcript}"
    );
    assert!(reply_to(&play_in(&home, &["ferry"], "1|look"), "look").contains("Music: shanty."));
}

//! `lute-tui events`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value as Json;

use crate::game::one_scene;
use crate::support::Ran;

const GO: &str = r#"{"input":{"type":"raiseOccasion","occasion":"go"}}"#;

fn run(body: &str, input: &str) -> (Ran, Vec<Json>) {
    let ran = one_scene(
        "state:\n  run.name: { type: string, default: Ada }\n  run.blank: { type: int }",
        body,
    )
    .folder
    .run(&["events"], input);
    let lines = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    (ran, lines)
}

#[test]
fn a_stream_without_a_seed_starts_from_the_defaults_and_can_be_fed_back_in() {
    let (first, lines) = run("@narrator: Hello {{run.name}}.", GO);
    assert_eq!(lines[0]["seed"]["derive"], true);
    assert_eq!(
        lines[1]["output"]["events"][1]["record"]["text"],
        "Hello Ada."
    );
    let as_windows_saves_it = format!("\u{feff}{}\r\n", first.stdout.replace('\n', "\r\n"));
    let (again, _) = run("@narrator: Hello {{run.name}}.", &as_windows_saves_it);
    assert_eq!((again.status, again.stdout), (Some(0), first.stdout));
}

#[test]
fn a_refused_or_malformed_input_is_answered_and_the_stream_goes_on() {
    let input = format!(
        "{}\n{}\n{GO}\n",
        r#"{"input":{"type":"timeout","request":1}}"#, r#"{"input":{"type":"dance"}}"#
    );
    let (ran, lines) = run("@narrator: Hello.", &input);
    assert_eq!(
        [&lines[1]["rejected"]["code"], &lines[2]["rejected"]["code"]],
        ["E-RUNTIME-TIMEOUT", "E-RUNTIME-INPUT"]
    );
    assert_eq!(
        (ran.status, &lines[3]["output"]["await"]["type"]),
        (Some(0), &"idle".into())
    );
}

#[test]
fn a_line_that_is_no_request_stops_the_stream_and_is_named() {
    for line in ["raise go", r#"{"type":"newRun"}"#] {
        let (ran, lines) = run("@narrator: Hello.", &format!("{GO}\n{line}\n{GO}\n"));
        assert_eq!((ran.status, lines.len()), (Some(2), 2));
        assert!(ran.stderr.contains("line 2 of the input"), "{}", ran.stderr);
    }
}

#[test]
fn a_refused_seed_is_answered_and_exits_2() {
    let (ran, lines) = run("@narrator: Hello.", r#"{"seed":{"facts":["met(ada)"]}}"#);
    assert_eq!(
        (ran.status, &lines[0]["rejected"]["code"]),
        (Some(2), &"E-RUNTIME-INPUT".into())
    );
}

#[test]
fn a_story_that_halts_exits_1() {
    let (ran, lines) = run("@narrator{when=\"run.blank > 0\"}: Maybe.", GO);
    assert_eq!(
        (ran.status, &lines[1]["output"]["await"]["kind"]),
        (Some(1), &"incomplete".into())
    );
}

#[test]
fn control_characters_are_written_as_escapes() {
    let seed = r#"{"seed":{"state":[{"path":"run.name","value":"\u001b\u009b\u007f£"}]}}"#;
    let (ran, lines) = run("@narrator: {{run.name}}", &format!("{seed}\n{GO}"));
    assert_eq!(
        lines[1]["output"]["events"][1]["record"]["text"],
        "\u{1b}\u{9b}\u{7f}£"
    );
    assert!(
        !ran.stdout
            .contains(|letter: char| letter.is_control() && letter != '\n')
    );
}

#[test]
fn each_reply_is_sent_before_the_next_line_is_awaited() {
    let story = one_scene("", "@narrator: Hello.");
    let mut child = story
        .folder
        .command()
        .arg("events")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (request, reply) in [(r#"{"seed":{}}"#, "idle"), (GO, "Hello.")] {
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();
        assert!(replies.next().unwrap().unwrap().contains(reply));
    }
    assert!(child.wait().unwrap().success());
}

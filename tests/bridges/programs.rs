//! The user's programs: what they are given, what they answer, and how they fail.

use serde_json::{Value, json};

use crate::support::assert_in_order;
use crate::{RANKS, answer, fairground, play, script};

const GAME: [&str; 2] = ["--bridge", "minigame=./game"];

#[test]
fn a_program_answers_with_each_rank() {
    let home = fairground();
    for (rank, remark, ribbons) in RANKS {
        script(&home, "game", &answer(rank));
        let tally = format!("Score 70, tries 1, ribbons {ribbons}");
        assert_in_order(&play(&home, &GAME, "").stdout, &[remark, &tally]);
    }
}

#[test]
fn a_bridge_program_gets_the_typed_request_and_its_writes_land_before_the_next_lines() {
    let home = fairground();
    let reply = r#"{"fields": {"score": 1, "rank": "fail"}, "writes": {"state": [{"path": "run.coins", "value": 12}]}}"#;
    script(&home, "game", &format!("cat > request; echo '{reply}'"));
    assert_in_order(&play(&home, &GAME, "").stdout, &["coins 12."]);
    let request: Value = serde_json::from_str(&home.read("request")).unwrap();
    for (key, value) in [
        ("plugin", json!("fair")),
        ("tag", json!("minigame")),
        ("document", json!("scenes/stall.lute")),
        (
            "attrs",
            json!({ "kind": "rings", "resultKey": "first", "sync": true }),
        ),
        (
            "results",
            json!({ "score": "int", "rank": { "enum": ["fail", "bronze", "silver", "gold"] } }),
        ),
    ] {
        assert_eq!(request[key], value, "{request}");
    }
}

#[test]
fn a_plugin_program_gets_the_record_in_place_of_its_caption() {
    let home = fairground();
    script(&home, "banner", "cat > record; echo unwanted");
    let ran = play(&home, &["--plugin", "fair/banner=./banner"], "1|gold");
    assert!(
        ran.stdout.contains("Walk home")
            && !ran.stdout.contains("Closing time")
            && !ran.stdout.contains("unwanted")
    );
    let record: Value = serde_json::from_str(&home.read("record")).unwrap();
    assert_eq!(record["localized"], json!({ "words": "Closing time" }));
}

#[test]
fn a_plugin_program_that_fails_is_told_of_and_the_story_goes_on() {
    let ran = play(
        &fairground(),
        &["--plugin", "banner=false"],
        "1|gold|home|walk",
    );
    assert!(
        ran.stderr.contains("Banner failed: `false` failed"),
        "{ran:?}"
    );
    assert!(ran.stdout.contains("Mind the guy ropes."), "{ran:?}");
}

#[test]
fn the_configuration_names_programs_from_its_own_folder_and_the_command_line_comes_first() {
    let home = fairground();
    home.write(
        "mine/config.yaml",
        "programs:\n  bridge:\n    fair/minigame: ./game\n",
    );
    script(&home, "mine/game", &answer("gold"));
    script(&home, "game", &answer("fail"));
    let config = ["--config", "mine/config.yaml"];
    assert_in_order(&play(&home, &config, "").stdout, &["The goose is yours."]);
    assert_in_order(
        &play(&home, &[config, GAME].concat(), "").stdout,
        &["The peg wins again."],
    );
}

#[test]
fn an_option_for_a_call_that_the_story_lacks_is_pointed_out() {
    let home = fairground();
    for (option, warning) in [
        (
            ["--bridge", "minigam=true"],
            "no such bridge; did you mean `minigame`?",
        ),
        (["--bridge", "other/minigame=true"], "no such bridge"),
        (
            ["--plugin", "minigame=true"],
            "use --bridge for the bridge `fair/minigame`",
        ),
    ] {
        let ran = play(&home, &option, "");
        assert!(
            ran.stderr.contains(warning) && ran.stdout.contains("Score (a whole number)"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_command_that_cannot_be_understood_is_bad_usage() {
    for (option, why) in [
        ("minigame", "TAG=COMMAND"),
        ("minigame=a | b", "needs a shell"),
        ("minigame='a", "quote"),
    ] {
        let ran = play(&fairground(), &["--bridge", option], "");
        assert!(ran.status == Some(2) && ran.stderr.contains(why), "{ran:?}");
    }
}

#[test]
fn a_crash_or_a_bad_answer_says_why_and_changes_nothing() {
    let coins = r#""writes": {"state": [{"path": "run.coins", "value": 12}]}"#;
    let fields = r#""fields": {"score": 1, "rank": "gold"}"#;
    let home = fairground();
    for (body, why) in [
        (format!("{}; exit 3", answer("gold")), "exit status: 3"),
        ("kill -KILL $$".into(), "SIGKILL"),
        ("true".into(), "gave no answer"),
        ("echo gold".into(), "did not answer with"),
        ("yes".into(), "more than the limit"),
        (answer("platinum"), "platinum"),
        (
            format!(r#"echo '{{"fields": {{"score": "many", "rank": "gold"}}, {coins}}}'"#),
            "score",
        ),
        (
            format!(r#"echo '{{"fields": {{"score": 1}}, {coins}}}'"#),
            "rank",
        ),
        (
            format!(
                r#"echo '{{{fields}, "writes": {{"state": [{{"path": "run.geese", "value": 1}}]}}}}'"#
            ),
            "run.geese",
        ),
        (
            format!(r#"printf %s '{{{fields}, "\u001b[2J": 1}}'"#),
            "unknown field",
        ),
    ] {
        script(&home, "game", &body);
        let ran = play(&home, &GAME, "answer by hand|4|fail");
        let parts = [
            "gave no answer",
            why,
            "Nothing has changed.",
            "Try again",
            "Score 4, tries 1, ribbons 0, coins 0.",
        ];
        assert_in_order(&ran.stdout, &parts);
        assert!(!ran.stdout.contains('\x1b'));
    }
    let ran = play(&home, &["--bridge", "minigame=./missing"], "");
    assert_in_order(&ran.stdout, &["`./missing` could not be run"]);
    assert_eq!(ran.status, Some(1));
}

#[test]
fn trying_again_runs_the_program_again() {
    let home = fairground();
    script(
        &home,
        "game",
        &format!(
            "test -e tried || {{ touch tried; exit 1; }}; {}",
            answer("gold")
        ),
    );
    assert_in_order(
        &play(&home, &GAME, "try again").stdout,
        &["Nothing has changed.", "Score 70, tries 1"],
    );
}

#[test]
fn a_load_never_calls_out_again() {
    let home = fairground();
    script(
        &home,
        "game",
        &format!("echo game >> calls; {}", answer("gold")),
    );
    script(&home, "banner", "echo banner >> calls");
    let options = [
        &GAME[..],
        &["--plugin", "banner=./banner", "--data-dir", "data"],
    ]
    .concat();
    play(&home, &options, "save 1|stay|rollback");
    let ran = home.run(&[&["story"], &options[..]].concat(), "load 1\nwalk\n");
    assert_in_order(&ran.stdout, &["Mind the guy ropes."]);
    assert_eq!(home.read("calls"), "game\nbanner\n");
}

#[test]
fn a_program_may_leave_something_running_that_holds_its_output_open() {
    let home = fairground();
    script(
        &home,
        "game",
        &format!(
            "(while test -e game; do sleep 0.1; done) 2>&- & {}",
            answer("gold")
        ),
    );
    assert_in_order(&play(&home, &GAME, "").stdout, &["The goose is yours."]);
}

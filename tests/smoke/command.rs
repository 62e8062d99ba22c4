//! The report in words, the options, and the terminal.

use crate::support::assert_in_order;
use crate::support::tale::Tale;
use crate::{COUNTER, CRASH, branch, report_on};

fn faulty() -> Tale {
    let options = [
        ("left", CRASH),
        ("up when=\"run.n > 0\"", "@narrator: \u{1b}[2J\u{9b}wings"),
        ("right", "@narrator: fine"),
    ];
    Tale::new(COUNTER).scene("road", "", &branch("fork", &options))
}

#[test]
fn the_report_gives_coverage_then_what_is_missing_then_the_failures() {
    let ran = faulty()
        .home
        .run(&["smoke", "tale", "--runs", "20", "--out", "found"], "");
    let parts = [
        "20 runs showed",
        "Lines    1 of 2   50.0%",
        "Never reached",
        "Go up",
        "road.lute:9: halt:",
        "New game > fork: left",
    ];
    assert_in_order(
        &ran.stdout,
        &[&parts[..], &["halt-1.play.yaml", "1 failure."]].concat(),
    );
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(1), ""));
}

#[test]
fn no_control_character_of_the_story_is_printed_in_either_form() {
    for form in ["--json", "--seed=1"] {
        let printed = faulty()
            .home
            .run(&["smoke", "tale", "--runs", "9", form], "")
            .stdout;
        assert!(
            printed.contains("wings") && !printed.contains(['\u{1b}', '\u{9b}']),
            "{printed:?}"
        );
    }
}

#[test]
fn a_script_that_the_author_has_changed_is_not_overwritten() {
    let home = faulty().home;
    let script = || {
        report_on(&home, "tale", &["--runs", "9", "--out", "found"])["failures"][0]["script"].take()
    };
    let first = script();
    assert_eq!(script(), first);
    home.write(first.as_str().unwrap(), "# mine");
    assert_ne!(script(), first);
    assert_eq!(home.read(first.as_str().unwrap()), "# mine");
}

#[test]
fn it_stops_by_itself_long_before_a_large_number_of_runs() {
    let report = report_on(
        &Tale::new("").line("only", "").home,
        "tale",
        &["--runs", "1000000"],
    );
    assert!(report["runs"].as_u64().unwrap() < 1000);
    assert_eq!(report["lines"], report["runs"]);
}

#[test]
fn a_story_that_does_not_load_is_status_two() {
    let ran = Tale::new("")
        .scene("road", "", "<branch")
        .home
        .run(&["smoke", "tale"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
    assert!(ran.stderr.contains("road.lute:7"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_terminal_is_shown_progress_which_the_report_replaces() {
    let home = faulty().home;
    let command = crate::pty::lute_tui(
        home.path(),
        ["smoke", home.join("tale").to_str().unwrap(), "--runs", "50"],
    );
    let mut terminal = crate::pty::Pty::spawn(command, 120, 40);
    assert_eq!(terminal.wait_for_exit(), 1);
    assert!(String::from_utf8_lossy(terminal.received()).contains("Exploring"));
    assert!(
        terminal.text().starts_with("50 runs showed"),
        "{}",
        terminal.text()
    );
}

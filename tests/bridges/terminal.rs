//! Programs that play on the terminal, which both presenters hand over and take back.

use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::pty::{CTRL_C, CTRL_Z, ENTER, Pty};
use crate::support::{BINARY, Folder, wait_until};
use crate::{answer, fairground, on_terminal, script};

/// Asks for a rank on the terminal, and answers with it.
const ASKS: &str = r#"echo $$ > pid; printf 'Rank, please? ' > /dev/tty; read rank < /dev/tty
echo "{\"fields\": {\"score\": 70, \"rank\": \"$rank\"}}""#;

/// Runs `test` in the full screen and in plain mode, with `command` just started.
fn in_both_presenters(command: &str, body: &str, test: impl Fn(&Folder, Pty, bool)) {
    for (presenter, is_plain) in [("--no-plain", false), ("--plain", true)] {
        let home = fairground();
        script(&home, "game", body);
        let mut terminal = on_terminal(
            &home,
            &[presenter, "--bridge", &format!("minigame={command}")],
        );
        terminal.press(ENTER);
        test(&home, terminal, is_plain);
    }
}

fn quit(mut terminal: Pty) {
    terminal.press(CTRL_C);
    assert_eq!(terminal.wait_for_exit(), 0);
    assert!(terminal.is_restored());
}

#[test]
fn a_program_has_the_terminal_as_a_shell_would_give_it() {
    in_both_presenters("./game", ASKS, |_, mut terminal, is_plain| {
        terminal.wait_for("Rank, please?");
        assert!(terminal.is_restored());
        terminal.press(CTRL_Z);
        terminal.press("gold\r");
        terminal.wait_for("The goose is yours.");
        assert_eq!(terminal.screen().alternate_screen(), !is_plain);
        terminal.press(ENTER);
        terminal.wait_for("Score 70");
        quit(terminal);
    });
}

#[test]
fn control_c_ends_the_program_and_not_the_player() {
    in_both_presenters("./game", ASKS, |_, mut terminal, is_plain| {
        terminal.wait_for("Rank, please?");
        terminal.press(CTRL_C);
        terminal.wait_for("Try again");
        terminal.press(if is_plain { "1\r" } else { ENTER });
        terminal.wait_until("it asks again", |terminal| {
            terminal.text().matches("Rank, please?").count() == 2
        });
        terminal.send("bronze\r");
        terminal.wait_for("Have a toffee.");
        quit(terminal);
    });
}

#[test]
fn the_terminal_is_put_right_after_a_program_that_crashes_in_raw_mode() {
    let body =
        r"stty raw -echo < /dev/tty; printf '\033[?1049h\033[?25l' > /dev/tty; kill -KILL $$";
    in_both_presenters("./game", body, |_, mut terminal, _| {
        terminal.wait_for("Answer by hand");
        terminal.press("quit\r");
        terminal.wait_for_exit();
        assert!(terminal.is_restored());
    });
}

#[test]
fn a_player_that_is_told_to_stop_takes_its_program_with_it() {
    in_both_presenters("./game", ASKS, |home, mut terminal, _| {
        terminal.wait_for("Rank, please?");
        let pid = |id: &str| Pid::from_raw(id.trim().parse().unwrap()).unwrap();
        kill_process(pid(&terminal.process_id().to_string()), Signal::TERM).unwrap();
        terminal.wait_for_exit();
        assert!(terminal.is_restored());
        wait_until("the program is gone", || {
            test_kill_process(pid(&home.read("pid"))).is_err()
        });
    });
}

#[test]
fn a_plugin_program_runs_while_skipping() {
    let home = fairground();
    script(&home, "game", &answer("gold"));
    let mut terminal = on_terminal(
        &home,
        &[
            "--plain",
            "--bridge",
            "minigame=./game",
            "--plugin",
            "banner=touch hung",
        ],
    );
    terminal.press(ENTER);
    terminal.wait_for("The goose is yours.");
    terminal.press("set skip all\rskip\r");
    terminal.wait_for("Walk home");
    assert!(home.join("hung").exists() && terminal.text().contains("Skipped 1 line."));
}

/// `cargo test` builds the examples, but not when it is asked for these tests alone.
fn example_minigame() -> PathBuf {
    let built = Path::new(BINARY).with_file_name("examples/minigame");
    if !built.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--example", "minigame"])
            .args(cfg!(not(debug_assertions)).then_some("--release"));
        assert!(
            cargo
                .current_dir(env!("CARGO_MANIFEST_DIR"))
                .status()
                .unwrap()
                .success()
        );
    }
    built
}

#[test]
fn the_example_minigame_is_played_with_three_taps() {
    let game = format!("'{}'", example_minigame().display());
    in_both_presenters(&game, "", |_, mut terminal, _| {
        terminal.wait_for("Space starts");
        terminal.advance_to("Stroke 3");
        let remarks = crate::RANKS.map(|(_, remark, _)| remark);
        terminal.wait_until("a remark", |terminal| {
            remarks
                .iter()
                .any(|remark| terminal.text().contains(remark))
        });
        quit(terminal);
    });
}

#[test]
fn the_script_in_the_manual_works() {
    let manual = include_str!("../../docs/bridges.md");
    let body = manual
        .split("#!/bin/sh")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    in_both_presenters("./game", body, |_, mut terminal, _| {
        terminal.wait_for("How many rings landed?");
        terminal.press("3\r");
        terminal.wait_for("The goose is yours.");
        terminal.press(ENTER);
        terminal.wait_for("Score 3, tries 1, ribbons 2, coins 5.");
    });
}

//! `--speak`, heard by stand-ins for the speech programs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::play_in;
use crate::pty::{self, Pty};
use crate::support::ferry::{CROSSING, ferry};
use crate::support::{Folder, assert_in_order, wait_until};

const HOSTILE: &str = "--help $(touch ran); `touch ran`";

fn hostile_ferry() -> Folder {
    let home = ferry();
    home.write(
        "ferry/crossing.lute",
        CROSSING.replace("The last ferry is still tied up.", HOSTILE),
    );
    home
}

fn install(home: &Folder, name: &str, script: &str) {
    let file = home.write(name, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_configured_program_gets_every_line_as_data() {
    let home = hostile_ferry();
    home.write("config.yaml", "speech: sh -c 'cat >> heard'");
    let transcript = play_in(&home, &["ferry", "--speak", "--config", "config.yaml"], "1");
    assert_eq!(home.read("heard"), transcript.replace("> 1\n", ""));
    assert!(transcript.contains(HOSTILE) && !home.join("ran").exists());
}

#[test]
fn speech_dispatcher_gets_the_text_after_its_options_end() {
    let home = hostile_ferry();
    install(
        &home,
        "bin/spd-say",
        r#"printf '[%s]' "$@" >> "$HOME/heard""#,
    );
    let mut command = home.command();
    command
        .args(["ferry", "--speak", "--no-audio"])
        .env("PATH", home.join("bin"));
    assert_cmd::Command::from_std(command)
        .write_stdin("1\n")
        .assert()
        .success();
    assert!(
        home.read("heard")
            .contains(&format!("[--wait][--][{HOSTILE}]"))
    );
}

#[test]
fn going_on_stops_the_speech() {
    let home = ferry();
    install(
        &home,
        "speak",
        "cat >> heard; echo $$ > pid; exec sleep 600",
    );
    home.write("config.yaml", "speech: ./speak");
    let mut command = pty::lute_tui(
        home.path(),
        ["ferry", "--speak", "--no-audio", "--config", "config.yaml"],
    );
    command.cwd(home.path());
    let mut terminal = Pty::spawn(command, 100, 50);
    let speaker = || {
        fs::read_to_string(home.join("pid"))
            .ok()?
            .trim()
            .parse()
            .ok()
            .and_then(rustix::process::Pid::from_raw)
    };
    let is_gone = |pid| rustix::process::test_kill_process(pid).is_err();
    wait_until("the title is spoken", || speaker().is_some());
    let first = speaker().unwrap();
    terminal.send("1\n");
    wait_until("the story is spoken", || {
        speaker().is_some_and(|pid| pid != first)
    });
    wait_until("the title's speaker is gone", || is_gone(first));
    assert!(!home.read("heard").contains("New game"));
    terminal.send("quit\n");
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[test]
fn a_failing_program_is_reported_once_and_the_story_goes_on() {
    let home = ferry();
    home.write("config.yaml", "speech: no-such-voice");
    let ran = home.run(
        &["ferry", "--speak", "--no-audio", "--config", "config.yaml"],
        "1\n4\n",
    );
    assert_eq!(ran.stderr.matches("no-such-voice").count(), 1, "{ran:?}");
    assert_in_order(&ran.stdout, &["One coin", "Mind the paint."]);
}

#[test]
fn with_no_speech_program_the_player_says_what_to_install() {
    let home = ferry();
    let output = home
        .command()
        .args(["ferry", "--speak"])
        .env("PATH", "")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("espeak-ng"));
}

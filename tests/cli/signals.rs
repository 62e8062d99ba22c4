//! Ctrl-C, signals and lost terminals.

use std::io::{BufRead, BufReader, Write};

use portable_pty::{PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::faults::{FERRY, Running, assert_resumes_at};
use crate::support::ferry::ferry;
use crate::support::wait_until;
use crate::{on_terminal, play, pty, story_folder};

#[test]
fn a_signal_keeps_the_place_in_both_presenters() {
    // `None` is the Ctrl-C key.
    for signal in [
        None,
        Some(Signal::INT),
        Some(Signal::TERM),
        Some(Signal::HUP),
    ] {
        for presenter in ["--plain", "--no-plain"] {
            let home = ferry();
            play(&home, FERRY, "set pace line|1");
            let mut terminal = on_terminal(&home, &format!("{FERRY} {presenter}"));
            terminal.wait_for("Continue");
            if presenter == "--plain" {
                terminal.send("continue\n\n");
                terminal.wait_for("One coin");
            } else {
                terminal.press(pty::ENTER);
                terminal.advance_to("One coin");
            }
            let pid = Pid::from_raw(terminal.process_id().cast_signed()).unwrap();
            match signal {
                Some(signal) => kill_process(pid, signal).unwrap(),
                None => terminal.send(pty::CTRL_C),
            }
            assert_eq!(terminal.wait_for_exit(), 0);
            assert!(terminal.is_restored());
            assert!(
                play(&home, FERRY, "continue")
                    .stdout
                    .ends_with("One coin, or you row.\n")
            );
        }
    }
}

#[test]
fn the_player_keeps_the_place_and_leaves_when_its_terminal_closes() {
    // Without a controlling terminal there is no SIGHUP, only failing reads and writes.
    for (presenter, gets_hangup) in [
        ("--plain", true),
        ("--plain", false),
        ("--no-plain", true),
        ("--no-plain", false),
    ] {
        let home = ferry();
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = pty::lute_tui(
            home.path(),
            FERRY.split(' ').chain([presenter, "--no-audio"]),
        );
        command.cwd(home.path());
        command.set_controlling_tty(gets_hangup);
        let mut player = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut screen = BufReader::new(pair.master.try_clone_reader().unwrap()).split(b'e');
        let mut see = |ending: &[u8]| assert!(screen.any(|part| part.unwrap().ends_with(ending)));
        see(b"gam");
        let mut keyboard = pair.master.take_writer().unwrap();
        keyboard
            .write_all(if presenter == "--plain" { b"1\n" } else { b"1" })
            .unwrap();
        wait_until("the story starts", || {
            home.join("data/stories").exists()
                && story_folder(&home).join("save-auto.json").exists()
        });
        drop((screen, pair.master, keyboard));
        wait_until("the player leaves", || player.try_wait().unwrap().is_some());
        assert_resumes_at(&home, "continue", "What do you do?");
    }
}

#[test]
fn a_signal_keeps_the_place_while_nobody_reads_the_output() {
    let home = ferry();
    let mut player = Running::start(&home);
    // Far more than a pipe holds.
    player.answer(
        &format!("set pace line|1|{}", "|help".repeat(2000)),
        "One coin",
    );
    let pid = Pid::from_child(&player.child);
    kill_process(pid, Signal::TERM).unwrap();
    assert!(player.child.wait().unwrap().success());
    assert!(
        play(&home, FERRY, "continue")
            .stdout
            .ends_with("One coin, or you row.\n")
    );
}

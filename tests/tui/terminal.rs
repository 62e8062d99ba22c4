//! The program in a pseudo-terminal: playing, leaving, and its manners towards the terminal.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::time::Duration;

use lute_tui::player::bindings::Bindings;
use lute_tui::tui::{Config, FullScreen, Options, Themes};
use portable_pty::{PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::pty::{self, CTRL_C, CTRL_Z, ENTER, ESC, Pty};
use crate::reader::ferry;
use crate::support::{BINARY, Folder, corpus, wait_until};

const QUIET: Duration = Duration::from_millis(700);

fn open(home: &Folder, story: &Path, options: &[&str]) -> Pty {
    let options = options.iter().map(OsStr::new);
    let arguments = [story.as_os_str(), "--no-audio".as_ref()]
        .into_iter()
        .chain(options);
    let mut pty = Pty::spawn(pty::lute_tui(home.path(), arguments), 80, 24);
    pty.wait_for("Quit");
    pty
}

/// The ferry, at its first line.
fn start(home: &Folder, options: &[&str]) -> Pty {
    let mut pty = open(home, &ferry(), options);
    pty.send(ENTER);
    pty.wait_for("come up again. ▾");
    pty
}

/// Reads on to a menu with `label` in it, and picks that by its number.
#[track_caller]
fn choose(pty: &mut Pty, label: &str) {
    let label = format!("  {label}");
    pty.advance_to(&label);
    let text = pty.text();
    let (before, _) = text.rsplit_once(&label).unwrap();
    pty.send(&before.chars().last().unwrap().to_string());
    pty.wait_until("the menu to go", |pty| pty.text() != text);
}

fn signal(pty: &Pty, signal: Signal) {
    kill_process(
        Pid::from_raw(pty.process_id().cast_signed()).unwrap(),
        signal,
    )
    .unwrap();
}

#[track_caller]
fn assert_leaves_cleanly(mut pty: Pty) {
    assert_eq!(pty.wait_for_exit(), 0);
    assert!(pty.is_restored());
    assert_eq!(pty.text().trim(), "");
}

#[test]
fn the_demo_plays_to_an_ending() {
    let home = Folder::empty();
    let mut pty = open(
        &home,
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("demo"),
        &[],
    );
    pty.wait_for("The Third Stroke");
    pty.wait_for("▄");
    pty.send(ENTER);
    let reached_the_end = |pty: &Pty| pty.text().contains("Title screen");
    for _ in 0..2000 {
        if reached_the_end(&pty) {
            break;
        }
        // The last option of every menu in the demo leads on.
        let text = pty.text();
        let keys = match (text.contains("Enter Choose"), text.contains("Enter Answer")) {
            (true, _) => (1..=9)
                .rfind(|digit| text.contains(&format!(" {digit}  ")))
                .unwrap_or(1)
                .to_string(),
            (_, true) => format!("\x155{ENTER}"),
            _ => " ".to_owned(),
        };
        pty.send(&keys);
        pty.wait_until("a change", |pty| pty.text() != text);
        pty.watch(Duration::from_millis(30));
    }
    pty.wait_for("Title screen");
    pty.send("q");
    assert_leaves_cleanly(pty);
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn quayside_plays_to_both_of_its_endings() {
    let home = Folder::empty();
    let mut pty = open(&home, &corpus("docs/examples/quayside"), &[]);
    for (option, ending) in [
        ("Restore it", "The Hall Opens"),
        ("Let the building rest", "A Gentle Closing"),
    ] {
        for label in ["New game", "Visit: Square", option] {
            choose(&mut pty, label);
        }
        pty.advance_to(ending);
    }
    pty.send("q");
    assert_leaves_cleanly(pty);
}

#[test]
fn quitting_keeps_the_place_and_a_save_keeps_another() {
    let home = Folder::empty();
    let mut pty = start(&home, &[]);
    pty.send("w");
    pty.wait_for("Slot 1");
    pty.send(ENTER);
    pty.wait_for("Saved");
    pty.advance_to("Honk.");
    pty.send("q");
    assert_leaves_cleanly(pty);

    let mut pty = open(&home, &ferry(), &[]);
    pty.wait_for("1  Continue");
    pty.send(ENTER);
    pty.wait_for("Honk. ▾");
    pty.send("l");
    pty.wait_for("Slot 1");
    pty.send("\x1b[F\r");
    pty.wait_for("come up again. ▾");
    assert!(!pty.text().contains("Honk."));
}

#[test]
fn ctrl_c_and_signals_leave_the_terminal_as_it_was() {
    for stop in [
        None,
        Some(Signal::TERM),
        Some(Signal::INT),
        Some(Signal::HUP),
    ] {
        let home = Folder::empty();
        let mut pty = start(&home, &[]);
        pty.send(ESC);
        pty.wait_for("Resume");
        match stop {
            Some(stop) => signal(&pty, stop),
            None => pty.send(CTRL_C),
        }
        assert_leaves_cleanly(pty);
        open(&home, &ferry(), &[]).wait_for("Continue");
    }
}

#[test]
fn an_error_after_the_screen_opened_is_printed_on_the_restored_terminal() {
    let home = Folder::empty();
    let mut pty = Pty::spawn(
        pty::lute_tui(home.path(), ["--demo", "--no-audio", "--locale", "xx"]),
        80,
        24,
    );
    assert_eq!(pty.wait_for_exit(), 2);
    assert!(pty.is_restored());
    pty.wait_for("ja");
}

#[test]
fn a_resize_lays_the_line_out_again() {
    let home = Folder::empty();
    let mut pty = start(&home, &[]);
    pty.resize(40, 12);
    pty.wait_for("\n  does not come up again. ▾");
    pty.resize(12, 4);
    pty.wait_for("larger");
    pty.resize(300, 80);
    pty.wait_for("river and does not come up again. ▾");
    pty.wait_until("the key bar on the last row", |pty| {
        pty.text()
            .lines()
            .nth(79)
            .is_some_and(|row| row.contains("Menu"))
    });
}

#[test]
fn ctrl_l_draws_everything_again() {
    let home = Folder::empty();
    let mut pty = start(&home, &[]);
    let before = pty.received().len();
    pty.send("\x0c");
    pty.wait_until("the line again", |pty| {
        String::from_utf8_lossy(&pty.received()[before..]).contains("come up again")
    });
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let home = Folder::empty();
    let mut shell = pty::command("sh", home.path());
    shell.arg("-i");
    shell.env("PLAYER", BINARY);
    shell.env("STORY", ferry());
    let mut pty = Pty::spawn(shell, 80, 24);
    pty.send("\"$PLAYER\" --no-audio \"$STORY\"\r");
    pty.wait_for("New game");
    pty.send(ENTER);
    pty.wait_for("come up again. ▾");
    pty.send(CTRL_Z);
    pty.wait_for("Stopped");
    assert!(!pty.screen().alternate_screen() && !pty.screen().hide_cursor());
    pty.send("fg\r");
    pty.wait_for("come up again. ▾");
    pty.advance_to("no refunds");
    pty.send(CTRL_C);
    pty.wait_until("the shell", |pty| !pty.screen().alternate_screen());
}

#[test]
fn waiting_for_the_reader_costs_no_bytes_and_no_wake_ups() {
    let home = Folder::empty();
    let mut pty = start(&home, &[]);
    for text in ["come up again. ▾", "The other oar"] {
        pty.advance_to(text);
        // The profile is written a moment after the last line, so quiet is waited for, not assumed.
        let is_quiet = (0..40).any(|_| {
            let before = wake_ups(pty.process_id());
            pty.watch(QUIET * 2) == 0 && wake_ups(pty.process_id()) == before
        });
        assert!(is_quiet);
    }
}

/// Each thread's count of context switches, where the system keeps one.
fn wake_ups(process: u32) -> Vec<String> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let statuses: String = threads
        .filter_map(|thread| std::fs::read_to_string(thread.path().join("status")).ok())
        .collect();
    statuses
        .lines()
        .filter(|line| line.contains("ctxt_switches"))
        .map(str::to_owned)
        .collect()
}

#[test]
fn frames_do_not_queue_up_on_a_link_that_has_stalled() {
    const RECEIPT_REQUEST: &str = "\x1b[5n";
    let requests = |pty: &Pty| {
        String::from_utf8_lossy(pty.received())
            .matches(RECEIPT_REQUEST)
            .count()
    };
    let home = Folder::empty();
    let mut pty = open(&home, &ferry(), &[]);
    pty.wait_until("the first request for a receipt", |pty| requests(pty) == 1);
    // This terminal answers once and then no more, while some sixty letters are typed.
    pty.send("\x1b[0n\r");
    pty.wait_for("come up again. ▾");
    assert!(
        (2..=9).contains(&requests(&pty)),
        "{} frames were sent",
        requests(&pty)
    );
}

#[test]
fn a_program_has_the_terminal_while_it_answers_a_bridge() {
    let home = Folder::with(&[(
        "oars.sh",
        "printf 'How many strokes? ' >/dev/tty\nread count </dev/tty\n\
         echo \"{\\\"fields\\\": {\\\"strokes\\\": $count, \\\"wet\\\": false}}\"\n",
    )]);
    let mut pty = start(
        &home,
        &[
            "--bridge",
            &format!("row=sh '{}'", home.join("oars.sh").display()),
        ],
    );
    choose(&mut pty, "Nothing, for now");
    choose(&mut pty, "Visit: Boat");
    pty.wait_for("I supervise. ▾");
    pty.send(" ");
    pty.wait_for("How many strokes?");
    assert!(pty.is_restored());
    pty.send("41\r");
    pty.wait_for("41 strokes.");
    assert!(pty.screen().alternate_screen());
}

#[test]
fn the_title_says_first_how_to_reach_plain_mode() {
    let home = Folder::empty();
    let mut pty = open(&home, &ferry(), &[]);
    assert!(
        pty.text()
            .trim_start()
            .starts_with("Screen reader: press P for plain mode")
    );
    pty.send("p");
    pty.wait_until("plain mode", |pty| {
        pty.is_restored() && pty.text().contains("New game")
    });
}

#[test]
fn no_color_and_a_config_with_a_bom_are_obeyed() {
    let home = Folder::with(&[("config.yaml", "\u{feff}mouse: false\r\nkeys:\r\n  help: x")]);
    let mut command = pty::lute_tui(home.path(), ["--demo", "--no-audio", "--config"]);
    command.arg(home.join("config.yaml"));
    command.env("NO_COLOR", "1");
    let mut pty = Pty::spawn(command, 80, 24);
    pty.wait_for("X Help");
    assert_eq!(
        pty.screen().mouse_protocol_mode(),
        vt100::MouseProtocolMode::None
    );
    let mut cells = (0..24 * 80).filter_map(|at| pty.screen().cell(at / 80, at % 80));
    assert!(
        cells.all(|cell| (cell.fgcolor(), cell.bgcolor())
            == (vt100::Color::Default, vt100::Color::Default))
    );
}

/// Runs itself in a terminal, where it opens the full screen and panics.
#[test]
fn a_panic_is_printed_on_the_restored_terminal() {
    const INSIDE: &str = "LUTE_TUI_TEST_PANICS";
    if std::env::var_os(INSIDE).is_some() {
        let options = Options {
            config: Config::default(),
            themes: Themes::load(None),
            bindings: &Bindings::default(),
            assets: ferry(),
        };
        let _screen = FullScreen::open(options).unwrap();
        panic!("the oar snapped");
    }
    let home = Folder::empty();
    let mut command = pty::command(std::env::current_exe().unwrap(), home.path());
    command.args(["--nocapture", "a_panic_is_printed_on_the_restored_terminal"]);
    command.env(INSIDE, "1");
    let mut pty = Pty::spawn(command, 80, 40);
    assert_eq!(pty.wait_for_exit(), 101);
    assert!(pty.is_restored());
    pty.wait_for("the oar snapped");
}

#[test]
fn the_program_ends_when_its_terminal_goes_even_without_a_signal() {
    for is_signalled in [true, false] {
        let home = Folder::empty();
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = pty::lute_tui(home.path(), [ferry().as_os_str(), "--no-audio".as_ref()]);
        command.set_controlling_tty(is_signalled);
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = BufReader::new(pair.master.try_clone_reader().unwrap());
        let mut keyboard = pair.master.take_writer().unwrap();
        // Only the title has a Q, and only the first line a w after it.
        output.skip_until(b'Q').unwrap();
        keyboard.write_all(b"1").unwrap();
        output.skip_until(b'w').unwrap();
        drop((output, keyboard, pair.master));
        wait_until("the program ends", || child.try_wait().unwrap().is_some());
        open(&home, &ferry(), &[]).wait_for("Continue");
    }
}

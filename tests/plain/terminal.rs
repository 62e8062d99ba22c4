//! Plain mode on a terminal: how it is chosen, and how a person paces it.

use crate::pty::{self, Pty};
use crate::support::Folder;
use crate::support::ferry::ferry;

const TITLE_HINT: &str = "1. New game";

/// The ferry story on a terminal.
pub fn start(home: &Folder, options: &[&str], environment: &[(&str, &str)]) -> Pty {
    let mut command = pty::lute_tui(home.path(), [&["ferry", "--no-audio"], options].concat());
    command.cwd(home.path());
    for (name, value) in environment {
        command.env(name, value);
    }
    Pty::spawn(command, 100, 60)
}

/// Whether the player comes up in plain mode.
fn is_plain(mut terminal: Pty) -> bool {
    terminal.wait_for("New game");
    !terminal.received().contains(&0x1b)
}

#[test]
fn a_flag_the_environment_or_a_dumb_terminal_chooses_plain_mode() {
    let home = ferry();
    assert!(is_plain(start(&home, &["--plain"], &[])));
    assert!(is_plain(start(&home, &[], &[("ACCESSIBLE", "1")])));
    assert!(is_plain(start(&home, &[], &[("TERM", "dumb")])));
    assert!(!is_plain(start(&home, &[], &[("ACCESSIBLE", "0")])));
}

#[test]
fn switching_keeps_the_line_and_is_remembered() {
    let home = ferry();
    let mut terminal = start(&home, &[], &[]);
    terminal.wait_for("New game");
    terminal.press(pty::ENTER);
    terminal.advance_to("One coin");
    terminal.send("p");
    terminal.wait_until("the line in plain mode", |pty| {
        pty.is_restored() && pty.text().contains("Ida: One coin, or you row.")
    });
    terminal.send("set plain off\n");
    terminal.wait_until("the line in the full screen", |pty| {
        pty.screen().alternate_screen() && pty.text().contains("One coin")
    });
    terminal.send("p");
    terminal.wait_until("plain mode again", Pty::is_restored);
    terminal.send("quit\n");
    assert_eq!(terminal.wait_for_exit(), 0);

    assert!(is_plain(start(&home, &[], &[])));
    assert!(!is_plain(start(&home, &["--no-plain"], &[])));
}

#[test]
fn a_person_gets_one_line_for_each_enter() {
    let home = ferry();
    let mut terminal = start(&home, &["--plain"], &[]);
    terminal.wait_for(TITLE_HINT);
    terminal.send("1\nhistroy\n");
    terminal.wait_for("Did you mean history?");
    assert!(terminal.text().contains("still tied up") && !terminal.text().contains("One coin"));
    terminal.send("\n");
    terminal.wait_for("Ida: One coin, or you row.");
    terminal.send("\x04");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert!(!terminal.text().contains("I have no coin"));
    assert!(
        terminal
            .received()
            .iter()
            .all(|&byte| byte != 0x1b && byte.is_ascii())
    );
}

#[test]
fn auto_mode_and_a_countdown_go_on_with_nothing_typed() {
    let home = ferry();
    let mut terminal = start(&home, &["--plain"], &[]);
    terminal.send("set delay 0\nset timed-choices timed\n1\nauto\n");
    terminal.wait_for("Choose 1 to 4.");
    terminal.send("4\n");
    terminal.wait_for("The wash soaks you.");
    assert_eq!(terminal.text().matches("You have 1 second.").count(), 1);
}

//! Keys, the mouse, and the guard against picking by accident.

use std::time::Duration;

use lute_tui::intake::parse_yaml;
use lute_tui::player::Waiting;

use crate::pty::{DOWN, ENTER, ESC, UP};
use crate::reader::{Reader, Setup};
use crate::support::Folder;

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// A reader at the last line before the hub.
async fn before_the_hub() -> Reader {
    let reader = Setup::default().start().await;
    reader.read_to("Ignore him").await;
    reader.wait(ms(2000)).await;
    reader
}

async fn at_the_hub(setup: Setup) -> Reader {
    let reader = setup.start().await;
    reader.read_to("The other oar").await;
    reader
}

#[tokio::test(start_paused = true)]
async fn a_doubled_enter_picks_nothing_and_a_later_one_does() {
    let reader = before_the_hub().await;
    reader.send(ENTER).await;
    reader.wait(ms(150)).await;
    reader.send(ENTER).await;
    reader.wait(ms(500)).await;
    assert_eq!(reader.player.view().waiting, Waiting::Choice);
    reader.send(ENTER).await;
    reader.wait(ms(200)).await;
    reader.sees("It retired.");
}

#[tokio::test(start_paused = true)]
async fn a_held_enter_picks_nothing_whatever_the_repeat_delay() {
    for delay in [200, 500, 900] {
        let reader = before_the_hub().await;
        reader.send(ENTER).await;
        reader.wait(ms(delay)).await;
        for _ in 0..40 {
            reader.send(ENTER).await;
            reader.wait(ms(35)).await;
        }
        reader.wait(ms(500)).await;
        assert_eq!(reader.player.view().waiting, Waiting::Choice);
        reader.sees_no("It retired.");
    }
}

#[tokio::test(start_paused = true)]
async fn the_cursor_rests_on_the_selection_as_it_moves() {
    let reader = at_the_hub(Setup::default()).await;
    for (key, label) in [
        ("j", "Paying"),
        (DOWN, "Nothing"),
        (DOWN, "The other oar"),
        (UP, "Nothing"),
        ("k", "Paying"),
    ] {
        reader.send(key).await;
        assert_eq!(
            reader.frame().cursor.map(|at| at.y),
            Some(reader.find(label).y)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_closed_option_cannot_be_picked_by_any_means() {
    let reader = at_the_hub(Setup::default()).await;
    reader.press("2").await;
    reader.press(ENTER).await;
    reader.pick("Paying").await;
    assert_eq!(reader.player.view().waiting, Waiting::Choice);
    reader.sees_no("Gladly.");
}

#[tokio::test(start_paused = true)]
async fn the_mouse_advances_scrolls_back_and_presses_the_key_bar() {
    let reader = Setup::default().start().await;
    reader.pick("The road").await;
    reader.sees("no refunds");
    reader.press("\x1b[<64;5;5M").await;
    reader.sees("Search");
    reader.pick("Close").await;
    reader.pick("Menu").await;
    reader.sees("Resume");
}

#[tokio::test(start_paused = true)]
async fn a_timed_choice_runs_out_but_not_while_the_menu_is_open() {
    let reader = Setup::default().start().await;
    reader.enter_the_hut().await;
    reader.read_to("10 s left").await;
    reader.press(ESC).await;
    reader.wait(ms(60_000)).await;
    reader.press(ESC).await;
    reader.sees("9 s left");
    reader.wait(ms(10_000)).await;
    reader.sees("The goose brings it back.");
}

#[tokio::test(start_paused = true)]
async fn a_long_menu_scrolls_and_can_be_searched() {
    let option = |number| {
        format!(
            "<choice id=\"c{number}\" text=\"Door {number}.\">\n@narrator: Room {number}.\n</choice>\n"
        )
    };
    let options: String = (1..=300).map(option).collect();
    let folder = Folder::with(&[(
        "doors.lute",
        &format!(
            "---\nkind: scene\nid: doors\n---\n\n## Doors\n\n<branch id=\"door\">\n{options}</branch>\n"
        ),
    )]);
    let reader = Setup {
        story: folder.join("doors.lute"),
        ..Setup::sized((40, 12))
    }
    .start()
    .await;
    reader.sees_no("Door 300.");
    reader.press("\x1b[F").await;
    reader.sees("Door 300.");
    reader.press("/").await;
    reader.write("r 217").await;
    reader.sees("1 of 300");
    reader.press(ENTER).await;
    reader.sees("Room 217.");
}

#[tokio::test(start_paused = true)]
async fn overwriting_asks_first_and_enter_alone_says_no() {
    let reader = Setup::default().start().await;
    for key in ["w", ENTER, " ", "w", "\x1b[H", ENTER] {
        reader.press(key).await;
    }
    reader.sees("Overwrite slot 1?");
    reader.press(ENTER).await;
    reader.sees("The road goes down");
    for key in [ENTER, "y", "w"] {
        reader.press(key).await;
    }
    reader.sees("One boat");
    reader.sees_no("The road goes down");
}

#[tokio::test(start_paused = true)]
async fn a_text_field_takes_command_letters_pastes_and_edits() {
    let reader = Setup::default().start().await;
    reader.leave_the_jetty().await;
    reader.pick("Hut").await;
    reader.write("qsx").await;
    for key in ["\x7f", "\x1b[H", "\x1b[200~Zoë\x07\x1b[201~", ENTER] {
        reader.press(key).await;
    }
    reader.sees("you write Zoë\u{fffd}qs.");
}

#[tokio::test(start_paused = true)]
async fn a_remapped_key_replaces_the_default_and_shows_in_the_key_bar() {
    let config = parse_yaml("keys: { next: [x, ctrl-n], down: s }").unwrap();
    let reader = Setup {
        config,
        ..Setup::default()
    }
    .start()
    .await;
    reader.sees("X Next");
    reader.press(" ").await;
    reader.sees_no("no refunds");
    reader.press("\x0e").await;
    reader.sees("no refunds");
}

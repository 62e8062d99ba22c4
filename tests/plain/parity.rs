//! The two presenters tell one story and share its saves.

use std::fs;

use serde_json::Value;

use crate::pty::{self, Pty};
use crate::support::Folder;
use crate::support::ferry::ferry;
use crate::terminal::start;
use crate::{play_in, reply_to};

const LINES: [&str; 5] = [
    "The last ferry is still tied up.",
    "One coin, or you row.",
    "I have no coin.",
    "Mind the paint.",
    "Barge coming downstream.",
];

/// The quick save in `data`, without what depends on the time or on drawing.
fn quick_save(home: &Folder, data: &str) -> Value {
    let story = fs::read_dir(home.join(data).join("stories"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let mut save: Value =
        serde_json::from_slice(&fs::read(story.path().join("save-quick.json")).unwrap()).unwrap();
    for field in ["savedAt", "thumbnail"] {
        save.as_object_mut().unwrap().remove(field);
    }
    save
}

/// Reads each line of a plain `reply` off the full screen, then finds its menu there.
fn follow(screen: &mut Pty, reply: &str) -> usize {
    let mut matched = 0;
    for line in reply.lines() {
        if let Some(text) = LINES.iter().find(|text| line.ends_with(*text)) {
            screen.advance_to(text);
        } else if let Some((_, option)) = line
            .split_once(". ")
            .filter(|(number, _)| number.parse::<u8>().is_ok())
        {
            screen.advance_to(option.trim_end_matches(" (unavailable)"));
        } else {
            continue;
        }
        matched += 1;
    }
    matched
}

#[test]
fn the_same_choices_give_the_same_lines_menus_and_save() {
    let home = ferry();
    let transcript = play_in(&home, &["ferry", "--data-dir", "plain"], "1|4|quicksave");

    // The full screen would count the last choice down.
    play_in(
        &home,
        &["ferry", "--data-dir", "full"],
        "set timed-choices wait|set speed instant",
    );
    let mut screen = start(&home, &["--data-dir", "full"], &[]);
    screen.wait_for("New game");
    screen.press(pty::ENTER);
    screen.wait_for(LINES[0]);
    assert_eq!(follow(&mut screen, reply_to(&transcript, "1")), 3 + 4);
    screen.press("4");
    screen.wait_for(LINES[3]);
    assert_eq!(follow(&mut screen, reply_to(&transcript, "4")), 2 + 3);
    screen.send("c");
    screen.press(pty::CTRL_C);
    screen.wait_for_exit();

    let save = quick_save(&home, "full");
    assert_eq!(
        save["runtime"]["backlog"].as_array().unwrap().len(),
        LINES.len()
    );
    assert_eq!(save, quick_save(&home, "plain"));
    assert!(
        play_in(&home, &["ferry", "--data-dir", "full"], "load quick|1")
            .contains("The barge slides past.")
    );
}

#[test]
fn a_plain_save_opens_in_the_full_screen() {
    let home = ferry();
    play_in(&home, &["ferry", "--data-dir", "data"], "1|quicksave|4");
    let mut screen = start(&home, &["--data-dir", "data"], &[]);
    screen.wait_for("New game");
    screen.send("r");
    screen.wait_for("Settle at the oars");
}

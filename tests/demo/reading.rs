//! The demo as a reader meets it, from the copy that is built in.

use crate::support::{Folder, assert_in_order};

/// The way from a new game to the last choice, having learnt enough for any ending.
const TO_THE_SWITCH: &str =
    "visit the frame|let time|1|gold|visit number|1|1|3|let time|1|let time";

fn read(home: &Folder, options: &[&str], answers: &str) -> String {
    let ran = home.run(
        &[&["--demo", "--no-audio"], options].concat(),
        &(answers.replace('|', "\n") + "\n"),
    );
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
    ran.stdout
}

#[test]
fn each_ending_has_its_screen_and_is_remembered_in_the_next_sitting() {
    for (choice, ending, memory) in [
        (1, "Breakages", "I want to put a tie on."),
        (2, "A Call in Progress", "a handset in my drawer"),
        (3, "Precisely", "I don't know why I said that."),
    ] {
        let (home, saves) = (Folder::empty(), ["--data-dir", "saves"]);
        let first = read(&home, &saves, &format!("new|{TO_THE_SWITCH}|{choice}"));
        assert_in_order(
            &first,
            &[
                "went into insurance",
                "Line nine is still lit.",
                &format!("\n{ending}\n"),
            ],
        );
        assert_in_order(
            &read(&home, &saves, "new"),
            &["this exact rain before", memory],
        );
    }
}

#[test]
fn it_reads_in_japanese_from_start_to_end() {
    let transcript = read(
        &Folder::empty(),
        &["--locale", "ja"],
        &format!("new|{TO_THE_SWITCH}|2"),
    );
    assert_in_order(
        &transcript,
        &[
            "作業票にはこうある。",
            "落ちていく。",
            "自分で時報に電話をかける",
            "A Call in Progress",
        ],
    );
    assert!(!transcript.contains("teaspoon"));
}

//! The typed commands.

use crate::support::assert_in_order;
use crate::{play, reply_to};

#[test]
fn help_lists_the_commands_and_returns_to_the_question() {
    let transcript = play("1|help");
    let help = reply_to(&transcript, "help");
    let names = "repeat look history search back save load saves journal skip auto voice settings set language title quit";
    for name in names.split(' ') {
        assert!(
            help.lines()
                .any(|line| line.split([':', ',', ' ']).next() == Some(name)),
            "{name} in {help}"
        );
    }
    assert!(help.ends_with("Choose 1 to 4.") && !help.contains("What do you do?"));
}

#[test]
fn an_exact_command_wins_over_an_option() {
    assert_in_order(
        reply_to(&play("1|look"), "look"),
        &["Jetty", "Ida", "Choose 1 to 4."],
    );
    assert!(play("1|look in").contains("Only string."));
    assert!(play("1|set sail").contains("Ida (off-screen): Come back with my boat!"));
}

#[test]
fn repeat_says_the_last_line_and_the_question() {
    let transcript = play("1|repeat");
    assert!(
        reply_to(&transcript, "repeat")
            .starts_with("You (thinking): I have no coin.\nWhat do you do?\n1. Look")
    );
}

#[test]
fn history_and_search_give_earlier_lines() {
    let transcript = play("1|history 2|search FERRY|search whale");
    assert!(
        reply_to(&transcript, "history 2")
            .starts_with("History, 2 lines:\nIda: One coin, or you row.\nYou")
    );
    assert!(
        reply_to(&transcript, "search FERRY")
            .starts_with("Found 1 line:\nThe last ferry is still tied up.\nEnd")
    );
    assert!(reply_to(&transcript, "search whale").starts_with("No line has"));
}

#[test]
fn back_undoes_a_choice_when_lines_run_on() {
    assert_in_order(
        &play("1|4|back|1"),
        &["Mind the paint.", "What do you do?", "Only string."],
    );
}

#[test]
fn back_goes_one_line_when_reading_line_by_line() {
    assert!(
        reply_to(&play("set pace line|1||back"), "back")
            .ends_with("The last ferry is still tied up.")
    );
}

#[test]
fn a_save_is_listed_loaded_and_deleted() {
    let transcript = play("1|save 2|4|saves|load 2|1|delete 2|maybe|y|load");
    assert!(reply_to(&transcript, "saves").contains("Slot 2: "));
    assert_in_order(
        &transcript,
        &["> load 2", "What do you do?", "Only string."],
    );
    assert!(reply_to(&transcript, "maybe").ends_with("Type y or n."));
    assert!(!reply_to(&transcript, "load").contains("Slot 2"));
}

#[test]
fn save_alone_lists_slots_by_their_own_numbers() {
    let transcript = play("1|save 1|save|2|saves");
    assert_in_order(
        reply_to(&transcript, "save"),
        &["1. Slot 1: ", "2. Slot 2: empty", "3. Cancel"],
    );
    assert!(reply_to(&transcript, "saves").contains("Slot 2: "));
}

#[test]
fn a_wrong_argument_is_explained() {
    let transcript = play("1|save 99|set pase line|set pace fast|history x");
    assert!(reply_to(&transcript, "save 99").contains("from 1 to 24"));
    assert!(reply_to(&transcript, "set pase line").contains("did you mean"));
    assert!(reply_to(&transcript, "set pace fast").contains("auto, line, choice"));
    assert!(reply_to(&transcript, "history x").contains("number of lines"));
}

#[test]
fn the_journal_gives_quests_and_objectives() {
    let transcript = play("1|journal");
    assert!(
        reply_to(&transcript, "journal")
            .starts_with("Quest, open: Cross the river\nObjective, open: Reach the far bank")
    );
}

#[test]
fn a_setting_is_changed_listed_and_explained() {
    let transcript = play("set voice request|settings|set voice");
    assert!(reply_to(&transcript, "settings").contains("voice: request."));
    assert!(reply_to(&transcript, "set voice").contains("Values: on, request, off."));
}

#[test]
fn the_language_is_picked_by_name_or_from_a_list() {
    for answers in ["language fr|1", "language|2|1"] {
        assert!(
            play(answers).contains("Ida: Une pièce, ou vous ramez."),
            "{answers}"
        );
    }
}

#[test]
fn skip_counts_the_read_lines_instead_of_printing_them() {
    let transcript = play("1|4|1|set pace line|new game|skip");
    assert_in_order(
        reply_to(&transcript, "skip"),
        &["Skipped 2 lines.", "I have no coin.", "What do you do?"],
    );
    assert_eq!(transcript.matches("One coin").count(), 1);
}

#[test]
fn title_asks_first_and_quit_reads_no_further() {
    let transcript = play("1|title|n|title|y|quit|help");
    assert_in_order(
        &transcript,
        &[
            "Type y or n.",
            "What do you do?",
            "Type y or n.",
            "New game",
            "> quit",
        ],
    );
    assert!(!transcript.contains("> help"));
}

#[test]
fn skip_at_a_question_skips_what_follows_the_answer() {
    let transcript = play("1|4|back|skip|4");
    assert!(reply_to(&transcript, "skip").starts_with("Skipping starts after your answer."));
    assert!(
        reply_to(&transcript, "4")
            .starts_with("Skipped 2 lines.\nLast line: Radio (voice-over): Barge"),
        "{transcript}"
    );
}

#[test]
fn leaving_a_menu_for_a_line_says_how_to_go_on() {
    assert_eq!(
        reply_to(&play("set pace line|1|menu|cancel"), "cancel"),
        "Press Enter to go on."
    );
}

#[test]
fn a_command_that_cannot_work_now_says_so() {
    let transcript = play("save 1|back|1|save auto|voice|hlep");
    assert!(reply_to(&transcript, "save 1").starts_with("The command save does nothing here."));
    assert!(reply_to(&transcript, "back").starts_with("There is nothing to go back to."));
    assert!(reply_to(&transcript, "save auto").contains("Save in quick, or a number"));
    assert!(reply_to(&transcript, "voice").starts_with("There is no recorded voice here."));
    assert!(reply_to(&transcript, "hlep").starts_with("Did you mean help?"));
}

#[test]
fn auto_mode_says_when_it_starts_and_stops() {
    let transcript = play("1|save 1|auto|load 1");
    assert!(reply_to(&transcript, "auto").starts_with("Auto mode is on."));
    assert!(reply_to(&transcript, "load 1").contains("Auto mode is off."));
}

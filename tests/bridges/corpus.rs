//! Lute's own examples that call out to a game, played with the form alone.

use crate::support::{Folder, assert_in_order, corpus};

fn read(example: &str, answers: &str) -> String {
    let story = corpus(&format!("docs/examples/{example}"));
    let ran = Folder::empty().run(
        &[story.to_str().unwrap(), "--no-audio"],
        &(answers.replace('|', "\n") + "\n"),
    );
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.stdout
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn free_text_input_takes_a_typed_password() {
    let [right, wrong] =
        ["swordfish", "haddock"].map(|word| read("free-text-input", &format!("new|{word}")));
    assert_in_order(&right, &["Ask: password", "Pass, friend", "The End"]);
    assert_in_order(&wrong, &["Ask: password", "Move along", "The End"]);
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn flow_and_text_asks_again_after_a_failure_and_captions_its_banner() {
    let transcript = read("flow-and-text", "new|no|yes|continue|Ada");
    assert_in_order(
        &transcript,
        &[
            "Try lock",
            "Again!",
            "Try lock",
            "It clicks open",
            "chapter two",
            "hall, Ada",
        ],
    );
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn lantern_academy_is_played_to_its_end_through_a_gift_an_exam_and_a_date() {
    // The 1 answers a choice or a form; at idle it opens a list, which is left again.
    let days = "term end|let time|1|cancel|".repeat(90);
    let transcript = read(
        "games/lantern-academy",
        &format!("new|1|gift|gift nana|1|{days}"),
    );
    assert_in_order(
        &transcript,
        &[
            "Hearts (a whole number)",
            "For the window?",
            "Exam: history",
            "Grade",
            "The End",
        ],
    );
}

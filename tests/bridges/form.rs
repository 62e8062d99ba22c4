//! With no program, the reader answers a bridge, and a plugin record is a caption.

use crate::pty::{DOWN, ENTER};
use crate::support::assert_in_order;
use crate::{RANKS, fairground, on_terminal, play};

#[test]
fn each_rank_takes_its_arm_and_counts_one_attempt() {
    for (rank, remark, ribbons) in RANKS {
        let ran = play(&fairground(), &[], &format!("55|{rank}"));
        let tally = format!("Score 55, tries 1, ribbons {ribbons}, coins 0.");
        assert_in_order(
            &ran.stdout,
            &[
                "one peg.",
                "Minigame",
                remark,
                &tally,
                "Closing time",
                "Walk home",
            ],
        );
    }
}

#[test]
fn an_answer_of_the_wrong_type_is_asked_for_again() {
    let ran = play(&fairground(), &[], "lots|5.5|-7|platinum|gold");
    assert_in_order(
        &ran.stdout,
        &[
            "> lots",
            "a whole number",
            "> 5.5",
            "a whole number",
            "> platinum",
            "> gold",
            "Score -7,",
        ],
    );
}

#[test]
fn the_full_screen_has_a_field_for_a_number_and_a_list_for_an_enum() {
    let home = fairground();
    let mut screen = on_terminal(&home, &[]);
    screen.press(" ");
    screen.wait_for("Score (a whole number)");
    screen.press("x\r");
    screen.wait_for("Please answer with a whole number.");
    screen.press("\x7f81\r");
    screen.wait_for("Silver");
    screen.press(&DOWN.repeat(3));
    screen.press(ENTER);
    screen.wait_for("The goose is yours.");
    screen.advance_to("Score 81, tries 1, ribbons 2");
    screen.advance_to("Closing time");
}

#[test]
fn a_save_made_at_the_form_comes_back_to_it() {
    let home = fairground();
    play(&home, &["--data-dir", "data"], "/save 1");
    let ran = home.run(&["story", "--data-dir", "data"], "load 1\n9\nbronze\n");
    assert_in_order(
        &ran.stdout,
        &["Minigame", "Have a toffee.", "Score 9, tries 1"],
    );
}

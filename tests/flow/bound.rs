//! The bindings' `flow`, which comes before anything derived.

use crate::reading::read;
use crate::support::tale::Tale;

fn inn() -> Tale {
    Tale::new("")
        .line("arrive", "on: start")
        .line("dream", "on: sleep")
        .line("stew", "on: eat; once: false")
}

#[test]
fn the_bound_new_game_replaces_the_derived_one() {
    assert_eq!(
        read(
            &inn().bindings("flow: { newGame: { occasion: sleep } }"),
            ""
        )
        .said(),
        ["dream"]
    );
}

#[test]
fn the_bound_menu_is_shown_as_written() {
    let tale = inn().bindings("flow: { idle: { menu: [{ label: Doze, occasion: sleep }, { label: Sup, occasion: eat }] } }");
    let reading = read(&tale, "1");
    assert_eq!(
        (reading.said(), reading.menu()),
        (vec!["dream"], vec!["Doze", "Sup"])
    );
}

#[test]
fn the_derived_menu_takes_over_where_the_bound_one_leads_nowhere() {
    let tale = inn().bindings("flow: { idle: { menu: [{ label: Doze, occasion: sleep }] } }");
    assert_eq!(read(&tale, "1").menu(), ["Eat", "End the story"]);
}

#[test]
fn a_bound_raise_is_unasked_until_it_would_repeat_itself() {
    let reading = read(
        &inn().bindings("flow: { idle: { raise: { occasion: eat } } }"),
        "",
    );
    assert_eq!(
        (reading.said(), reading.menu()),
        (vec!["arrive", "stew"], vec!["Continue", "End the story"])
    );
}

//! Questions that a story leaves to its host, and the inspector.

use crate::support::ferry::{CROSSING, ferry};
use crate::support::{Folder, assert_in_order};
use crate::{play_in, reply_to};

const PLUGIN: &str =
    "id: river\nversion: 0.1.0\nkind: capability\nexports: { occasions: occasions/ }\n";
const OCCASIONS: &str = "occasions:
  start: { select: first }
  toll: { select: first, payload: { coins: int, gladly: bool } }
";
const TOLL: &str = "---\nkind: scene\nid: toll\non: toll\n---\n\n## Toll\n
@ida{when=\"occasion.payload.gladly\"}: {{occasion.payload.coins}} coins, and a smile.
";

/// The ferry story, which now asks for the reader's name and ends at a toll.
pub fn asking_ferry() -> Folder {
    let home = ferry();
    let crossing = CROSSING
        .replace("One coin,", "{{userName}}! One coin,")
        .replace("::set{run.across = true}", "");
    home.write("ferry/crossing.lute", crossing);
    home.write("ferry/plugins/river/plugin.yaml", PLUGIN);
    home.write("ferry/plugins/river/occasions/game.yaml", OCCASIONS);
    home.write("ferry/toll.lute", TOLL);
    home
}

fn play(answers: &str) -> String {
    play_in(&asking_ferry(), &["ferry"], answers)
}

#[test]
fn in_a_text_field_only_a_slash_makes_a_command() {
    assert!(play("1|help").contains("Ida: help! One coin"));
    assert!(play("1|//help").contains("Ida: /help! One coin"));
    let transcript = play("1|/help|/nope|Ann");
    assert_in_order(reply_to(&transcript, "/help"), &["repeat: ", "Your name:"]);
    assert_in_order(
        &transcript,
        &["That is not a command.", "Ida: Ann! One coin"],
    );
}

#[test]
fn a_number_field_takes_commands_and_says_what_it_wants() {
    let transcript = play("1|Ann|4|1|toll|history 1|many|3|y");
    assert_eq!(
        reply_to(&transcript, "toll"),
        "Toll\nType cancel to go back.\nCoins (a whole number):"
    );
    assert!(reply_to(&transcript, "history 1").starts_with("History, 1 line:"));
    assert_eq!(
        reply_to(&transcript, "many"),
        "Please answer with a whole number.\nCoins (a whole number):"
    );
    assert_eq!(
        reply_to(&transcript, "3"),
        "Gladly?\n1. Yes\n2. No\n3. Cancel\nChoose 1 to 3."
    );
    assert!(reply_to(&transcript, "y").starts_with("Ida: 3 coins, and a smile."));
}

#[test]
fn a_form_that_the_reader_opened_can_be_left() {
    assert!(reply_to(&play("1|Ann|4|1|toll|cancel"), "cancel").starts_with("What next?"));
}

#[test]
fn the_inspector_takes_one_command_or_stays_open() {
    let transcript = play_in(
        &ferry(),
        &["ferry", "--debug"],
        "1|inspect eval run.coins + 2|inspect|where|/look||4",
    );
    assert_eq!(
        reply_to(&transcript, "inspect eval run.coins + 2"),
        "2\nChoose 1 to 4."
    );
    assert!(
        reply_to(&transcript, "inspect")
            .ends_with("An empty line closes the inspector.\nInspector:")
    );
    assert_in_order(
        reply_to(&transcript, "where"),
        &["crossing.lute:", "\nInspector:"],
    );
    assert_eq!(transcript.matches("An empty line").count(), 1);
    assert_in_order(
        reply_to(&transcript, "/look"),
        &["Place: Jetty", "Inspector:", "What do you do?"],
    );
    assert!(transcript.contains("Mind the paint."));
}

//! Lute's example games, read to their endings by the labels of their menus.

use crate::reading::Reading;
use crate::support::{Folder, assert_in_order, corpus};

const TIME: &str = "Let time pass";

/// Reads an example to its end, from source and from its bundle. Each of `route` is taken in turn
/// when a menu has it; until then, the story is continued, time passes or 1 is answered.
fn follow(example: &str, route: &[&str]) -> String {
    let story = corpus(&format!("docs/examples/{example}"));
    let (home, mut answers, mut route) = (Folder::empty(), Vec::new(), route.iter().peekable());
    let source = story.to_str().unwrap();
    while answers.len() < 100 {
        let reading = Reading::of(&home, source, &answers.join(" "));
        if reading.has_ended() {
            assert_eq!(route.next(), None, "{}", reading.whole());
            assert_eq!(
                home.run(&["bundle", source, "-o", "dist"], "").status,
                Some(0)
            );
            if let Ok(bindings) = std::fs::read(story.join("player.bindings.yaml")) {
                home.write("player.bindings.yaml", bindings);
            }
            assert_eq!(Reading::of(&home, "dist", &answers.join(" ")), reading);
            return reading.whole();
        }
        let is_open =
            |item: &str| !item.ends_with("(unavailable)") && !item.ends_with("(already chosen)");
        let find = |text: &str| {
            reading
                .menu()
                .iter()
                .position(|item| is_open(item) && item.contains(text))
        };
        let wished = route.next_if(|text| find(text).is_some()).copied();
        let item = wished
            .into_iter()
            .chain(["Continue", "Term end", TIME, ""])
            .find_map(find);
        answers.push((item.unwrap_or_default() + 1).to_string());
    }
    panic!("{example} did not end after {answers:?}");
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn quayside_reaches_both_of_its_bound_endings() {
    assert_in_order(
        &follow("quayside", &["Visit: Square", "Restore"]),
        &["The tide is out", "The Hall Opens"],
    );
    assert_in_order(
        &follow("quayside", &[TIME, "Visit: Square", "rest with"]),
        &["afternoon", "A Gentle Closing"],
    );
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn tea_hollin_reads_chapter_after_chapter_to_the_solved_case() {
    let transcript = follow("games/tea-hollin", &["pocket", "The magpie"]);
    assert_in_order(
        &transcript,
        &[
            "Number nine",
            "Six cups",
            "The kitchen",
            "The garden",
            "and the Hollin spoon",
        ],
    );
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn seven_days_reaches_all_three_farewells() {
    let ines = [
        TIME,
        "library",
        TIME,
        TIME,
        TIME,
        TIME,
        TIME,
        TIME,
        "library",
        "Find Ines",
        TIME,
        "visit: The harbour",
    ];
    let theo = [
        "pier",
        TIME,
        TIME,
        TIME,
        "pier",
        TIME,
        TIME,
        TIME,
        TIME,
        TIME,
        "lighthouse",
        "Find Theo",
    ];
    for (route, speaker) in [
        (&ines[..], "Ines:"),
        (&theo, "Theo:"),
        (&["Stay with"], "Aunt Pell:"),
    ] {
        let transcript = follow("games/seven-days", route);
        let (_, sunday_night) = transcript.rsplit_once(TIME).unwrap();
        assert!(sunday_night.contains(speaker), "{sunday_night}");
    }
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn lantern_academy_goes_from_its_title_to_the_end_of_term() {
    let transcript = follow("games/lantern-academy", &[]);
    assert_in_order(
        &transcript,
        &[
            "Welcome to Lantern Academy",
            "The ferry noses",
            "Day 9",
            "Term end",
            "The End",
        ],
    );
}

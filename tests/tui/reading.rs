//! How lines are typed, paged and told apart, and what becomes of text and pictures that are not well.

use std::time::Duration;

use lute_tui::player::{Notice, NoticeKind, Setting, Waiting};
use ratatui::style::{Color, Modifier};

use crate::pty::{ENTER, ESC, LEFT};
use crate::reader::{Reader, Setup};
use crate::support::Folder;

const SECOND: Duration = Duration::from_secs(1);

/// A reader at the start of a lone scene with this `body`, which is typed at ten graphemes a second.
async fn slowly(body: &str, setup: Setup) -> Reader {
    let folder = Folder::with(&[(
        "scene.lute",
        &format!("---\nkind: scene\nid: one\n---\n\n## One\n\n@narrator: Ready.\n{body}\n"),
    )]);
    let reader = Setup {
        story: folder.join("scene.lute"),
        ..setup
    }
    .with_setting(Setting::TextSpeed, "10")
    .start()
    .await;
    reader.send(" ").await;
    reader
}

/// The same, once the first page of `body` is whole.
async fn whole(body: &str, setup: Setup) -> Reader {
    let reader = slowly(body, setup).await;
    reader.send(" ").await;
    reader
}

#[tokio::test(start_paused = true)]
async fn a_line_is_typed_by_graphemes_and_a_key_completes_it() {
    let reader = slowly("@narrator: e\u{301}👩‍👩‍👧한 and the rest.", Setup::default()).await;
    reader.wait(SECOND / 8).await;
    reader.sees("e\u{301}👩‍👩‍👧");
    reader.sees_no("한");
    reader.send(" ").await;
    reader.sees("한 and the rest. ▾");
    assert_eq!(reader.screen.next_frame(), None);
}

#[tokio::test(start_paused = true)]
async fn a_word_is_typed_on_the_row_where_it_will_stay() {
    let reader = slowly(
        "@narrator: This row is very nearly full, Quartermaster.",
        Setup::sized((40, 12)),
    )
    .await;
    reader.wait(SECOND * 3).await;
    let first_letter = reader.find("Q");
    reader.sees_no("Qu");
    reader.send(" ").await;
    assert_eq!(reader.find("Quartermaster"), first_letter);
}

#[tokio::test(start_paused = true)]
async fn pauses_and_rates_set_the_pace() {
    let reader = slowly(
        "@narrator: A:pause{s=2}B:speed[CDEFGHIJKL]{rate=10}MN",
        Setup::default(),
    )
    .await;
    reader.wait(SECOND * 2).await;
    reader.sees_no("AB");
    reader.wait(Duration::from_millis(350)).await;
    reader.sees("ABCDEFGHIJKLM");
    reader.sees_no("MN");
}

#[tokio::test(start_paused = true)]
async fn typing_stands_still_under_a_menu() {
    let reader = slowly("@narrator: One two three.", Setup::default()).await;
    reader.send(ESC).await;
    reader.wait(SECOND * 10).await;
    reader.send(ESC).await;
    reader.sees_no("One");
}

#[tokio::test(start_paused = true)]
async fn a_long_line_is_shown_page_by_page_and_no_word_is_lost() {
    let words: Vec<_> = (0..200).map(|number| format!("w{number:03}")).collect();
    for size in [(40, 12), (61, 9)] {
        let reader = whole(
            &format!("@narrator: {}\n@narrator: Done.", words.join(" ")),
            Setup::sized(size),
        )
        .await;
        let mut pages = Vec::new();
        while !reader.shows("Done.") {
            pages.push(reader.text());
            reader.press(" ").await;
            assert!(pages.len() < 20);
        }
        assert!(pages.len() > 2 && pages[0].contains('…'));
        assert!(
            words
                .iter()
                .all(|word| pages.iter().any(|page| page.contains(word)))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn auto_mode_turns_the_pages_of_a_long_line() {
    let reader = whole(
        &format!("@narrator: {}end.\n@narrator: Done.", "word ".repeat(90)),
        Setup::sized((40, 12)),
    )
    .await;
    reader.send("a").await;
    reader.sees(" Auto");
    let mut saw_the_end = false;
    while !reader.shows("Done.") {
        saw_the_end |= reader.shows("end.");
        assert!(
            reader.screen.next_frame().is_some() || reader.player.view().waiting == Waiting::Line
        );
        reader.wait(SECOND / 2).await;
    }
    assert!(saw_the_end);
}

#[tokio::test(start_paused = true)]
async fn japanese_rows_never_start_with_closing_punctuation() {
    for columns in 30..40 {
        let reader = whole(
            &format!("@narrator: {}", "「はい、そうです。」".repeat(5)),
            Setup::sized((columns, 14)),
        )
        .await;
        assert!(
            !reader
                .text()
                .lines()
                .any(|row| row.trim_start().starts_with(['、', '。', '」'])),
            "{}",
            reader.text()
        );
    }
}

#[tokio::test(start_paused = true)]
async fn right_to_left_text_is_reordered_only_when_asked() {
    whole("@narrator: שלום (42)", Setup::default())
        .await
        .sees("שלום (42)");
    whole(
        "@narrator: שלום (42)",
        Setup::default().with_setting(Setting::ReorderRtl, "on"),
    )
    .await
    .sees("(42) םולש");
}

#[tokio::test(start_paused = true)]
async fn control_characters_in_a_story_are_shown_as_harmless_marks() {
    let reader = whole("@narrator: a\x1b[2Jb\u{9b}c\x07", Setup::default()).await;
    reader.sees("a\u{fffd}[2Jb\u{fffd}c\u{fffd}");
}

#[tokio::test(start_paused = true)]
async fn a_video_is_a_card_among_the_lines() {
    let reader = whole(
        "::video{assetId=\"lastTrain\"}\n@narrator: Gone.",
        Setup::default(),
    )
    .await;
    reader.sees("│  Video: ");
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_news_is_summed_up_and_paged_before_its_line() {
    let reader = Setup::sized((40, 8)).start().await;
    for number in 1..=500 {
        reader
            .player
            .notify(Notice::new(NoticeKind::Quest, format!("Errand {number}.")));
    }
    reader.settle().await;
    reader.press(" ").await;
    reader.sees("Errand 1.");
    reader.sees(". …");
    reader.read_to("And 492 more").await;
    reader.read_to("One boat").await;
}

#[tokio::test(start_paused = true)]
async fn names_styles_and_roles_look_different() {
    let reader = Setup::default().start().await;
    reader.read_to("Ignore him").await;
    assert!(reader.cell("no refunds").modifier.contains(Modifier::BOLD));
    assert!(!reader.cell("one oar").modifier.contains(Modifier::BOLD));
    assert!(reader.cell("I could").modifier.contains(Modifier::ITALIC));
    assert!(matches!(reader.cell("Ines").fg, Color::Rgb(red, _, blue) if red > blue));
    assert_ne!(reader.cell("Ines").fg, reader.cell("The Goose").fg);
}

#[tokio::test(start_paused = true)]
async fn a_line_that_was_read_before_is_tinted() {
    let reader = Setup::default().start().await;
    let unread = reader.cell("The road").fg;
    reader.read_to("no refunds").await;
    reader.press(LEFT).await;
    reader.sees_no("no refunds");
    assert_ne!(reader.cell("The road").fg, unread);
}

#[tokio::test(start_paused = true)]
async fn the_readers_name_is_asked_for_once() {
    let reader = Setup::default().start().await;
    reader.enter_the_hut().await;
    reader.sees("you write Noor.");
    reader.press("\x7f").await;
    reader.read_to("What next?").await;
    reader.pick("Hut").await;
    reader.sees("you write Noor.");
}

#[tokio::test(start_paused = true)]
async fn a_broken_picture_is_named_and_the_story_goes_on_as_text() {
    let setup = Setup::default().with_pictures();
    setup
        .assets
        .write("ines.png", b"\x89PNG\r\n\x1a\nand then nothing useful");
    std::fs::remove_file(setup.assets.join("jetty.png")).unwrap();
    let reader = setup.start().await;
    reader.send(ENTER).await;
    reader.settle().await;
    reader.wait_for("ines.png");
    reader.sees("The road goes down");
    reader.sees("no refunds");
}

#[tokio::test(start_paused = true)]
async fn hiding_the_text_leaves_the_picture_and_loses_no_line() {
    let reader = Setup::default().with_pictures().start().await;
    reader.press("h").await;
    reader.wait_for("░");
    assert!(
        reader
            .text()
            .chars()
            .all(|it| it == '░' || it.is_whitespace())
    );
    reader.press(ENTER).await;
    reader.sees("The road goes down");
}

//! Every screen, at the smallest size that is supported and at a large one.

use std::time::Duration;

use lute_tui::player::{
    BridgeAnswer, BridgeCall, Handler, Inspection, Inspector, InspectorReply, PlayerHost, Setting,
};

use crate::pty::{DOWN, ENTER, ESC};
use crate::reader::{Reader, Setup};

const SIZES: [(u16, u16); 2] = [(40, 12), (120, 36)];

/// Compares the screen that `reach` leads to with its snapshot, at both sizes.
async fn check(name: &str, setup: fn(Setup) -> Setup, reach: impl AsyncFn(&Reader)) {
    let mut shots = String::new();
    for (columns, rows) in SIZES {
        let reader = setup(Setup::sized((columns, rows))).open().await;
        reach(&reader).await;
        let cursor = reader
            .frame()
            .cursor
            .map_or("hidden".to_owned(), |at| at.to_string());
        shots += &format!("== {columns}x{rows}, cursor {cursor}\n{}\n", reader.text());
    }
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, without_dates(&shots));
    });
}

/// `text` with each date and time of saving blanked.
fn without_dates(text: &str) -> String {
    const SHAPE: &str = "0000-00-00 00:00";
    let shapes: String = text
        .chars()
        .map(|it| if it.is_ascii_digit() { '0' } else { it })
        .collect();
    let mut text = text.to_owned();
    for (start, _) in shapes.match_indices(SHAPE) {
        text.replace_range(start..start + SHAPE.len(), SHAPE);
    }
    text
}

fn plain(setup: Setup) -> Setup {
    setup
}

async fn start(reader: &Reader) {
    reader.pick("New game").await;
}

async fn reach_the_boat(reader: &Reader) {
    start(reader).await;
    reader.leave_the_jetty().await;
    reader.pick("Boat").await;
    reader.press(" ").await;
}

#[tokio::test(start_paused = true)]
async fn title() {
    check("title", plain, async |_| {}).await;
}

#[tokio::test(start_paused = true)]
async fn title_with_its_picture() {
    check("title-picture", Setup::with_pictures, async |reader| {
        if reader.size.1 > 12 {
            reader.wait_for("░");
        }
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn dialogue() {
    check("dialogue", plain, async |reader| {
        start(reader).await;
        reader.read_to("Ignore him").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn dialogue_under_a_picture() {
    let still = |setup: Setup| {
        setup
            .with_pictures()
            .with_setting(Setting::ReducedMotion, "on")
    };
    check("dialogue-picture", still, async |reader| {
        start(reader).await;
        reader.read_to("no refunds").await;
        if reader.size.1 > 12 {
            reader.wait_for("█");
        }
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_hub_with_a_spent_and_a_closed_option() {
    check("hub", plain, async |reader| {
        start(reader).await;
        reader.read_to("The other oar").await;
        reader.press("1").await;
        reader.read_to("already chosen").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_timed_choice() {
    check("timed-choice", plain, async |reader| {
        start(reader).await;
        reader.enter_the_hut().await;
        reader.read_to("Stamp on it").await;
        reader.wait(Duration::from_millis(4500)).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn wide_characters() {
    check("wide-characters", plain, async |reader| {
        start(reader).await;
        reader.enter_the_hut().await;
        reader.read_to("merci").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_idle_menu() {
    check("idle", plain, async |reader| {
        start(reader).await;
        reader.leave_the_jetty().await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_bridge_form_that_refuses_an_answer() {
    check("form", plain, async |reader| {
        reach_the_boat(reader).await;
        reader.write("many").await;
        reader.press(ENTER).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_ending() {
    check("ending", plain, async |reader| {
        reach_the_boat(reader).await;
        reader.write("12").await;
        reader.press(ENTER).await;
        reader.press("1").await;
        reader.read_to("The Far Bank").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_error_screen() {
    struct BrokenOars;
    impl PlayerHost for BrokenOars {
        fn bridge(&mut self, _: &BridgeCall) -> Option<Handler<BridgeAnswer>> {
            Some(Handler::new(async { Err("The oar snapped.".to_owned()) }))
        }
    }
    let broken = |setup| Setup {
        build: |builder| builder.host(Box::new(BrokenOars)),
        ..setup
    };
    check("error", broken, reach_the_boat).await;
}

#[tokio::test(start_paused = true)]
async fn the_game_menu() {
    check("menu", plain, async |reader| {
        start(reader).await;
        reader.press(ESC).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_history() {
    check("history", plain, async |reader| {
        start(reader).await;
        reader.read_to("Ignore him").await;
        reader.press("b").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_search_of_the_history() {
    check("search", plain, async |reader| {
        start(reader).await;
        reader.read_to("Ignore him").await;
        reader.press("/").await;
        reader.write("INES").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_journal() {
    check("journal", plain, async |reader| {
        start(reader).await;
        reader.leave_the_jetty().await;
        reader.pick("Board").await;
        reader.read_to("What next?").await;
        reader.press("n").await;
    })
    .await;
}

async fn save_once(reader: &Reader) {
    start(reader).await;
    reader.read_to("no refunds").await;
    reader.press("w").await;
    reader.press(ENTER).await;
}

#[tokio::test(start_paused = true)]
async fn the_save_screen() {
    check("save", plain, async |reader| {
        save_once(reader).await;
        reader.press("w").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_load_screen_and_its_question_before_deleting() {
    let load = async |reader: &Reader| {
        save_once(reader).await;
        reader.press("l").await;
    };
    check("load", Setup::with_pictures, load).await;
    check("delete", plain, async |reader| {
        load(reader).await;
        reader.press("d").await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_settings() {
    check("settings", plain, async |reader| {
        reader.pick("Settings").await;
        reader.press(DOWN).await;
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn help() {
    check("help", plain, async |reader| reader.press("?").await).await;
}

#[tokio::test(start_paused = true)]
async fn the_inspector() {
    struct Echo;
    impl Inspector for Echo {
        fn run(&mut self, line: &str, _: &Inspection) -> InspectorReply {
            InspectorReply {
                text: format!("That was {} letters.", line.len()),
                effect: None,
            }
        }
    }
    let inspected = |setup| Setup {
        build: |builder| builder.inspector(Box::new(Echo)),
        ..setup
    };
    check("inspector", inspected, async |reader| {
        start(reader).await;
        reader.press("i").await;
        reader.write("state").await;
        reader.press(ENTER).await;
        reader.write("quests").await;
    })
    .await;
}

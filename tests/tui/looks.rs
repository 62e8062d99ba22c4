//! Themes, few colours, and the bytes that a new line costs.

use lute_tui::player::Setting;
use lute_tui::player::bindings::Bindings;
use lute_tui::tui::Painter;
use lute_tui::tui::theme::{Abilities, ColorDepth, Rgb};
use ratatui::style::{Color, Modifier};

use crate::pty::{ESC, RIGHT};
use crate::reader::{Reader, Setup};

/// A reader with lines, a notice, a choice and the game menu all on the screen.
async fn busy(setup: Setup) -> Reader {
    let reader = setup.start().await;
    reader.read_to("The other oar").await;
    reader.press(ESC).await;
    reader
}

#[tokio::test(start_paused = true)]
async fn a_terminal_is_sent_only_the_colours_it_has() {
    type Has = fn(Color) -> bool;
    let depths: [(ColorDepth, Has); 3] = [
        (ColorDepth::None, |color| color == Color::Reset),
        (ColorDepth::Ansi16, |color| {
            !matches!(color, Color::Rgb(..) | Color::Indexed(16..))
        }),
        (ColorDepth::Ansi256, |color| {
            !matches!(color, Color::Rgb(..))
        }),
    ];
    for (depth, has) in depths {
        for theme in ["default", "dark", "light", "high-contrast"] {
            let setup = Setup {
                abilities: Abilities {
                    depth,
                    unicode: true,
                },
                ..Setup::default()
            };
            let reader = busy(setup.with_pictures().with_setting(Setting::Theme, theme)).await;
            let cells = reader.frame().buffer.content;
            assert!(
                cells.iter().all(|cell| has(cell.fg) && has(cell.bg)),
                "{theme} in {depth:?}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_mono_theme_has_no_colour_and_only_ascii() {
    let reader = busy(
        Setup::default()
            .with_pictures()
            .with_setting(Setting::Theme, "mono"),
    )
    .await;
    assert!(
        reader.text().replace("about…", "").is_ascii(),
        "{}",
        reader.text()
    );
    assert!(
        reader
            .frame()
            .buffer
            .content
            .iter()
            .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
    );
    assert!(reader.cell("Resume").modifier.contains(Modifier::REVERSED));
}

#[tokio::test(start_paused = true)]
async fn all_text_can_be_read_on_a_themes_own_background() {
    for theme in ["dark", "light", "high-contrast"] {
        let reader = Setup::sized((120, 30))
            .with_setting(Setting::Theme, theme)
            .start()
            .await;
        reader.read_to("The other oar").await;
        let cells = reader.frame().buffer.content;
        for cell in cells
            .iter()
            .filter(|cell| cell.symbol().contains(char::is_alphanumeric))
        {
            let contrast = Rgb::of(cell.fg)
                .unwrap()
                .contrast(Rgb::of(cell.bg).unwrap());
            assert!(
                contrast >= 4.5,
                "{cell:?} in {theme} has a contrast of {contrast}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_theme_applies_at_once() {
    let reader = Setup::default().open().await;
    reader.pick("Settings").await;
    reader.pick("Theme").await;
    assert_eq!(reader.cell("Settings").bg, Color::Reset);
    reader.press(RIGHT).await;
    reader.sees("‹ dark ›");
    assert_eq!(reader.cell("Settings").bg, Color::Rgb(0x14, 0x16, 0x1c));
}

#[tokio::test(start_paused = true)]
async fn a_new_line_costs_little_more_than_its_text_in_either_layout() {
    for (pictures, theme) in [
        (false, "default"),
        (true, "default"),
        (false, "dark"),
        (true, "dark"),
    ] {
        // Small enough for the page to scroll.
        let setup = Setup::sized((120, 16))
            .with_setting(Setting::Theme, theme)
            .with_setting(Setting::ReducedMotion, "on");
        let reader = if pictures {
            setup.with_pictures()
        } else {
            setup
        }
        .start()
        .await;
        reader.read_to("no refunds").await;
        reader.wait_for(if pictures { "█" } else { "Ines" });
        let mut painter = Painter::new(true);
        painter.paint(reader.frame().buffer, None);
        for text in [
            "I could always swim.",
            "Honk.",
            "Ignore him. He has a season ticket.",
        ] {
            reader.read_to(text).await;
            let bytes = painter.paint(reader.frame().buffer, None);
            assert!(
                bytes.len() <= 2 * text.len() + 300,
                "{} bytes: {bytes:?}",
                bytes.len()
            );
            assert_eq!(painter.paint(reader.frame().buffer, None), "");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_storys_accent_is_used_once_it_is_edited_in_unless_the_theme_forbids() {
    for (theme, expected) in [
        ("dark", Color::Rgb(0x80, 0xff, 0xc0)),
        ("high-contrast", Color::Rgb(0xff, 0xff, 0)),
    ] {
        let reader = Setup::default()
            .with_setting(Setting::Theme, theme)
            .start()
            .await;
        let runtime = reader.player.session().await.unwrap().runtime().clone();
        let bindings =
            "bindingsVersion: '0.53'\nui: { theme: { accent: '#80ffc0', text: '#101010' } }";
        let text = reader.cell("The road").fg;
        reader
            .player
            .reload(runtime, Bindings::parse(bindings).unwrap());
        reader.settle().await;
        assert_eq!(reader.cell("▾").fg, expected);
        reader.read_to("no refunds").await;
        assert_eq!(
            reader.cell("One boat").fg,
            text,
            "text too dark for the page is not used"
        );
    }
}

//! The reader's own themes and keys, as people really save them.

use lute_tui::intake::parse_yaml;
use lute_tui::player::Setting;
use lute_tui::tui::{Config, Themes};
use ratatui::style::{Color, Modifier};

use crate::reader::Setup;
use crate::support::Folder;

#[tokio::test(start_paused = true)]
async fn a_theme_with_a_bom_and_crlf_in_an_accented_file_is_used() {
    let theme = "\u{feff}background: \"#102030\"\r\nstyles:\r\n  heading: underline cyan";
    let folder = Folder::with(&[
        ("themes/crème brûlée.YML", theme),
        ("themes/.#lock.yaml", "["),
        ("themes/old.yaml~", "["),
    ]);
    let themes = Themes::load(Some(folder.path()));
    assert_eq!(
        themes.names(),
        [
            "default",
            "dark",
            "light",
            "high-contrast",
            "mono",
            "crème brûlée"
        ]
    );
    let reader = Setup {
        themes,
        ..Setup::default()
    }
    .with_setting(Setting::Theme, "crème brûlée")
    .open()
    .await;
    let title = reader.cell("The Ferry");
    assert_eq!(
        (title.fg, title.bg, title.modifier),
        (
            Color::Cyan,
            Color::Rgb(0x10, 0x20, 0x30),
            Modifier::UNDERLINED
        )
    );
}

#[tokio::test(start_paused = true)]
async fn a_broken_theme_is_reported_with_its_place_and_the_story_still_opens() {
    let folder = Folder::with(&[("themes/mine.yaml", "styles:\n  text: #ffffff\n")]);
    let setup = Setup {
        themes: Themes::load(Some(folder.path())),
        ..Setup::sized((120, 30))
    };
    let reader = setup.with_setting(Setting::Theme, "mine").open().await;
    reader.sees("mine.yaml:2:");
    reader.sees("quotes");
    reader.sees("New game");
}

#[test]
fn a_mistake_in_the_keys_says_what_to_write() {
    for (keys, advice) in [
        ("{ histroy: x }", "did you mean `history`?"),
        ("{ save: pagup }", "did you mean `pageup`?"),
        (
            "{ save: x, load: x }",
            "`load` and `save` are given the same key",
        ),
        ("{ quit: ctrl-c }", "cannot be remapped"),
    ] {
        let error = parse_yaml::<Config>(&format!("keys: {keys}"))
            .unwrap_err()
            .to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn the_examples_in_the_manual_are_accepted() {
    let manual = include_str!("../../docs/configuration.md");
    let examples: Vec<_> = manual
        .split("```yaml\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    let example = |start: &str| {
        examples
            .iter()
            .find(|example| example.contains(start))
            .unwrap()
    };
    let home = Folder::with(&[
        ("config.yaml", example("keys:")),
        ("themes/own.yaml", example("styles:")),
    ]);
    let ran = home.run(&["--demo", "--no-audio", "--config", "config.yaml"], "");
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
    assert_eq!(Themes::load(Some(home.path())).check("own"), Ok(()));
}

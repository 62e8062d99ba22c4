//! Themes as they are written in YAML, built in or in the reader's own folder.

use std::collections::BTreeMap;
use std::path::Path;

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use super::Rgb;
use crate::intake::{did_you_mean, parse_yaml, printable_line, read_text};

const BUILT_IN: [(&str, &str); 5] = [
    ("default", include_str!("../../../themes/default.yaml")),
    ("dark", include_str!("../../../themes/dark.yaml")),
    ("light", include_str!("../../../themes/light.yaml")),
    (
        "high-contrast",
        include_str!("../../../themes/high-contrast.yaml"),
    ),
    ("mono", include_str!("../../../themes/mono.yaml")),
];

const MAX_THEME_BYTES: u64 = 1 << 20;

/// What a piece of text is for. A theme gives each a style.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ink {
    Text,
    Muted,
    Rule,
    Accent,
    Heading,
    Selected,
    Name,
    Thought,
    /// Off-screen and voice-over lines.
    Distant,
    Read,
    Warning,
}

/// One theme file. What it leaves out comes from the default theme.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Theme {
    pub background: Option<WrittenColor>,
    pub color: Option<bool>,
    pub ascii: bool,
    pub story_colors: Option<bool>,
    pub styles: BTreeMap<Ink, WrittenStyle>,
    /// Colours for speakers whom the story gives none.
    pub names: Option<Vec<WrittenColor>>,
}

/// `#rgb`, `#rrggbb`, the name of a basic colour, a palette index, or `default`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenColor(pub Color);

impl TryFrom<String> for WrittenColor {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        let color = match word.as_str() {
            "default" => Some(Color::Reset),
            hex if hex.starts_with('#') => Rgb::from_css(hex).map(Color::from),
            name => name.parse().ok(),
        };
        let unknown = || format!("`{word}` is not a colour; write one like \"#e0a458\" or cyan");
        color.map(Self).ok_or_else(unknown)
    }
}

/// Attributes and colours in any order: `bold cyan on black`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Option<String>")]
pub struct WrittenStyle(pub Style);

impl TryFrom<Option<String>> for WrittenStyle {
    type Error = String;

    fn try_from(written: Option<String>) -> Result<Self, String> {
        let written = written.ok_or("the style is empty; a colour with # needs quotes")?;
        let color = |word: &str| WrittenColor::try_from(word.to_owned()).map(|color| color.0);
        let mut words = written.split_whitespace();
        let mut style = Style::new();
        while let Some(word) = words.next() {
            style = match word {
                "default" => style,
                "bold" => style.add_modifier(Modifier::BOLD),
                "dim" => style.add_modifier(Modifier::DIM),
                "italic" => style.add_modifier(Modifier::ITALIC),
                "underline" => style.add_modifier(Modifier::UNDERLINED),
                "reverse" => style.add_modifier(Modifier::REVERSED),
                "on" => style.bg(color(words.next().unwrap_or_default())?),
                word => style.fg(color(word)?),
            };
        }
        Ok(Self(style))
    }
}

/// Every theme that the reader can choose.
#[derive(Debug, Clone)]
pub struct Themes {
    /// The default first. A file that cannot be used is kept as its error message.
    all: Vec<(String, Result<Theme, String>)>,
}

impl Themes {
    /// The built-in themes, and those in the `themes` folder of `config_folder`.
    pub fn load(config_folder: Option<&Path>) -> Self {
        let built_in = BUILT_IN.map(|(name, text)| (name.to_owned(), parse(name, text)));
        let mut all = Vec::from(built_in);
        let entries = config_folder.and_then(|folder| folder.join("themes").read_dir().ok());
        let entries = entries.into_iter().flatten().flatten();
        let own: BTreeMap<_, _> = entries.filter_map(|entry| read(&entry.path())).collect();
        for (name, theme) in own {
            match all.iter_mut().find(|(known, _)| *known == name) {
                Some((_, replaced)) => *replaced = theme,
                None => all.push((name, theme)),
            }
        }
        Self { all }
    }

    /// The themes' names, the default first.
    pub fn names(&self) -> Vec<String> {
        self.all.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Says why the theme `name` cannot be used, if it cannot.
    pub fn check(&self, name: &str) -> Result<(), String> {
        self.get(name).map(drop)
    }

    pub(in crate::tui) fn get(&self, name: &str) -> Result<Theme, String> {
        let Some((_, theme)) = self.all.iter().find(|(known, _)| known == name) else {
            let names = self.names();
            return Err(format!(
                "there is no theme `{}` (there are {}){}",
                printable_line(name),
                names.join(", "),
                did_you_mean(name, names.iter().map(String::as_str))
            ));
        };
        theme.clone().map(Theme::completed)
    }
}

impl Theme {
    /// This theme with its gaps filled from the built-in default.
    pub fn completed(mut self) -> Self {
        let mut base: Self = parse_yaml(BUILT_IN[0].1).unwrap_or_default();
        base.styles.append(&mut self.styles);
        Self {
            styles: base.styles,
            names: self.names.or(base.names),
            ..self
        }
    }
}

/// The name and contents of the theme at `path`, if that is a theme file.
fn read(path: &Path) -> Option<(String, Result<Theme, String>)> {
    let extension = path.extension()?.to_ascii_lowercase();
    let name = printable_line(path.file_stem()?.to_str()?).into_owned();
    if name.starts_with('.') || (extension != "yaml" && extension != "yml") {
        return None;
    }
    let text = read_text(path, MAX_THEME_BYTES).map_err(|error| error.to_string());
    Some((
        name,
        text.and_then(|text| parse(&path.to_string_lossy(), &text)),
    ))
}

fn parse(file: &str, text: &str) -> Result<Theme, String> {
    parse_yaml(text).map_err(|error| format!("{}:{error}", printable_line(file)))
}

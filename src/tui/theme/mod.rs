//! How everything looks: a theme, fitted to the terminal and tinted by the story.

mod color;
mod file;
mod symbols;

use std::borrow::Cow;
use std::collections::BTreeMap;

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

pub use color::{ANSI_COLORS, ColorDepth, Rgb};
pub use file::Themes;
pub(super) use file::{Ink, Theme};
pub(super) use symbols::Symbols;

use super::text::{Row, wrap};

/// What a terminal can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Abilities {
    pub depth: ColorDepth,
    /// Whether it has more drawing characters than ASCII.
    pub unicode: bool,
}

impl Abilities {
    /// What the environment says of the terminal.
    pub fn detect() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
            .into_iter()
            .find_map(variable);
        // An unset locale, or C, is usual over SSH and in containers, and says nothing.
        let is_legacy =
            locale.is_some_and(|it| it.contains('.') && !it.to_lowercase().contains("utf"));
        let is_console =
            variable("TERM").is_some_and(|term| term == "linux" || term.starts_with("vt"));
        Self {
            depth: ColorDepth::detect(),
            unicode: !is_legacy && !is_console,
        }
    }
}

/// A theme made ready to draw with.
pub(super) struct Look {
    pub symbols: &'static Symbols,
    pub depth: ColorDepth,
    /// The style of an empty cell.
    pub page: Style,
    /// Whether right-to-left text is reordered here, not by the terminal.
    pub reorder: bool,
    /// Differs from that of the look before, so that rows laid out with it are made anew.
    pub edition: u32,
    styles: BTreeMap<Ink, Style>,
    names: Vec<Color>,
    background: Option<Rgb>,
    story_colors: bool,
}

impl Look {
    /// `terminal_background` is what the terminal said of its own, if it did.
    pub fn new(theme: &Theme, abilities: Abilities, terminal_background: Option<Rgb>) -> Self {
        let colored = theme.color.unwrap_or(true);
        let depth = if colored {
            abilities.depth
        } else {
            ColorDepth::None
        };
        let page = theme.background.map_or(Color::Reset, |written| written.0);
        let ascii = theme.ascii || !abilities.unicode;
        let mut look = Self {
            symbols: if ascii {
                &symbols::ASCII
            } else {
                &symbols::UNICODE
            },
            depth,
            page: Style::new().bg(depth.reduce(page)),
            reorder: false,
            edition: 0,
            styles: BTreeMap::new(),
            names: theme
                .names
                .iter()
                .flatten()
                .map(|written| written.0)
                .collect(),
            background: if page == Color::Reset {
                terminal_background
            } else {
                Rgb::of(page)
            },
            story_colors: theme.story_colors.unwrap_or(true),
        };
        look.styles = (theme.styles.iter())
            .map(|(&ink, written)| (ink, look.fitted(ink, written.0)))
            .collect();
        look
    }

    /// Takes on the `text` and `accent` colours of a story's `ui.theme`, where they can be read.
    pub fn tint(&mut self, story_theme: &BTreeMap<String, String>) {
        let color = |name: &str| story_theme.get(name).and_then(|css| Rgb::from_css(css));
        let readable = |text: &Rgb| {
            self.background
                .is_some_and(|it| text.contrast(it) >= color::READABLE)
        };
        // Sixteen colours would turn a tinted white into a loud yellow.
        let text = color("text")
            .filter(readable)
            .filter(|_| self.depth != ColorDepth::Ansi16);
        let accent = color("accent");
        let tints = [
            (Ink::Text, text),
            (Ink::Accent, accent),
            (Ink::Heading, accent),
            (Ink::Selected, accent),
        ];
        for (ink, tint) in tints {
            if let Some(tint) = tint.filter(|_| self.story_colors) {
                self.styles
                    .insert(ink, self.style(ink).fg(self.readable(tint.into())));
            }
        }
    }

    pub fn style(&self, ink: Ink) -> Style {
        self.styles.get(&ink).copied().unwrap_or_default()
    }

    pub fn span<'a>(&self, ink: Ink, text: impl Into<Cow<'a, str>>) -> Span<'a> {
        Span::styled(text, self.style(ink))
    }

    /// A colour that the story asks for, if the theme allows it.
    pub fn story_color(&self, css: Option<&str>) -> Option<Color> {
        let color = Rgb::from_css(css.filter(|_| self.story_colors)?)?;
        Some(self.readable(color.into()))
    }

    /// A speaker's name in its bound colour, or else in one that is always the same for `id`.
    pub fn name<'a>(&self, name: &'a str, id: &str, css: Option<&str>) -> Span<'a> {
        let hash = id.bytes().fold(0usize, |hash, byte| {
            (hash * 31 + usize::from(byte)) % 65_521
        });
        let own = || Some(self.readable(*self.names.get(hash.checked_rem(self.names.len())?)?));
        let mut style = self.style(Ink::Name);
        style.fg = self.story_color(css).or_else(own).or(style.fg);
        Span::styled(name, style)
    }

    /// The page's background with `strength` of `color` mixed in, from 0 to 1.
    pub fn washed(&self, color: Rgb, strength: f32) -> Style {
        let mixed = self.background.unwrap_or(Rgb([0; 3])).mix(color, strength);
        Style::new().bg(self.depth.reduce(mixed.into()))
    }

    pub fn wrap(&self, spans: &[Span], width: u16) -> Vec<Row> {
        wrap(spans, width, self.reorder)
    }

    /// `text` wrapped in one ink; no rows if it is empty.
    pub fn paragraph(&self, ink: Ink, text: &str, width: u16) -> Vec<Row> {
        if text.is_empty() {
            return Vec::new();
        }
        self.wrap(&[self.span(ink, text)], width)
    }

    /// Wraps `spans` beside `lead`, which only the first row shows.
    pub fn hanging(&self, lead: &[Span], spans: &[Span], width: u16) -> Vec<Row> {
        let lead = Row::unwrapped(lead);
        let mut rows = self.wrap(spans, width.saturating_sub(lead.width()));
        for row in rows.iter_mut().skip(1) {
            row.indent += lead.width();
        }
        if let Some(first) = rows.first_mut() {
            first.prepend(lead);
        }
        rows
    }

    /// `spans` on one row, cut short with an ellipsis if they are wider than `width`.
    pub fn clipped(&self, spans: &[Span], width: u16) -> Row {
        let mut row = Row::unwrapped(spans);
        row.clip(width, self.symbols.ellipsis);
        if self.reorder {
            row.reorder();
        }
        row
    }

    fn fitted(&self, ink: Ink, mut style: Style) -> Style {
        let is_tinted = style.fg.and_then(Rgb::of).is_some();
        let has_few_colors = matches!(self.depth, ColorDepth::None | ColorDepth::Ansi16);
        if has_few_colors && is_tinted && matches!(ink, Ink::Muted | Ink::Read) {
            // No basic colour is a quiet shade on every terminal.
            style.fg = None;
            return if self.story_colors {
                style.add_modifier(Modifier::DIM)
            } else {
                style
            };
        }
        style.fg = match style.bg {
            Some(_) => style.fg.map(|color| self.depth.reduce(color)),
            None => style.fg.map(|color| self.readable(color)),
        };
        style.bg = style.bg.map(|color| self.depth.reduce(color));
        style
    }

    fn readable(&self, color: Color) -> Color {
        let adjusted = Rgb::of(color).map(|rgb| rgb.readable_on(self.background).into());
        self.depth.reduce(adjusted.unwrap_or(color))
    }
}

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
    /// The band behind a list's selection, where the terminal has a shade for it.
    pub selection: Style,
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
            selection: Style::new(),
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
        look.page = look.page.patch(look.style(Ink::Text));
        let selected = look.style(Ink::Selected);
        let stands_out =
            selected.bg.is_some() || selected.add_modifier.contains(Modifier::REVERSED);
        if let Some(band) = look.band().filter(|_| depth.has_shades() && !stands_out) {
            look.selection = Style::new().bg(depth.reduce(band.into()));
        }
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

    pub fn can_draw_pictures(&self) -> bool {
        self.depth != ColorDepth::None && self.symbols.has_blocks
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

    /// A bar `width` columns wide, with `share` of it filled.
    pub fn gauge(&self, share: f32, width: u16) -> [Span<'static>; 2] {
        let full = ((share * f32::from(width)).ceil() as u16).min(width);
        [
            self.span(Ink::Accent, self.symbols.gauge_full.repeat(full.into())),
            self.span(
                Ink::Muted,
                self.symbols.gauge_empty.repeat((width - full).into()),
            ),
        ]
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
        let tint = style.fg.and_then(Rgb::of);
        if !self.depth.has_shades()
            && tint.is_some()
            && matches!(ink, Ink::Muted | Ink::Read | Ink::Rule)
        {
            // No basic colour is a quiet shade on every terminal.
            style.fg = None;
            return if self.story_colors {
                style.add_modifier(Modifier::DIM)
            } else {
                style
            };
        }
        if let (Some(tint), Some(background), Ink::Rule) = (tint, self.background, ink)
            && style.add_modifier.contains(Modifier::DIM)
        {
            // Some terminals dim towards black, which on a light page makes a rule heavier.
            return Style::new().fg(self.depth.reduce(tint.mix(background, 0.45).into()));
        }
        style.fg = match style.bg {
            Some(_) => style.fg.map(|color| self.depth.reduce(color)),
            None => style.fg.map(|color| self.readable(color)),
        };
        style.bg = style.bg.map(|color| self.depth.reduce(color));
        style
    }

    /// The background of a selection. A colour that can be read on it can be read on the page.
    fn band(&self) -> Option<Rgb> {
        self.background.map(|page| page.mix(page.opposite(), 0.08))
    }

    fn readable(&self, color: Color) -> Color {
        let adjusted = Rgb::of(color).map(|rgb| rgb.readable_on(self.band()).into());
        self.depth.reduce(adjusted.unwrap_or(color))
    }
}

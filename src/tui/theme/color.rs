//! How many colours the terminal has, and which of them can be read on a background.

use ratatui::style::Color;

/// The sixteen basic colours, in the terminal's order.
pub const ANSI_COLORS: [Color; 16] = [
    Color::Black,
    Color::Red,
    Color::Green,
    Color::Yellow,
    Color::Blue,
    Color::Magenta,
    Color::Cyan,
    Color::Gray,
    Color::DarkGray,
    Color::LightRed,
    Color::LightGreen,
    Color::LightYellow,
    Color::LightBlue,
    Color::LightMagenta,
    Color::LightCyan,
    Color::White,
];

/// The contrast ratio that WCAG asks of body text.
pub const READABLE: f32 = 4.5;
/// The most that one colour can keep against both a dark and a light terminal.
const READABLE_ON_EITHER: f32 = 3.8;

const BLACK: Rgb = Rgb([0; 3]);
const WHITE: Rgb = Rgb([255; 3]);

/// How many colours the terminal shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColorDepth {
    None,
    Ansi16,
    Ansi256,
    True,
}

impl ColorDepth {
    /// What the environment says of the terminal.
    pub fn detect() -> Self {
        Self::from_environment(|name| std::env::var(name).unwrap_or_default())
    }

    /// The environment's `variable`s are empty when unset.
    fn from_environment(variable: impl Fn(&str) -> String) -> Self {
        let term = variable("TERM");
        // xterm has had direct colour since patch 331, and neither its TERM nor COLORTERM says so.
        let patch = variable("XTERM_VERSION")
            .trim_matches(|it: char| !it.is_ascii_digit())
            .parse();
        let is_recent_xterm =
            term.starts_with("xterm") && patch.is_ok_and(|patch: u32| patch >= 331);
        if !variable("NO_COLOR").is_empty() || term.starts_with("vt") || term.ends_with("-mono") {
            Self::None
        } else if matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit")
            || ["direct", "kitty", "alacritty", "foot", "wezterm", "ghostty"]
                .iter()
                .any(|name| term.contains(name))
            || is_recent_xterm
            || cfg!(windows)
        {
            Self::True
        } else if term.contains("256") {
            Self::Ansi256
        } else {
            Self::Ansi16
        }
    }

    /// Whether there are greys and tints, besides the basic colours.
    pub fn has_shades(self) -> bool {
        matches!(self, Self::Ansi256 | Self::True)
    }

    /// The nearest colour to `color` that the terminal has.
    pub fn reduce(self, color: Color) -> Color {
        match (self, color) {
            (Self::None, _) | (Self::Ansi16, Color::Indexed(16..)) => Color::Reset,
            (Self::Ansi16, Color::Rgb(red, green, blue)) => Rgb([red, green, blue]).basic(),
            (Self::Ansi256, Color::Rgb(red, green, blue)) => Rgb([red, green, blue]).indexed(),
            _ => color,
        }
    }
}

/// A colour whose look is known, unlike the sixteen that each terminal chooses for itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl From<Rgb> for Color {
    fn from(Rgb([red, green, blue]): Rgb) -> Self {
        Self::Rgb(red, green, blue)
    }
}

impl Rgb {
    /// Asks the terminal for its background colour.
    pub const BACKGROUND_QUERY: &str = "\x1b]11;?\x1b\\";

    pub fn of(color: Color) -> Option<Self> {
        match color {
            Color::Rgb(red, green, blue) => Some(Self([red, green, blue])),
            _ => None,
        }
    }

    /// Reads `#rgb`, `#rrggbb` or `rgb(r, g, b)`, with or without an alpha, which is dropped.
    pub fn from_css(css: &str) -> Option<Self> {
        let css = css.trim();
        if let Some(hex) = css.strip_prefix('#') {
            let digits = if hex.len() < 6 { 1 } else { 2 };
            let channel = |at: usize| hex_channel(hex.get(at * digits..(at + 1) * digits)?);
            return Some(Self([channel(0)?, channel(1)?, channel(2)?]));
        }
        let (_, arguments) = css.strip_prefix("rgb")?.split_once('(')?;
        let numbers = arguments.split([',', ' ', ')']).filter(|it| !it.is_empty());
        Self::from_channels(numbers.map(|number| number.parse().ok()))
    }

    fn from_channels(mut channels: impl Iterator<Item = Option<u8>>) -> Option<Self> {
        Some(Self([
            channels.next()??,
            channels.next()??,
            channels.next()??,
        ]))
    }

    /// Reads the answer to [`Self::BACKGROUND_QUERY`], such as `ESC ] 11 ; rgb:ffff/0000/8080`.
    pub fn from_background_reply(reply: &[u8]) -> Option<Self> {
        let channels = str::from_utf8(reply).ok()?.strip_prefix("\x1b]11;rgb:")?;
        let channels = channels.trim_end_matches(|c: char| !c.is_ascii_hexdigit());
        Self::from_channels(channels.split('/').map(hex_channel))
    }

    /// The WCAG contrast ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f32 {
        let (a, b) = (self.luminance() + 0.05, other.luminance() + 0.05);
        a.max(b) / a.min(b)
    }

    /// This colour, made just light or dark enough to read on `background`. When that is
    /// unknown, the result can be read on both black and white.
    pub fn readable_on(self, background: Option<Self>) -> Self {
        match background {
            Some(background) => self.away_from(background, READABLE),
            None => self
                .away_from(BLACK, READABLE_ON_EITHER + 1.0)
                .away_from(WHITE, READABLE_ON_EITHER),
        }
    }

    /// Black or white, whichever stands out more against this colour.
    pub(super) fn opposite(self) -> Self {
        if self.contrast(WHITE) > self.contrast(BLACK) {
            WHITE
        } else {
            BLACK
        }
    }

    /// Darker by `share`, and more vivid too, since a soft colour mixed with black looks muddy.
    fn deepened(self, share: f32) -> Self {
        let deepen =
            |channel: u8| (f32::from(channel) / 255.0).powf(1.0 + 4.0 * share) * (1.0 - share);
        Self(
            self.0
                .map(|channel| (deepen(channel) * 255.0).round() as u8),
        )
    }

    fn away_from(self, background: Self, contrast: f32) -> Self {
        let far = background.opposite();
        (0..64u8)
            .map(|step| f32::from(step) / 64.0)
            .map(|share| {
                if far == BLACK {
                    self.deepened(share)
                } else {
                    self.mix(far, share)
                }
            })
            .find(|color| color.contrast(background) >= contrast)
            .unwrap_or(far)
    }

    pub(super) fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }

    fn luminance(self) -> f32 {
        let [red, green, blue] = self.0.map(|channel| match f32::from(channel) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// The nearest of the 6×6×6 cube and the 24 greys.
    fn indexed(self) -> Color {
        let steps = self.0.map(|channel| match channel {
            ..48 => 0,
            48..115 => 1,
            _ => (channel - 35) / 40,
        });
        let cube = steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step });
        let mean = self.0.iter().map(|&channel| channel / 3).sum::<u8>();
        let grey_step = (mean.saturating_sub(3) / 10).min(23);
        let distance = |other: [u8; 3]| -> u32 {
            let apart = self.0.iter().zip(other).map(|(a, b)| a.abs_diff(b));
            apart.map(|apart| u32::from(apart).pow(2)).sum()
        };
        Color::Indexed(if distance([8 + 10 * grey_step; 3]) < distance(cube) {
            232 + grey_step
        } else {
            16 + 36 * steps[0] + 6 * steps[1] + steps[2]
        })
    }

    /// The basic colour of the same hue. By distance alone, most soft colours would turn grey.
    fn basic(self) -> Color {
        let [red, green, blue] = self.0;
        let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
        if high - low < 40 {
            return match high {
                ..56 => Color::Black,
                56..160 => Color::DarkGray,
                160..224 => Color::Gray,
                224.. => Color::White,
            };
        }
        let is_lit = |channel: u8| usize::from(channel - low > (high - low) / 5 * 2);
        let bright = if high > 215 { 8 } else { 0 };
        ANSI_COLORS[is_lit(red) + 2 * is_lit(green) + 4 * is_lit(blue) + bright]
    }
}

/// One to four hexadecimal digits, scaled to a byte.
fn hex_channel(digits: &str) -> Option<u8> {
    u8::from_str_radix(digits.repeat(2).get(..2)?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pale_colour_is_darkened_for_a_light_terminal_only() {
        let pale = Rgb([0xf2, 0xb5, 0x6b]);
        assert_eq!(pale.readable_on(Some(BLACK)), pale);
        assert!(pale.readable_on(Some(WHITE)).contrast(WHITE) >= READABLE);
        let either = pale.readable_on(None);
        assert!(either.contrast(WHITE).min(either.contrast(BLACK)) >= READABLE_ON_EITHER);
    }

    #[test]
    #[cfg(unix)]
    fn a_recent_xterm_has_all_colours_unless_a_multiplexer_is_between() {
        let depth = |term: &str, version: &str| {
            ColorDepth::from_environment(|name| match name {
                "TERM" => term.to_owned(),
                "XTERM_VERSION" => version.to_owned(),
                _ => String::new(),
            })
        };
        assert_eq!(depth("xterm", "XTerm(379)"), ColorDepth::True);
        assert_eq!(depth("xterm", "XTerm(297)"), ColorDepth::Ansi16);
        assert_eq!(depth("screen-256color", "XTerm(379)"), ColorDepth::Ansi256);
    }

    #[test]
    fn the_background_is_read_at_any_precision() {
        let read = |reply: &str| Rgb::from_background_reply(reply.as_bytes());
        assert_eq!(
            read("\x1b]11;rgb:ffff/8/00\x1b\\"),
            Some(Rgb([255, 0x88, 0]))
        );
        assert_eq!(read("\x1b]11;rgb:ff\x07"), None);
    }
}

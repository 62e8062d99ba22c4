//! Finds out which picture protocol the terminal speaks, and encodes pictures for it.
//!
//! Nothing here waits for the terminal. The stage starts in half-blocks and changes over
//! when a reply shows that it can; with no reply, it stays as it is.

use image::RgbImage;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui_image::Image;
use ratatui_image::protocol::{Protocol, iterm2::Iterm2, kitty::Kitty, sixel::Sixel};

use super::picture::MAX_KEPT_SIDE;

/// Names a protocol, for a terminal that is misjudged or behind a multiplexer.
const OVERRIDE: &str = "LUTE_TUI_GRAPHICS";

const ASK_CELL_SIZE: &str = "\x1b[16t";
/// How many colours and how large a sixel may be, then whether there are sixels at all.
const ASK_SIXEL: &str = "\x1b[?1;1;0S\x1b[?2;4;0S\x1b[c";
/// Whether it takes a compressed picture of one black pixel. Kitty before 0.28 would agree and
/// then show the placeholders as text, so `U=1` is there to make it refuse.
const ASK_KITTY: &str = "\x1b_Gi=31,s=1,v=1,a=q,U=1,t=d,f=24,o=z;eJxjYGAAAAADAAE=\x1b\\";
const KITTY_AGREES: &str = "\x1b_Gi=31;OK";

/// The encoder uses this many colours, and a terminal with fewer would scramble them.
const SIXEL_COLORS: u32 = 256;
/// A sixel is drawn in bands this many pixels high.
const SIXEL_BAND: u32 = 6;
/// Programs that take iTerm2's pictures, which cannot be asked about.
const SPEAKS_ITERM2: [&str; 3] = ["iTerm", "WezTerm", "mintty"];

/// A way to show real pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PixelProtocol {
    Kitty,
    Sixel,
    Iterm2,
}

/// A protocol, and the size of a cell in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pixels {
    pub protocol: PixelProtocol,
    pub cell: [u32; 2],
}

/// What is known of the terminal's graphics.
#[derive(Debug)]
pub struct Graphics {
    protocol: Option<PixelProtocol>,
    /// What is still worth asking, if the terminal is to be asked at all.
    question: Option<&'static str>,
    cell: Option<[u32; 2]>,
    max_size: [u32; 2],
    sixel_colors: u32,
}

/// How this terminal will be sent pictures, as far as the environment tells.
pub fn describe_graphics() -> &'static str {
    let graphics = Graphics::detect();
    match (graphics.protocol, graphics.question) {
        (Some(PixelProtocol::Kitty), _) => "kitty graphics",
        (Some(PixelProtocol::Sixel), _) => "sixel",
        (Some(PixelProtocol::Iterm2), _) => "iTerm2 inline images",
        (None, Some(ASK_KITTY)) => "kitty graphics if the terminal agrees, else half-blocks",
        (None, Some(_)) => "sixel if the terminal offers it, else half-blocks",
        (None, None) => "half-blocks",
    }
}

impl Graphics {
    pub fn detect() -> Self {
        Self::from_environment(|name| std::env::var(name).unwrap_or_default())
    }

    /// Starts from the environment's `variable`s, which are empty when unset.
    pub fn from_environment(variable: impl Fn(&str) -> String) -> Self {
        let term = variable("TERM");
        let program = variable("TERM_PROGRAM") + &variable("LC_TERMINAL");
        // A multiplexer answers for itself, not for the terminal that it is shown in.
        let multiplexed = ["TMUX", "STY", "ZELLIJ"]
            .iter()
            .any(|name| !variable(name).is_empty())
            || ["tmux", "screen"].iter().any(|name| term.starts_with(name));
        let (protocol, question) = match variable(OVERRIDE).to_lowercase().as_str() {
            "halfblocks" => (None, None),
            "kitty" => (Some(PixelProtocol::Kitty), Some("")),
            "sixel" => (Some(PixelProtocol::Sixel), Some("")),
            "iterm2" => (Some(PixelProtocol::Iterm2), Some("")),
            _ if multiplexed || term == "linux" => (None, None),
            // Others answer kitty's query too, but lack the placeholders that are used here.
            _ if term.contains("kitty") || term.contains("ghostty") => (None, Some(ASK_KITTY)),
            _ if SPEAKS_ITERM2.iter().any(|name| program.contains(name)) => {
                (Some(PixelProtocol::Iterm2), Some(""))
            }
            _ => (None, Some(ASK_SIXEL)),
        };
        Self {
            protocol,
            question,
            cell: None,
            max_size: [MAX_KEPT_SIDE; 2],
            sixel_colors: SIXEL_COLORS,
        }
    }

    pub fn query(&self) -> Option<String> {
        Some(format!("{ASK_CELL_SIZE}{}", self.question?))
    }

    /// Learns from one whole reply. Any other sequence is ignored.
    pub fn hear(&mut self, reply: &[u8]) {
        let (Ok(reply), Some(question)) = (str::from_utf8(reply), self.question) else {
            return;
        };
        if question == ASK_KITTY && reply.starts_with(KITTY_AGREES) {
            self.protocol = Some(PixelProtocol::Kitty);
        }
        let Some(parameters) = reply.strip_prefix("\x1b[") else {
            return;
        };
        let numbers = parameters
            .trim_matches(|c: char| !c.is_ascii_digit())
            .split(';');
        let numbers: Vec<u32> = numbers.map_while(|number| number.parse().ok()).collect();
        match (reply.chars().last(), numbers.as_slice()) {
            (Some('t'), &[6, height, width]) => self.set_cell([width, height]),
            (Some('S'), &[1, 0, colors]) => self.sixel_colors = colors,
            (Some('S'), &[2, 0, width @ (1..), height @ (1..)]) => {
                self.max_size = [width, height].map(|side| side.min(MAX_KEPT_SIDE));
            }
            (Some('c'), [_, features @ ..]) if question == ASK_SIXEL && features.contains(&4) => {
                self.protocol = (self.sixel_colors >= SIXEL_COLORS).then_some(PixelProtocol::Sixel);
            }
            _ => {}
        }
    }

    /// Takes the cell size from the window, which follows a change of font.
    pub fn measure_window(&mut self) {
        if self.protocol.is_some()
            && let Ok(window) = crossterm::terminal::window_size()
            && let Some(width) = window.width.checked_div(window.columns)
            && let Some(height) = window.height.checked_div(window.rows)
        {
            self.set_cell([width.into(), height.into()]);
        }
    }

    fn set_cell(&mut self, cell: [u32; 2]) {
        if cell.iter().all(|side| (2..=256).contains(side)) {
            self.cell = Some(cell);
        }
    }

    /// How to show real pixels, once enough is known.
    pub fn pixels(&self) -> Option<Pixels> {
        Some(Pixels {
            protocol: self.protocol?,
            cell: self.cell?,
        })
    }

    /// The most pixels across and down that a picture may have.
    pub fn max_size(&self) -> [u32; 2] {
        self.max_size
    }
}

impl Pixels {
    /// The size of the picture that fills `cells` and spills into no other.
    pub fn size_of(self, cells: Size) -> [u32; 2] {
        let height = u32::from(cells.height) * self.cell[1];
        let spill = if self.protocol == PixelProtocol::Sixel {
            height % SIXEL_BAND
        } else {
            0
        };
        [u32::from(cells.width) * self.cell[0], height - spill]
    }

    /// Cells at the origin that show `image`. The first holds all of its data, so the
    /// picture is sent exactly when that cell is painted.
    pub fn encode(self, image: RgbImage, size: Size) -> Option<Buffer> {
        // One id, so that each picture replaces the last in the terminal's memory. It is
        // written as an indexed colour, which no reduction of colours alters.
        let id = 16 + (std::process::id() % 240) as u8;
        let image = image.into();
        let protocol = match self.protocol {
            PixelProtocol::Kitty => {
                Kitty::new(image, size, id.into(), false, true, false).map(Protocol::Kitty)
            }
            PixelProtocol::Sixel => Sixel::new(image, size, false).map(Protocol::Sixel),
            PixelProtocol::Iterm2 => Iterm2::new(image, size, false).map(Protocol::ITerm2),
        };
        let area = Rect::from(size);
        let mut cells = Buffer::empty(area);
        Image::new(&protocol.ok()?).render(area, &mut cells);
        if self.protocol == PixelProtocol::Kitty {
            cells.set_style(area, Color::Indexed(id));
        }
        Some(cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELL: &str = "\x1b[6;20;10t";
    const HAS_SIXEL: &str = "\x1b[?63;1;4;22c";

    fn protocol(environment: &[(&str, &str)], replies: &[&str]) -> Option<PixelProtocol> {
        let mut graphics = Graphics::from_environment(|name| {
            let found = environment.iter().find(|(key, _)| *key == name);
            found
                .map(|(_, value)| (*value).to_owned())
                .unwrap_or_default()
        });
        replies
            .iter()
            .for_each(|reply| graphics.hear(reply.as_bytes()));
        graphics.pixels().map(|pixels| pixels.protocol)
    }

    #[test]
    fn sixel_needs_the_feature_a_cell_size_and_enough_colours() {
        assert_eq!(
            protocol(&[], &[CELL, HAS_SIXEL]),
            Some(PixelProtocol::Sixel)
        );
        assert_eq!(protocol(&[], &[HAS_SIXEL]), None);
        assert_eq!(protocol(&[], &["\x1b[6;0;0t", HAS_SIXEL]), None);
        assert_eq!(protocol(&[], &[CELL, "\x1b[?4;6c"]), None);
        assert_eq!(protocol(&[], &[CELL, "\x1b[?1;0;16S", HAS_SIXEL]), None);
    }

    #[test]
    fn kitty_is_used_once_it_agrees() {
        let kitty = [("TERM", "xterm-kitty")];
        assert_eq!(protocol(&kitty, &[CELL]), None);
        assert_eq!(
            protocol(&kitty, &[CELL, "\x1b_Gi=31;OK\x1b\\"]),
            Some(PixelProtocol::Kitty)
        );
    }

    #[test]
    fn a_multiplexer_gets_half_blocks_unless_told_otherwise() {
        let tmux = [
            ("TERM", "tmux-256color"),
            ("LC_TERMINAL", "iTerm2"),
            (OVERRIDE, "sixel"),
        ];
        assert_eq!(protocol(&tmux[..2], &[CELL, HAS_SIXEL]), None);
        assert_eq!(protocol(&tmux[1..2], &[CELL]), Some(PixelProtocol::Iterm2));
        assert_eq!(protocol(&tmux, &[CELL]), Some(PixelProtocol::Sixel));
    }
}

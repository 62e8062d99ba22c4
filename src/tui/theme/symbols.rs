//! The drawing characters that frame the story, in Unicode and in ASCII.

use ratatui::symbols::border;

/// Each mark is one column wide, except the ellipsis and the standings.
pub struct Symbols {
    pub pointer: &'static str,
    pub chosen: &'static str,
    pub next: &'static str,
    pub more: &'static str,
    pub rule: &'static str,
    pub ornament: &'static str,
    pub dot: &'static str,
    pub sound: &'static str,
    pub closed: &'static str,
    pub ellipsis: &'static str,
    pub up: &'static str,
    pub down: &'static str,
    pub decrease: &'static str,
    pub increase: &'static str,
    pub gauge_full: &'static str,
    pub gauge_empty: &'static str,
    /// Open, done and failed.
    pub standings: [&'static str; 3],
    /// The names of the arrow keys: up, down, left and right.
    pub arrows: [&'static str; 4],
    pub border: border::Set<'static>,
    /// Whether pictures may be drawn with block characters.
    pub has_blocks: bool,
}

pub const UNICODE: Symbols = Symbols {
    pointer: "▸",
    chosen: "›",
    next: "▾",
    more: "…",
    rule: "─",
    ornament: "◆",
    dot: "·",
    sound: "♪",
    closed: "×",
    ellipsis: "…",
    up: "↑",
    down: "↓",
    decrease: "‹",
    increase: "›",
    gauge_full: "━",
    gauge_empty: "·",
    standings: ["○", "✓", "×"],
    arrows: ["↑", "↓", "←", "→"],
    border: border::ROUNDED,
    has_blocks: true,
};

pub const ASCII: Symbols = Symbols {
    pointer: ">",
    chosen: ">",
    next: "_",
    more: "+",
    rule: "-",
    ornament: "*",
    dot: "-",
    sound: "~",
    closed: "x",
    ellipsis: "...",
    up: "^",
    down: "v",
    decrease: "<",
    increase: ">",
    gauge_full: "#",
    gauge_empty: ".",
    standings: ["[ ]", "[x]", "[-]"],
    arrows: ["Up", "Down", "Left", "Right"],
    has_blocks: false,
    border: border::Set {
        top_left: "+",
        top_right: "+",
        bottom_left: "+",
        bottom_right: "+",
        vertical_left: "|",
        vertical_right: "|",
        horizontal_top: "-",
        horizontal_bottom: "-",
    },
};

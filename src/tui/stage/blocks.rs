//! Draws pixels as character cells: half-blocks, and shades where colours are few.

use image::RgbImage;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Color;
use rustc_hash::FxHashMap;

use crate::tui::theme::{ANSI_COLORS, ColorDepth, Rgb};

/// How the sixteen basic colours look on a typical terminal.
const BASIC_LOOKS: [u32; 16] = [
    0x000000, 0xbb1111, 0x11aa11, 0xc0a000, 0x1122bb, 0xaa22aa, 0x11aaaa, 0xcccccc, 0x666666,
    0xff4444, 0x44ff44, 0xffff44, 0x5566ff, 0xff55ff, 0x44ffff, 0xffffff,
];
/// Each shade character, and how much of its cell it inks.
const SHADES: [(&str, f32); 2] = [("░", 0.25), ("▒", 0.5)];
/// How much the grain of a shade counts against it.
const GRAIN_COST: f32 = 0.03;

/// Turns `image`, two pixels to a cell, into cells at the origin.
pub fn half_blocks(image: &RgbImage, depth: ColorDepth) -> Buffer {
    let side = |pixels: u32| u16::try_from(pixels).unwrap_or(u16::MAX);
    let mut cells = Buffer::empty(Rect::new(
        0,
        0,
        side(image.width()),
        side(image.height() / 2),
    ));
    let mut palette = Palette::of(depth);
    for at in cells.area.positions() {
        let halves = [0, 1].map(|half| Rgb(image[(at.x.into(), u32::from(at.y) * 2 + half)].0));
        cells[at] = match &mut palette {
            Some(palette) => palette.cell(halves),
            None => halved(halves.map(Color::from)),
        };
    }
    cells
}

/// A cell of one colour is a space, which costs fewer bytes and leaves no seam.
fn halved([upper, lower]: [Color; 2]) -> Cell {
    // Fonts often leave a gap above a block, and seldom below one.
    if upper == lower {
        inked(" ", Color::Reset, upper)
    } else {
        inked("▄", lower, upper)
    }
}

fn inked(symbol: &'static str, ink: Color, paper: Color) -> Cell {
    let mut cell = Cell::new(symbol);
    cell.set_fg(ink).set_bg(paper);
    cell
}

/// A colour as brightness and two differences, where distance is close to what the eye sees.
#[derive(Clone, Copy)]
struct Look([f32; 3]);

impl Look {
    fn of(Rgb(color): Rgb) -> Self {
        let [red, green, blue] = color.map(f32::from);
        let brightness = 0.3 * red + 0.59 * green + 0.11 * blue;
        Self([
            brightness,
            0.7 * (red - brightness),
            0.55 * (blue - brightness),
        ])
    }

    /// The square of the distance.
    fn error(self, other: Self) -> f32 {
        let [a, b, c] = [
            self.0[0] - other.0[0],
            self.0[1] - other.0[1],
            self.0[2] - other.0[2],
        ];
        a * a + b * b + c * c
    }

    fn towards(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + (other.0[axis] - self.0[axis]) * share))
    }
}

#[derive(Clone, Copy)]
struct Paint {
    color: Color,
    look: Look,
}

/// The best that a whole cell can do for one colour.
#[derive(Clone)]
struct Match {
    nearest: Paint,
    /// A shade of two paints, with how it looks and what its grain costs.
    shade: Option<(Cell, Look, f32)>,
}

/// The colours of a terminal that has few.
struct Palette {
    paints: Vec<Paint>,
    matches: FxHashMap<[u8; 3], Match>,
}

impl Palette {
    fn of(depth: ColorDepth) -> Option<Self> {
        let paint = |color, channels| Paint {
            color,
            look: Look::of(Rgb(channels)),
        };
        let paints = match depth {
            ColorDepth::True => return None,
            ColorDepth::Ansi256 => (16..=255)
                .map(|index| paint(Color::Indexed(index), indexed_look(index)))
                .collect(),
            ColorDepth::Ansi16 | ColorDepth::None => {
                let looks = BASIC_LOOKS
                    .map(u32::to_be_bytes)
                    .map(|[_, channels @ ..]| channels);
                ANSI_COLORS
                    .into_iter()
                    .zip(looks)
                    .map(|(color, look)| paint(color, look))
                    .collect()
            }
        };
        Some(Self {
            paints,
            matches: FxHashMap::default(),
        })
    }

    /// Two flat halves or one shade, whichever is nearer to `halves`.
    fn cell(&mut self, halves: [Rgb; 2]) -> Cell {
        let wanted = halves.map(Look::of);
        let miss =
            |[upper, lower]: [Look; 2]| (wanted[0].error(upper) + wanted[1].error(lower)) / 2.0;
        let flat = halves.map(|half| self.find(half).nearest);
        let mean =
            Rgb([0, 1, 2].map(|channel| halves[0].0[channel].midpoint(halves[1].0[channel])));
        match &self.find(mean).shade {
            Some((cell, look, grain))
                if miss([*look; 2]) + grain < miss(flat.map(|paint| paint.look)) =>
            {
                cell.clone()
            }
            _ => halved(flat.map(|paint| paint.color)),
        }
    }

    fn find(&mut self, Rgb(color): Rgb) -> &Match {
        // Colours this close are matched alike, which keeps the searches few.
        let color = color.map(|channel| channel & !3 | 2);
        self.matches
            .entry(color)
            .or_insert_with(|| best_match(&self.paints, Look::of(Rgb(color))))
    }
}

fn best_match(paints: &[Paint], wanted: Look) -> Match {
    let black = Paint {
        color: Color::Black,
        look: Look([0.0; 3]),
    };
    let nearest =
        cheapest(paints.iter().copied(), |paint| paint.look.error(wanted)).unwrap_or(black);
    let shades = paints
        .iter()
        .flat_map(|ink| SHADES.map(|(symbol, share)| (ink, symbol, share)));
    let shades = shades.map(|(ink, symbol, share)| {
        let grain = GRAIN_COST * nearest.look.error(ink.look);
        (
            symbol,
            ink.color,
            nearest.look.towards(ink.look, share),
            grain,
        )
    });
    let shade = cheapest(shades, |(_, _, look, grain)| look.error(wanted) + grain)
        .filter(|(_, ink, ..)| *ink != nearest.color)
        .map(|(symbol, ink, look, grain)| (inked(symbol, ink, nearest.color), look, grain));
    Match { nearest, shade }
}

fn cheapest<T>(items: impl Iterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    let costed = items.map(|item| (cost(&item), item));
    costed
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, item)| item)
}

/// The colour cube from 16, then the greys from 232.
fn indexed_look(index: u8) -> [u8; 3] {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match index.saturating_sub(16) {
        cube @ ..216 => [cube / 36, cube / 6 % 6, cube % 6].map(level),
        grey => [8 + 10 * (grey - 216); 3],
    }
}

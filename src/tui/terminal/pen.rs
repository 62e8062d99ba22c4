//! The colours and attributes that the terminal writes with, and how to change them.

use std::fmt::Write;

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use crate::tui::theme::ANSI_COLORS;

/// Each attribute with the codes that turn it on and off.
const ATTRIBUTES: [(Modifier, u8, u8); 6] = [
    (Modifier::BOLD, 1, 22),
    (Modifier::DIM, 2, 22),
    (Modifier::ITALIC, 3, 23),
    (Modifier::UNDERLINED, 4, 24),
    (Modifier::REVERSED, 7, 27),
    (Modifier::CROSSED_OUT, 9, 29),
];

/// The attributes that show even on a space.
const SHOWN_ON_SPACE: Modifier = Modifier::UNDERLINED
    .union(Modifier::REVERSED)
    .union(Modifier::CROSSED_OUT);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Pen {
    fg: Color,
    bg: Color,
    modifier: Modifier,
}

/// Whether `cell` shows nothing but its background.
pub fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && !cell.modifier.intersects(SHOWN_ON_SPACE)
}

impl Pen {
    /// Whether writing `cell` with this pen looks right.
    pub fn suits(self, cell: &Cell) -> bool {
        if is_blank(cell) {
            self.bg == cell.bg && !self.modifier.intersects(SHOWN_ON_SPACE)
        } else {
            (self.fg, self.bg, self.modifier) == (cell.fg, cell.bg, cell.modifier)
        }
    }

    /// Becomes a pen that suits `cell`, with one sequence at most.
    pub fn change_for(&mut self, cell: &Cell, out: &mut String) {
        if self.suits(cell) {
            return;
        }
        if Self::default().suits(cell) {
            return self.reset(out);
        }
        out.push_str("\x1b[");
        for (attribute, _, off) in ATTRIBUTES {
            if (self.modifier - cell.modifier).contains(attribute) {
                let _ = write!(out, "{off};");
                let cleared = ATTRIBUTES.iter().filter(|other| other.2 == off);
                cleared.for_each(|other| self.modifier -= other.0);
            }
        }
        for (attribute, on, _) in ATTRIBUTES {
            if (cell.modifier - self.modifier).contains(attribute) {
                let _ = write!(out, "{on};");
            }
        }
        if self.fg != cell.fg {
            write_color(cell.fg, 30, out);
        }
        if self.bg != cell.bg {
            write_color(cell.bg, 40, out);
        }
        if out.ends_with(';') {
            out.pop();
        }
        out.push('m');
        (self.fg, self.bg, self.modifier) = (cell.fg, cell.bg, cell.modifier);
    }

    /// Becomes the terminal's default pen, whatever it was.
    pub fn reset(&mut self, out: &mut String) {
        out.push_str("\x1b[m");
        *self = Self::default();
    }
}

/// `base` is 30 for the foreground and 40 for the background.
fn write_color(color: Color, base: usize, out: &mut String) {
    let _ = match color {
        Color::Rgb(red, green, blue) => write!(out, "{};2;{red};{green};{blue};", base + 8),
        Color::Indexed(index @ 16..) => write!(out, "{};5;{index};", base + 8),
        Color::Indexed(index) => write!(out, "{};", basic_code(index.into(), base)),
        named => match ANSI_COLORS.iter().position(|&color| color == named) {
            Some(index) => write!(out, "{};", basic_code(index, base)),
            None => write!(out, "{};", base + 9),
        },
    };
}

fn basic_code(index: usize, base: usize) -> usize {
    base + index % 8 + if index < 8 { 0 } else { 60 }
}

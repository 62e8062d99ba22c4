//! One row of styled graphemes, and how it is put into cells.

use compact_str::CompactString;
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

use super::bidi;
use crate::intake::printable;

/// A grapheme of more bytes than this is a pile of marks, and only its base is shown.
const MAX_GRAPHEME_BYTES: usize = 64;

/// One grapheme: what a reader sees as a single character.
#[derive(Debug, Clone)]
pub struct Glyph {
    pub symbol: CompactString,
    pub width: u16,
    pub style: Style,
    /// Its place in reading order, which is also typing order.
    pub index: usize,
    /// Where it starts in the text.
    pub offset: usize,
}

impl Glyph {
    /// The whole text of `spans`, and its graphemes.
    pub fn split(spans: &[Span]) -> (String, Vec<Self>) {
        let mut text = String::new();
        let mut ends = Vec::with_capacity(spans.len());
        for span in spans {
            text.push_str(&printable(&span.content));
            ends.push(text.len());
        }
        let glyph = |(index, (offset, symbol)): (usize, (usize, &str))| {
            let span = spans.get(ends.partition_point(|&end| end <= offset));
            let symbol = match symbol.chars().next() {
                Some('\n' | '\u{2028}' | '\u{2029}') => CompactString::default(),
                Some(base) if symbol.len() > MAX_GRAPHEME_BYTES => [base].into_iter().collect(),
                _ => symbol.into(),
            };
            Self {
                width: symbol.cell_width(),
                style: span.map(|span| span.style).unwrap_or_default(),
                symbol,
                index,
                offset,
            }
        };
        let glyphs = text.grapheme_indices(true).enumerate().map(glyph).collect();
        (text, glyphs)
    }
}

/// One row of text, from left to right.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub(super) glyphs: Vec<Glyph>,
    /// How many graphemes this row and the earlier rows of its text hold.
    pub end: usize,
    /// Columns left empty before the first glyph.
    pub indent: u16,
}

impl Row {
    /// All of `spans` on one row.
    pub fn unwrapped(spans: &[Span]) -> Self {
        let (_, mut glyphs) = Glyph::split(spans);
        glyphs.retain(|glyph| glyph.width > 0);
        Self {
            glyphs,
            end: 0,
            indent: 0,
        }
    }

    pub fn width(&self) -> u16 {
        let widths = self.glyphs.iter().map(|glyph| glyph.width);
        widths.fold(self.indent, u16::saturating_add)
    }

    /// The same row in the middle of `width` columns.
    pub fn centered(mut self, width: u16) -> Self {
        self.indent = 0;
        self.indent = width.saturating_sub(self.width()) / 2;
        self
    }

    /// Puts `lead` before the row and its indent.
    pub fn prepend(&mut self, mut lead: Self) {
        lead.append(Self {
            glyphs: std::mem::take(&mut self.glyphs),
            ..*self
        });
        (self.glyphs, self.indent) = (lead.glyphs, lead.indent);
    }

    /// Puts `tail` and its indent after the row.
    pub fn append(&mut self, tail: Self) {
        let gap = Self::unwrapped(&[Span::raw(" ".repeat(tail.indent.into()))]);
        self.glyphs
            .extend(gap.glyphs.into_iter().chain(tail.glyphs));
    }

    /// Cuts the row to `width` columns, ending it with `ellipsis` if anything is lost.
    pub fn clip(&mut self, width: u16, ellipsis: &str) {
        if self.width() <= width {
            return;
        }
        let mut used = ellipsis.cell_width();
        self.glyphs.retain(|glyph| {
            used = used.saturating_add(glyph.width);
            used <= width
        });
        if let Some(last) = self.glyphs.last() {
            let ellipsis = Self::unwrapped(&[Span::styled(ellipsis, last.style)]);
            self.glyphs.extend(ellipsis.glyphs);
        }
    }

    /// Gives every glyph whose place in reading order is in `range` the style `mark` as well.
    pub fn mark(&mut self, range: &std::ops::Range<usize>, mark: Style) {
        for glyph in self
            .glyphs
            .iter_mut()
            .filter(|glyph| range.contains(&glyph.index))
        {
            glyph.style = glyph.style.patch(mark);
        }
    }

    /// Puts any right-to-left words of an unwrapped row in the order they are seen in.
    pub fn reorder(&mut self) {
        let mut text = String::new();
        for glyph in &mut self.glyphs {
            glyph.offset = text.len();
            text.push_str(&glyph.symbol);
        }
        bidi::reorder(self, &BidiInfo::new(&text, Some(Level::ltr())), 0);
    }

    /// Draws the part of the row that is among the text's first `typed` graphemes,
    /// at the top of `area`.
    pub fn draw(&self, typed: usize, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let mut x = area.x.saturating_add(self.indent);
        for glyph in &self.glyphs {
            let next = x.saturating_add(glyph.width);
            if area.is_empty() || next > area.right() {
                return;
            }
            if glyph.index < typed {
                for covered in x..next {
                    buffer[(covered, area.y)]
                        .set_symbol(" ")
                        .set_style(glyph.style);
                }
                buffer[(x, area.y)].set_symbol(&glyph.symbol);
            }
            x = next;
        }
    }
}

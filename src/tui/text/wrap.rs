//! Breaks styled text into rows of terminal cells.

use ratatui::text::Span;
use unicode_bidi::BidiInfo;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::row::Glyph;
use super::{Row, bidi};

/// Wraps `spans` to `width` columns by the Unicode line breaking rules. With `reorder`,
/// right-to-left text is put in the order it is seen in, for terminals that do not.
pub fn wrap(spans: &[Span], width: u16, reorder: bool) -> Vec<Row> {
    let (text, glyphs) = Glyph::split(spans);
    let mut rows = break_rows(&text, glyphs, width.max(2));
    if reorder && !text.is_ascii() {
        let directions = BidiInfo::new(&text, None);
        for row in &mut rows {
            bidi::reorder(row, &directions, width);
        }
    }
    rows
}

fn break_rows(text: &str, glyphs: Vec<Glyph>, width: u16) -> Vec<Row> {
    let mut breaks = linebreaks(text).peekable();
    let mut filler = Filler::default();
    let mut count = 0;
    for glyph in glyphs {
        while let Some((offset, kind)) = breaks.next_if(|&(offset, _)| offset <= glyph.offset) {
            if kind == BreakOpportunity::Mandatory {
                filler.end_row(filler.row.len(), glyph.index);
            } else if offset == glyph.offset && !is_inside_korean_word(text, offset) {
                filler.last_break = filler.row.len();
            }
        }
        count = glyph.index + 1;
        filler.push(glyph, width);
    }
    filler.end_row(filler.row.len(), count);
    filler.rows
}

/// The rules allow a break between any two syllables, but Korean prose is set by words.
fn is_inside_korean_word(text: &str, offset: usize) -> bool {
    let is_hangul = |c: char| matches!(c, '\u{ac00}'..='\u{d7a3}' | '\u{1100}'..='\u{11ff}');
    text.split_at_checked(offset)
        .is_some_and(|(before, after)| {
            before.ends_with(char::is_alphanumeric) && after.starts_with(is_hangul)
        })
}

/// Fills one row after another.
#[derive(Default)]
struct Filler {
    rows: Vec<Row>,
    row: Vec<Glyph>,
    used: u16,
    /// How many of the row's glyphs come before its last chance to break, or 0.
    last_break: usize,
}

impl Filler {
    fn push(&mut self, glyph: Glyph, width: u16) {
        if glyph.width == 0 {
            return;
        }
        while !self.row.is_empty() && self.used.saturating_add(glyph.width) > width {
            if glyph.symbol == " " {
                return;
            }
            let keep = Some(self.last_break).filter(|&keep| keep > 0);
            let keep = keep.unwrap_or(self.row.len());
            self.end_row(keep, self.row.get(keep).unwrap_or(&glyph).index);
        }
        self.used = self.used.saturating_add(glyph.width);
        self.row.push(glyph);
    }

    fn end_row(&mut self, keep: usize, end: usize) {
        let carried = self.row.split_off(keep);
        let mut glyphs = std::mem::replace(&mut self.row, carried);
        while glyphs.pop_if(|glyph| glyph.symbol == " ").is_some() {}
        self.rows.push(Row {
            glyphs,
            end,
            indent: 0,
        });
        self.used = self.row.iter().map(|glyph| glyph.width).sum();
        self.last_break = 0;
    }
}

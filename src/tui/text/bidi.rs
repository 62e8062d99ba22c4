//! Puts a row of right-to-left text in the order it is seen in.

use unicode_bidi::{BidiInfo, Level};

use super::Row;

const MIRRORED: [(&str, &str); 5] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), ("«", "»")];

/// Reorders `row`, and sets it against the right edge if its paragraph starts there.
pub fn reorder(row: &mut Row, directions: &BidiInfo, width: u16) {
    let Some(start) = row.glyphs.first().map(|glyph| glyph.offset) else {
        return;
    };
    let level_at = |offset: usize| directions.levels.get(offset).copied();
    let levels: Vec<_> = (row.glyphs.iter())
        .map(|glyph| level_at(glyph.offset).unwrap_or(Level::ltr()))
        .collect();
    for (glyph, level) in row.glyphs.iter_mut().zip(&levels) {
        if let Some(mirrored) = mirror(&glyph.symbol).filter(|_| level.is_rtl()) {
            glyph.symbol = mirrored.into();
        }
    }
    row.glyphs = (BidiInfo::reorder_visual(&levels).into_iter())
        .filter_map(|logical| row.glyphs.get(logical).cloned())
        .collect();
    let paragraphs = &directions.paragraphs;
    let paragraph = paragraphs.get(paragraphs.partition_point(|it| it.range.end <= start));
    if paragraph.is_some_and(|paragraph| paragraph.level.is_rtl()) {
        row.indent = width.saturating_sub(row.width());
    }
}

fn mirror(symbol: &str) -> Option<&'static str> {
    let both_ways = MIRRORED.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways
        .into_iter()
        .find_map(|(from, to)| (from == symbol).then_some(to))
}

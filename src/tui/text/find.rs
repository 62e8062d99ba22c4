//! Finds a search's words in a text, to mark them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// Where `query` is in `text`, in any letter case, counted in graphemes.
pub fn find_graphemes(text: &str, query: &str) -> Vec<Range<usize>> {
    if query.is_empty() {
        return Vec::new();
    }
    let folded = |text: &str| {
        text.graphemes(true)
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let (text, query) = (folded(text), folded(query));
    let found = text
        .windows(query.len())
        .enumerate()
        .filter(|(_, window)| *window == query);
    found.map(|(start, _)| start..start + query.len()).collect()
}

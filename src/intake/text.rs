//! The one place where control characters in outside text are made harmless.

use std::borrow::Cow;

/// `text` with nothing a terminal would obey. Line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    replace_controls(text, '\n')
}

/// Like [`printable`], for text that must stay on one row: line feeds become spaces.
pub fn printable_line(text: &str) -> Cow<'_, str> {
    replace_controls(text, ' ')
}

fn replace_controls(text: &str, line_feed: char) -> Cow<'_, str> {
    if !text.chars().any(|c| c.is_control() && c != line_feed) {
        return Cow::Borrowed(text);
    }
    let harmless = text.chars().filter_map(|c| match c {
        '\n' => Some(line_feed),
        '\r' => None,
        '\t' => Some(' '),
        c if c.is_control() => Some(char::REPLACEMENT_CHARACTER),
        c => Some(c),
    });
    Cow::Owned(harmless.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_of_seven_and_eight_bits_are_replaced() {
        assert_eq!(
            printable("a\x1b[2J\u{9b}b\r\n\tc"),
            "a\u{fffd}[2J\u{fffd}b\n c"
        );
        assert_eq!(printable_line("a\nb"), "a b");
    }
}

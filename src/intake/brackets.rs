//! Bounds how deep YAML's `[` and `{` nest, before parsing. The parser has a limit of its own, but
//! applies it only after a scan that takes time in the square of the depth.

/// Twice the parser's limit, which leaves room for brackets that are only text.
const MAX_DEPTH: usize = 256;

/// What a byte inside brackets is part of.
#[derive(Clone, Copy)]
enum Part {
    Gap,
    Word,
    /// Just after a space or a colon that may have ended a word.
    WordSpace,
    WordColon,
    Anchor,
    Tag,
    Comment,
    SingleQuotes,
    DoubleQuotes,
    Escape,
}

impl Part {
    const ALL: [Self; 10] = {
        use Part::*;
        [
            Gap,
            Word,
            WordSpace,
            WordColon,
            Anchor,
            Tag,
            Comment,
            SingleQuotes,
            DoubleQuotes,
            Escape,
        ]
    };

    /// The part that follows a byte, and what that does to the depth.
    fn after(self, byte: u8) -> (Self, isize) {
        use Part::*;
        let is_space = byte.is_ascii_whitespace();
        let part = match (self, byte) {
            (Comment, b'\n' | b'\r') | (SingleQuotes, b'\'') | (DoubleQuotes, b'"') => Gap,
            (DoubleQuotes, b'\\') => Escape,
            (Escape, _) => DoubleQuotes,
            (Comment | SingleQuotes | DoubleQuotes, _) => self,
            (Tag, _) if !is_space && byte != b',' => Tag,
            (_, b'[' | b'{') => return (Gap, 1),
            (_, b']' | b'}') => return (Gap, -1),
            (_, b',') | (Gap | Anchor, b':' | b'?') => Gap,
            (Gap | WordSpace, b'#') => Comment,
            (Gap, b'\'') => SingleQuotes,
            (Gap, b'"') => DoubleQuotes,
            (Gap, b'&' | b'*') => Anchor,
            (Gap, b'!') => Tag,
            (Word | WordSpace, _) if is_space => WordSpace,
            _ if is_space => Gap,
            (Anchor, _) => Anchor,
            (_, b':') => WordColon,
            _ => Word,
        };
        (part, 0)
    }
}

/// The offset of a bracket that opens too deep, if there is one.
///
/// Only the parser knows whether a bracket opens a collection or lies in text, so each is taken as
/// a possible start, and the deepest reading is kept for each kind of part.
pub fn too_deep(text: &str) -> Option<usize> {
    memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(MAX_DEPTH)?;
    let mut depths = [0usize; Part::ALL.len()];
    text.bytes().position(|byte| {
        let before = std::mem::take(&mut depths);
        depths[Part::Gap as usize] = usize::from(matches!(byte, b'[' | b'{'));
        for (part, depth) in Part::ALL
            .into_iter()
            .zip(before)
            .filter(|(_, depth)| *depth > 0)
        {
            let (next, change) = part.after(byte);
            let deepest = &mut depths[next as usize];
            *deepest = depth.saturating_add_signed(change).max(*deepest);
        }
        depths[Part::Gap as usize] > MAX_DEPTH
    })
}

#[cfg(test)]
mod tests {
    use super::too_deep;

    #[test]
    fn nesting_is_found_whatever_closing_brackets_hide_in_text() {
        for level in [
            "[",
            "{a: ",
            "[ \"]\", ",
            "[ '}', it's, ",
            "[ # ]\n",
            "[ \"\\\"]\", ",
            "[ &a \"]\", ",
            "[ !<]> ",
        ] {
            assert!(
                too_deep(&format!("# ['\nkey: {}", level.repeat(1000))).is_some(),
                "{level}"
            );
        }
    }

    #[test]
    fn many_shallow_collections_are_not_nesting() {
        let row = "- { name: Nyx's oath, when: \"holds('x', ['a'])\", url: http://a#b, tags: ['it''s', *a] } # [ok]\n";
        assert_eq!(too_deep(&row.repeat(1000)), None);
    }
}

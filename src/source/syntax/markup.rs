//! The grammar inside text: `{{…}}` markers, escapes and inline modifiers.

use super::Value;
use super::attrs::parse_attrs;
use crate::bundle::{Segment, Text};
use crate::source::cursor::Cursor;
use crate::source::files::FileId;
use crate::source::limits::deeper;
use crate::source::problem::{At, Unplaced, unknown};

/// Rewrites each marker of a text for which `replace`, given its inside, returns something.
///
/// A `{{` that nothing closes is left as it is: a label may have one, and [`parse_line`] refuses it.
pub fn replace_markers(
    text: &str,
    mut replace: impl FnMut(&str) -> Unplaced<Option<Text>>,
) -> Unplaced<Text> {
    let mut cursor = Cursor::new(text);
    let mut result = Text::default();
    let unclosed = text.len() - text.rfind("}}").unwrap_or(0);
    while let Some(open) = cursor
        .rest
        .find("{{")
        .filter(|open| cursor.rest.len() - open > unclosed)
    {
        let before = cursor.take(open);
        result.push_str(before);
        let start = cursor;
        let escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        let replacement = if escaped && cursor.eat("{{") {
            None
        } else {
            replace(marker(&mut cursor)?.trim())?
        };
        result.push_str(replacement.as_deref().unwrap_or(cursor.since(start)));
    }
    result.push_str(cursor.rest);
    Ok(result)
}

/// Reads the marker that starts here, and returns its inside.
fn marker<'a>(cursor: &mut Cursor<'a>) -> Unplaced<&'a str> {
    cursor.eat("{{");
    let inside = cursor.take(
        cursor
            .rest
            .find("}}")
            .ok_or("`{{` has no closing `}}`; a literal one is written `\\{{`")?,
    );
    cursor.eat("}}");
    if inside.starts_with('{') {
        Err(BRACE_BEFORE_MARKER.into())
    } else {
        Ok(inside)
    }
}

const BRACE_BEFORE_MARKER: &str =
    "a literal `{` cannot stand directly before a `{{…}}` marker; put a space between them";

/// Whether a line's text may hold a marker, an escape or a modifier.
pub fn has_markup(text: &str) -> bool {
    memchr::memchr3(b'{', b'[', b'\\', text.as_bytes()).is_some()
}

/// Gives the value of a modifier's attribute, which may be a `@def` or `@param`.
pub type Constants<'a> = &'a dyn Fn(&Value<'_>) -> Option<Text>;

/// A line's plain text, and its segments if it uses a modifier.
pub fn parse_line(text: &str, constants: Constants<'_>) -> Unplaced<(Text, Vec<Segment>)> {
    let mut parser = LineParser {
        cursor: Cursor::new(text),
        pieces: Vec::new(),
        open: Vec::new(),
        modified: false,
        constants,
    };
    while !parser.cursor.rest.is_empty() {
        parser.step()?;
    }
    if let Some((name, _)) = parser.open.last() {
        return Err(format!("`:{name}[` has no closing `]`"));
    }
    let segments = parser
        .pieces
        .chunk_by(Piece::joins)
        .filter(|_| parser.modified)
        .map(segment);
    let mut text = encode(&parser.pieces)?;
    text.shrink_to_fit();
    Ok((text, segments.collect::<Unplaced<_>>()?))
}

struct Piece<'a> {
    content: Content<'a>,
    /// Innermost first.
    styles: Vec<&'a str>,
    rate: Option<f64>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Literal(&'a str),
    Marker(&'a str),
    Pause(f64),
}

impl Piece<'_> {
    fn joins(&self, next: &Self) -> bool {
        let is_pause = |piece: &Self| matches!(piece.content, Content::Pause(_));
        !is_pause(self) && !is_pause(next) && self.styles == next.styles && self.rate == next.rate
    }
}

struct LineParser<'a> {
    cursor: Cursor<'a>,
    pieces: Vec<Piece<'a>>,
    /// Each open span's name and first piece.
    open: Vec<(&'a str, usize)>,
    modified: bool,
    constants: Constants<'a>,
}

impl<'a> LineParser<'a> {
    fn push(&mut self, content: Content<'a>) {
        self.pieces.push(Piece {
            content,
            styles: Vec::new(),
            rate: None,
        });
    }

    fn step(&mut self) -> Unplaced<()> {
        let start = self.cursor;
        if self.cursor.rest.starts_with("{{") {
            marker(&mut self.cursor)?;
            self.push(Content::Marker(self.cursor.since(start)));
        } else if self.cursor.eat("\\{{") {
            self.push(Content::Literal("{{"));
        } else if let Some(name) = self.modifier_name() {
            self.modifier(name)?;
        } else if let Some((name, first)) = self.open.pop_if(|_| self.cursor.eat("]")) {
            self.close_span(name, first)?;
        } else {
            let is_special = |c| ":[]{}\\".contains(c);
            let escaped = self
                .cursor
                .rest
                .strip_prefix('\\')
                .is_some_and(|rest| rest.starts_with(is_special));
            self.cursor.take(usize::from(escaped));
            let start = self.cursor;
            self.cursor.bump();
            self.cursor.take_while(|c| !is_special(c));
            self.push(Content::Literal(self.cursor.since(start)));
        }
        Ok(())
    }

    fn attrs_follow(cursor: Cursor<'_>) -> bool {
        cursor.rest.starts_with('{') && !cursor.rest.starts_with("{{")
    }

    /// Reads `:name` if a span or attributes follow it.
    fn modifier_name(&mut self) -> Option<&'a str> {
        let mut ahead = Cursor::new(self.cursor.rest.strip_prefix(':')?);
        let name = ahead.take_while(|c| c.is_ascii_alphanumeric());
        let follows = ahead.rest.starts_with('[') || Self::attrs_follow(ahead);
        (follows && name.starts_with(|c: char| c.is_ascii_lowercase())).then(|| {
            self.cursor = ahead;
            name
        })
    }

    fn modifier(&mut self, name: &'a str) -> Unplaced<()> {
        self.modified = true;
        if name != "pause" && self.cursor.eat("[") {
            deeper(self.open.len(), "inline modifiers")?;
            self.open.push((name, self.pieces.len()));
            return Ok(());
        }
        if name != "pause" {
            return Err(unknown("modifier without a `[span]`", name, ["pause"]));
        }
        let seconds = self
            .number("s")
            .filter(|seconds| *seconds >= 0.0)
            .ok_or("a pause is written `:pause{s=0.5}`")?;
        self.push(Content::Pause(seconds));
        Ok(())
    }

    fn close_span(&mut self, name: &'a str, first: usize) -> Unplaced<()> {
        let rate = match name {
            "speed" => Some(
                self.number("rate")
                    .filter(|rate| *rate > 0.0)
                    .ok_or("a speed is written `:speed[text]{rate=1.25}`")?,
            ),
            _ if Self::attrs_follow(self.cursor) => {
                return Err(format!("the style `:{name}` takes no attributes"));
            }
            _ => None,
        };
        for piece in self.pieces.iter_mut().skip(first) {
            piece.rate = piece.rate.or(rate);
            piece.styles.extend(rate.is_none().then_some(name));
        }
        Ok(())
    }

    /// Reads `{key=number}`.
    fn number(&mut self, key: &str) -> Option<f64> {
        self.cursor.eat("{").then_some(())?;
        let attrs = parse_attrs(&mut self.cursor, |_| At::start(FileId(0))).ok()?;
        match &*attrs {
            [attr] if attr.name == key && self.cursor.eat("}") => (self.constants)(&attr.value)?
                .parse()
                .ok()
                .filter(|n: &f64| n.is_finite()),
            _ => None,
        }
    }
}

fn segment(pieces: &[Piece<'_>]) -> Unplaced<Segment> {
    let first = pieces.first();
    if let Some(Content::Pause(pause)) = first.map(|piece| piece.content) {
        return Ok(Segment::Pause { pause });
    }
    Ok(Segment::Run {
        text: encode(pieces)?,
        styles: first
            .iter()
            .flat_map(|piece| piece.styles.iter().rev())
            .map(|&style| style.into())
            .collect(),
        rate: first.and_then(|piece| piece.rate),
    })
}

/// Text as the IR writes it: a literal `{{` is `\{{`, and backslashes before any `{{` are doubled.
fn encode(pieces: &[Piece<'_>]) -> Unplaced<Text> {
    let mut encoded = Text::default();
    let mut literal = String::new();
    let doubled = |text: &str| {
        format!(
            "{text}{}",
            text.split_at(text.trim_end_matches('\\').len()).1
        )
    };
    let mut flush = |literal: &mut String, marker: &str| {
        let mut rest = literal.as_str();
        while let Some((before, after)) = rest.split_once("{{") {
            encoded.extend([doubled(before).as_str(), "\\{{"]);
            rest = after;
        }
        match marker {
            "" => encoded.push_str(rest),
            _ if rest.ends_with('{') => return Err(BRACE_BEFORE_MARKER),
            _ => encoded.extend([doubled(rest).as_str(), marker]),
        }
        literal.clear();
        Ok(())
    };
    for piece in pieces {
        match piece.content {
            Content::Literal(text) => literal.push_str(text),
            Content::Marker(marker) => flush(&mut literal, marker)?,
            Content::Pause(_) => {}
        }
    }
    flush(&mut literal, "")?;
    Ok(encoded)
}

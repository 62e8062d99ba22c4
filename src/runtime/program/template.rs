//! Text with `{{…}}` markers, taken apart once so that rendering only joins it up.

use std::ops::Range;
use std::sync::Arc;

use super::Node;
use crate::bundle::{Format, StateEntry, Text};

/// The source-language form of a line, a label, a prompt or a text attribute.
pub struct Template {
    /// Its escapes are decoded; its markers stand as written.
    pub text: Text,
    /// The markers that the runtime replaces, which host tokens are not.
    pub holes: Box<[Hole]>,
    /// The command has segments or translations of it.
    pub has_other_forms: bool,
}

/// A marker in a [`Template`].
pub struct Hole {
    /// Where it stands, braces included.
    pub at: Range<usize>,
    pub value: Node,
    /// Absent when the value is shown as it is.
    pub wording: Option<Box<Wording>>,
}

/// How a marker words its value.
pub struct Wording {
    pub labels: Option<Labels>,
    pub format: Option<Format>,
    /// Singular and plural, for [`Format::Plural`].
    pub forms: Option<Box<[Text; 2]>>,
}

/// Where the members that a marker shows get their names.
pub enum Labels {
    Path(Arc<StateEntry>),
    /// This entity kind, and then the cast.
    Kind(Text),
}

impl Template {
    /// What a marker names: the text between its braces.
    pub fn referent(&self, hole: &Hole) -> &str {
        referent(&self.text[hole.at.clone()])
    }
}

/// What a marker, written with its braces, names.
pub fn referent(marker: &str) -> &str {
    marker[2..marker.len() - 2].trim()
}

/// A part of a text.
pub enum Piece<'a> {
    Plain(&'a str),
    /// A marker with its braces.
    Marker(&'a str),
}

/// Visits the parts of a text in the IR's encoding: before `{{`, two backslashes stand for one,
/// and an odd one out makes the braces plain text.
pub fn scan<'a>(mut text: &'a str, mut visit: impl FnMut(Piece<'a>)) {
    let mut closable = true;
    while let Some(opening) = find_pair(text, b'{') {
        let (before, rest) = text.split_at(opening);
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        visit(Piece::Plain(
            &before[..before.len() - backslashes.div_ceil(2)],
        ));
        let opens = closable && backslashes % 2 == 0;
        let closing = opens.then(|| find_pair(rest, b'}')).flatten();
        closable &= !opens || closing.is_some();
        let (taken, after) = rest.split_at(closing.unwrap_or(0) + 2);
        visit(closing.map_or(Piece::Plain(taken), |_| Piece::Marker(taken)));
        text = after;
    }
    visit(Piece::Plain(text));
}

/// Where the first doubled `brace` starts.
fn find_pair(text: &str, brace: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(brace, bytes).find(|at| bytes.get(at + 1) == Some(&brace))
}

//! Replaces the `{{…}}` markers of a text, and of its segments and translations.

use smallvec::SmallVec;

use super::Scope;
use super::format::{Label, worded};
use crate::bundle::{Map, Placeholder, PlaceholderValue, Segment, Text};
use crate::runtime::Value;
use crate::runtime::program::{Marker, Node};

/// A source text rendered, with the value of each marker kept for its other forms.
#[derive(Default)]
pub struct Filled<'a> {
    pub text: Text,
    /// A marker had no value and stands as written.
    pub unresolved: bool,
    /// The marker that reads a payload field or a target which this raise does not have.
    pub unbound: Option<&'a Node>,
    values: SmallVec<[(&'a str, Text); 2]>,
}

impl Scope<'_> {
    /// Renders a text whose markers are `placeholders`, in order.
    pub fn fill<'a>(
        &self,
        text: &'a Text,
        placeholders: &[Placeholder],
        markers: &'a [Marker],
    ) -> Filled<'a> {
        let mut filled = Filled::default();
        let mut remaining = placeholders.iter().zip(markers);
        filled.text = substitute(text, |referent| {
            let (placeholder, marker) = remaining.next()?;
            let node = marker.value.as_ref()?;
            let value = self.eval(node);
            if let Value::Unknown | Value::Error(_) = value {
                filled.unresolved = true;
                filled.unbound = filled
                    .unbound
                    .or(self.reads_the_raise(node).then_some(node));
                return None;
            }
            let label = value
                .as_str()
                .map(|member| self.label(member, placeholder, marker));
            let text = worded(&value, label.unwrap_or_default(), placeholder);
            filled.values.push((referent, text.clone()));
            Some(text)
        });
        filled
    }

    fn reads_the_raise(&self, node: &Node) -> bool {
        match node {
            Node::Path(path) => self.program.paths[*path].name.starts_with("occasion."),
            Node::Target | Node::Member(..) => self.target() == Value::Unknown,
            _ => false,
        }
    }

    fn label<'a>(
        &'a self,
        member: &str,
        placeholder: &Placeholder,
        marker: &'a Marker,
    ) -> Label<'a> {
        let index = &self.program.bundle.index;
        match (&placeholder.value, &marker.labels) {
            (PlaceholderValue::OccasionTarget { entity_kind }, _) => {
                let kind = index.entities.iter().find(|kind| kind.name == *entity_kind);
                Label {
                    text: kind
                        .and_then(|kind| kind.labels.get(member))
                        .or_else(|| index.cast.get(member)),
                    forms: kind.and_then(|kind| kind.label_forms.get(member)),
                }
            }
            (_, Some(entry)) => Label {
                text: entry.labels.get(member),
                forms: entry.label_forms.get(member),
            },
            _ => Label::default(),
        }
    }
}

impl Filled<'_> {
    /// Renders another form of the text, in which the markers may stand in any order.
    fn again(&self, text: &Text) -> Text {
        substitute(text, |wanted| {
            self.values
                .iter()
                .find(|(referent, _)| *referent == wanted)
                .map(|(_, value)| value.clone())
        })
    }

    pub fn translations(&self, texts: &Map<Text>) -> Map<Text> {
        if texts.is_empty() {
            return Map::new();
        }
        texts
            .iter()
            .map(|(locale, text)| (locale.clone(), self.again(text)))
            .collect()
    }

    pub fn segments(&self, segments: &[Segment]) -> Vec<Segment> {
        let mut segments = segments.to_vec();
        for segment in &mut segments {
            if let Segment::Run { text, .. } = segment {
                *text = self.again(text);
            }
        }
        segments
    }
}

/// Replaces each marker for which `value` has something, and decodes escapes.
///
/// Before `{{`, two backslashes stand for one, and an odd one out makes the braces plain text.
fn substitute<'a>(text: &'a Text, mut value: impl FnMut(&'a str) -> Option<Text>) -> Text {
    let Some(mut split) = split_at_pair(text, b'{') else {
        return text.clone();
    };
    let mut out = Text::with_capacity(text.len());
    loop {
        let (before, mut rest) = split;
        let plain = before.trim_end_matches('\\');
        let backslashes = before.len() - plain.len();
        out.push_str(plain);
        out.extend(std::iter::repeat_n('\\', backslashes / 2));
        match (backslashes % 2 == 0)
            .then(|| split_at_pair(rest, b'}'))
            .flatten()
        {
            Some((inner, after)) => {
                match value(inner.trim()) {
                    Some(value) => out.push_str(&value),
                    None => out.extend(["{{", inner, "}}"]),
                }
                rest = after;
            }
            None => out.push_str("{{"),
        }
        match split_at_pair(rest, b'{') {
            Some(next) => split = next,
            None => return out + rest,
        }
    }
}

/// The text before and after the first doubled `brace`.
fn split_at_pair(text: &str, brace: u8) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let at = memchr::memchr_iter(brace, bytes).find(|at| bytes.get(at + 1) == Some(&brace))?;
    text.get(..at).zip(text.get(at + 2..))
}

//! Replaces the `{{…}}` markers of a text, and of its segments and translations.

use smallvec::SmallVec;

use super::Scope;
use super::format::{Label, worded};
use crate::bundle::{Map, Placeholder, PlaceholderValue, Segment, Text};
use crate::runtime::Value;
use crate::runtime::program::{Marker, Node};

/// A source text rendered, with the value of each marker kept for its other forms.
pub struct Filled<'a> {
    pub text: Text,
    /// A marker had no value and stands as written.
    pub unresolved: bool,
    /// The marker that reads a payload field or a target which this raise does not have.
    pub unbound: Option<&'a Node>,
    values: SmallVec<[(&'a str, Text); 2]>,
    scope: Scope<'a>,
}

impl<'a> Scope<'a> {
    /// Renders a text whose markers are `placeholders`, in order.
    pub fn fill(
        &self,
        text: &'a Text,
        placeholders: &[Placeholder],
        markers: &'a [Marker],
    ) -> Filled<'a> {
        let mut filled = Filled {
            text: Text::default(),
            unresolved: false,
            unbound: None,
            values: SmallVec::new(),
            scope: *self,
        };
        let mut remaining = placeholders.iter().zip(markers);
        filled.text = self.substitute(text, |referent| {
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

    /// Replaces each marker for which `value` has something, and decodes escapes.
    ///
    /// Before `{{`, two backslashes stand for one, and an odd one out makes the braces plain text.
    fn substitute<'t>(
        &self,
        text: &'t Text,
        mut value: impl FnMut(&'t str) -> Option<Text>,
    ) -> Text {
        let meter = &self.world.meter;
        meter.charge(text.len());
        let Some(mut opening) = split_at_pair(text, b'{') else {
            return text.clone();
        };
        let mut out = Text::with_capacity(text.len());
        let mut closable = true;
        loop {
            let (before, mut rest) = opening;
            let plain = before.trim_end_matches('\\');
            let backslashes = before.len() - plain.len();
            out.push_str(plain);
            (0..backslashes / 2).for_each(|_| out.push('\\'));
            let opens = closable && backslashes % 2 == 0;
            if let Some((inner, after)) = opens.then(|| split_at_pair(rest, b'}')).flatten() {
                match (!meter.has_run_out(self.program))
                    .then(|| value(inner.trim()))
                    .flatten()
                {
                    Some(value) => {
                        meter.charge(value.len());
                        out.push_str(&value);
                    }
                    None => out.extend(["{{", inner, "}}"]),
                }
                rest = after;
            } else {
                closable &= !opens;
                out.push_str("{{");
            }
            match split_at_pair(rest, b'{') {
                Some(next) => opening = next,
                None => return out + rest,
            }
        }
    }

    fn reads_the_raise(&self, node: &Node) -> bool {
        match node {
            Node::Path(path) => self.program.paths[*path].name.starts_with("occasion."),
            Node::Target | Node::Member(..) => self.target() == Value::Unknown,
            _ => false,
        }
    }

    fn label(&self, member: &str, placeholder: &Placeholder, marker: &'a Marker) -> Label<'a> {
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
    pub fn into_text(self) -> Text {
        self.text
    }

    /// Renders another form of the text, in which the markers may stand in any order.
    fn again(&self, text: &Text) -> Text {
        self.scope.substitute(text, |wanted| {
            self.scope.world.meter.charge(self.values.len());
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
            .inspect(|(locale, _)| {
                self.scope
                    .world
                    .meter
                    .charge(2 * size_of::<Text>() + locale.len())
            })
            .map(|(locale, text)| (locale.clone(), self.again(text)))
            .collect()
    }

    pub fn segments(&self, segments: &[Segment]) -> Vec<Segment> {
        self.scope.world.meter.charge(size_of_val(segments));
        let mut segments = segments.to_vec();
        for segment in &mut segments {
            if let Segment::Run { text, styles, .. } = segment {
                self.scope.world.meter.charge(
                    styles
                        .iter()
                        .map(|style| size_of::<Text>() + style.len())
                        .sum(),
                );
                *text = self.again(text);
            }
        }
        segments
    }
}

/// The text before and after the first doubled `brace`.
fn split_at_pair(text: &str, brace: u8) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let at = memchr::memchr_iter(brace, bytes).find(|at| bytes.get(at + 1) == Some(&brace))?;
    text.get(..at).zip(text.get(at + 2..))
}

//! Replaces the `{{…}}` markers of a text, and of its segments and translations.

use std::ops::Range;

use smallvec::SmallVec;

use super::Scope;
use super::format::{Label, as_it_is, worded};
use crate::bundle::{Map, Segment, Text};
use crate::runtime::Value;
use crate::runtime::program::{Hole, Labels, Node, Piece, Template, referent, scan};

/// A template rendered, with the value of each marker kept for its other forms.
pub struct Filled<'a> {
    pub text: Text,
    /// A marker had no value and stands as written.
    pub unresolved: bool,
    /// The marker that reads a payload field or a target which this raise does not have.
    pub unbound: Option<&'a Node>,
    /// What each marker names, and where its value stands in `text`.
    values: SmallVec<[(&'a str, Range<usize>); 2]>,
    scope: &'a Scope<'a>,
}

impl<'a> Scope<'a> {
    pub fn fill(&'a self, template: &'a Template) -> Filled<'a> {
        let mut filled = Filled {
            text: Text::default(),
            unresolved: false,
            unbound: None,
            values: SmallVec::new(),
            scope: self,
        };
        self.world.meter.charge(template.text.len());
        if template.holes.is_empty() {
            filled.text = template.text.clone();
            return filled;
        }
        let mut text = String::with_capacity(template.text.len());
        let mut copied = 0;
        for hole in &template.holes {
            let Some(value) = self.shown(hole) else {
                filled.unresolved = true;
                filled.unbound = filled
                    .unbound
                    .or(self.reads_the_raise(&hole.value).then_some(&hole.value));
                continue;
            };
            text.push_str(&template.text[copied..hole.at.start]);
            if template.has_other_forms {
                filled.values.push((
                    template.referent(hole),
                    text.len()..text.len() + value.len(),
                ));
            }
            text.push_str(&value);
            copied = hole.at.end;
        }
        text.push_str(&template.text[copied..]);
        filled.text = text.into();
        filled
    }

    fn shown(&self, hole: &Hole) -> Option<Text> {
        if self.world.meter.has_run_out(self.program) {
            return None;
        }
        let text = match (self.eval(&hole.value), &hole.wording) {
            (Value::Unknown | Value::Error(_), _) => return None,
            (value, None) => as_it_is(&value),
            (value, Some(wording)) => {
                let label = value
                    .as_str()
                    .zip(wording.labels.as_ref())
                    .map(|(member, labels)| self.label(member, labels));
                worded(&value, label.unwrap_or_default(), wording)
            }
        };
        self.world.meter.charge(text.len());
        Some(text)
    }

    fn reads_the_raise(&self, node: &Node) -> bool {
        match node {
            Node::Path(path) => self.program.paths[*path].name.starts_with("occasion."),
            Node::Target | Node::Member(..) => self.target() == Value::Unknown,
            _ => false,
        }
    }

    fn label<'l>(&'l self, member: &str, labels: &'l Labels) -> Label<'l> {
        let index = &self.program.bundle.index;
        match labels {
            Labels::Path(entry) => Label {
                text: entry.labels.get(member),
                forms: entry.label_forms.get(member),
            },
            Labels::Kind(name) => {
                let kind = index.entities.iter().find(|kind| kind.name == *name);
                Label {
                    text: kind
                        .and_then(|kind| kind.labels.get(member))
                        .or_else(|| index.cast.get(member)),
                    forms: kind.and_then(|kind| kind.label_forms.get(member)),
                }
            }
        }
    }
}

impl Filled<'_> {
    pub fn into_text(self) -> Text {
        self.text
    }

    pub fn translations(&self, texts: &Map<Text>) -> Map<Text> {
        self.by_locale(texts, |text| self.again(text))
    }

    pub fn segments(&self, segments: &[Segment]) -> Vec<Segment> {
        let meter = &self.scope.world.meter;
        meter.charge(size_of_val(segments));
        let mut segments = segments.to_vec();
        for segment in &mut segments {
            if let Segment::Run { text, styles, .. } = segment {
                meter.charge(
                    styles
                        .iter()
                        .map(|style| size_of_val(style) + style.len())
                        .sum(),
                );
                *text = self.again(text);
            }
        }
        segments
    }

    pub fn by_locale<T>(&self, forms: &Map<T>, render: impl Fn(&T) -> T) -> Map<T> {
        let rendered = forms.iter().map(|(locale, form)| {
            self.scope
                .world
                .meter
                .charge(size_of::<(Text, T)>() + locale.len());
            (locale.clone(), render(form))
        });
        rendered.collect()
    }

    /// Renders another form of the text, in which the markers may stand in any order.
    fn again(&self, form: &str) -> Text {
        let meter = &self.scope.world.meter;
        let value_of = |marker| {
            meter.charge(self.values.len());
            let mut values = self
                .values
                .iter()
                .take_while(|_| !meter.has_run_out(self.scope.program));
            let wanted = referent(marker);
            values
                .find(|(name, _)| *name == wanted)
                .map(|(_, at)| &self.text[at.clone()])
        };
        let mut text = String::with_capacity(form.len());
        scan(form, |piece| {
            let part = match piece {
                Piece::Plain(plain) => plain,
                Piece::Marker(marker) => value_of(marker).unwrap_or(marker),
            };
            meter.charge(part.len());
            text.push_str(part);
        });
        text.into()
    }
}

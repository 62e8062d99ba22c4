//! Turns the `{{…}}` markers of a text into placeholders.

use compact_str::format_compact;

use super::Env;
use crate::bundle::{Format, Placeholder, PlaceholderValue, Text, from_name};
use crate::source::cel::{self, Argument, OCCASION_TARGET, is_identifier_char};
use crate::source::cursor::Cursor;
use crate::source::problem::{Unplaced, unknown};
use crate::source::syntax::markup::replace_markers;

const HINTS: [&str; 7] = [
    "ordinal",
    "ordinalWord",
    "cardinalWord",
    "plural",
    "capitalize",
    "start",
    "indefinite",
];

impl Env<'_> {
    fn argument(&self, reference: &str) -> Option<&Argument> {
        self.macros.arguments.get(reference.strip_prefix('@')?)
    }

    /// The text with each `{{@param}}` that has a literal argument written out.
    pub(super) fn splice(&self, text: &str) -> Unplaced<Text> {
        if self.macros.arguments.is_empty() {
            return Ok(text.into());
        }
        replace_markers(text, |inside| {
            let shown = self
                .argument(inside)
                .filter(|argument| argument.value.is_some())
                .map(|argument| argument.shown.clone());
            self.macros
                .budget
                .spend(shown.as_ref().map_or(0, Text::len))
                .map(|()| shown)
        })
    }

    /// The text as the IR has it, and a placeholder for each of its markers.
    pub(super) fn placeholders(&self, text: &str) -> Unplaced<(Text, Vec<Placeholder>)> {
        let mut placeholders = Vec::new();
        let text = replace_markers(text, |inside| {
            let mut cursor = Cursor::new(inside);
            let source = cursor.balanced(|rest| rest.starts_with(':'))?.trim();
            let (format, forms) = hint(cursor.rest)?;
            placeholders.push(Placeholder {
                value: self.value(source)?,
                format,
                forms,
            });
            // A param that stands for one of the host's defs takes that def's name.
            let def = self
                .argument(source)
                .filter(|argument| argument.value.is_none());
            Ok(def.map(|def| format_compact!("{{{{{}{}}}}}", def.shown, cursor.rest)))
        })?;
        placeholders.shrink_to_fit();
        Ok((text, placeholders))
    }

    fn value(&self, source: &str) -> Unplaced<PlaceholderValue> {
        if source.starts_with('@') {
            let (name, cel) = match self.argument(source) {
                Some(Argument {
                    value: None,
                    shown,
                    cel,
                }) => (shown.clone(), cel.clone()),
                Some(Argument {
                    value: Some(value),
                    shown,
                    ..
                }) if value.as_str().is_some() => (
                    source.into(),
                    cel::literal(&crate::bundle::Literal::Text(shown.clone())),
                ),
                _ => (source.into(), self.macros.expand(source, &[])?),
            };
            return Ok(PlaceholderValue::Ref {
                name,
                expr: Some(Box::new(cel::slot(cel)?)),
            });
        }
        if source.chars().all(is_identifier_char) {
            let tokens = &self.world.plugins.host_tokens;
            let token = tokens
                .get(source)
                .ok_or_else(|| unknown("host token", source, tokens))?;
            return Ok(PlaceholderValue::Reserved {
                token: token.clone(),
            });
        }
        let path = self.path(source)?.ok_or(
            "a marker names a state path, a `@def` or a host token; put a calculation in a def",
        )?;
        Ok(match self.members.filter(|_| path == OCCASION_TARGET) {
            Some(members) => PlaceholderValue::OccasionTarget {
                entity_kind: members.kind.clone(),
            },
            None => PlaceholderValue::Path { path },
        })
    }
}

type Forms = Option<Box<[Text; 2]>>;

/// Reads what follows a marker's value: nothing, `:format` or `:plural(one|other)`.
fn hint(text: &str) -> Unplaced<(Option<Format>, Forms)> {
    let Some(hint) = text.strip_prefix(':').map(str::trim) else {
        return Ok((None, None));
    };
    if let Some(forms) = hint.strip_prefix("plural") {
        let forms = forms
            .trim_start()
            .strip_prefix('(')
            .and_then(|forms| forms.strip_suffix(')')?.split_once('|'));
        let (one, other) = forms.ok_or("a plural is written `plural(lamp|lamps)`")?;
        return Ok((
            Some(Format::Plural),
            Some(Box::new([one.trim().into(), other.trim().into()])),
        ));
    }
    from_name(hint)
        .map(|format| (Some(format), None))
        .ok_or_else(|| unknown("format", hint, HINTS))
}

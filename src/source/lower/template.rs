//! The header that a `<beat use=…>` takes from its template.

use super::component::Instance;
use crate::bundle::{FieldType, Text};
use crate::source::cel::{Argument, is_dotted_path, is_identifier_char};
use crate::source::cursor::Cursor;
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::syntax::markup::replace_markers;
use crate::source::syntax::{Attr, Node, Value, is_name_char};
use crate::source::yaml::text_of;

const HEADER_KEYS: [&str; 12] = [
    "on", "target", "for", "title", "priority", "once", "share", "after", "when", "spentBy",
    "also", "advances",
];

/// The header keys that `beat` does not write itself, with its arguments filled in.
pub fn inherited<'a>(instance: &Instance<'a>, beat: &Node<'_>) -> Result<Vec<Attr<'a>>> {
    let name = &instance.component.name;
    let header = instance
        .component
        .beat
        .ok_or_else(|| format!("`{name}` has no `beat:` header, so it is no template"))
        .near(beat.at, name)?;
    let mut attrs = Vec::new();
    for (key, value) in header.iter().filter(|(key, _)| beat.attr(key).is_none()) {
        let value = instance
            .header_value(key, &text_of(value))
            .map_err(|error| format!("in the template `{name}`: {error}"))
            .at(beat.at)?;
        if !value.is_empty() {
            attrs.push(Attr {
                name: key,
                value: Value::Text(value.into()),
                at: beat.at,
            });
        }
    }
    Ok(attrs)
}

impl Instance<'_> {
    fn header_value(&self, key: &str, text: &str) -> Unplaced<String> {
        match key {
            "when" | "spentBy" => Ok(without_empty_conjuncts(&self.fill(text, true))),
            "after" => Ok(match without_empty_conjuncts(&self.fill(text, true)) {
                id if !id.is_empty() && id.chars().all(|c| is_name_char(c) || c == '.') => {
                    format!("visited(\"{id}\")")
                }
                formula => formula,
            }),
            "title" => {
                let shown = |inside: &str| {
                    Ok(inside
                        .strip_prefix('@')
                        .and_then(|name| Some(self.arguments.get(name)?.shown.clone())))
                };
                Ok(self.fill(&replace_markers(text, shown)?, false))
            }
            _ if HEADER_KEYS.contains(&key) => Ok(self.fill(text, false)),
            _ => Err(unknown("header key", key, HEADER_KEYS)),
        }
    }

    /// Replaces each `@param`: by a value where a condition needs one, else by the argument's text.
    fn fill(&self, text: &str, is_condition: bool) -> String {
        let mut cursor = Cursor::new(text);
        let mut filled = String::new();
        let mut in_quotes = false;
        loop {
            let plain = cursor.take_while(|c| c != '@');
            in_quotes ^= plain.matches(['\'', '"']).count() % 2 == 1;
            filled.push_str(plain);
            if !cursor.eat("@") {
                return filled;
            }
            let name = cursor.take_while(is_identifier_char);
            let Some((argument, param)) = self
                .arguments
                .get(name)
                .zip(self.component.params.get(name))
            else {
                filled.extend(["@", name]);
                continue;
            };
            let is_text = *param.ty.value() == FieldType::String;
            let is_code = is_text
                && (stands_alone(&filled, cursor.rest)
                    || is_expression(&written(argument), &filled));
            let as_value =
                is_condition && !in_quotes && !is_code && !filled.ends_with(is_identifier_char);
            if as_value && filled.ends_with('.') {
                filled.pop();
                filled.extend(["[", &argument.cel, "]"]);
            } else {
                filled.push_str(&if as_value {
                    argument.cel.clone()
                } else {
                    written(argument)
                });
            }
        }
    }
}

fn written(argument: &Argument) -> Text {
    argument
        .value
        .as_ref()
        .map_or_else(|| argument.shown.clone(), text_of)
}

/// Whether a text argument reads as CEL by itself where it follows `before`, so that it needs no quotes.
fn is_expression(argument: &str, before: &str) -> bool {
    let names_something =
        before.trim_end().ends_with(['[', ',', '.']) || before.ends_with("visited(");
    let is_value = is_dotted_path(argument)
        || argument.parse::<bool>().is_ok()
        || argument.parse::<f64>().is_ok_and(f64::is_finite);
    is_value && !names_something || !argument.chars().all(|c| is_name_char(c) || c == '.')
}

/// Whether what stands between `before` and `after` is a whole condition rather than a value.
fn stands_alone(before: &str, after: &str) -> bool {
    let (before, after) = (
        before.trim_end_matches([' ', '(', '!']),
        after.trim_start_matches([' ', ')']),
    );
    (before.is_empty() || before.ends_with(['&', '|']))
        && (after.is_empty() || after.starts_with(['&', '|']))
}

/// Drops each `&&` operand that an empty or `true` argument has left.
fn without_empty_conjuncts(condition: &str) -> String {
    let mut cursor = Cursor::new(condition);
    let mut conjuncts = Vec::new();
    while !cursor.rest.is_empty() {
        let Ok(conjunct) = cursor.balanced(|rest| rest.starts_with("&&")) else {
            return condition.into();
        };
        cursor.eat("&&");
        if !matches!(conjunct.trim_matches([' ', '(', ')']), "" | "true") {
            conjuncts.push(conjunct.trim());
        }
    }
    conjuncts.join(" && ")
}

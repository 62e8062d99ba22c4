//! Lute's profile of CEL: expanding `@def` and `$`, parsing, and folding constants.

mod expand;
mod fold;
mod literals;
mod parse;

pub use expand::{Argument, Def, Macros, as_unit, is_identifier_char};
pub use fold::fold;
pub use literals::unescape;
use parse::ROOTS;
pub use parse::{binary_op, join, parse};

use compact_str::format_compact;

use super::problem::Unplaced;
use super::syntax::is_name_char;
use crate::bundle::{Cel, Expr, Literal, Text};

/// The expression that names the member a beat runs for.
pub const OCCASION_TARGET: &str = "occasion.target";

/// A constant as CEL text.
pub fn literal(value: &Literal) -> Text {
    match value {
        Literal::Text(text) => {
            format_compact!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
        }
        other => format_compact!("{other}"),
    }
}

/// A slot that the compiler makes, from text that has nothing to expand.
pub fn slot(cel: Text) -> Unplaced<Cel> {
    Ok(Cel {
        expr: parse(&cel, &[])?,
        cel,
        authored: None,
    })
}

/// The state path that an expression names, as a write or a placeholder spells it.
pub fn path_of(expr: &Expr) -> Option<Text> {
    match expr {
        Expr::Path(path) => Some(path.clone()),
        Expr::Index(family, key) => match &**key {
            Expr::Path(key) if key == OCCASION_TARGET => {
                Some(format_compact!("{}[{key}]", path_of(family)?))
            }
            Expr::String(field) => Some(format_compact!("{}.{field}", path_of(family)?)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether `text` is a state root and names, joined by dots.
pub fn is_dotted_path(text: &str) -> bool {
    text.split_once('.').is_some_and(|(root, rest)| {
        ROOTS.contains(&root)
            && rest
                .split('.')
                .all(|name| !name.is_empty() && name.chars().all(is_name_char))
    })
}

/// A dotted path as CEL text, with any part that is no identifier in brackets.
pub fn path_text(path: &str) -> Text {
    let mut parts = path.split('.');
    let mut text = Text::from(parts.next().unwrap_or_default());
    for part in parts {
        let plain =
            part.chars().all(is_identifier_char) && !part.starts_with(|c: char| c.is_ascii_digit());
        text.extend(if plain {
            [".", part, ""]
        } else {
            ["[\"", part, "\"]"]
        });
    }
    text
}

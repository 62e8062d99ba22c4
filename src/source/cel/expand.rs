//! Replaces `@def`, `@param` and `$` in an expression's text.

use compact_str::format_compact;

use super::parse;
use crate::bundle::{Cel, DefParam, Literal, Map, Text};
use crate::source::cursor::Cursor;
use crate::source::limits::{Budget, deeper};
use crate::source::problem::{Unplaced, unknown};

/// About how much memory a byte of expression text takes once it is parsed.
const BYTES_PER_BYTE: usize = 16;

/// A named expression.
#[derive(Clone, PartialEq)]
pub struct Def {
    pub body: Text,
    pub params: Vec<DefParam>,
    pub host: bool,
}

/// What a component's param stands for in one expansion.
#[derive(Clone)]
pub struct Argument {
    /// In an expression.
    pub cel: Text,
    /// Absent when the argument is a def.
    pub value: Option<Literal>,
    /// In text: a label or name for a value, the reference as written for a def.
    pub shown: Text,
}

/// Everything that an expression may refer to by `@` or `$`.
#[derive(Clone, Copy)]
pub struct Macros<'a> {
    pub defs: &'a Map<Def>,
    /// A document's own defs, which come first.
    pub own_defs: &'a Map<Def>,
    pub arguments: &'a Map<Argument>,
    /// What `$` stands for.
    pub subject: Option<&'a str>,
    pub budget: &'a Budget,
}

static NO_DEFS: Map<Def> = Map::new();
static NO_ARGUMENTS: Map<Argument> = Map::new();

/// Bare names with the text that replaces each: a def's parameters, or a rule's variables.
type Bindings<'a> = &'a [(&'a str, Text)];

impl<'a> Macros<'a> {
    pub fn new(defs: &'a Map<Def>, budget: &'a Budget) -> Self {
        Self {
            defs,
            own_defs: &NO_DEFS,
            arguments: &NO_ARGUMENTS,
            subject: None,
            budget,
        }
    }

    /// Accounts for `bytes` of expression text that were not written out in the source.
    pub fn spend_on_text(&self, bytes: usize) -> Unplaced<()> {
        self.budget.spend(bytes.saturating_mul(BYTES_PER_BYTE))
    }

    /// Expands and parses an authored expression.
    pub fn lower(&self, text: &str) -> Unplaced<Cel> {
        let text = text.trim();
        let cel = self.expand(text, &[])?;
        let expr = parse(&cel, &[])?;
        Ok(Cel {
            authored: (cel != text).then(|| text.into()),
            cel,
            expr,
        })
    }

    /// The text with every reference, and each of the bare names in `bindings`, replaced.
    pub fn expand(&self, text: &str, bindings: Bindings<'_>) -> Unplaced<Text> {
        if bindings.is_empty() && !text.contains(['@', '$']) {
            return Ok(text.into());
        }
        self.expand_within(text, bindings, 0)
    }

    fn expand_within(&self, text: &str, bindings: Bindings<'_>, depth: usize) -> Unplaced<Text> {
        let mut cursor = Cursor::new(text);
        let mut expanded = Text::default();
        while let Some(next) = cursor.peek() {
            let start = cursor;
            let replacement = match next {
                '"' | '\'' => cursor.quoted().map(|_| None)?,
                '@' => Some(self.reference(&mut cursor, bindings, depth)?),
                '$' => {
                    cursor.bump();
                    Some(as_unit(self.subject.ok_or(
                        "`$` is the subject of a `<match subject>`, and there is none here",
                    )?))
                }
                _ if is_identifier_char(next) => {
                    let name = cursor.take_while(is_identifier_char);
                    let bound = bindings
                        .iter()
                        .find(|(bound, _)| *bound == name && !expanded.ends_with('.'));
                    bound.map(|(_, value)| value.clone())
                }
                _ => cursor.bump().and(None),
            };
            if let Some(replacement) = &replacement {
                self.budget.spend(
                    (replacement.len() * if depth == 0 { BYTES_PER_BYTE } else { 1 })
                        .max(BYTES_PER_BYTE),
                )?;
            }
            expanded.push_str(replacement.as_deref().unwrap_or(cursor.since(start)));
        }
        Ok(expanded)
    }

    fn reference(
        &self,
        cursor: &mut Cursor<'_>,
        bindings: Bindings<'_>,
        depth: usize,
    ) -> Unplaced<Text> {
        cursor.bump();
        let name = cursor.take_while(is_identifier_char);
        if let Some(argument) = self.arguments.get(name) {
            return Ok(argument.cel.clone());
        }
        let def = (self.own_defs.get(name).or_else(|| self.defs.get(name))).ok_or_else(|| {
            unknown(
                "def",
                name,
                self.defs
                    .keys()
                    .chain(self.own_defs.keys())
                    .chain(self.arguments.keys()),
            )
        })?;
        let depth = deeper(depth, "defs")
            .map_err(|limit| format!("{limit}; does `@{name}` refer to itself?"))?;
        let argument = |cursor: &mut Cursor<'_>| {
            let written = cursor.balanced(|rest| rest.starts_with([',', ')']))?;
            Ok(as_unit(&self.expand_within(
                written.trim(),
                bindings,
                depth,
            )?))
        };
        let arguments = if cursor.eat("(") {
            cursor.list(")", argument)?
        } else {
            Vec::new()
        };
        if arguments.len() != def.params.len() {
            return Err(format!(
                "`@{name}` takes {} argument(s), and is given {}",
                def.params.len(),
                arguments.len()
            ));
        }
        let bound: Vec<_> = def
            .params
            .iter()
            .map(|param| param.name.as_str())
            .zip(arguments)
            .collect();
        let in_body = Self {
            arguments: &NO_ARGUMENTS,
            ..*self
        };
        Ok(format_compact!(
            "({})",
            in_body.expand_within(def.body.trim(), &bound, depth)?
        ))
    }
}

pub fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// An expression's text in parentheses, unless it is a path, a literal or a group already.
pub fn as_unit(text: &str) -> Text {
    let mut cursor = Cursor::new(text);
    let enclosed = match cursor.peek() {
        Some('"' | '\'') => cursor.quoted().is_ok(),
        Some('(') => {
            cursor.eat("(")
                && cursor.balanced(|rest| rest.starts_with(')')).is_ok()
                && cursor.eat(")")
        }
        _ => !cursor
            .take_while(|c| is_identifier_char(c) || c == '.')
            .is_empty(),
    };
    if enclosed && cursor.rest.is_empty() {
        text.into()
    } else {
        format_compact!("({text})")
    }
}

//! Parses expanded CEL text.

use super::is_identifier_char;
use super::literals::{number, unescape};
use crate::bundle::{BinaryOp, DefParam, Expr};
use crate::source::cursor::Cursor;
use crate::source::limits::MAX_EXPRESSION_DEPTH;
use crate::source::problem::{Unplaced, unknown};

use crate::source::renamed;

/// The roots of state paths.
pub const ROOTS: &[&str] = &[
    "scene", "run", "user", "app", "quest", "entry", "season", "prev", "clock", "occasion",
];

/// The functions, with the number of arguments of each.
const FUNCTIONS: &[(&str, usize)] = &[
    ("has", 1),
    ("int", 1),
    ("double", 1),
    ("holds", 2),
    ("count", 2),
    ("countDistinct", 3),
    ("validAt", 3),
    ("now", 0),
    ("visited", 1),
    ("completed", 1),
    ("active", 1),
];

/// Parses an expression in which `params` are the only free names.
pub fn parse(text: &str, params: &[DefParam]) -> Unplaced<Expr> {
    let mut cursor = Cursor::new(text);
    let expr = Parser { params, depth: 0 }.conditional(&mut cursor)?;
    cursor.expect_end().map_err(|error| {
        let word = cursor.rest.split_whitespace().next().unwrap_or_default();
        spelt_otherwise(word).unwrap_or(error)
    })?;
    // Parentheses let a tree grow deeper than the parser ever goes.
    if text.len() > MAX_EXPRESSION_DEPTH && !fits(&expr, MAX_EXPRESSION_DEPTH) {
        return Err(too_deep());
    }
    Ok(expr)
}

/// The error for a word that other languages have.
fn spelt_otherwise(word: &str) -> Option<String> {
    let ours = match word {
        "=" | "is" => "==",
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "null" | "unset" => "!has(path)",
        _ => return None,
    };
    Some(format!("a condition has no `{word}`; write `{ours}`"))
}

/// Whether the JSON form of `expr` has at most this many levels.
fn fits(expr: &Expr, levels: usize) -> bool {
    let all_fit = |parts: &[&Expr]| parts.iter().all(|part| fits(part, levels - 1));
    let list_fits = |items: &[Expr]| {
        items
            .iter()
            .all(|item| fits(item, levels.saturating_sub(2)))
    };
    levels > 0
        && match expr {
            Expr::List(items) => list_fits(items),
            Expr::Call(_, args) => list_fits(args),
            Expr::Not(operand) | Expr::Negate(operand) => all_fit(&[operand]),
            Expr::Index(left, right) | Expr::Binary(_, left, right) => all_fit(&[left, right]),
            Expr::Conditional(condition, then, otherwise) => all_fit(&[condition, then, otherwise]),
            _ => true,
        }
}

fn too_deep() -> String {
    format!("the expression is deeper than the limit of {MAX_EXPRESSION_DEPTH}")
}

/// Joins terms with `&&` or `||` in a balanced tree, so a long chain is not a deep one.
pub fn join(op: BinaryOp, mut terms: Vec<Expr>) -> Expr {
    if terms.len() < 2 {
        return terms.pop().unwrap_or(Expr::Bool(op == BinaryOp::And));
    }
    let right = terms.split_off(terms.len().div_ceil(2));
    Expr::Binary(op, Box::new(join(op, terms)), Box::new(join(op, right)))
}

/// Reads the operator that stands next, if one does.
pub fn binary_op(cursor: &mut Cursor<'_>) -> Option<BinaryOp> {
    const SYMBOLS: [(&str, BinaryOp); 14] = [
        ("&&", BinaryOp::And),
        ("||", BinaryOp::Or),
        ("==", BinaryOp::Eq),
        ("!=", BinaryOp::Ne),
        ("<=", BinaryOp::Le),
        (">=", BinaryOp::Ge),
        ("<", BinaryOp::Lt),
        (">", BinaryOp::Gt),
        ("+", BinaryOp::Add),
        ("-", BinaryOp::Sub),
        ("*", BinaryOp::Mul),
        ("/", BinaryOp::Div),
        ("%", BinaryOp::Rem),
        ("in", BinaryOp::In),
    ];
    let first = cursor.skip_space().peek()?;
    let (_, op) = SYMBOLS
        .iter()
        .find(|(symbol, _)| symbol.starts_with(first) && cursor.eat(symbol))?;
    Some(*op)
}

fn precedence(op: BinaryOp) -> u8 {
    match op {
        BinaryOp::Or => 1,
        BinaryOp::And => 2,
        BinaryOp::Add | BinaryOp::Sub => 4,
        BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => 5,
        _ => 3,
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    params: &'a [DefParam],
    depth: usize,
}

impl Parser<'_> {
    fn deeper(self) -> Unplaced<Self> {
        if self.depth >= MAX_EXPRESSION_DEPTH {
            return Err(too_deep());
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    fn conditional(self, cursor: &mut Cursor<'_>) -> Unplaced<Expr> {
        let inner = self.deeper()?;
        let condition = inner.binary(cursor, 1)?;
        if !cursor.skip_space().eat("?") {
            return Ok(condition);
        }
        let then = inner.conditional(cursor)?;
        cursor.expect(":")?;
        Ok(Expr::Conditional(
            Box::new(condition),
            Box::new(then),
            Box::new(inner.conditional(cursor)?),
        ))
    }

    fn binary(mut self, cursor: &mut Cursor<'_>, lowest: u8) -> Unplaced<Expr> {
        let next_op = |cursor: &mut Cursor<'_>, wanted: &dyn Fn(BinaryOp) -> bool| {
            let mut ahead = *cursor;
            binary_op(&mut ahead)
                .filter(|&op| wanted(op))
                .inspect(|_| *cursor = ahead)
        };
        let mut left = self.unary(cursor)?;
        while let Some(op) = next_op(cursor, &|op| precedence(op) >= lowest) {
            self = self.deeper()?;
            let right = self.binary(cursor, precedence(op) + 1)?;
            left = if matches!(op, BinaryOp::And | BinaryOp::Or) {
                let mut terms = vec![left, right];
                while next_op(cursor, &|next| next == op).is_some() {
                    terms.push(self.binary(cursor, precedence(op) + 1)?);
                }
                join(op, terms)
            } else {
                Expr::Binary(op, Box::new(left), Box::new(right))
            };
        }
        Ok(left)
    }

    fn unary(mut self, cursor: &mut Cursor<'_>) -> Unplaced<Expr> {
        if cursor.skip_comments().eat("!") {
            return Ok(Expr::Not(Box::new(self.deeper()?.unary(cursor)?)));
        }
        if cursor.eat("-") {
            return Ok(match self.deeper()?.unary(cursor)? {
                Expr::Int(number) => Expr::Int(-number),
                Expr::Double(number) => Expr::Double(-number),
                operand => Expr::Negate(Box::new(operand)),
            });
        }
        let mut expr = self.primary(cursor)?;
        while let Some(key) = self.selector(cursor)? {
            expr = match (expr, key) {
                (Expr::Path(path), Expr::String(field)) => Expr::Path(path + "." + &field),
                (subject, key) => {
                    self = self.deeper()?;
                    Expr::Index(Box::new(subject), Box::new(key))
                }
            };
        }
        Ok(expr)
    }

    /// Reads `.field` or `[key]`.
    fn selector(self, cursor: &mut Cursor<'_>) -> Unplaced<Option<Expr>> {
        if cursor.skip_comments().eat("[") {
            let key = self.conditional(cursor)?;
            return cursor.expect("]").map(|()| Some(key));
        }
        if !cursor.eat(".") {
            return Ok(None);
        }
        match cursor.take_while(is_identifier_char) {
            "" => Err(cursor.expected("a name after `.`")),
            field => Ok(Some(Expr::String(field.into()))),
        }
    }

    fn primary(self, cursor: &mut Cursor<'_>) -> Unplaced<Expr> {
        if cursor.eat("(") {
            let inner = self.conditional(cursor)?;
            return cursor.expect(")").map(|()| inner);
        }
        if cursor.eat("[") {
            return cursor
                .list("]", |cursor| self.deeper()?.conditional(cursor))
                .map(Expr::List);
        }
        match cursor.peek() {
            Some('"' | '\'') => unescape(cursor.quoted()?).map(Expr::String),
            Some('0'..='9' | '.') => number(cursor),
            Some(next) if is_identifier_char(next) => self.named(cursor),
            _ => Err(cursor.expected("a value")),
        }
    }

    fn named(self, cursor: &mut Cursor<'_>) -> Unplaced<Expr> {
        match cursor.take_while(is_identifier_char) {
            name if cursor.skip_space().eat("(") => self.call(name, cursor),
            "true" => Ok(Expr::Bool(true)),
            "false" => Ok(Expr::Bool(false)),
            name if self.params.iter().any(|param| param.name == name) => {
                Ok(Expr::Param(name.into()))
            }
            root if ROOTS.contains(&root) => Ok(Expr::Path(root.into())),
            root if cursor.rest.starts_with('.') => Err(unknown("state root", root, ROOTS)),
            name => Err(spelt_otherwise(name).unwrap_or_else(|| {
                format!("`{name}` is no state path; a member is quoted, `'{name}'`, and a def is `@{name}`")
            })),
        }
    }

    fn no_function(self, name: &str) -> String {
        let is_argument = self.depth > 2;
        let hint = if is_argument {
            " (a fact is queried as `holds('relation', ['arg'])`)"
        } else {
            ""
        };
        renamed::complaint(&format!("{name}()")).unwrap_or_else(|| {
            unknown("function", name, FUNCTIONS.iter().map(|(known, _)| known)) + hint
        })
    }

    fn call(self, name: &str, cursor: &mut Cursor<'_>) -> Unplaced<Expr> {
        let Some(&(_, arity)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            return Err(self.no_function(name));
        };
        let args = cursor.list(")", |cursor| self.deeper()?.conditional(cursor))?;
        match (name, args.as_slice()) {
            _ if args.len() != arity => Err(format!(
                "`{name}` takes {arity} argument(s), and is given {}",
                args.len()
            )),
            ("has", [Expr::Path(path)]) => Ok(Expr::Has(path.clone())),
            ("has", [Expr::Index(family, key)]) => {
                Ok(Expr::Binary(BinaryOp::In, key.clone(), family.clone()))
            }
            ("has", _) => Err("`has` takes a state path".into()),
            _ => Ok(Expr::Call(name.into(), args.into())),
        }
    }
}

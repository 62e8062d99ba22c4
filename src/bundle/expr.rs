//! CEL expressions as trees.

use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::{Text, from_name};

/// An expression with its text. Only `expr` is evaluated.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cel {
    /// Standard CEL, with defs and shorthands expanded.
    pub cel: Text,
    pub expr: Expr,
    /// What the author wrote, where that differs from `cel`.
    pub authored: Option<Text>,
}

/// A node of an expression.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Int(i64),
    Double(f64),
    Bool(bool),
    String(Text),
    List(Vec<Expr>),
    /// A read of a dotted state path.
    Path(Text),
    /// `subject[key]`.
    Index(Box<Expr>, Box<Expr>),
    /// `has(path)`.
    Has(Text),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `condition ? then : otherwise`.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// A conversion or host function and its arguments.
    Call(Text, Box<[Expr]>),
    /// A def's parameter; only in [`super::IndexDef`].
    Param(Text),
}

/// An operator between two operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    #[serde(rename = "&&")]
    And,
    #[serde(rename = "||")]
    Or,
    #[serde(rename = "==")]
    Eq,
    #[serde(rename = "!=")]
    Ne,
    #[serde(rename = "<")]
    Lt,
    #[serde(rename = "<=")]
    Le,
    #[serde(rename = ">")]
    Gt,
    #[serde(rename = ">=")]
    Ge,
    #[serde(rename = "+")]
    Add,
    #[serde(rename = "-")]
    Sub,
    #[serde(rename = "*")]
    Mul,
    #[serde(rename = "/")]
    Div,
    #[serde(rename = "%")]
    Rem,
    #[serde(rename = "in")]
    In,
}

impl Expr {
    /// Calls `visit` on this node and then on every node below it, left to right.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Self::List(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Call(_, args) => args.iter().for_each(|arg| arg.walk(visit)),
            Self::Not(operand) | Self::Negate(operand) => operand.walk(visit),
            Self::Index(left, right) | Self::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Conditional(condition, then, otherwise) => {
                for part in [condition, then, otherwise] {
                    part.walk(visit);
                }
            }
            _ => {}
        }
    }
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        macro_rules! entries {
            ($($key:literal: $value:expr),+) => {{ $(map.serialize_entry($key, $value)?;)+ }};
        }
        match self {
            Self::Int(value) => entries!("int": value),
            Self::Double(value) => entries!("double": value),
            Self::Bool(value) => entries!("bool": value),
            Self::String(value) => entries!("string": value),
            Self::List(items) => entries!("list": items),
            Self::Path(path) => entries!("path": path),
            Self::Index(subject, key) => entries!("index": subject, "key": key),
            Self::Has(path) => entries!("has": path),
            Self::Not(operand) => entries!("op": "!", "l": operand),
            Self::Negate(operand) => entries!("op": "-", "l": operand),
            Self::Binary(op, left, right) => entries!("op": op, "l": left, "r": right),
            Self::Conditional(condition, then, otherwise) => {
                entries!("cond": condition, "then": then, "else": otherwise)
            }
            Self::Call(name, args) => entries!("call": name, "args": args),
            Self::Param(name) => entries!("param": name),
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NodeVisitor)
    }
}

/// A key of a node on the wire. The keys that are present tell the node's shape.
#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Path,
    Int,
    Double,
    Bool,
    String,
    List,
    Has,
    Param,
    Op,
    Call,
    Args,
    L,
    R,
    Index,
    Key,
    Cond,
    Then,
    Else,
    #[serde(other)]
    Unknown,
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Expr;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an expression")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Expr, A::Error> {
        let (mut leaf, mut name, mut args, mut operands) =
            (None, None::<Text>, None, [None, None, None]);
        let mut is_operation = false;
        while let Some(key) = map.next_key()? {
            match key {
                Field::Path => leaf = Some(Expr::Path(map.next_value()?)),
                Field::Int => leaf = Some(Expr::Int(map.next_value()?)),
                Field::Double => leaf = Some(Expr::Double(map.next_value()?)),
                Field::Bool => leaf = Some(Expr::Bool(map.next_value()?)),
                Field::String => leaf = Some(Expr::String(map.next_value()?)),
                Field::List => leaf = Some(Expr::List(map.next_value()?)),
                Field::Has => leaf = Some(Expr::Has(map.next_value()?)),
                Field::Param => leaf = Some(Expr::Param(map.next_value()?)),
                Field::Op | Field::Call => name = Some(map.next_value()?),
                Field::Args => args = Some(map.next_value()?),
                Field::L | Field::Index | Field::Cond => {
                    is_operation = matches!(key, Field::L);
                    operands[0] = Some(map.next_value()?);
                }
                Field::R | Field::Key | Field::Then => operands[1] = Some(map.next_value()?),
                Field::Else => operands[2] = Some(map.next_value()?),
                Field::Unknown => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let node = match (name, args, operands) {
            (None, None, [None, None, None]) => leaf,
            (None, ..) if is_operation => None,
            (None, None, [Some(subject), Some(key), None]) => Some(Expr::Index(subject, key)),
            (None, None, [Some(condition), Some(then), Some(otherwise)]) => {
                Some(Expr::Conditional(condition, then, otherwise))
            }
            (Some(name), Some(args), [None, None, None]) => Some(Expr::Call(name, args)),
            (Some(op), None, [Some(operand), None, None]) if op == "!" => Some(Expr::Not(operand)),
            (Some(op), None, [Some(operand), None, None]) if op == "-" => {
                Some(Expr::Negate(operand))
            }
            (Some(op), None, [Some(left), Some(right), None]) => {
                from_name(&op).map(|op| Expr::Binary(op, left, right))
            }
            _ => None,
        };
        node.ok_or_else(|| Error::custom("not an expression that Lute 0.53 defines"))
    }
}

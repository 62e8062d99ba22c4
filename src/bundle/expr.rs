//! CEL expressions as trees.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::Text;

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
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Node")]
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

/// A node on the wire, where the keys that are present tell its shape.
#[derive(Deserialize)]
struct Node {
    int: Option<i64>,
    double: Option<f64>,
    bool: Option<bool>,
    string: Option<Text>,
    list: Option<Vec<Expr>>,
    path: Option<Text>,
    index: Option<Box<Expr>>,
    key: Option<Box<Expr>>,
    has: Option<Text>,
    op: Option<Text>,
    l: Option<Box<Expr>>,
    r: Option<Box<Expr>>,
    cond: Option<Box<Expr>>,
    then: Option<Box<Expr>>,
    r#else: Option<Box<Expr>>,
    call: Option<Text>,
    args: Option<Box<[Expr]>>,
    param: Option<Text>,
}

impl TryFrom<Node> for Expr {
    type Error = &'static str;

    fn try_from(node: Node) -> Result<Self, Self::Error> {
        let operation = || match (node.op?.as_str(), node.l?, node.r) {
            ("!", operand, None) => Some(Self::Not(operand)),
            ("-", operand, None) => Some(Self::Negate(operand)),
            (op, left, right) => Some(Self::Binary(super::from_name(op)?, left, right?)),
        };
        (node.path.map(Self::Path))
            .or(node.int.map(Self::Int))
            .or_else(operation)
            .or_else(|| node.string.map(Self::String))
            .or_else(|| node.bool.map(Self::Bool))
            .or_else(|| node.double.map(Self::Double))
            .or_else(|| node.list.map(Self::List))
            .or_else(|| node.has.map(Self::Has))
            .or_else(|| node.param.map(Self::Param))
            .or_else(|| Some(Self::Call(node.call?, node.args?)))
            .or_else(|| Some(Self::Index(node.index?, node.key?)))
            .or_else(|| Some(Self::Conditional(node.cond?, node.then?, node.r#else?)))
            .ok_or("not an expression that Lute 0.53 defines")
    }
}

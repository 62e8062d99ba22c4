//! Values: those a story computes, and those a host supplies.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::bundle::{Literal, Text};

/// What a host supplies for a path or a field: a boolean, a number or text.
pub type Scalar = Literal;

/// The value of a state path or an expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Value {
    Bool(bool),
    Int(i64),
    Double(f64),
    /// Text, or a member of an enum or entity kind.
    Str(Text),
    /// It depends on something that has no value.
    Unknown,
    /// It cannot be computed, for this reason.
    Error(Box<str>),
}

impl Value {
    /// The text, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The same value as plain JSON would hold it; null when it is unknown or an error.
    pub fn to_scalar(&self) -> Scalar {
        match self {
            Self::Bool(value) => Scalar::Bool(*value),
            Self::Int(value) => Scalar::Int(*value),
            Self::Double(value) => Scalar::Double(*value),
            Self::Str(value) => Scalar::Text(value.clone()),
            Self::Unknown | Self::Error(_) => Scalar::Null,
        }
    }

    /// The value of a boolean, number or text.
    pub fn from_scalar(scalar: &Scalar) -> Option<Self> {
        match scalar {
            Scalar::Bool(value) => Some(Self::Bool(*value)),
            Scalar::Int(value) => Some(Self::Int(*value)),
            Scalar::Double(value) => Some(Self::Double(*value)),
            Scalar::Text(value) => Some(Self::Str(value.clone())),
            Scalar::List(_) | Scalar::Map(_) | Scalar::Null => None,
        }
    }
}

/// As a line would show it: text bare, and a whole double without its point.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
            Self::Str(value) => f.write_str(value),
            Self::Unknown => f.write_str("unknown"),
            Self::Error(why) => write!(f, "error: {why}"),
        }
    }
}

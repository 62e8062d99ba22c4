//! CEL's operators on values. An unknown or failed operand passes through unless the other decides.

use std::cmp::Ordering;

use compact_str::format_compact;

use crate::bundle::BinaryOp;
use crate::runtime::Value;

/// The longest text, in bytes, that an expression may build.
const MAX_TEXT_BYTES: usize = 1 << 16;

pub(super) fn error(why: &str) -> Value {
    Value::Error(why.into())
}

pub(super) fn not(value: Value) -> Value {
    match value {
        Value::Bool(value) => Value::Bool(!value),
        _ => error("`!` needs a boolean"),
    }
}

/// `||` when `decisive` is true, else `&&`. A decisive side wins over an unknown or an error on the other.
pub(super) fn logic(decisive: bool, left: Value, right: impl FnOnce() -> Value) -> Value {
    if left == Value::Bool(decisive) {
        return left;
    }
    match (left, right()) {
        (_, Value::Bool(right)) if right == decisive => Value::Bool(decisive),
        (Value::Bool(_), Value::Bool(_)) => Value::Bool(!decisive),
        (left, right) => undecided(left, right, "`&&` and `||` need booleans"),
    }
}

/// The result of an operator whose operands it cannot use.
fn undecided(left: Value, right: Value, otherwise: &str) -> Value {
    match (left, right) {
        (Value::Unknown, _) | (_, Value::Unknown) => Value::Unknown,
        (failed @ Value::Error(_), _) | (_, failed @ Value::Error(_)) => failed,
        _ => error(otherwise),
    }
}

pub(super) fn binary(op: BinaryOp, left: Value, right: Value) -> Value {
    use BinaryOp::{Add, Div, Eq, Mul, Ne, Rem, Sub};
    let order = match (&left, &right) {
        _ if matches!(op, Add | Sub | Mul | Div | Rem) => return arithmetic(op, left, right),
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Str(a), Value::Str(b)) => Some(a.cmp(b)),
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
        (Value::Int(_) | Value::Double(_), Value::Int(_) | Value::Double(_)) => {
            as_double(&left).partial_cmp(&as_double(&right))
        }
        (Value::Unknown | Value::Error(_), _) | (_, Value::Unknown | Value::Error(_)) => {
            return undecided(left, right, "");
        }
        _ if matches!(op, Eq | Ne) => None,
        _ => return error("these values cannot be compared"),
    };
    Value::Bool(order.map_or(op == Ne, |order| compare(op, order)))
}

/// Whether an ordering satisfies a comparison.
pub(super) fn compare(op: BinaryOp, order: Ordering) -> bool {
    match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Ne => order.is_ne(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        BinaryOp::Ge => order.is_ge(),
        _ => false,
    }
}

/// `+`, `-`, `*`, `/` or `%`.
pub fn arithmetic(op: BinaryOp, left: Value, right: Value) -> Value {
    match (op, &left, &right, as_double(&left).zip(as_double(&right))) {
        (_, &Value::Int(a), &Value::Int(b), _) => whole_arithmetic(op, a, b),
        (BinaryOp::Add, _, _, Some((a, b))) => Value::Double(a + b),
        (BinaryOp::Sub, _, _, Some((a, b))) => Value::Double(a - b),
        (BinaryOp::Mul, _, _, Some((a, b))) => Value::Double(a * b),
        (BinaryOp::Div, _, _, Some((a, b))) => Value::Double(a / b),
        (BinaryOp::Add, Value::Str(a), Value::Str(b), _) if a.len() + b.len() <= MAX_TEXT_BYTES => {
            Value::Str(format_compact!("{a}{b}"))
        }
        (BinaryOp::Add, Value::Str(_), Value::Str(_), _) => {
            error(&format!("the text grows past {MAX_TEXT_BYTES} bytes"))
        }
        _ => undecided(left, right, "the operator does not apply to these values"),
    }
}

fn whole_arithmetic(op: BinaryOp, a: i64, b: i64) -> Value {
    let result = match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        _ if b == 0 => return error("division by zero"),
        BinaryOp::Div => a.checked_div(b),
        _ => a.checked_rem(b),
    };
    result.map_or_else(|| error("integer overflow"), Value::Int)
}

pub(super) fn as_double(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(number) => Some(number as f64),
        Value::Double(number) => Some(number),
        _ => None,
    }
}

pub(super) fn to_int(value: Value) -> Value {
    match value {
        Value::Int(_) => value,
        Value::Double(number) if number.abs() < i64::MAX as f64 => Value::Int(number as i64),
        _ => error("`int` needs a number in its range"),
    }
}

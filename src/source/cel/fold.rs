//! Works out an expression that reads no state.

use std::cmp::Ordering;

use crate::bundle::{BinaryOp, Expr, Literal};

/// The value of `expr`, if it is the same whatever the state.
pub fn fold(expr: &Expr) -> Option<Literal> {
    Some(match expr {
        Expr::Int(number) => Literal::Int(*number),
        Expr::Double(number) => Literal::Double(*number),
        Expr::Bool(flag) => Literal::Bool(*flag),
        Expr::String(text) => Literal::Text(text.clone()),
        Expr::List(items) => Literal::List(items.iter().map(fold).collect::<Option<_>>()?),
        Expr::Not(operand) => Literal::Bool(!truth(operand)?),
        Expr::Negate(operand) => match fold(operand)? {
            Literal::Int(number) => Literal::Int(number.checked_neg()?),
            other => Literal::Double(-other.as_f64()?),
        },
        Expr::Conditional(condition, then, otherwise) => {
            fold(if truth(condition)? { then } else { otherwise })?
        }
        Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
            let decisive = *op == BinaryOp::Or;
            let sides = [truth(left), truth(right)];
            Literal::Bool(if sides.contains(&Some(decisive)) {
                decisive
            } else {
                sides[0].and(sides[1])?
            })
        }
        Expr::Binary(op, left, right) => binary(*op, fold(left)?, fold(right)?)?,
        Expr::Call(name, args) => match (name.as_str(), fold(args.first()?)?.as_f64()?) {
            ("int", number) => Literal::Int(number as i64),
            ("double", number) => Literal::Double(number),
            _ => return None,
        },
        Expr::Path(_) | Expr::Index(..) | Expr::Has(_) | Expr::Param(_) => return None,
    })
}

fn truth(expr: &Expr) -> Option<bool> {
    match fold(expr)? {
        Literal::Bool(flag) => Some(flag),
        _ => None,
    }
}

fn binary(op: BinaryOp, left: Literal, right: Literal) -> Option<Literal> {
    let order = match (&left, &right) {
        (Literal::Text(a), Literal::Text(b)) => Some(a.cmp(b)),
        _ => left
            .as_f64()
            .zip(right.as_f64())
            .and_then(|(a, b)| a.partial_cmp(&b)),
    };
    let equal = order.map_or(left == right, Ordering::is_eq);
    Some(match (op, left, right) {
        (BinaryOp::Eq, ..) => Literal::Bool(equal),
        (BinaryOp::Ne, ..) => Literal::Bool(!equal),
        (BinaryOp::Lt, ..) => Literal::Bool(order?.is_lt()),
        (BinaryOp::Le, ..) => Literal::Bool(order?.is_le()),
        (BinaryOp::Gt, ..) => Literal::Bool(order?.is_gt()),
        (BinaryOp::Ge, ..) => Literal::Bool(order?.is_ge()),
        (BinaryOp::In, item, Literal::List(items)) => Literal::Bool(items.contains(&item)),
        (BinaryOp::Add, Literal::Text(a), Literal::Text(b)) => Literal::Text(a + &b),
        (_, Literal::Int(a), Literal::Int(b)) => Literal::Int(match op {
            BinaryOp::Add => a.checked_add(b),
            BinaryOp::Sub => a.checked_sub(b),
            BinaryOp::Mul => a.checked_mul(b),
            BinaryOp::Div => a.checked_div(b),
            BinaryOp::Rem => a.checked_rem(b),
            _ => None,
        }?),
        (BinaryOp::Add, Literal::Double(a), Literal::Double(b)) => Literal::Double(a + b),
        (BinaryOp::Sub, Literal::Double(a), Literal::Double(b)) => Literal::Double(a - b),
        (BinaryOp::Mul, Literal::Double(a), Literal::Double(b)) => Literal::Double(a * b),
        (BinaryOp::Div, Literal::Double(a), Literal::Double(b)) => Literal::Double(a / b),
        _ => return None,
    })
}

//! Refuses what can never be as its author means: a misspelt member, or a value of the wrong sort.

use super::slots::Slots;
use crate::bundle::{BinaryOp, Cel, Expr, Set, Text};
use crate::source::problem::{At, Place, Result, Unplaced, unknown};

const QUEST_STATES: [&str; 4] = ["unset", "active", "complete", "failed"];

const FAILURES: [&str; 7] = [
    "unset",
    "fail",
    "by",
    "until",
    "subquest",
    "cascade",
    "superseded",
];

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Truth,
    Number,
    Text,
}

impl Sort {
    fn name(self) -> &'static str {
        match self {
            Self::Truth => "`true` or `false`",
            Self::Number => "a number",
            Self::Text => "text",
        }
    }
}

impl Slots<'_> {
    /// Checks that a condition is one, and that each path in it is compared with what it can hold.
    pub(super) fn check_condition(self, condition: &Cel, at: At) -> Result<()> {
        let mut verdict = self.expect_truth(&condition.expr, at);
        condition.expr.walk(&mut |node| {
            if verdict.is_ok() {
                verdict = self.check_operands(node, condition, at);
            }
        });
        verdict
    }

    /// Checks that a write's value is of its path's sort.
    pub(super) fn check_value(self, Set { path, value, .. }: &Set) -> Unplaced<()> {
        let is_whole = self.get(path).is_some_and(|slot| slot.ty == "int");
        match value.expr {
            Expr::Double(number) if is_whole && number.fract() != 0.0 => {
                Err(format!("`{path}` is an `int`, so it cannot hold {number}"))
            }
            _ => self.expect_alike(path, &value.expr),
        }
    }

    fn check_operands(self, node: &Expr, condition: &Cel, at: At) -> Result<()> {
        use BinaryOp::{And, Eq, Ge, Gt, In, Le, Lt, Ne, Or};
        match node {
            Expr::Not(operand) | Expr::Conditional(operand, ..) => self.expect_truth(operand, at),
            Expr::Binary(And | Or, left, right) => {
                self.expect_truth(left, at)?;
                self.expect_truth(right, at)
            }
            Expr::Binary(op @ (Eq | Ne | In | Lt | Le | Gt | Ge), left, right) => {
                let (path, others) = match (op, &**left, &**right) {
                    (In, Expr::Path(path), Expr::List(items)) => (path, &**items),
                    (In, ..) => return Ok(()),
                    (_, Expr::Path(path), other) | (_, other, Expr::Path(path)) => {
                        (path, std::slice::from_ref(other))
                    }
                    _ => return Ok(()),
                };
                others.iter().try_for_each(|other| {
                    self.expect_alike(path, other).near(at, path)?;
                    match other {
                        Expr::String(name) if matches!(op, Eq | Ne | In) => {
                            self.expect_member(path, name, condition).near(at, name)
                        }
                        _ => Ok(()),
                    }
                })
            }
            _ => Ok(()),
        }
    }

    fn expect_truth(self, expr: &Expr, at: At) -> Result<()> {
        match (expr, self.sort(expr)) {
            (Expr::Path(path), Some(sort)) if sort != Sort::Truth => Err(format!(
                "`{path}` holds {}, so it is no condition by itself; compare it with something",
                sort.name()
            ))
            .near(at, path),
            _ => Ok(()),
        }
    }

    fn expect_alike(self, path: &str, other: &Expr) -> Unplaced<()> {
        match self.sort_at(path).zip(self.sort(other)) {
            Some((held, given)) if held != given => Err(format!(
                "`{path}` holds {}, not {}",
                held.name(),
                given.name()
            )),
            _ => Ok(()),
        }
    }

    fn expect_member(self, path: &str, name: &str, condition: &Cel) -> Unplaced<()> {
        // A def or a component may be given a name, or a path, of some other enum.
        let is_passed = |written: &Text| !written.contains(&format!("{path} == '{name}'"));
        if condition.authored.as_ref().is_some_and(is_passed) {
            return Ok(());
        }
        let refusal = match (lifecycle_words(path), self.members(path)) {
            (Some(words), _) if !words.contains(&name) => unknown("member", name, words),
            (None, Some(members)) if members.iter().all(|member| member != name) => {
                unknown("member", name, members)
            }
            _ => return Ok(()),
        };
        Err(match name {
            "unset" => format!("a path with no value is tested with `!has({path})`"),
            _ => format!("`{path}`: {refusal}"),
        })
    }

    fn sort(self, expr: &Expr) -> Option<Sort> {
        match expr {
            Expr::Bool(_) | Expr::Not(_) | Expr::Has(_) => Some(Sort::Truth),
            Expr::Int(_) | Expr::Double(_) => Some(Sort::Number),
            Expr::String(_) => Some(Sort::Text),
            Expr::Path(path) => self.sort_at(path),
            _ => None,
        }
    }

    fn sort_at(self, path: &str) -> Option<Sort> {
        if lifecycle_words(path).is_some() {
            return Some(Sort::Text);
        }
        match self.read_by(path)?.ty.as_str() {
            "bool" => Some(Sort::Truth),
            "int" | "double" => Some(Sort::Number),
            "string" | "enum" => Some(Sort::Text),
            _ => None,
        }
    }

    fn members(&self, path: &str) -> Option<&[Text]> {
        self.read_by(path)?.domain.as_deref()
    }
}

/// What a quest's `state` or `failedBy` can be, in whichever document the quest is.
fn lifecycle_words(path: &str) -> Option<&'static [&'static str]> {
    match path.strip_prefix("quest.")?.split_once('.')?.1 {
        "state" => Some(&QUEST_STATES),
        "failedBy" => Some(&FAILURES),
        _ => None,
    }
}

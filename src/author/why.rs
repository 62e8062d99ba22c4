//! Says in words why a beat may or may not play.

use itertools::Itertools;

use crate::bundle::Expr;
use crate::runtime::{Premise, Prerequisite, Runtime, Scalar, State, Value, Verdict};
use crate::source;

/// The path that a beat reads its member from.
pub const MEMBER_PATH: &str = "occasion.target";

/// The key that a premise comes from, as `expect.eligible` names it.
pub fn premise_name(premise: &Premise) -> &'static str {
    match premise {
        Premise::Spent { .. } => "once",
        Premise::After { .. } => "after",
        Premise::SpentBy { .. } => "spentBy",
        Premise::When { .. } => "when",
        Premise::Gate { .. } => "gate",
        Premise::Terminal { .. } => "terminal",
    }
}

/// Text in quotes, so that `"3"` and `3` read apart.
pub fn quoted(value: &Scalar) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |text| format!("\"{text}\""))
}

/// The world that a verdict was reached in.
pub struct Grounds<'a> {
    pub runtime: &'a Runtime,
    pub state: &'a State,
    /// The member that the beat was judged for.
    pub member: Option<&'a str>,
}

impl Grounds<'_> {
    /// A verdict, with the condition behind it and what that reads.
    pub fn explain(&self, verdict: &Verdict) -> String {
        let premise = match verdict {
            Verdict::Eligible => return "eligible".to_owned(),
            Verdict::Unknown { why } => return format!("undecided: {why}"),
            Verdict::Ineligible { premise } => premise,
        };
        match premise {
            Premise::Spent { reason, .. } => reason.clone(),
            Premise::After { raw, unmet, .. } if unmet.is_empty() => {
                format!("`after` is false: {raw}")
            }
            Premise::After { unmet, .. } => {
                format!("`after` waits for {}", unmet.iter().map(written).join(", "))
            }
            Premise::SpentBy { raw } => format!("`spentBy` has held: {raw}"),
            Premise::When { raw } => format!("`when` is false: {}", self.with_reads(raw)),
            Premise::Gate { occasion, raw, .. } => {
                format!("`{occasion}` is only raised when {}", self.with_reads(raw))
            }
            Premise::Terminal { raw, .. } => format!("the game is over: {}", self.with_reads(raw)),
        }
    }

    fn with_reads(&self, condition: &str) -> String {
        let mut reads = Vec::new();
        if let Ok(cel) = source::expression(condition, self.runtime.bundle()) {
            cel.expr.walk(&mut |expr| reads.extend(self.read(expr)));
        }
        match reads.iter().unique().join(", ").as_str() {
            "" => condition.to_owned(),
            reads => format!("{condition} ({reads})"),
        }
    }

    /// What a state path or a fact comes to.
    fn read(&self, expr: &Expr) -> Option<String> {
        match expr {
            Expr::Path(path) | Expr::Has(path) if !path.starts_with("occasion.") => self.path(path),
            Expr::Index(map, key) => match &**map {
                Expr::Path(path) => self.path(&format!("{path}.{}", self.word(key)?)),
                _ => None,
            },
            Expr::Call(name, arguments) if name == "holds" => {
                let [relation, Expr::List(members)] = &**arguments else {
                    return None;
                };
                let members: Option<Vec<_>> =
                    members.iter().map(|member| self.word(member)).collect();
                let fact = format!("{}({})", self.word(relation)?, members?.join(", "));
                let holds = self.runtime.holds(self.state, &fact).ok()??;
                Some(format!(
                    "{fact} {}",
                    if holds { "holds" } else { "does not hold" }
                ))
            }
            _ => None,
        }
    }

    fn path(&self, path: &str) -> Option<String> {
        Some(match self.runtime.value(self.state, path)? {
            Value::Unknown => format!("{path} has no value"),
            value => format!("{path} is {}", quoted(&value.to_scalar())),
        })
    }

    fn word<'a>(&'a self, expr: &'a Expr) -> Option<&'a str> {
        match expr {
            Expr::String(word) => Some(word),
            Expr::Path(path) if path == MEMBER_PATH => self.member,
            _ => None,
        }
    }
}

fn written(prerequisite: &Prerequisite) -> String {
    match prerequisite {
        Prerequisite::Visited(id) => format!("visited('{id}')"),
        Prerequisite::Completed(id) => format!("completed('{id}')"),
        Prerequisite::Active(id) => format!("active('{id}')"),
    }
}

//! Says in words why a beat may or may not play.

use crate::runtime::{Premise, Prerequisite, Verdict};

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

/// A verdict, with the condition behind it.
pub fn explain(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Eligible => "eligible".to_owned(),
        Verdict::Unknown { why } => format!("undecided: {why}"),
        Verdict::Ineligible { premise } => match premise {
            Premise::Spent { reason, .. } => reason.clone(),
            Premise::After { raw, unmet, .. } if unmet.is_empty() => {
                format!("`after` is false: {raw}")
            }
            Premise::After { unmet, .. } => format!(
                "`after` waits for {}",
                unmet.iter().map(written).collect::<Vec<_>>().join(", ")
            ),
            Premise::SpentBy { raw } => format!("`spentBy` has held: {raw}"),
            Premise::When { raw } => format!("`when` is false: {raw}"),
            Premise::Gate { occasion, raw, .. } => {
                format!("`{occasion}` is only raised when {raw}")
            }
            Premise::Terminal { raw, .. } => format!("the game is over: {raw}"),
        },
    }
}

fn written(prerequisite: &Prerequisite) -> String {
    match prerequisite {
        Prerequisite::Visited(id) => format!("visited('{id}')"),
        Prerequisite::Completed(id) => format!("completed('{id}')"),
        Prerequisite::Active(id) => format!("active('{id}')"),
    }
}

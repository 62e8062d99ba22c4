//! Conditions that no run has met, and how far a state is from meeting one.

use super::marks::Mark;
use super::story::{Story, commands};
use crate::bundle::{BinaryOp, Cel, CommandKind, Expr};
use crate::runtime::{QuestStatus, Runtime, Site, State, Value};

/// A mark, and what stands in its way.
pub(super) struct Goal<'a> {
    pub mark: Mark,
    /// Whether the mark lies inside a body, so that the marks before it lead there.
    pub is_in_a_body: bool,
    /// Each condition, with the value that it must have.
    conditions: Vec<(&'a Expr, bool)>,
}

impl<'a> Goal<'a> {
    /// The goals of a story whose marks `is_wanted`.
    pub fn all(story: &Story<'a>, is_wanted: impl Fn(Mark) -> bool) -> Vec<Self> {
        let mut goals = Vec::new();
        let mut add =
            |mark, is_in_a_body, conditions: &mut dyn Iterator<Item = (&'a Cel, bool)>| {
                if is_wanted(mark) {
                    let conditions: Vec<_> = conditions
                        .map(|(cel, wanted)| (&cel.expr, wanted))
                        .collect();
                    goals.extend((!conditions.is_empty()).then_some(Self {
                        mark,
                        is_in_a_body,
                        conditions,
                    }));
                }
            };
        let holds = |cel: Option<&'a Cel>| cel.into_iter().map(|cel| (cel, true));
        let marks = &story.marks;
        for (number, declared) in marks.beats.values().enumerate() {
            let command = declared.command.and_then(|command| {
                story.command(Site {
                    document: declared.document,
                    command,
                })
            });
            let when = match command {
                Some(CommandKind::Beat(beat)) => beat.when.as_ref(),
                Some(CommandKind::Entry(entry)) => entry.when.as_ref(),
                _ => story
                    .bundle()
                    .artifacts
                    .get(declared.document)
                    .and_then(|scene| scene.meta.beat.as_ref()?.when.as_ref()),
            };
            add(marks.beat(number), false, &mut holds(when));
        }
        for (site, kind) in commands(story.bundle()) {
            for (number, option) in kind.options().iter().enumerate() {
                add(
                    marks.at(site) + number,
                    true,
                    &mut holds(option.when.as_deref()),
                );
            }
            if let CommandKind::Match(choice) = kind {
                let fail = |count| choice.arms.iter().take(count).map(|arm| (&arm.test, false));
                for (number, arm) in choice.arms.iter().enumerate() {
                    add(
                        marks.arm(site, Some(number)),
                        true,
                        &mut fail(number).chain(holds(Some(&arm.test))),
                    );
                }
                add(
                    marks.arm(site, None),
                    true,
                    &mut fail(choice.arms.len()).filter(|_| choice.otherwise.is_some()),
                );
            }
            if let CommandKind::Quest(quest) = kind {
                let status = |status: QuestStatus| marks.at(site) + status as usize;
                add(
                    status(QuestStatus::Active),
                    false,
                    &mut holds(quest.start.as_ref()),
                );
                add(
                    status(QuestStatus::Failed),
                    false,
                    &mut holds(quest.fail.as_ref()),
                );
                for (number, objective) in quest.objectives.iter().enumerate() {
                    add(
                        marks.objective(site, number),
                        false,
                        &mut holds(Some(&objective.done)),
                    );
                }
            }
        }
        goals
    }

    /// Zero when the conditions are met, and less than one more for each comparison that is not.
    pub fn distance(&self, runtime: &Runtime, state: &State) -> f64 {
        let gauge = Gauge {
            runtime,
            state: &state.live(),
        };
        self.conditions
            .iter()
            .map(|(condition, wanted)| gauge.distance(condition, *wanted))
            .sum()
    }
}

struct Gauge<'a> {
    runtime: &'a Runtime,
    state: &'a State,
}

impl Gauge<'_> {
    /// It recurses no deeper than the expression, which loading has bounded.
    fn distance(&self, expr: &Expr, wanted: bool) -> f64 {
        match expr {
            Expr::Not(operand) => self.distance(operand, !wanted),
            Expr::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (left, right) = (self.distance(left, wanted), self.distance(right, wanted));
                if (*op == BinaryOp::And) == wanted {
                    left + right
                } else {
                    left.min(right)
                }
            }
            _ if self.value(expr) == Some(Value::Bool(wanted)) => 0.0,
            Expr::Binary(_, left, right)
                if let Some((left, right)) = self.number(left).zip(self.number(right)) =>
            {
                1.0 - 1.0 / ((left - right).abs() + 2.0)
            }
            _ => 1.0,
        }
    }

    fn number(&self, expr: &Expr) -> Option<f64> {
        self.value(expr)?.to_scalar().as_f64()
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        Some(self.runtime.evaluate(self.state, expr).ok()?.value)
    }
}

//! Who must look again when something changes.
//!
//! A condition that only compares a path with constants cannot turn until the path's value
//! reaches or passes one of them. So a write to a counter that 500 quests wait on wakes only
//! those whose number it crossed.

use std::cmp::Ordering;

use super::{Node, PathId, QuestId, RelationId, StratumId, UnitId};
use crate::bundle::BinaryOp;
use crate::runtime::Value;

/// Something that an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Path(PathId),
    Relation(RelationId),
    Visit(UnitId),
}

/// Something that is worked out from sources, and only again when one of them changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watcher {
    Stratum(StratumId),
    Exclusion(usize),
    Quest(QuestId),
    Rearm(QuestId),
    /// A unit's `spentBy`.
    Latch(UnitId),
    /// A unit's `after`, and an entry's read flags.
    Opening(UnitId),
}

/// The watchers of one source.
#[derive(Default)]
pub struct Watchers {
    of_any_change: Vec<Watcher>,
    /// Those that test for one value, and those that test for a side of one. Sorted once linked.
    of_a_value: Vec<(Value, Watcher)>,
    of_a_bound: Vec<(Value, Watcher)>,
}

/// A path compared with a number or a text.
pub(super) struct Comparison<'a> {
    pub path: PathId,
    constant: &'a Value,
    is_equality: bool,
}

impl Watchers {
    pub(super) fn add(&mut self, watcher: Watcher) {
        if self.of_any_change.last() != Some(&watcher) {
            self.of_any_change.push(watcher);
        }
    }

    pub(super) fn add_comparing(&mut self, comparison: &Comparison, watcher: Watcher) {
        let watchers = if comparison.is_equality {
            &mut self.of_a_value
        } else {
            &mut self.of_a_bound
        };
        watchers.push((comparison.constant.clone(), watcher));
    }

    pub(super) fn sort(&mut self) {
        for watchers in [&mut self.of_a_value, &mut self.of_a_bound] {
            watchers.sort_by(|(a, _), (b, _)| {
                Point::of(a)
                    .partial_cmp(&Point::of(b))
                    .unwrap_or(Ordering::Equal)
            });
        }
    }

    /// Those whom a change may concern. `values` holds the old and the new, if there are both.
    pub fn concerned(
        &self,
        values: Option<[&Value; 2]>,
    ) -> impl Iterator<Item = Watcher> + use<'_> {
        let comparing = match values.and_then(span) {
            Some([low, high]) => [
                between(&self.of_a_value, low, low),
                between(&self.of_a_value, high, high),
                between(&self.of_a_bound, low, high),
            ],
            None => [&self.of_a_value[..], &self.of_a_bound, &[]],
        };
        let comparing = comparing.into_iter().flatten();
        (self.of_any_change.iter().copied()).chain(comparing.map(|(_, watcher)| *watcher))
    }
}

/// A value's place in an order. Whole numbers too large to tell apart share one, which only wakes more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Point<'a> {
    Number(f64),
    Text(&'a str),
}

impl<'a> Point<'a> {
    fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::Int(number) => Some(Self::Number(*number as f64)),
            Value::Double(number) if !number.is_nan() => Some(Self::Number(*number)),
            Value::Str(text) => Some(Self::Text(text)),
            _ => None,
        }
    }
}

/// Two numbers or two texts, the lower first.
fn span([old, new]: [&Value; 2]) -> Option<[Point<'_>; 2]> {
    match (Point::of(old)?, Point::of(new)?) {
        (Point::Number(_), Point::Text(_)) | (Point::Text(_), Point::Number(_)) => None,
        (old, new) => Some(if old <= new { [old, new] } else { [new, old] }),
    }
}

fn between<'a>(sorted: &'a [(Value, Watcher)], low: Point, high: Point) -> &'a [(Value, Watcher)] {
    let start = sorted.partition_point(|(constant, _)| Point::of(constant) < Some(low));
    let end = sorted.partition_point(|(constant, _)| Point::of(constant) <= Some(high));
    &sorted[start..end]
}

/// The comparisons that a condition joins with `&&`, `||` and `!`. Each stands for one read of its path.
pub(super) fn comparisons(condition: &Node) -> Vec<Comparison<'_>> {
    use BinaryOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
    let (mut found, mut parts) = (Vec::new(), vec![condition]);
    while let Some(part) = parts.pop() {
        match part {
            Node::Not(operand) => parts.push(operand),
            Node::Binary(And | Or, operands) => parts.extend(operands.iter()),
            Node::Binary(op @ (Eq | Ne | Lt | Le | Gt | Ge), operands) => {
                if let [Node::Path(path), Node::Constant(constant)]
                | [Node::Constant(constant), Node::Path(path)] = &**operands
                    && Point::of(constant).is_some()
                {
                    found.push(Comparison {
                        path: *path,
                        constant,
                        is_equality: matches!(op, Eq | Ne),
                    });
                }
            }
            _ => {}
        }
    }
    found
}

//! Evaluates expressions in three-valued logic: what reads a path with no value is unknown.

use std::cell::RefCell;

use compact_str::{ToCompactString, format_compact};
use itertools::Itertools;

use super::World;
use super::operators::{arithmetic, as_double, binary, error, logic, not, to_int};
use super::table::{Pattern, Table};
use crate::bundle::BinaryOp;
use crate::runtime::Value;
use crate::runtime::program::{Arg, Node, PathId, Program, Query, TARGET};

/// Whether a condition holds. One that cannot be computed does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    True,
    False,
    Unknown,
}

/// Everything that an expression can read.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    /// What `occasion.target` is.
    pub member: Option<&'a str>,
    /// The arguments of a def.
    pub args: &'a [Value],
    /// Collects the reason for each unknown read.
    reasons: Option<&'a RefCell<Vec<String>>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(program: &'a Program, world: &'a World, member: Option<&'a str>) -> Self {
        Self {
            program,
            world,
            member,
            args: &[],
            reasons: None,
        }
    }

    pub fn truth(&self, node: &Node) -> Truth {
        if self.world.meter.has_run_out(self.program) {
            return Truth::False;
        }
        self.unmetered_truth(node)
    }

    /// For a result that is kept, and so must not depend on how much work came before.
    pub(super) fn unmetered_truth(&self, node: &Node) -> Truth {
        match self.eval(node) {
            Value::Bool(true) => Truth::True,
            Value::Unknown => Truth::Unknown,
            _ => Truth::False,
        }
    }

    pub fn holds(&self, node: &Node) -> bool {
        self.truth(node) == Truth::True
    }

    pub(super) fn all(&self, nodes: &[Node]) -> Truth {
        nodes.iter().fold(Truth::True, |so_far, node| {
            match (so_far, self.unmetered_truth(node)) {
                (Truth::False, _) | (_, Truth::False) => Truth::False,
                (Truth::True, Truth::True) => Truth::True,
                _ => Truth::Unknown,
            }
        })
    }

    /// Why an expression is unknown: one reason for each read without a value.
    pub fn unresolved(&self, node: &Node) -> Vec<String> {
        let reasons = RefCell::default();
        Scope {
            reasons: Some(&reasons),
            ..*self
        }
        .eval(node);
        reasons.into_inner().into_iter().unique().collect()
    }

    fn unknown(&self, reason: impl FnOnce() -> String) -> Value {
        if let Some(reasons) = self.reasons {
            reasons.borrow_mut().push(reason());
        }
        Value::Unknown
    }

    pub fn eval(&self, node: &Node) -> Value {
        let value = self.compute(node);
        self.world
            .meter
            .charge(1 + value.as_str().map_or(0, str::len));
        value
    }

    fn compute(&self, node: &Node) -> Value {
        let meter = &self.world.meter;
        match node {
            Node::Constant(value) => value.clone(),
            Node::Path(path) => self.read(*path),
            Node::Has(path) => self.has(*path),
            Node::Undecided(reason) => self.unknown(|| reason.to_string()),
            Node::Target => self.target(),
            Node::Member(family, key) => self.with(key, |key| {
                self.read_named(&format_compact!("{family}.{key}"))
            }),
            Node::HasMember(family, key) => self.with(key, |key| {
                self.program
                    .path(&format_compact!("{family}.{key}"))
                    .map_or(Value::Bool(false), |path| self.has(path))
            }),
            Node::Item(items, index) => self.with(index, |index| self.item(items, &index)),
            Node::In(items, wanted) => self.with(wanted, |wanted| {
                let equal = items
                    .iter()
                    .map(|item| binary(BinaryOp::Eq, wanted.clone(), self.eval(item)));
                equal.fold(Value::Bool(false), |so_far, next| {
                    logic(true, so_far, || next)
                })
            }),
            Node::Not(operand) => self.with(operand, not),
            Node::Negate(operand) => self.with(operand, |value| {
                arithmetic(BinaryOp::Mul, Value::Int(-1), value)
            }),
            Node::Binary(BinaryOp::And, operands) => {
                logic(false, self.eval(&operands[0]), || self.eval(&operands[1]))
            }
            Node::Binary(BinaryOp::Or, operands) => {
                logic(true, self.eval(&operands[0]), || self.eval(&operands[1]))
            }
            Node::Binary(op, operands) => {
                binary(*op, self.eval(&operands[0]), self.eval(&operands[1]))
            }
            Node::Conditional(parts) => self.with(&parts[0], |test| match test {
                Value::Bool(test) => self.eval(&parts[if test { 1 } else { 2 }]),
                _ => error("`?:` needs a boolean"),
            }),
            Node::ToInt(operand) => self.with(operand, to_int),
            Node::ToDouble(operand) => self.with(operand, |value| {
                as_double(&value).map_or_else(|| error("`double` needs a number"), Value::Double)
            }),
            Node::Visited(unit) => Value::Bool(self.world.history.visited.contains(unit)),
            Node::Holds(query) => self.query(query, Value::Bool(false), |table, pattern| {
                Value::Bool(table.has_match(pattern, meter))
            }),
            Node::Count(query) => self.query(query, Value::Int(0), |table, pattern| {
                Value::Int(if pattern.iter().all(Option::is_none) {
                    table.len()
                } else {
                    table.matching(pattern, meter).count()
                } as i64)
            }),
            Node::CountDistinct(query, column) => {
                self.query(query, Value::Int(0), |table, pattern| {
                    Value::Int(
                        table
                            .matching(pattern, meter)
                            .map(|tuple| tuple[*column])
                            .unique()
                            .count() as i64,
                    )
                })
            }
            Node::Argument(index) => self.args.get(*index).cloned().unwrap_or(Value::Unknown),
        }
    }

    /// Applies `then` to an operand that has a value, and passes on one that has none.
    fn with(&self, operand: &Node, then: impl FnOnce(Value) -> Value) -> Value {
        match self.eval(operand) {
            undecided @ (Value::Unknown | Value::Error(_)) => undecided,
            value => then(value),
        }
    }

    pub fn read(&self, path: PathId) -> Value {
        match self.world.get(self.program, path) {
            None | Some(Value::Unknown) => self.unset(&self.program.paths[path].name),
            Some(value) => value.clone(),
        }
    }

    fn read_named(&self, name: &str) -> Value {
        self.program
            .path(name)
            .map_or_else(|| self.unset(name), |path| self.read(path))
    }

    fn unset(&self, name: &str) -> Value {
        self.unknown(|| format!("state path `{name}` has no value"))
    }

    fn has(&self, path: PathId) -> Value {
        match self.world.get(self.program, path) {
            Some(Value::Unknown) => self.read(path),
            value => Value::Bool(value.is_some()),
        }
    }

    /// Whether a node is the bare read of a path that has no value.
    pub fn is_unset(&self, node: &Node) -> bool {
        match node {
            Node::Path(path) => self.world.get(self.program, *path).is_none(),
            Node::Member(_, key) => {
                self.eval(node) == Value::Unknown && self.eval(key) != Value::Unknown
            }
            _ => matches!(node, Node::Undecided(_)),
        }
    }

    /// `occasion.target`, which a trace may also seed.
    pub fn target(&self) -> Value {
        self.member.map_or_else(
            || self.read_named(TARGET),
            |member| Value::Str(member.into()),
        )
    }

    fn item(&self, items: &[Node], index: &Value) -> Value {
        let item = if let Value::Int(index) = index {
            usize::try_from(*index)
                .ok()
                .and_then(|index| items.get(index))
        } else {
            None
        };
        item.map_or_else(
            || error("the list has no such index"),
            |item| self.eval(item),
        )
    }

    /// Asks about the facts that fit a query. `nothing` is the answer when it names something that is in no fact.
    fn query(
        &self,
        query: &Query,
        nothing: Value,
        ask: impl FnOnce(&Table, Pattern) -> Value,
    ) -> Value {
        if self.world.meter.has_run_out(self.program) {
            return error("the condition takes too much work");
        }
        let mut pattern = Some(Pattern::new());
        for arg in &query.args {
            let column = match arg {
                Arg::Any => Some(None),
                Arg::Symbol(symbol) => Some(Some(*symbol)),
                Arg::Computed(node) => match self.eval(node) {
                    undecided @ (Value::Unknown | Value::Error(_)) => return undecided,
                    value => self
                        .world
                        .facts
                        .symbol(self.program, &value.to_compact_string())
                        .map(Some),
                },
            };
            match (&mut pattern, column) {
                (Some(pattern), Some(column)) => pattern.push(column),
                _ => pattern = None,
            }
        }
        let (table, undecided) = self.world.relation(self.program, query.relation);
        match (
            pattern.map_or(nothing, |pattern| ask(table, pattern)),
            undecided,
        ) {
            (answer, None) | (answer @ Value::Bool(true), _) => answer,
            (_, Some(why)) => self.unknown(|| {
                format!(
                    "the facts of `{}` are undetermined: {why}",
                    self.program.relations[query.relation].name
                )
            }),
        }
    }
}

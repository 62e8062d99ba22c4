//! Runs one rule: finds every binding of its variables under which its premises hold.

use std::cell::Cell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::meter::{Meter, ROW};
use super::operators::compare;
use super::table::{Pattern, Table, Tuple};
use crate::runtime::program::{Atom, Premise, RelationId, Rule, Symbol, Term};

/// The most facts that one query may have the rules derive.
const MAX_DERIVED_FACTS: usize = 1_000_000;
/// The most facts that they may try in doing so.
const MAX_JOIN_STEPS: usize = 10_000_000;

/// The work that a derivation has done.
#[derive(Default)]
pub struct Budget {
    facts: Cell<usize>,
    pub work: Meter,
}

/// The rules ran past a limit.
pub struct Overflow(pub String);

impl Budget {
    fn check(&self) -> Result<(), Overflow> {
        if self.facts.get() > MAX_DERIVED_FACTS {
            Err(Overflow(format!(
                "the rules derive more than {MAX_DERIVED_FACTS} facts"
            )))
        } else if self.work.reading() > MAX_JOIN_STEPS * ROW {
            Err(Overflow(format!(
                "the rules take more than {MAX_JOIN_STEPS} steps"
            )))
        } else {
            Ok(())
        }
    }
}

pub struct Join<'a, 't> {
    rule: &'a Rule,
    table: &'a dyn Fn(RelationId) -> &'t Table,
    budget: &'t Budget,
    bindings: Pattern,
    concluded: IndexSet<Tuple, FxBuildHasher>,
}

impl<'a, 't> Join<'a, 't> {
    pub fn new(
        rule: &'a Rule,
        table: &'a dyn Fn(RelationId) -> &'t Table,
        budget: &'t Budget,
    ) -> Self {
        Self {
            rule,
            table,
            budget,
            bindings: smallvec::smallvec![None; rule.variables],
            concluded: IndexSet::default(),
        }
    }

    /// The heads that do not hold yet. With `first`, the first premise is tried on those facts alone.
    pub fn run(mut self, order: &[usize], first: Option<&[Tuple]>) -> Result<Vec<Tuple>, Overflow> {
        let rule = self.rule;
        match (first, order) {
            (Some(tuples), [lead, rest @ ..])
                if let Premise::Holds(atom) = &rule.premises[*lead] =>
            {
                self.budget.work.charge(tuples.len() * ROW);
                self.each(atom, tuples.iter().cloned(), |join| join.solve(rest))?;
            }
            _ => self.solve(order)?,
        }
        Ok(self.concluded.into_iter().collect())
    }

    fn value(&self, term: Term) -> Option<Symbol> {
        match term {
            Term::Constant(symbol) => Some(symbol),
            Term::Variable(variable) => self.bindings[variable],
        }
    }

    fn values(&self, terms: &[Term]) -> Pattern {
        terms.iter().map(|&term| self.value(term)).collect()
    }

    fn matching(&self, atom: &Atom) -> impl Iterator<Item = Tuple> + use<'t> {
        (self.table)(atom.relation).matching(self.values(&atom.terms), &self.budget.work)
    }

    /// Binds a term, or checks it against what it is already bound to.
    fn unify(&mut self, term: Term, symbol: Symbol) -> bool {
        match term {
            Term::Constant(constant) => constant == symbol,
            Term::Variable(variable) => *self.bindings[variable].get_or_insert(symbol) == symbol,
        }
    }

    /// Calls `then` with the atom's variables bound to each tuple that fits.
    fn each(
        &mut self,
        atom: &Atom,
        tuples: impl Iterator<Item = Tuple>,
        mut then: impl FnMut(&mut Self) -> Result<(), Overflow>,
    ) -> Result<(), Overflow> {
        let before = self.bindings.clone();
        for tuple in tuples {
            self.budget.check()?;
            if atom
                .terms
                .iter()
                .zip(tuple)
                .all(|(&term, symbol)| self.unify(term, symbol))
            {
                then(self)?;
            }
            self.bindings.clone_from(&before);
        }
        Ok(())
    }

    fn solve(&mut self, order: &[usize]) -> Result<(), Overflow> {
        let Some((&next, rest)) = order.split_first() else {
            self.conclude();
            return Ok(());
        };
        let holds = match &self.rule.premises[next] {
            Premise::Holds(atom) => {
                return self.each(atom, self.matching(atom), |join| join.solve(rest));
            }
            Premise::Absent(atom) => self.matching(atom).next().is_none(),
            &Premise::Differ([a, b]) => self
                .value(a)
                .zip(self.value(b))
                .is_some_and(|(a, b)| a != b),
            &Premise::Equal([a, b]) => self
                .value(a)
                .or(self.value(b))
                .is_some_and(|symbol| self.unify(a, symbol) && self.unify(b, symbol)),
            Premise::Count {
                atom,
                distinct,
                op,
                bound,
            } => compare(*op, self.count(atom, distinct)?.cmp(bound)),
        };
        if holds { self.solve(rest) } else { Ok(()) }
    }

    fn count(&mut self, atom: &Atom, distinct: &[Term]) -> Result<u64, Overflow> {
        let counted = if distinct.is_empty() {
            &atom.terms
        } else {
            distinct
        };
        let mut seen = FxHashSet::default();
        self.each(atom, self.matching(atom), |join| {
            seen.insert(join.values(counted));
            Ok(())
        })?;
        Ok(seen.len() as u64)
    }

    fn conclude(&mut self) {
        let head = &self.rule.head;
        if let Some(tuple) = self
            .values(&head.terms)
            .into_iter()
            .collect::<Option<Tuple>>()
            && !(self.table)(head.relation).contains(&tuple)
            && self.concluded.insert(tuple)
        {
            // A table keeps each fact once for each of its columns.
            self.budget.work.charge(head.terms.len().pow(2) * ROW);
            self.budget.facts.update(|facts| facts + 1);
        }
    }
}

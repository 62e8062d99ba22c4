//! Derived facts: each stratum's least fixpoint, worked out when first asked for.
//!
//! When its inputs have only grown, a stratum continues from its last result.

use std::sync::{Arc, OnceLock};

use super::join::{Budget, Join, Overflow};
use super::meter::ROW;
use super::table::{Table, Tuple};
use super::{Truth, World};
use crate::runtime::program::{Program, RelationId, Rule, Stratum, StratumId};

/// New facts, by relation.
type Delta = Vec<(RelationId, Vec<Tuple>)>;

/// A stratum's facts, shared by every world in which its inputs are the same.
#[derive(Default)]
pub struct Cache {
    current: OnceLock<Arc<Model>>,
    previous: Option<Arc<Model>>,
}

impl Cache {
    pub fn outdated(&self) -> Self {
        Self {
            current: OnceLock::new(),
            previous: self.current.get().or(self.previous.as_ref()).cloned(),
        }
    }
}

/// The facts of a stratum, and what they were derived from.
struct Model {
    /// In the order of the stratum's relations.
    tables: Vec<Table>,
    /// The stratum's inputs, then the base facts of its own relations.
    inputs: Vec<Table>,
    /// Whether each rule's guards held.
    guards: Vec<Truth>,
    /// Why more facts might hold.
    undecided: Option<String>,
}

impl World {
    /// The facts of a relation, and why more of them might hold.
    pub fn relation<'a>(
        &'a self,
        program: &Program,
        relation: RelationId,
    ) -> (&'a Table, Option<&'a str>) {
        let declared = &program.relations[relation];
        match declared.stratum {
            Some((stratum, place)) if !self.facts.underived => {
                let model = self.model(program, stratum);
                (&model.tables[place], model.undecided.as_deref())
            }
            _ => (
                &self.facts.base[relation],
                (declared.derived && self.facts.underived).then_some("rules are not applied"),
            ),
        }
    }

    fn model(&self, program: &Program, wanted: StratumId) -> &Model {
        let cached = |stratum: StratumId| self.facts.derived[stratum].current.get();
        if let Some(model) = cached(wanted) {
            return model;
        }
        // Lower strata first and without recursion, however long the chain.
        let mut needed = std::collections::BTreeSet::new();
        let mut unexplored = vec![wanted];
        while let Some(stratum) = unexplored.pop() {
            let below = program.strata[stratum]
                .inputs
                .iter()
                .filter_map(|(relation, _)| program.relations[*relation].stratum);
            unexplored.extend(
                below
                    .map(|(stratum, _)| stratum)
                    .filter(|&stratum| cached(stratum).is_none() && needed.insert(stratum)),
            );
        }
        let budget = Budget::default();
        let compute = |stratum: StratumId| {
            let cache = &self.facts.derived[stratum];
            &**cache.current.get_or_init(|| {
                Arc::new(self.derive(program, stratum, cache.previous.as_deref(), &budget))
            })
        };
        for stratum in needed {
            compute(stratum);
        }
        let model = compute(wanted);
        self.meter.charge(budget.work.reading());
        model
    }

    fn derive(
        &self,
        program: &Program,
        id: StratumId,
        previous: Option<&Model>,
        budget: &Budget,
    ) -> Model {
        let stratum = &program.strata[id];
        budget
            .work
            .charge((stratum.rules.len() + stratum.inputs.len()) * ROW);
        let scope = self.scope(program, None);
        let outside = || {
            stratum
                .inputs
                .iter()
                .map(|(relation, _)| self.relation(program, *relation))
        };
        let own = || {
            stratum
                .relations
                .iter()
                .map(|&relation| self.facts.base[relation].clone())
        };
        let mut model = Model {
            tables: own().collect(),
            inputs: outside()
                .map(|(table, _)| table.clone())
                .chain(own())
                .collect(),
            guards: stratum
                .rules
                .iter()
                .map(|rule| scope.all(&rule.guards))
                .collect(),
            undecided: outside()
                .find_map(|(_, undecided)| undecided)
                .map(String::from),
        };
        let delta = previous.and_then(|previous| model.continue_from(previous, stratum));
        let mut fixpoint = Fixpoint {
            program,
            world: self,
            id,
            model,
            budget,
        };
        if let Err(Overflow(why)) = fixpoint
            .run(delta)
            .and_then(|()| fixpoint.note_undecided_rules())
        {
            fixpoint.model.undecided = Some(why);
        }
        fixpoint.model
    }
}

impl Model {
    /// Takes over an earlier result and returns the facts added since, unless something it concluded may no longer hold.
    fn continue_from(&mut self, previous: &Self, stratum: &Stratum) -> Option<Delta> {
        if previous.guards != self.guards || previous.undecided.is_some() {
            return None;
        }
        let inputs = stratum
            .inputs
            .iter()
            .copied()
            .chain(stratum.relations.iter().map(|&relation| (relation, false)));
        let mut delta = Delta::new();
        for ((relation, monotone), (now, before)) in
            inputs.zip(self.inputs.iter().zip(&previous.inputs))
        {
            let added = now
                .added_since(before)
                .filter(|added| monotone || added.is_empty())?;
            delta.extend((!added.is_empty()).then_some((relation, added)));
        }
        self.tables.clone_from(&previous.tables);
        Some(delta)
    }
}

/// One stratum being derived.
struct Fixpoint<'a> {
    program: &'a Program,
    world: &'a World,
    id: StratumId,
    model: Model,
    budget: &'a Budget,
}

impl Fixpoint<'_> {
    /// Runs the rules on `delta`, or on everything, and then on what they add until they add nothing.
    fn run(&mut self, delta: Option<Delta>) -> Result<(), Overflow> {
        let stratum = &self.program.strata[self.id];
        let mut fresh = Delta::new();
        match delta {
            Some(delta) => fresh = delta,
            None => {
                for (index, rule) in stratum.rules.iter().enumerate() {
                    self.fire(index, &rule.order, None, &mut fresh)?;
                }
            }
        }
        while let Some((relation, tuples)) = fresh.pop() {
            for (rule, order) in stratum.triggers.get(&relation).into_iter().flatten() {
                self.fire(*rule, order, Some(&tuples), &mut fresh)?;
            }
        }
        Ok(())
    }

    fn fire(
        &mut self,
        index: usize,
        order: &[usize],
        first: Option<&[Tuple]>,
        fresh: &mut Delta,
    ) -> Result<(), Overflow> {
        let rule = &self.program.strata[self.id].rules[index];
        let (Truth::True, Some((_, place))) = (
            self.model.guards[index],
            self.program.relations[rule.head.relation].stratum,
        ) else {
            return Ok(());
        };
        let mut concluded = self.conclusions(rule, order, first)?;
        concluded.retain(|tuple| self.model.tables[place].insert(tuple));
        fresh.extend((!concluded.is_empty()).then_some((rule.head.relation, concluded)));
        Ok(())
    }

    fn conclusions(
        &self,
        rule: &Rule,
        order: &[usize],
        first: Option<&[Tuple]>,
    ) -> Result<Vec<Tuple>, Overflow> {
        let table = |relation: RelationId| match self.program.relations[relation].stratum {
            Some((stratum, place)) if stratum == self.id => &self.model.tables[place],
            _ => self.world.relation(self.program, relation).0,
        };
        Join::new(rule, &table, self.budget).run(order, first)
    }

    /// A rule whose guard is undecided leaves its stratum undecided, if it would conclude anything.
    fn note_undecided_rules(&mut self) -> Result<(), Overflow> {
        for (index, rule) in self.program.strata[self.id].rules.iter().enumerate() {
            if self.model.guards[index] == Truth::Unknown
                && !self.conclusions(rule, &rule.order, None)?.is_empty()
            {
                let scope = self.world.scope(self.program, None);
                self.model.undecided = rule
                    .guards
                    .iter()
                    .flat_map(|guard| scope.unresolved(guard))
                    .next();
            }
        }
        Ok(())
    }
}

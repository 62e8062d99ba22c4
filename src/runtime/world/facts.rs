//! Base facts: asserting and retracting them, keys, exclusions and seeds.

use std::sync::Arc;

use imbl::Vector;
use indexmap::IndexSet;
use itertools::Itertools;

use super::derive::Cache;
use super::table::{Pattern, Table, Tuple};
use super::{World, meter};
use crate::bundle::{Fact, Text};
use crate::runtime::program::{Program, Relation, RelationId, Source, StratumId, Symbol};

/// The fact store.
#[derive(Clone, Default)]
pub struct Facts {
    /// By relation.
    pub(super) base: Vector<Table>,
    /// By stratum.
    pub(super) derived: Vector<Arc<Cache>>,
    /// The rules are not applied.
    pub underived: bool,
    /// Names that play brought in, numbered after the program's.
    minted: Arc<IndexSet<Text>>,
    /// Assertions that no check for exclusions has seen yet.
    unchecked: Vec<(RelationId, Tuple)>,
}

impl Facts {
    pub(super) fn new(program: &Program) -> Self {
        let table = |relation: &Relation| {
            let mut table = Table::new(relation.args.len());
            let members = program
                .members
                .get(&relation.name)
                .filter(|_| relation.is_kind);
            for symbol in members
                .into_iter()
                .flatten()
                .filter_map(|member| program.symbol(member))
            {
                table.insert(&smallvec::smallvec![symbol]);
            }
            table
        };
        Self {
            base: program.relations.values().map(table).collect(),
            derived: program.strata.iter().map(|_| Arc::default()).collect(),
            ..Self::default()
        }
    }

    pub(super) fn forget(&mut self, stratum: StratumId) {
        self.derived[stratum] = Arc::new(self.derived[stratum].outdated());
    }

    pub fn symbol(&self, program: &Program, name: &str) -> Option<Symbol> {
        program
            .symbol(name)
            .or_else(|| Some((program.symbols.len() + self.minted.get_index_of(name)?) as Symbol))
    }

    fn mint(&mut self, program: &Program, name: &Text) -> Symbol {
        self.symbol(program, name).unwrap_or_else(|| {
            (program.symbols.len() + Arc::make_mut(&mut self.minted).insert_full(name.clone()).0)
                as Symbol
        })
    }

    /// The pattern that names spell, unless one of them is in no fact.
    pub fn pattern(&self, program: &Program, args: &[Text]) -> Option<Pattern> {
        args.iter()
            .map(|name| {
                if name == "_" {
                    Some(None)
                } else {
                    self.symbol(program, name).map(Some)
                }
            })
            .collect()
    }

    fn named(&self, program: &Program, relation: RelationId, tuple: &Tuple) -> Fact {
        let name = |&symbol: &Symbol| {
            let index = symbol as usize;
            program
                .symbols
                .get_index(index)
                .unwrap_or_else(|| &self.minted[index - program.symbols.len()])
                .clone()
        };
        Fact {
            relation: program.relations[relation].name.clone(),
            args: tuple.iter().map(name).collect(),
        }
    }
}

/// A fact as Lute writes it: `met(mira, harbor)`.
pub fn spell(fact: &Fact) -> String {
    format!("{}({})", fact.relation, fact.args.iter().format(", "))
}

impl World {
    /// Adds a fact, in place of any with the same key.
    pub fn assert(&mut self, program: &Program, relation: RelationId, args: &[Text]) {
        let tuple: Tuple = args
            .iter()
            .map(|name| self.facts.mint(program, name))
            .collect();
        if self.facts.base[relation].contains(&tuple) {
            return;
        }
        let declared = &program.relations[relation];
        if !declared.key.is_empty() {
            let keyed = tuple
                .iter()
                .enumerate()
                .map(|(column, &symbol)| declared.key.contains(&column).then_some(symbol));
            self.remove_matching(program, relation, keyed.collect());
        }
        if self.facts.base[relation].insert(&tuple) {
            self.toggle_digest((relation, &tuple));
            self.changed(program, Source::Relation(relation));
            self.facts
                .unchecked
                .extend((!declared.excludes.is_empty()).then_some((relation, tuple)));
        }
    }

    /// Takes out every fact that fits; `_` fits anything.
    pub fn retract(&mut self, program: &Program, relation: RelationId, args: &[Text]) {
        if let Some(pattern) = self.facts.pattern(program, args) {
            self.remove_matching(program, relation, pattern);
        }
    }

    fn remove_matching(&mut self, program: &Program, relation: RelationId, pattern: Pattern) {
        let gone: Vec<_> = self.facts.base[relation]
            .matching(pattern, &self.meter)
            .collect();
        for tuple in &gone {
            self.facts.base[relation].remove(tuple);
            self.toggle_digest((relation, tuple));
        }
        if !gone.is_empty() {
            self.changed(program, Source::Relation(relation));
        }
    }

    /// Empties the chosen relations.
    pub fn clear_facts(&mut self, program: &Program, chosen: impl Fn(&Relation) -> bool) {
        for (id, relation) in program.relations.values().enumerate() {
            if !relation.is_kind && chosen(relation) {
                self.remove_matching(program, id, smallvec::smallvec![None; relation.args.len()]);
            }
        }
    }

    /// Returns the chosen relations to the project's seed facts.
    pub(super) fn reseed_facts(&mut self, program: &Program, chosen: impl Fn(&Relation) -> bool) {
        self.clear_facts(program, &chosen);
        for fact in &program.bundle.index.seed_facts {
            if let Some((id, _, relation)) = program.relations.get_full(&fact.relation)
                && chosen(relation)
            {
                self.assert(program, id, &fact.args);
            }
        }
    }

    /// Every base fact, and the derived ones too when asked.
    pub fn all_facts<'a>(
        &'a self,
        program: &'a Program,
        with_derived: bool,
    ) -> impl Iterator<Item = Fact> {
        let relations = (0..program.relations.len()).filter(|&id| !program.relations[id].is_kind);
        relations.flat_map(move |id| {
            let table = if with_derived {
                self.relation(program, id).0
            } else {
                &self.facts.base[id]
            };
            table
                .iter()
                .map(move |tuple| self.facts.named(program, id, tuple))
        })
    }

    /// Two facts that have come to hold together although their relations exclude each other.
    pub fn find_clash(&mut self, program: &Program) -> Option<[String; 2]> {
        if self.facts.unchecked.is_empty() && self.stale.exclusions.is_empty() {
            return None;
        }
        let asserted = std::mem::take(&mut self.facts.unchecked);
        let pairs = std::mem::take(&mut self.stale.exclusions);
        let table = |relation| self.relation(program, relation).0;
        let asserted = asserted.iter().flat_map(|(a, tuple)| {
            program.relations[*a]
                .excludes
                .iter()
                .map(move |b| (*a, *b, tuple))
        });
        let watched = pairs.into_iter().flat_map(|pair| {
            let (a, b) = program.exclusions[pair];
            let smaller = if table(a).len() < table(b).len() {
                a
            } else {
                b
            };
            self.meter.charge(table(smaller).len() * meter::ROW);
            table(smaller).iter().map(move |tuple| (a, b, tuple))
        });
        let (a, b, tuple) = asserted
            .chain(watched)
            .find(|(a, b, tuple)| table(*a).contains(tuple) && table(*b).contains(tuple))?;
        let mut both = [a, b].map(|relation| spell(&self.facts.named(program, relation, tuple)));
        both.sort();
        Some(both)
    }
}

//! Relations, the names that facts are about, and which relations exclude each other.

use super::{LoadError, Program, RelationId, Source, StratumId, Symbol, Watcher};
use crate::bundle::{self, ProjectIndex, Text, Tier};
use crate::intake::did_you_mean;

/// The most arguments that a relation may have.
const MAX_ARITY: usize = 16;

/// A relation, or an entity kind as the relation of its members.
#[derive(Default)]
pub struct Relation {
    pub name: Text,
    /// The kind of each argument.
    pub args: Vec<Text>,
    pub tier: Option<Tier>,
    /// Only rules add to it.
    pub derived: bool,
    /// It stands for an entity kind.
    pub is_kind: bool,
    pub key: Vec<usize>,
    pub excludes: Vec<RelationId>,
    /// Its stratum and its place among that stratum's relations, when rules conclude it.
    pub stratum: Option<(StratumId, usize)>,
}

impl Program {
    pub fn relation(&self, name: &str) -> Result<RelationId, String> {
        self.relations.get_index_of(name).ok_or_else(|| {
            format!(
                "`{name}` is not a declared relation{}",
                did_you_mean(name, self.relations.keys().map(Text::as_str))
            )
        })
    }

    /// The relation of a fact or pattern, which must have the right number of arguments.
    pub fn relation_of(&self, fact: &bundle::Fact) -> Result<RelationId, String> {
        self.relation_taking(&fact.relation, fact.args.len())
    }

    pub(super) fn relation_taking(&self, name: &str, given: usize) -> Result<RelationId, String> {
        let relation = self.relation(name)?;
        match self.relations[relation].args.len() {
            arity if arity == given => Ok(relation),
            arity => Err(format!("`{name}` takes {arity} argument(s), not {given}")),
        }
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get_index_of(name).map(|index| index as Symbol)
    }

    pub(super) fn add_symbol(&mut self, name: &Text) -> Symbol {
        self.symbols.insert_full(name.clone()).0 as Symbol
    }

    pub(super) fn declare_relations(&mut self, index: &ProjectIndex) -> Result<(), LoadError> {
        let kinds = index
            .entities
            .iter()
            .filter_map(|kind| Some((&kind.name, kind.members.as_ref()?)));
        let booleans = (&Text::from("bool"), &vec!["true".into(), "false".into()]);
        for (name, members) in kinds
            .chain(
                index
                    .enums
                    .iter()
                    .map(|declared| (&declared.name, &declared.members)),
            )
            .chain([booleans])
        {
            self.symbols.extend(members.iter().cloned());
            self.members
                .entry(name.clone())
                .or_default()
                .extend(members.iter().cloned());
        }
        self.symbols.extend(
            index
                .seed_facts
                .iter()
                .flat_map(|fact| fact.args.iter().cloned()),
        );
        for kind in &index.entities {
            let relation = Relation {
                name: kind.name.clone(),
                args: vec![kind.name.clone()],
                is_kind: true,
                ..Relation::default()
            };
            self.relations.insert(kind.name.clone(), relation);
        }
        for declared in &index.relations {
            if declared.args.len() > MAX_ARITY {
                return Err(LoadError::new(format!(
                    "the relation `{}` has more than {MAX_ARITY} arguments",
                    declared.name
                )));
            }
            let bundle::Relation {
                name,
                args,
                tier,
                derive,
                key,
                ..
            } = declared.clone();
            self.relations.insert(
                name.clone(),
                Relation {
                    name,
                    args,
                    tier,
                    derived: derive,
                    key,
                    ..Relation::default()
                },
            );
        }
        index.seed_facts.iter().try_for_each(|fact| {
            self.relation_of(fact)
                .map(drop)
                .map_err(|problem| LoadError::new(format!("a seed fact is malformed: {problem}")))
        })
    }

    pub(super) fn link_exclusions(&mut self, index: &ProjectIndex) -> Result<(), LoadError> {
        for declared in &index.relations {
            for other in &declared.excludes {
                let [a, b] =
                    [&declared.name, other].map(|name| self.relation(name).map_err(LoadError::new));
                let (a, b) = (a?, b?);
                self.exclusions.push((a.min(b), a.max(b)));
            }
        }
        self.exclusions.sort_unstable();
        self.exclusions.dedup();
        for (pair, (a, b)) in self.exclusions.clone().into_iter().enumerate() {
            self.relations[a].excludes.push(b);
            self.relations[b].excludes.push(a);
            // Between two base relations, checking each assertion is enough.
            if self.relations[a]
                .stratum
                .or(self.relations[b].stratum)
                .is_some()
            {
                self.watch(Source::Relation(a), Watcher::Exclusion(pair));
                self.watch(Source::Relation(b), Watcher::Exclusion(pair));
            }
        }
        Ok(())
    }
}

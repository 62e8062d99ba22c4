//! Merges relations, seed facts and rules.

use std::sync::Arc;

use compact_str::format_compact;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::{Layer, World};
use crate::bundle::{Fact, Literal, Map, Premise, Relation, Rule, Term, Text, Tier};
use crate::source::cel::{self, Macros, is_identifier_char};
use crate::source::datalog;
use crate::source::limits::{Budget, RECORD_BYTES};
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::references::Reference;

/// Every relation by name, each listing those it excludes and those that exclude it.
pub fn relations(layers: &[Layer<'_>]) -> Arc<[Relation]> {
    let mut relations = Map::new();
    for (name, declared) in layers
        .iter()
        .flat_map(|layer| &layer.declarations.relations)
    {
        let relation = Relation {
            name: name.clone(),
            args: declared.args.clone(),
            tier: (!declared.derive).then(|| declared.tier.clone().unwrap_or(Tier::Run)),
            derive: declared.derive,
            reserved: declared.reserved,
            key: declared.key.clone(),
            excludes: declared.excludes.clone(),
        };
        relations.insert(name.clone(), relation);
    }
    let pairs = relations.values().flat_map(|one| {
        one.excludes
            .iter()
            .map(|other| (other.clone(), one.name.clone()))
    });
    for (other, name) in pairs.collect::<Vec<_>>() {
        relations
            .entry(other)
            .and_modify(|other| other.excludes.push(name));
    }
    for relation in relations.values_mut() {
        relation.excludes.sort();
        relation.excludes.dedup();
    }
    relations.into_values().collect()
}

impl World {
    /// The relation of this name, which must take `arity` arguments.
    pub fn relation(&self, name: &str, arity: usize) -> Unplaced<&Relation> {
        let relations = &self.template.relations;
        let found = relations
            .binary_search_by(|relation| relation.name.as_str().cmp(name))
            .ok();
        match found.and_then(|index| relations.get(index)) {
            Some(relation) if relation.args.len() == arity => Ok(relation),
            Some(relation) => Err(format!(
                "`{name}` takes {} argument(s), and is given {arity}",
                relation.args.len()
            )),
            None => Err(unknown(
                "relation",
                name,
                relations.iter().map(|relation| &relation.name),
            )),
        }
    }

    /// Checks a written fact's relation and members.
    pub fn check_fact(&self, fact: &Fact) -> Unplaced<&Relation> {
        let relation = self.relation(&fact.relation, fact.args.len())?;
        for (arg, domain) in fact
            .args
            .iter()
            .zip(&relation.args)
            .filter(|(arg, _)| *arg != "_" && *arg != cel::OCCASION_TARGET)
        {
            self.check_member(domain, arg)?;
        }
        Ok(relation)
    }
}

pub fn seed_facts(layers: &[Layer<'_>], world: &World) -> Result<Arc<[Fact]>> {
    let mut facts = IndexSet::new();
    for layer in layers {
        for text in &layer.declarations.facts {
            let fact = datalog::fact(text).near(layer.file, text)?;
            world.check_fact(&fact).near(layer.file, text)?;
            facts.insert(fact);
        }
    }
    Ok(facts.into_iter().collect())
}

/// Refuses a relation over a kind that nothing declares, which would take any name.
pub fn check_argument_kinds(layers: &[Layer<'_>], world: &World) -> Result<()> {
    let is_known =
        |kind: &str| kind == "bool" || world.kind(kind).is_some() || world.members(kind).is_some();
    for layer in layers {
        let relations = layer.declarations.relations.values();
        if let Some(kind) = relations
            .flat_map(|relation| &relation.args)
            .find(|kind| !is_known(kind))
        {
            return Err(world.unknown_domain(kind)).near(layer.file, kind);
        }
    }
    Ok(())
}

/// The rules, and the state that their guards read.
pub fn rules(
    layers: &[Layer<'_>],
    world: &World,
    budget: &Budget,
) -> Result<(Arc<[Rule]>, Vec<Reference>)> {
    let (mut rules, mut read) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for layer in layers {
        for text in layer
            .declarations
            .rules
            .iter()
            .filter(|text| seen.insert(*text))
        {
            let made =
                instances(text, world, budget).near(layer.file, datalog::rule_start(text))?;
            for premise in made.iter().flat_map(|rule| &rule.body) {
                if let Premise::Guard { cel } = premise {
                    Reference::list_paths(&cel.expr, layer.file, &mut read);
                }
            }
            rules.extend(made);
        }
    }
    Ok((rules.into(), read))
}

/// A rule as the IR has it: once, or once per member for each variable that a guard reads.
fn instances(text: &str, world: &World, budget: &Budget) -> Unplaced<Vec<Rule>> {
    let rule = datalog::rule(text)?;
    check_atoms(&rule, world)?;
    let mut choices: Vec<Vec<(&str, &Text)>> = vec![Vec::new()];
    for (variable, members) in guarded_variables(&rule, world)? {
        budget.spend(
            choices
                .len()
                .saturating_mul(members.len())
                .saturating_mul(RECORD_BYTES * (1 + rule.body.len()) + text.len()),
        )?;
        let extended = |chosen: &[_], member| [chosen, &[(variable, member)]].concat();
        choices = choices
            .iter()
            .flat_map(|chosen| members.iter().map(|&member| extended(chosen, member)))
            .collect();
    }
    choices
        .iter()
        .map(|chosen| ground(rule.clone(), chosen, Macros::new(&world.defs, budget)))
        .collect()
}

/// Refuses a rule that concludes what is not derived, or that names a member of no kind.
fn check_atoms(rule: &Rule, world: &World) -> Unplaced<()> {
    let head = world.relation(&rule.head.relation, rule.head.terms.len())?;
    if !head.derive {
        return Err(format!(
            "`{}` has a rule, so it needs `derive: true`",
            head.name
        ));
    }
    let premises = rule.body.iter().filter_map(|premise| match premise {
        Premise::Atom { atom, .. } | Premise::Count { atom, .. } => Some(atom),
        _ => None,
    });
    for atom in premises
        .chain([&rule.head])
        .filter(|atom| world.kind(&atom.relation).is_none())
    {
        let relation = world.relation(&atom.relation, atom.terms.len())?;
        for (term, domain) in atom.terms.iter().zip(&relation.args) {
            if let Term::Const { value } = term {
                world.check_member(domain, value)?;
            }
        }
    }
    Ok(())
}

/// The variables that guards read, each with the members that the positive atoms allow.
fn guarded_variables<'a>(
    rule: &'a Rule,
    world: &'a World,
) -> Unplaced<IndexMap<&'a str, Vec<&'a Text>>> {
    let guards = rule.body.iter().filter_map(|premise| match premise {
        Premise::Guard { cel } => Some(&cel.cel),
        _ => None,
    });
    let unquoted = guards.flat_map(|guard| guard.split(['\'', '"']).step_by(2));
    let words: FxHashSet<_> = unquoted
        .flat_map(|text| text.split(|c| !is_identifier_char(c) && c != '.' && c != '@'))
        .collect();
    let mut variables = IndexMap::<_, Vec<_>>::new();
    for premise in &rule.body {
        let (Premise::Atom { atom, .. } | Premise::Count { atom, .. }) = premise else {
            continue;
        };
        let domains = match world.kind(&atom.relation) {
            Some(kind) => std::slice::from_ref(&kind.name),
            None => &world.relation(&atom.relation, atom.terms.len())?.args,
        };
        for (term, domain) in atom
            .terms
            .iter()
            .zip(domains)
            .filter(|_| matches!(premise, Premise::Atom { negated: false, .. }))
        {
            if let (Term::Var { name }, Some(members)) = (term, world.members(domain))
                && words.contains(name.as_str())
            {
                let allowed: FxHashSet<_> = members.iter().collect();
                variables
                    .entry(name.as_str())
                    .or_insert_with(|| members.iter().collect())
                    .retain(|member| allowed.contains(member));
            }
        }
    }
    Ok(variables)
}

fn ground(mut rule: Rule, chosen: &[(&str, &Text)], macros: Macros<'_>) -> Unplaced<Rule> {
    let bind = |term: &mut Term| {
        if let Some((_, member)) = chosen
            .iter()
            .find(|(variable, _)| matches!(term, Term::Var { name } if name == variable))
        {
            *term = Term::Const {
                value: (*member).clone(),
            };
        }
    };
    let quoted: Vec<_> = chosen
        .iter()
        .map(|&(variable, member)| (variable, cel::literal(&Literal::Text(member.clone()))))
        .collect();
    rule.head.terms.iter_mut().for_each(bind);
    for premise in &mut rule.body {
        match premise {
            Premise::Atom { atom, .. } | Premise::Count { atom, .. } => {
                atom.terms.iter_mut().for_each(bind)
            }
            Premise::Cmp { lhs, rhs, .. } => [lhs, rhs].into_iter().for_each(bind),
            Premise::Guard { cel } => *cel = cel::slot(macros.expand(&cel.cel, &quoted)?)?,
        }
    }
    if !chosen.is_empty() {
        let bindings: Vec<_> = chosen
            .iter()
            .map(|(variable, member)| format!("{variable} = {member}"))
            .collect();
        rule.raw = format_compact!("{} [{}]", rule.raw, bindings.join(", "));
    }
    Ok(rule)
}

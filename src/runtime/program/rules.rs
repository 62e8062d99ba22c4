//! The rules that derive facts, sorted into strata and planned as joins.

use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::{LoadError, Node, Program, RelationId, Source, StratumId, Symbol, Watcher};
use crate::bundle::{self, BinaryOp, ProjectIndex, Text};

/// The most premises that a rule may have.
const MAX_PREMISES: usize = 32;

/// Relations that depend on each other, and the rules that conclude them.
#[derive(Default)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
    pub rules: Vec<Rule>,
    /// What the rules read from outside, and whether more facts there can only add conclusions.
    pub inputs: Vec<(RelationId, bool)>,
    /// For a relation with new facts: each rule to run, and its joins starting from those facts.
    pub triggers: FxHashMap<RelationId, Vec<(usize, Vec<usize>)>>,
}

/// A rule, its variables numbered.
pub struct Rule {
    pub head: Atom,
    pub guards: Vec<Node>,
    pub premises: Vec<Premise>,
    /// The order in which to join the premises.
    pub order: Vec<usize>,
    pub variables: usize,
}

pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy)]
pub enum Term {
    Variable(usize),
    Constant(Symbol),
}

pub enum Premise {
    Holds(Atom),
    Absent(Atom),
    Equal([Term; 2]),
    Differ([Term; 2]),
    Count {
        atom: Atom,
        distinct: Vec<Term>,
        op: BinaryOp,
        bound: u64,
    },
}

impl Premise {
    fn atom(&self) -> Option<&Atom> {
        match self {
            Self::Holds(atom) | Self::Absent(atom) | Self::Count { atom, .. } => Some(atom),
            Self::Equal(_) | Self::Differ(_) => None,
        }
    }

    fn terms(&self) -> &[Term] {
        match self {
            Self::Holds(atom) | Self::Absent(atom) | Self::Count { atom, .. } => &atom.terms,
            Self::Equal(terms) | Self::Differ(terms) => terms,
        }
    }

    fn binds(&self) -> bool {
        matches!(self, Self::Holds(_) | Self::Equal(_))
    }
}

impl Program {
    pub(super) fn link_rules(&mut self, index: &ProjectIndex) -> Result<(), LoadError> {
        let rules = index
            .rules
            .iter()
            .map(|rule| self.rule(rule).map_err(|problem| malformed(rule, &problem)));
        let rules = rules.collect::<Result<Vec<_>, _>>()?;
        self.stratify(&rules);
        for (mut rule, declared) in rules.into_iter().zip(&index.rules) {
            let Some((stratum, _)) = self.relations[rule.head.relation].stratum else {
                continue;
            };
            for premise in &declared.body {
                if let bundle::Premise::Guard { cel } = premise {
                    rule.guards.push(self.guard(cel, stratum)?);
                }
            }
            let atoms = rule.premises.iter().filter_map(Premise::atom);
            (self.read).extend(atoms.map(|atom| Source::Relation(atom.relation)));
            self.add_rule(stratum, rule)
                .map_err(|problem| malformed(declared, problem))?;
        }
        for stratum in &mut self.strata {
            stratum.inputs.sort_unstable();
            stratum.inputs.dedup_by_key(|(relation, _)| *relation);
        }
        self.link_exclusions(index)
    }

    fn guard(&mut self, cel: &bundle::Cel, stratum: StratumId) -> Result<Node, LoadError> {
        let guard = self.watched(&cel.cel, Some(Watcher::Stratum(stratum)), |compiler| {
            let node = compiler.compile(&cel.expr)?;
            let reads_facts = compiler
                .reads
                .sources
                .iter()
                .any(|source| matches!(source, Source::Relation(_)));
            if reads_facts {
                Err("a rule's guard may not query facts".into())
            } else {
                Ok(node)
            }
        });
        Ok(guard?.node)
    }

    fn rule(&mut self, rule: &bundle::Rule) -> Result<Rule, String> {
        if rule.body.len() > MAX_PREMISES {
            return Err(format!("it has more than {MAX_PREMISES} premises"));
        }
        let mut names = IndexSet::new();
        let mut premises = Vec::new();
        for premise in &rule.body {
            premises.push(match premise {
                bundle::Premise::Guard { .. } => continue,
                bundle::Premise::Atom {
                    atom,
                    negated: false,
                } => Premise::Holds(self.atom(atom, &mut names)?),
                bundle::Premise::Atom {
                    atom,
                    negated: true,
                } => Premise::Absent(self.atom(atom, &mut names)?),
                bundle::Premise::Cmp { lhs, rhs, negated } => {
                    let terms = [lhs, rhs].map(|term| self.term(term, &mut names));
                    if *negated {
                        Premise::Differ(terms)
                    } else {
                        Premise::Equal(terms)
                    }
                }
                bundle::Premise::Count {
                    atom,
                    distinct,
                    op,
                    n,
                } => Premise::Count {
                    atom: self.atom(atom, &mut names)?,
                    distinct: distinct
                        .iter()
                        .map(|name| Term::Variable(names.insert_full(name.clone()).0))
                        .collect(),
                    op: *op,
                    bound: *n,
                },
            });
        }
        let head = self.atom(&rule.head, &mut names)?;
        let order = join_order(&premises, names.len(), None);
        Ok(Rule {
            head,
            guards: Vec::new(),
            premises,
            order,
            variables: names.len(),
        })
    }

    fn atom(&mut self, atom: &bundle::Atom, names: &mut IndexSet<Text>) -> Result<Atom, String> {
        let relation = self.relation_taking(&atom.relation, atom.terms.len())?;
        Ok(Atom {
            relation,
            terms: atom
                .terms
                .iter()
                .map(|term| self.term(term, names))
                .collect(),
        })
    }

    fn term(&mut self, term: &bundle::Term, names: &mut IndexSet<Text>) -> Term {
        match term {
            bundle::Term::Var { name } => Term::Variable(names.insert_full(name.clone()).0),
            bundle::Term::Const { value } => Term::Constant(self.add_symbol(value)),
        }
    }

    /// Makes a stratum of each cycle of concluded relations, dependencies first.
    fn stratify(&mut self, rules: &[Rule]) {
        let mut graph = DiGraph::<bool, ()>::new();
        for _ in 0..self.relations.len() {
            graph.add_node(false);
        }
        for rule in rules {
            let head = NodeIndex::new(rule.head.relation);
            graph[head] = true;
            for atom in rule.premises.iter().filter_map(Premise::atom) {
                graph.add_edge(head, NodeIndex::new(atom.relation), ());
            }
        }
        let cycles = petgraph::algo::kosaraju_scc(&graph).into_iter();
        for cycle in cycles.filter(|cycle| cycle.iter().any(|&node| graph[node])) {
            let stratum = self.strata.len();
            let relations: Vec<_> = cycle.into_iter().map(NodeIndex::index).collect();
            for (place, &relation) in relations.iter().enumerate() {
                self.relations[relation].stratum = Some((stratum, place));
                self.watch(Source::Relation(relation), Watcher::Stratum(stratum));
            }
            self.strata.push(Stratum {
                relations,
                ..Stratum::default()
            });
        }
    }

    fn add_rule(&mut self, id: StratumId, rule: Rule) -> Result<(), &'static str> {
        for (index, premise) in rule.premises.iter().enumerate() {
            let Some(atom) = premise.atom() else { continue };
            let recursive = self.relations[atom.relation]
                .stratum
                .is_some_and(|(stratum, _)| stratum == id);
            if recursive && !premise.binds() {
                return Err("it negates or counts what depends on its own conclusion");
            }
            if !recursive {
                self.strata[id]
                    .inputs
                    .push((atom.relation, premise.binds()));
                self.watch(Source::Relation(atom.relation), Watcher::Stratum(id));
            }
            if premise.binds() {
                let trigger = (
                    self.strata[id].rules.len(),
                    join_order(&rule.premises, rule.variables, Some(index)),
                );
                self.strata[id]
                    .triggers
                    .entry(atom.relation)
                    .or_default()
                    .push(trigger);
            }
        }
        self.strata[id].rules.push(rule);
        Ok(())
    }
}

fn malformed(rule: &bundle::Rule, problem: &str) -> LoadError {
    LoadError::new(format!(
        "the rule `{:.120}` is malformed: {problem}",
        rule.raw.as_str()
    ))
    .of(bundle::Part::Rule(rule.raw.clone()), problem)
}

/// Orders premises so that tests run as soon as they can and each join uses what is already bound.
fn join_order(premises: &[Premise], variables: usize, first: Option<usize>) -> Vec<usize> {
    fn mark(premise: &Premise, flags: &mut [bool], value: bool) {
        for term in premise.terms().iter().filter(|_| premise.binds()) {
            if let Term::Variable(variable) = term {
                flags[*variable] = value;
            }
        }
    }
    let mut awaited = vec![false; variables];
    premises
        .iter()
        .for_each(|premise| mark(premise, &mut awaited, true));
    let mut remaining: Vec<_> = (0..premises.len()).collect();
    let mut order = Vec::new();
    loop {
        let cost = |&index: &usize| {
            let terms = premises[index].terms();
            let unbound = terms
                .iter()
                .filter(|term| matches!(term, Term::Variable(variable) if awaited[*variable]))
                .count();
            match (&premises[index], unbound) {
                _ if first == Some(index) => 0,
                (_, 0) | (Premise::Equal(_), 1) => 1,
                (Premise::Holds(_), _) if unbound < terms.len() => 2,
                (Premise::Holds(_), _) => 3,
                _ => 4,
            }
        };
        let Some(next) = remaining.iter().copied().min_by_key(cost) else {
            return order;
        };
        remaining.retain(|&index| index != next);
        mark(&premises[next], &mut awaited, false);
        order.push(next);
    }
}

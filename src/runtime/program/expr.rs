//! Expressions with their names resolved, and what each of them reads.

use rustc_hash::FxHashMap;

use super::compiler::Reads;
use super::watchers::comparisons;
use super::{Compiler, LoadError, PathId, Program, RelationId, Source, Symbol, UnitId, Watcher};
use crate::bundle::{BinaryOp, Cel, Text};
use crate::runtime::Value;

/// How many members of families the conditions of quests, beats and rules may depend on in all.
const MAX_WATCHES: usize = 10_000_000;

/// A node of a linked expression.
#[derive(Debug)]
pub enum Node {
    Constant(Value),
    Path(PathId),
    Has(PathId),
    /// Something that can have no value, and why.
    Undecided(Box<str>),
    /// `occasion.target`.
    Target,
    /// `family[key]`.
    Member(Box<str>, Box<Node>),
    /// `key in family`.
    HasMember(Box<str>, Box<Node>),
    /// `[items][index]`.
    Item(Box<[Node]>, Box<Node>),
    /// `value in [items]`.
    In(Box<[Node]>, Box<Node>),
    Not(Box<Node>),
    Negate(Box<Node>),
    Binary(BinaryOp, Box<[Node; 2]>),
    Conditional(Box<[Node; 3]>),
    ToInt(Box<Node>),
    ToDouble(Box<Node>),
    Visited(UnitId),
    Holds(Box<Query>),
    Count(Box<Query>),
    /// The number of different values in one column.
    CountDistinct(Box<Query>, usize),
    /// A def's argument.
    Argument(usize),
}

/// A pattern over one relation.
#[derive(Debug)]
pub struct Query {
    pub relation: RelationId,
    pub args: Box<[Arg]>,
}

/// An argument of a [`Query`].
#[derive(Debug)]
pub enum Arg {
    Any,
    Symbol(Symbol),
    Computed(Node),
}

/// A condition with its text, for the reasons that queries give.
#[derive(Debug)]
pub struct Condition {
    pub node: Node,
    pub raw: Text,
}

impl Program {
    /// Links a condition that is declared outside any body, and has `watcher` told when what it reads changes.
    pub(super) fn condition(
        &mut self,
        cel: &Cel,
        watcher: Option<Watcher>,
    ) -> Result<Condition, LoadError> {
        self.watched(&cel.cel, watcher, |compiler| compiler.compile(&cel.expr))
    }

    pub(super) fn optional_condition(
        &mut self,
        cel: Option<&Cel>,
        watcher: Option<Watcher>,
    ) -> Result<Option<Condition>, LoadError> {
        cel.map(|cel| self.condition(cel, watcher)).transpose()
    }

    pub(super) fn watched(
        &mut self,
        raw: &str,
        watcher: Option<Watcher>,
        compile: impl FnOnce(&mut Compiler) -> Result<Node, String>,
    ) -> Result<Condition, LoadError> {
        let mut compiler = Compiler::new(self, &[]);
        let node = compile(&mut compiler).map_err(|problem| {
            LoadError::new(format!("the condition `{raw:.80}` is malformed: {problem}"))
        })?;
        let reads = compiler.reads;
        if let Some(watcher) = watcher {
            self.watch_reads(&node, &reads, watcher)?;
        }
        self.note_reads(reads);
        Ok(Condition {
            node,
            raw: raw.into(),
        })
    }

    fn watch_reads(
        &mut self,
        node: &Node,
        reads: &Reads,
        watcher: Watcher,
    ) -> Result<(), LoadError> {
        let mut compared = FxHashMap::<_, usize>::default();
        for comparison in comparisons(node) {
            let source = Source::Path(comparison.path);
            *compared.entry(source).or_default() += 1;
            self.watchers_of(source).add_comparing(&comparison, watcher);
        }
        for &source in &reads.sources {
            match compared.get_mut(&source) {
                Some(left @ 1..) => *left -= 1,
                _ => self.watch(source, watcher),
            }
        }
        for family in &reads.families {
            let members: Vec<_> = self.paths_under(family).collect();
            self.member_watches += members.len();
            if self.member_watches > MAX_WATCHES {
                return Err(LoadError::new(format!(
                    "the story's conditions depend on more than {MAX_WATCHES} members of families"
                )));
            }
            members
                .into_iter()
                .for_each(|path| self.watch(Source::Path(path), watcher));
        }
        Ok(())
    }
}

//! A host's writes: to state paths, facts and quests.

use super::{Checked, unknown};
use crate::bundle::{Fact, Text};
use crate::runtime::program::{PathId, Program, QuestId, RelationId, canonical};
use crate::runtime::{Scalar, StateWrite, Value, Writes};

/// A host's writes, resolved.
#[derive(Default)]
pub struct Changes {
    pub state: Vec<(PathId, Change)>,
    pub facts: Vec<(RelationId, Fact)>,
    pub retract: Vec<(RelationId, Fact)>,
    pub accept: Vec<QuestId>,
}

/// What a write does to its path.
pub enum Change {
    Set(Value),
    Add(Value),
}

/// Who is writing, and so what may be written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writer {
    /// The engine, at a moment when the clock is not its to set.
    BesideClock,
    Engine,
    Seed,
    Trace,
}

impl Program {
    pub fn changes(&self, writes: &Writes, writer: Writer) -> Checked<Changes> {
        let accept = |name: &Text| {
            let quest = self.quest_named(name)?;
            self.quests[quest]
                .is_accept_driven()
                .then_some(quest)
                .ok_or(format!(
                    "the quest `{name}` starts by itself and cannot be accepted"
                ))
        };
        Ok(Changes {
            state: writes
                .state
                .iter()
                .map(|write| self.change(write, writer))
                .collect::<Checked<_>>()?,
            facts: writes
                .facts
                .iter()
                .map(|fact| self.written_fact(fact, writer, false))
                .collect::<Checked<_>>()?,
            retract: writes
                .retract
                .iter()
                .map(|pattern| self.written_fact(pattern, writer, true))
                .collect::<Checked<_>>()?,
            accept: writes.accept.iter().map(accept).collect::<Checked<_>>()?,
        })
    }

    pub fn change(&self, write: &StateWrite, writer: Writer) -> Checked<(PathId, Change)> {
        let name = canonical(&write.path);
        let path = self
            .path(&name)
            .ok_or_else(|| unknown("a state path", &name, self.paths.keys()))?;
        let is_clock = self
            .clock
            .as_ref()
            .is_some_and(|clock| clock.day == path || clock.slot == Some(path));
        let refusal = match name.split('.').next() {
            Some("clock") => Some("follows from the clock's day and slot"),
            Some("scene" | "occasion") if writer < Writer::Trace => {
                Some("lasts only while a scene plays")
            }
            Some("quest") if writer < Writer::Seed => {
                Some("is written by its quest, not by the engine")
            }
            _ if is_clock && writer == Writer::BesideClock => {
                Some("is the clock's, and cannot be written with this input")
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            return Err(format!("`{name}` {refusal}"));
        }
        let typed = |scalar: &Scalar| match self.path_type(path) {
            Some(ty) => self
                .literal(scalar, &ty)
                .map_err(|problem| format!("`{name}` {problem}")),
            None => Value::from_scalar(scalar)
                .filter(|_| writer == Writer::Trace)
                .ok_or(format!("`{name}` cannot be written")),
        };
        match (&write.value, &write.add) {
            (Some(value), None) => Ok((path, Change::Set(typed(value)?))),
            (None, Some(amount)) => match typed(amount)? {
                amount @ (Value::Int(_) | Value::Double(_)) => Ok((path, Change::Add(amount))),
                _ => Err(format!(
                    "`{name}` is not a number, so nothing can be added to it"
                )),
            },
            _ => Err(format!(
                "the write to `{name}` needs either `value` or `add`"
            )),
        }
    }

    /// Reads `met(mira, _)`.
    pub fn pattern(&self, text: &str) -> Checked<(RelationId, Fact)> {
        let parts = text
            .trim()
            .strip_suffix(')')
            .and_then(|call| call.split_once('('));
        let (relation, args) =
            parts.ok_or_else(|| format!("`{text}` is not a fact like `met(mira, harbor)`"))?;
        let args = args
            .split(',')
            .map(|arg| arg.trim().trim_matches(['"', '\'']))
            .filter(|_| !args.trim().is_empty());
        let fact = Fact {
            relation: relation.trim().into(),
            args: args.map(Text::from).collect(),
        };
        let relation = self.relation_of(&fact)?;
        self.check_members(relation, &fact.args)
            .map(|()| (relation, fact))
    }

    pub fn check_members(&self, relation: RelationId, args: &[Text]) -> Checked<()> {
        let mut args = args.iter().zip(&self.relations[relation].args);
        match args.find(|(arg, kind)| arg.is_empty() || (*arg != "_" && !self.admits(kind, arg))) {
            Some((arg, kind)) => Err(unknown(
                &format!("a `{kind}`"),
                arg,
                self.members.get(kind).into_iter().flatten(),
            )),
            None => Ok(()),
        }
    }

    pub fn written_fact(
        &self,
        text: &str,
        writer: Writer,
        wildcards: bool,
    ) -> Checked<(RelationId, Fact)> {
        let (relation, fact) = self.pattern(text)?;
        if self.relations[relation].is_kind
            || (self.relations[relation].derived && writer != Writer::Trace)
        {
            return Err(format!(
                "`{}` is derived, so its facts cannot be written",
                fact.relation
            ));
        }
        if !wildcards && fact.args.iter().any(|arg| arg == "_") {
            return Err(format!("`{text}` is not a ground fact"));
        }
        Ok((relation, fact))
    }
}

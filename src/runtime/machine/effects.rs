//! Writes to state, facts and quests, whoever makes them, and the record of each.

use std::borrow::Cow;

use super::walk::Walk;
use super::{Flow, Machine};
use crate::bundle::{BinaryOp, Fact, Text};
use crate::runtime::host::{Change, Changes};
use crate::runtime::program::{PathId, RelationId, SetCode, TARGET, canonical, suits};
use crate::runtime::world::arithmetic;
use crate::runtime::{Cause, HaltKind, QuestStatus, RecordKind, RejectCode, Site, Skipped, Value};

impl Machine<'_> {
    pub(super) fn run_set(&mut self, walk: &Walk, SetCode { path, op, value }: &SetCode) -> Flow {
        let path = path
            .as_ref()
            .copied()
            .or_else(|name| self.bound_path(walk, name))?;
        let declared = &self.program.paths[path];
        if declared
            .declared
            .as_ref()
            .is_some_and(|entry| entry.owner.is_some())
        {
            return Err(self.error(
                Some(walk.site),
                format!(
                    "only the engine may write `{}` (E-RUN-OWNED-WRITE)",
                    declared.name
                ),
            ));
        }
        let operand = self.scope(walk.member.as_deref()).eval(value);
        if operand == Value::Unknown && !walk.rereading && self.world.trace.is_none() {
            return Err(self.undecided(
                value,
                walk.member.as_deref(),
                Some(walk.site),
                &format!("the value for `{}`", declared.name),
            ));
        }
        self.write(walk, path, *op, operand, Cause::Command)
    }

    /// Writes `operand`, or combines it with the path's value; a number that has none counts as zero.
    pub(super) fn write(
        &mut self,
        walk: &Walk,
        path: PathId,
        op: Option<BinaryOp>,
        operand: Value,
        cause: Cause,
    ) -> Flow {
        let name = self.program.paths[path].name.clone();
        if walk.rereading {
            self.record(walk.site, RecordKind::Skipped(Skipped::Set(name)));
            return Ok(());
        }
        let value = match op {
            Some(op) => self.combined(path, op, operand),
            None => operand,
        };
        if let Value::Error(why) = value {
            return Err(self.error(
                Some(walk.site),
                format!("`{name}` cannot be written: {why}"),
            ));
        }
        let declared = &self.program.paths[path];
        if let Some(entry) = declared
            .declared
            .as_ref()
            .filter(|entry| !declared.in_scene && !suits(entry, &value))
        {
            return Err(self.error(
                Some(walk.site),
                format!(
                    "`{name}` is of type {}, so it cannot hold `{value}`",
                    entry.ty
                ),
            ));
        }
        self.world.meter.charge(value.as_str().map_or(0, str::len));
        let value = self.world.set(self.program, path, value);
        self.record(
            walk.site,
            RecordKind::Set {
                path: name,
                value,
                cause,
            },
        );
        self.check_exclusions(Some(walk.site))
    }

    pub(super) fn combined(&self, path: PathId, op: BinaryOp, operand: Value) -> Value {
        arithmetic(
            op,
            self.world
                .get(self.program, path)
                .cloned()
                .unwrap_or(Value::Int(0)),
            operand,
        )
    }

    /// A name with the member that the walk runs for in place of `occasion.target`.
    pub(super) fn bind<'t>(&self, walk: &Walk, name: &'t str) -> Flow<Cow<'t, str>> {
        if !name.contains(TARGET) {
            return Ok(name.into());
        }
        match self.scope(walk.member.as_deref()).target() {
            Value::Str(member) => Ok(name.replace(TARGET, &member).into()),
            _ => Err(self.halt(
                HaltKind::Incomplete,
                Some(walk.site),
                format!("`{TARGET}` has no value here"),
            )),
        }
    }

    pub(super) fn bound_path(&self, walk: &Walk, name: &str) -> Flow<PathId> {
        let name = canonical(name);
        let name = self.bind(walk, &name)?;
        self.program.path(&name).ok_or_else(|| {
            self.error(
                Some(walk.site),
                format!("`{name}` is not a declared state path"),
            )
        })
    }

    fn bound_fact(&self, walk: &Walk, fact: &Fact) -> Flow<Fact> {
        let args = fact
            .args
            .iter()
            .map(|arg| self.bind(walk, arg).map(Text::from))
            .collect::<Flow<_>>()?;
        Ok(Fact {
            relation: fact.relation.clone(),
            args,
        })
    }

    pub(super) fn run_assert(&mut self, walk: &Walk, fact: &Fact, cause: Cause) -> Flow {
        let fact = self.bound_fact(walk, fact)?;
        if walk.rereading {
            self.record(walk.site, RecordKind::Skipped(Skipped::Assert(fact)));
            return Ok(());
        }
        self.world.assert(
            self.program,
            self.relation_of(walk.site, &fact)?,
            &fact.args,
        );
        self.record(walk.site, RecordKind::Assert { fact, cause });
        self.check_exclusions(Some(walk.site))
    }

    pub(super) fn run_retract(&mut self, walk: &Walk, pattern: &Fact, cause: Cause) -> Flow {
        let pattern = self.bound_fact(walk, pattern)?;
        if walk.rereading {
            self.record(walk.site, RecordKind::Skipped(Skipped::Retract(pattern)));
            return Ok(());
        }
        self.world.retract(
            self.program,
            self.relation_of(walk.site, &pattern)?,
            &pattern.args,
        );
        self.record(walk.site, RecordKind::Retract { pattern, cause });
        self.check_exclusions(Some(walk.site))
    }

    fn relation_of(&self, site: Site, fact: &Fact) -> Flow<RelationId> {
        self.program
            .relation_of(fact)
            .map_err(|problem| self.error(Some(site), problem))
    }

    pub(super) fn accept(&mut self, site: Site, name: &Text, next_run: bool, cause: Cause) {
        let quest = self.program.quests.get_index_of(name);
        let status = quest.map(|quest| self.world.status(self.program, quest));
        let ignored = status.filter(|status| !next_run && *status != QuestStatus::Unset);
        match quest {
            Some(quest) if next_run => self.world.next_run_accepts.extend([quest]),
            Some(quest) => self.world.accept(self.program, quest),
            None => {}
        }
        self.record(
            site,
            RecordKind::Accept {
                quest: name.clone(),
                next_run,
                ignored,
                cause,
            },
        );
    }

    /// Halts when two relations that exclude each other have come to hold together.
    pub fn check_exclusions(&mut self, site: Option<Site>) -> Flow {
        match self.world.find_clash(self.program) {
            Some([a, b]) => Err(self.error(
                site,
                format!(
                    "exclusive relations hold together: {a} and {b} both hold (E-FACT-EXCLUSIVE)"
                ),
            )),
            None => Ok(()),
        }
    }

    /// Makes a host's writes. They are recorded only when they answer a bridge call, at its site.
    pub fn apply(&mut self, changes: Changes, call: Option<Site>) -> Flow {
        let (program, before) = (self.program, self.world.now(self.program));
        let mut records = Vec::new();
        for (path, change) in changes.state {
            let name = program.paths[path].name.clone();
            let value = match change {
                Change::Set(value) => value,
                Change::Add(amount) => self.combined(path, BinaryOp::Add, amount),
            };
            if let Value::Error(why) = value {
                return Err(RejectCode::Input
                    .because(format!("`{name}` cannot be written: {why}"))
                    .into());
            }
            records.push(RecordKind::Set {
                path: name,
                value: self.world.set(program, path, value),
                cause: Cause::Host,
            });
        }
        for (relation, fact) in changes.facts {
            self.world.assert(program, relation, &fact.args);
            records.push(RecordKind::Assert {
                fact,
                cause: Cause::Host,
            });
        }
        for (relation, pattern) in changes.retract {
            self.world.retract(program, relation, &pattern.args);
            records.push(RecordKind::Retract {
                pattern,
                cause: Cause::Host,
            });
        }
        if let Some(site) = call {
            records.into_iter().for_each(|kind| self.record(site, kind));
        }
        for quest in changes.accept {
            match call {
                Some(site) => self.accept(site, &program.quests[quest].id, false, Cause::Host),
                None => self.world.accept(program, quest),
            }
        }
        if let (Some(clock), Some(from), Some(to)) =
            (&program.clock, before, self.world.now(program))
            && to < from
        {
            let [from, to] = [from, to].map(|at| clock.describe(at));
            return Err(RejectCode::Input
                .because(format!(
                    "the writes move the clock backward, from {from} to {to}"
                ))
                .into());
        }
        self.check_exclusions(call)
    }
}

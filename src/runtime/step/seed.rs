//! Starts a playthrough from the project's defaults and a seed.

use std::sync::Arc;

use crate::bundle::{BinaryOp, Text};
use crate::runtime::host::{Change, Checked, Writer, bad_input};
use crate::runtime::program::{Program, UnitId, canonical, default_of};
use crate::runtime::renames::Renames;
use crate::runtime::world::{World, arithmetic};
use crate::runtime::{
    ByTier, Input, Output, Rejected, Runtime, Seed, SeedSave, State, StateWrite, Trace, Value,
    Writes,
};

impl Runtime {
    /// Starts a playthrough and settles its quests.
    pub fn begin(&self, seed: &Seed) -> Result<(State, Output), Rejected> {
        let mut world = self.initial.clone();
        sow(&self.program, &mut world, seed, Writer::Seed).map_err(bad_input)?;
        self.first_settle(world)
    }

    /// Starts the walk of a single document, as Lute's scenario tests make it.
    pub fn begin_trace(&self, seed: &Seed, trace: &Trace) -> Result<(State, Output), Rejected> {
        let program = &self.program;
        if trace.document >= program.documents.len() {
            return Err(bad_input(format!(
                "the story has no document number {}",
                trace.document
            )));
        }
        let mut world = self.initial.clone();
        world.enter_scene(program, Some(trace.document));
        world.trace = Some(Arc::new(trace.clone()));
        take_own_defaults(program, &mut world, trace.document);
        world.clear_facts(program, |_| !seed.derive);
        sow(program, &mut world, seed, Writer::Trace).map_err(bad_input)?;
        for name in &trace.accepts {
            world.accept(program, program.quest_named(name).map_err(bad_input)?);
        }
        world.stir_everything(program);
        self.first_settle(world)
    }

    /// The first settle is an empty write, which a snapshot can replay if a handler stops at a menu.
    fn first_settle(&self, world: World) -> Result<(State, Output), Rejected> {
        let mut state = State::new(world);
        let output = self.step(
            &mut state,
            &Input::HostWrite {
                writes: Writes::default(),
            },
        )?;
        Ok((state, output))
    }
}

/// A document may refine a default through `extends`, where the project has only one.
fn take_own_defaults(program: &Program, world: &mut World, document: usize) {
    for entry in program.bundle.artifacts[document].state.iter() {
        if let Some(path) = program.path(&canonical(&entry.path))
            && let shared = &program.paths[path]
            && !shared.in_scene
            && shared
                .declared
                .as_ref()
                .is_some_and(|first| first.default != entry.default)
        {
            world.put(program, path, default_of(entry));
        }
    }
}

fn sow(program: &Program, world: &mut World, seed: &Seed, writer: Writer) -> Checked<()> {
    let renames = Renames::of(program);
    world.facts.underived = !seed.derive;
    for write in &seed.state {
        let (path, change) = program.change(
            &StateWrite {
                path: renames.path(&write.path),
                ..write.clone()
            },
            writer,
        )?;
        let value = match change {
            Change::Set(value) => value,
            Change::Add(amount) => arithmetic(
                BinaryOp::Add,
                world.get(program, path).cloned().unwrap_or(Value::Int(0)),
                amount,
            ),
        };
        if let Value::Error(why) = value {
            return Err(format!("`{}` cannot be written: {why}", write.path));
        }
        world.set(program, path, value);
    }
    for fact in &seed.facts {
        let (relation, fact) = program.written_fact(fact, writer, false)?;
        world.assert(program, relation, &fact.args);
    }
    sow_history(program, world, &seed.save, &renames)
}

fn sow_history(
    program: &Program,
    world: &mut World,
    save: &SeedSave,
    renames: &Renames,
) -> Checked<()> {
    let unit = |name: &Text, entry: bool| -> Checked<UnitId> {
        let id = program.unit_named(&renames.unit(name))?;
        match (program.units[id].flags.is_some(), entry) {
            (true, false) => Err(format!("`{name}` is an entry; list it under `entriesRead`")),
            (false, true) => Err(format!(
                "`{name}` is not an entry; list it under `presented`"
            )),
            _ => Ok(id),
        }
    };
    let presented = save
        .visited
        .iter()
        .map(|name| (name, false))
        .chain(by_tier(&save.presented));
    for (name, this_run) in presented {
        let id = unit(name, false)?;
        world.visit(program, id);
        spend(program, world, id, this_run);
    }
    for (name, this_run) in by_tier(&save.entries_read) {
        let id = unit(name, true)?;
        for flag in program.units[id]
            .flags
            .into_iter()
            .flatten()
            .skip(usize::from(!this_run))
        {
            world.set(program, flag, Value::Bool(true));
        }
        spend(program, world, id, this_run);
    }
    for (name, status) in &save.quests {
        world.set_status(program, program.quest_named(&renames.quest(name))?, *status);
    }
    for (name, &instance) in &save.quest_instances {
        if instance == 0 {
            return Err(format!("the instances of `{name}` are counted from 1"));
        }
        world
            .instances
            .insert(program.quest_named(&renames.quest(name))?, instance);
    }
    Ok(())
}

/// Each id, and whether it belongs to the current run.
fn by_tier(ids: &ByTier) -> impl Iterator<Item = (&Text, bool)> {
    ids.user
        .iter()
        .map(|id| (id, false))
        .chain(ids.run.iter().map(|id| (id, true)))
}

/// A save does not say for which members a beat played, so it counts for all of them.
fn spend(program: &Program, world: &mut World, unit: UnitId, this_run: bool) {
    let members = program.units[unit]
        .seats
        .iter()
        .filter_map(|&seat| program.seats[seat].member.as_deref());
    for member in members
        .filter(|_| program.units[unit].per_member)
        .map(Some)
        .chain([None])
    {
        world.spend(program, unit, member, |spend| {
            (spend.user, spend.run) = (true, spend.run || this_run)
        });
    }
}

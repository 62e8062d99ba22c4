//! Refuses a read or a write of state, or a query of facts, that nothing declares.

use rustc_hash::FxHashSet;

use super::bridge_results::BridgeResults;
use super::mentions::Mentions;
use super::reads::{Read, Reads};
use super::requirements::Requirements;
use super::slots::Slots;
use crate::bundle::{Artifact, CommandKind, Expr, Fact, FieldType, Literal, Set};
use crate::source::problem::{At, Place, Result, Unplaced, unknown};
use crate::source::references::Reference;
use crate::source::world::{State, World, typed};

/// Checks an artifact's commands, and gathers what they require of an engine and of other documents.
pub fn check(
    artifact: &Artifact,
    places: &[At],
    start: At,
    own: &State,
    world: &World,
) -> Result<(Requirements, Vec<Reference>)> {
    let effects = artifact
        .commands
        .iter()
        .flat_map(|command| match &command.kind {
            CommandKind::Plugin(call) => call.effects.as_slice(),
            _ => &[],
        });
    let mut checker = Checker {
        slots: Slots {
            own,
            imported: &world.state,
        },
        world,
        known: effects.map(|effect| effect.path.as_str()).collect(),
    };
    let mut requirements = Requirements::default();
    let mut bridges = BridgeResults::default();
    let mut mentions = Mentions::new(artifact, start);
    let mut reads = Reads::default();
    reads.conditions(
        artifact
            .meta
            .beat
            .iter()
            .flat_map(|beat| beat.when.iter().chain(&beat.spent_by)),
    );
    checker.reads(&reads, start)?;
    mentions.reads(&reads, start);
    requirements.reads(&reads);
    for (index, (command, &at)) in artifact.commands.iter().zip(places).enumerate() {
        reads.0.clear();
        reads.command(&command.kind);
        checker.reads(&reads, at)?;
        if let CommandKind::Set(set) = &command.kind {
            checker.write(set).near(at, &set.path)?;
        }
        bridges.follow(&artifact.commands, index, &reads, at, checker.slots)?;
        requirements.reads(&reads);
        requirements.command(command);
        mentions.reads(&reads, at);
        mentions.command(&command.kind, at);
    }
    Ok((requirements, mentions.into_references()))
}

/// Judges a path under a root that the engine fills with no declaration.
fn check_engine_path(path: &str, world: &World) -> Option<Unplaced<()>> {
    let parts: Vec<_> = path.split('.').collect();
    let (field, known): (_, &[_]) = match parts[..] {
        ["clock", ..] if world.template.clock.is_none() => {
            return Some(Err(format!("`{path}` needs a `clock:` in a schema")));
        }
        ["clock", field] => (
            field,
            &["day", "slot", "index", "weekday", "weekdayLabel", "ended"],
        ),
        ["occasion", field] => (field, &["target", "payload"]),
        ["entry", _, field] => (field, &["read", "everRead"]),
        ["quest", _, field] => (field, &["state", "failedBy", "activatedAt", "objectives"]),
        ["quest", _, "objectives", _, field] => (field, &["done", "failed"]),
        ["clock" | "occasion" | "entry" | "quest", ..] => return Some(Ok(())),
        _ => return None,
    };
    let owner = path.strip_suffix(field)?.trim_end_matches('.');
    Some(if known.contains(&field) {
        Ok(())
    } else {
        Err(unknown(&format!("field of `{owner}`:"), field, known))
    })
}

struct Checker<'a> {
    slots: Slots<'a>,
    world: &'a World,
    /// The paths found sound so far, and those that a plugin call writes.
    known: FxHashSet<&'a str>,
}

impl<'a> Checker<'a> {
    fn reads(&mut self, reads: &Reads<'a>, at: At) -> Result<()> {
        for read in &reads.0 {
            match *read {
                Read::Node(Expr::Path(path) | Expr::Has(path)) => self.path(path).near(at, path)?,
                Read::Shown(path) => self.path(path).near(at, path)?,
                Read::Node(Expr::Call(name, args)) => self.call(name, args).near(at, name)?,
                Read::Node(_) => {}
                Read::Condition(condition) => self.slots.check_condition(condition, at)?,
            }
        }
        Ok(())
    }

    fn path(&mut self, path: &'a str) -> Unplaced<()> {
        if !self.known.insert(path) {
            return Ok(());
        }
        let path = path
            .strip_prefix("prev.")
            .unwrap_or(path)
            .split('[')
            .next()
            .unwrap_or_default();
        if self.slots.declares(path) {
            return Ok(());
        }
        if let Some(verdict) = check_engine_path(path, self.world) {
            return verdict;
        }
        let message = unknown("state path", path, self.slots.paths());
        Err(if message.ends_with('?') {
            message
        } else {
            message + "; declare it under `state:`"
        })
    }

    fn write(&mut self, set: &'a Set) -> Unplaced<()> {
        self.path(&set.path)?;
        let slot = self.slots.get(&set.path);
        let is_reserved = ["app.", "prev.", "clock.", "entry.", "occasion.", "quest."]
            .iter()
            .any(|root| set.path.starts_with(root));
        if slot.map_or(is_reserved, |slot| {
            slot.owner.is_some() || slot.provenance.is_some()
        }) {
            return Err(format!("`{}` is the engine's to write", set.path));
        }
        let Expr::String(text) = &set.value.expr else {
            return self.slots.check_value(set);
        };
        let ty = self.slots.type_of(&set.path).unwrap_or(FieldType::String);
        typed(&Literal::Text(text.clone()), &ty, self.world).map(drop)
    }

    fn call(&self, name: &str, args: &[Expr]) -> Unplaced<()> {
        match (name, args) {
            ("completed" | "active", _) => Err(format!(
                "`{name}` belongs in `after`; a condition reads `quest.<id>.state`"
            )),
            (
                "holds" | "count" | "countDistinct" | "validAt",
                [Expr::String(relation), Expr::List(args), ..],
            ) => {
                if self.world.kind(relation).is_some() {
                    return Ok(());
                }
                let member = |arg: &Expr| {
                    if let Expr::String(member) = arg {
                        member.clone()
                    } else {
                        "_".into()
                    }
                };
                self.world
                    .check_fact(&Fact {
                        relation: relation.clone(),
                        args: args.iter().map(member).collect(),
                    })
                    .map(drop)
            }
            ("holds" | "count" | "countDistinct" | "validAt", _) => Err(format!(
                "a query is written `{name}('relation', ['arg', …])`"
            )),
            _ => Ok(()),
        }
    }
}

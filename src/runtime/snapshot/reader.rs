//! Builds a world from a saved one.

use std::sync::Arc;

use super::MEMBER_MARK;
use crate::bundle::{Fact, FieldType, Text};
use crate::runtime::program::{PathId, Program, QuestId, Spender, UnitId, suits};
use crate::runtime::renames::Renames;
use crate::runtime::world::{Spend, World};
use crate::runtime::{QuestStatus, Runtime, SavedWorld, Value};

/// Reads a saved world, leaving out whatever does not fit.
pub struct Reader<'a> {
    program: &'a Program,
    renames: Renames<'a>,
    /// The story has been edited, so a member may have gone from its enum or kind.
    edited: bool,
    world: World,
    /// The first name that was left out.
    misfit: Option<Text>,
}

impl<'a> Reader<'a> {
    pub fn of_this_version(runtime: &'a Runtime) -> Self {
        Self {
            program: &runtime.program,
            renames: Renames::default(),
            edited: false,
            world: runtime.initial.clone(),
            misfit: None,
        }
    }

    pub fn of_another_version(runtime: &'a Runtime) -> Self {
        Self {
            renames: Renames::of(&runtime.program),
            edited: true,
            ..Self::of_this_version(runtime)
        }
    }

    /// The world, and the first name that was left out of it.
    pub fn read(mut self, saved: &SavedWorld) -> (World, Option<Text>) {
        self.values(saved);
        self.facts(saved);
        self.quests(saved);
        self.history(saved);
        self.seasons(saved);
        self.world.stage = Arc::new(saved.stage.clone());
        self.world.clock_advanced_by_beat = saved.clock_advanced_by_beat;
        self.world.stir_everything(self.program);
        (self.world, self.misfit)
    }

    /// Uses each item, and notes the name of one that cannot be used.
    fn each<'s, T>(
        &mut self,
        items: impl IntoIterator<Item = (&'s Text, T)>,
        mut take: impl FnMut(&mut Self, &str, T) -> Option<()>,
    ) {
        for (name, item) in items {
            if take(self, name, item).is_none() {
                self.misfit.get_or_insert_with(|| name.clone());
            }
        }
    }

    fn quest(&self, name: &str) -> Option<QuestId> {
        self.program.quests.get_index_of(&self.renames.quest(name))
    }

    fn unit(&self, name: &str) -> Option<UnitId> {
        self.program.unit(&self.renames.unit(name))
    }

    fn spender(&self, name: &str) -> Option<Spender> {
        let (unit, member) = name
            .split_once(MEMBER_MARK)
            .map_or((name, None), |(unit, member)| (unit, Some(member.into())));
        Some((self.unit(unit)?, member))
    }

    fn season(&self, name: &str) -> Option<usize> {
        self.program
            .seasons
            .iter()
            .position(|season| season.name == name)
    }

    fn values(&mut self, saved: &SavedWorld) {
        let follows_clock = |name: &str| name.starts_with("clock.") && name != "clock.ended";
        self.each(
            saved.state.iter().filter(|(name, _)| !follows_clock(name)),
            |reader, name, value| {
                let path = reader.program.path(&reader.renames.path(name))?;
                let value = reader.fitting(path, value)?;
                reader.world.set(reader.program, path, value);
                Some(())
            },
        );
    }

    fn fitting(&self, path: PathId, value: &Value) -> Option<Value> {
        let declared = &self.program.paths[path];
        let entry = declared.declared.as_deref();
        let value = match value {
            Value::Str(unbounded)
                if entry.is_some_and(|entry| matches!(entry.ty.as_str(), "int" | "double")) =>
            {
                Value::Double(
                    unbounded
                        .parse()
                        .ok()
                        .filter(|number: &f64| !number.is_finite())?,
                )
            }
            Value::Str(member)
                if self.edited
                    && let Some(FieldType::Enum(members)) = self.program.path_type(path) =>
            {
                members.contains(member).then(|| value.clone())?
            }
            Value::Error(_) => return None,
            _ => value.clone(),
        };
        (!declared.in_scene && entry.is_none_or(|entry| suits(entry, &value))).then_some(value)
    }

    fn facts(&mut self, saved: &SavedWorld) {
        self.world.facts.underived = saved.derive == Some(false);
        self.world.clear_facts(self.program, |_| true);
        self.each(
            saved.facts.iter().map(|(relation, args)| (relation, args)),
            |reader, name, args| {
                let fact = Fact {
                    relation: reader.renames.named("relation", name),
                    args: args.clone(),
                };
                let relation = reader
                    .program
                    .relation_of(&fact)
                    .ok()
                    .filter(|&relation| !reader.program.relations[relation].is_kind)?;
                if reader.edited {
                    reader.program.check_members(relation, args).ok()?;
                }
                reader.world.assert(reader.program, relation, args);
                Some(())
            },
        );
    }

    fn quests(&mut self, saved: &SavedWorld) {
        self.each(
            saved
                .quests
                .iter()
                .filter(|(_, status)| **status != QuestStatus::Unset),
            |reader, name, status| {
                reader
                    .quest(name)
                    .map(|quest| reader.world.set_status(reader.program, quest, *status))
            },
        );
        self.each(&saved.quest_instances, |reader, name, &count| {
            reader
                .quest(name)
                .map(|quest| reader.world.instances.extend([(quest, count)]))
        });
        self.each(&saved.cadence.rearm, |reader, name, &held| {
            reader
                .quest(name)
                .map(|quest| reader.world.rearms.extend([(quest, held)]))
        });
        self.each(names(&saved.accepts), |reader, name, ()| {
            reader
                .quest(name)
                .map(|quest| reader.world.accepts.extend([quest]))
        });
        self.each(names(&saved.next_run_accepts), |reader, name, ()| {
            reader
                .quest(name)
                .map(|quest| reader.world.next_run_accepts.extend([quest]))
        });
        self.each(names(&saved.failed_objectives), |reader, name, ()| {
            let objective = reader
                .renames
                .objective(name)
                .replacen('.', ".objectives.", 1);
            let flag = reader.program.path(&format!("quest.{objective}.failed"));
            flag.map(|flag| {
                reader
                    .world
                    .put(reader.program, flag, Some(Value::Bool(true)))
            })
        });
    }

    fn history(&mut self, saved: &SavedWorld) {
        let spend = |reader: &mut Self, name: &str, change: &dyn Fn(&mut Spend)| {
            reader
                .spender(name)
                .map(|spender| reader.world.change_spend(reader.program, spender, change))
        };
        self.each(names(&saved.visited), |reader, name, ()| {
            reader
                .unit(name)
                .map(|unit| reader.world.visit(reader.program, unit))
        });
        self.each(names(&saved.spent_run), |reader, name, ()| {
            spend(reader, name, &|spend| spend.run = true)
        });
        self.each(names(&saved.spent_user), |reader, name, ()| {
            spend(reader, name, &|spend| spend.user = true)
        });
        self.each(names(&saved.cadence.spent_season), |reader, name, ()| {
            spend(reader, name, &|spend| spend.season = true)
        });
        self.each(&saved.spent_at, |reader, name, &at| {
            spend(reader, name, &|spend| spend.at = Some(at))
        });
        self.each(&saved.cadence.latched, |reader, name, &at| {
            reader
                .spender(name)
                .map(|key| reader.world.history.latches.extend([(key, at)]))
        });
        self.each(&saved.share_spent_by, |reader, name, by| {
            let share = reader
                .program
                .shares
                .get_index_of(name)
                .zip(reader.unit(by));
            share.map(|share| reader.world.history.share_spent_by.extend([share]))
        });
    }

    fn seasons(&mut self, saved: &SavedWorld) {
        self.each(&saved.cadence.live, |reader, name, &live| {
            reader
                .season(name)
                .map(|season| reader.world.live.extend([(season, live)]))
        });
        self.each(names(&saved.cadence.windows), |reader, name, ()| {
            reader
                .season(name)
                .map(|season| reader.world.windows.extend([season]))
        });
    }
}

fn names<'s>(names: impl IntoIterator<Item = &'s Text>) -> impl Iterator<Item = (&'s Text, ())> {
    names.into_iter().map(|name| (name, ()))
}

//! Turns a snapshot back into a state.

use std::sync::Arc;

use super::program::{PathId, Program, QuestId, Spender, UnitId};
use super::renames::Renames;
use super::save::MEMBER_MARK;
use super::world::{Spend, World};
use super::{
    Answer, Await, Continuation, EVENT_VERSION, Input, QuestStatus, RejectCode, Rejected, Runtime,
    SavedWorld, Snapshot, State, Value,
};
use crate::bundle::{Fact, FieldType, Text};

impl Runtime {
    /// The state that a snapshot of this very story was taken from.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<State, Rejected> {
        check_version(snapshot)?;
        if snapshot.project != self.fingerprint() {
            return Err(RejectCode::SnapshotProject.because(
                "the snapshot belongs to another story, or to another version of this one",
            ));
        }
        let saved = snapshot
            .continuation
            .as_ref()
            .map_or(&snapshot.world, |continuation| &continuation.before);
        let (world, misfit) = Reader::new(self, Renames::default()).read(saved);
        if let Some(misfit) = misfit {
            return Err(damaged(&format!("`{misfit}` does not fit the story")));
        }
        let mut state = State::new(world);
        state.request = snapshot.request;
        match (&snapshot.continuation, &snapshot.waiting) {
            (Some(continuation), _) => self.replay(&mut state, continuation)?,
            (None, Await::Halted(_)) => state.waiting = snapshot.waiting.clone(),
            (None, _) => state.waiting = self.at_rest(&state),
        }
        if state.waiting != snapshot.waiting {
            return Err(damaged("it does not lead to where it says the story waits"));
        }
        Ok(state)
    }

    /// Takes what still fits from a snapshot of another version of the story, following its
    /// ledger of renames. The state is at rest; a suspended input is dropped.
    pub fn adopt(&self, snapshot: &Snapshot) -> Result<State, Rejected> {
        check_version(snapshot)?;
        let mut state = State::new(
            Reader::new(self, Renames::of(&self.program))
                .read(&snapshot.world)
                .0,
        );
        state.request = snapshot.request;
        state.waiting = self.at_rest(&state);
        Ok(state)
    }

    fn replay(&self, state: &mut State, continuation: &Continuation) -> Result<(), Rejected> {
        let earlier = state
            .request
            .checked_sub(continuation.answers.len() as u64 + 1);
        state.request = earlier.ok_or_else(|| damaged("it has more answers than requests"))?;
        let step = |state: &mut State, input: &Input| {
            self.step(state, input)
                .map(drop)
                .map_err(|rejected| damaged(&rejected.message))
        };
        step(state, &continuation.input)?;
        continuation.answers.iter().try_for_each(|answer| {
            let request = state.request;
            let input = match answer.clone() {
                Answer::Choice { option, .. } => Input::Choose { request, option },
                Answer::Bridge { fields, writes, .. } => Input::BridgeResult {
                    request,
                    fields,
                    writes: *writes,
                },
            };
            step(state, &input)
        })
    }
}

fn check_version(snapshot: &Snapshot) -> Result<(), Rejected> {
    let version = &snapshot.snapshot_version;
    if version
        .split('.')
        .take(2)
        .eq(EVENT_VERSION.split('.').take(2))
    {
        return Ok(());
    }
    Err(RejectCode::SnapshotVersion.because(format!(
        "the snapshot is for Lute {version}, and this player reads {EVENT_VERSION}"
    )))
}

fn damaged(problem: &str) -> Rejected {
    RejectCode::Input.because(format!("the snapshot is damaged: {problem}"))
}

/// Builds a world from a saved one, leaving out whatever does not fit.
struct Reader<'a> {
    program: &'a Program,
    renames: Renames<'a>,
    world: World,
    /// The first name that was left out.
    misfit: Option<Text>,
}

impl<'a> Reader<'a> {
    fn new(runtime: &'a Runtime, renames: Renames<'a>) -> Self {
        Self {
            program: &runtime.program,
            renames,
            world: runtime.initial.clone(),
            misfit: None,
        }
    }

    fn read(mut self, saved: &SavedWorld) -> (World, Option<Text>) {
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
        let fits = match (self.program.path_type(path), value) {
            (Some(FieldType::Double), Value::Str(unbounded)) => {
                return unbounded.parse().ok().map(Value::Double);
            }
            (Some(FieldType::Enum(members)), Value::Str(member)) => members.contains(member),
            (Some(FieldType::Int | FieldType::Double), Value::Int(_) | Value::Double(_)) => true,
            (Some(FieldType::Bool), Value::Bool(_))
            | (Some(FieldType::String), Value::Str(_))
            | (None, _) => true,
            _ => false,
        };
        (fits && !self.program.paths[path].in_scene).then(|| value.clone())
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
                reader.program.check_members(relation, args).ok()?;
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

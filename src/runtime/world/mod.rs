//! Everything that play changes. Its collections share structure, so a clone copies nothing.
//!
//! Every change goes through a method that tells the [`Watcher`]s of what changed, so that
//! quests, latches and derived facts are looked at again only when they could have moved.

mod derive;
mod eval;
mod facts;
mod format;
mod history;
mod join;
pub mod meter;
mod operators;
mod render;
mod resets;
mod seat_set;
mod standing;
mod table;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use imbl::{OrdMap, OrdSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

pub use eval::{Scope, Truth};
pub use facts::{Facts, spell};
pub use history::{History, Spend};
pub use operators::arithmetic;
pub use render::Filled;
pub use standing::{Seam, SeatFilter, Standing};

use self::meter::Meter;
use super::program::{
    Objective, PathId, Program, QuestId, RelationId, Source, UnitId, Watcher, fit,
};
use super::{ClockAt, QuestStatus, Stage, Trace, Value};

/// The world of one playthrough.
#[derive(Clone, Default)]
pub struct World {
    /// The paths that have a value, `scene.*` apart.
    pub values: OrdMap<PathId, Value>,
    pub scene: Scene,
    pub facts: Facts,
    pub history: History,
    /// Quests that have been started more than once, or were seeded with a number.
    pub instances: OrdMap<QuestId, u64>,
    /// Quests accepted since the last settle.
    pub accepts: OrdSet<QuestId>,
    pub next_run_accepts: OrdSet<QuestId>,
    /// Whether each season was live when last observed.
    pub live: OrdMap<usize, bool>,
    /// The seasons that have been live.
    pub windows: OrdSet<usize>,
    /// Whether each quest's `rearm` held when last observed.
    pub rearms: OrdMap<QuestId, bool>,
    pub stale: Stale,
    pub stage: Arc<Stage>,
    pub clock_advanced_by_beat: bool,
    pub trace: Option<Arc<Trace>>,
    pub meter: Meter,
    digest: u64,
}

/// The `scene.*` paths of the body that is running.
#[derive(Clone, Default)]
pub struct Scene {
    pub document: Option<usize>,
    pub written: OrdMap<PathId, Value>,
    digest: u64,
}

/// What must be looked at again, because something it reads has changed. It is empty at rest.
#[derive(Clone, Default)]
pub struct Stale {
    /// Quests that have not started.
    pub to_start: BTreeSet<QuestId>,
    /// Active quests.
    pub to_judge: BTreeSet<QuestId>,
    pub rearms: BTreeSet<QuestId>,
    pub latches: BTreeSet<UnitId>,
    pub exclusions: BTreeSet<usize>,
}

impl World {
    /// The world before any seed.
    pub fn new(program: &Program) -> Self {
        let initial = program.paths.values().enumerate();
        let values = initial
            .filter_map(|(id, path)| Some((id, path.initial.clone()?)))
            .collect();
        let mut world = Self {
            values,
            facts: Facts::new(program),
            ..Self::default()
        };
        world.follow_clock(program);
        world.reseed_facts(program, |_| true);
        world.stir_everything(program);
        world
    }

    pub fn scope<'a>(&'a self, program: &'a Program, member: Option<&'a str>) -> Scope<'a> {
        Scope::new(program, self, member)
    }

    pub fn get<'a>(&'a self, program: &'a Program, path: PathId) -> Option<&'a Value> {
        let declared = &program.paths[path];
        if !declared.in_scene {
            return self.values.get(&path).or(declared.fallback.as_ref());
        }
        self.scene.written.get(&path).or_else(|| {
            let defaults = &program.documents[self.scene.document?].scene_defaults;
            Some(
                &defaults[defaults
                    .binary_search_by_key(&path, |(path, _)| *path)
                    .ok()?]
                .1,
            )
        })
    }

    pub fn is_true(&self, program: &Program, path: PathId) -> bool {
        self.get(program, path) == Some(&Value::Bool(true))
    }

    /// Writes a path, and returns the value as its type holds it.
    pub fn set(&mut self, program: &Program, path: PathId, value: Value) -> Value {
        let value = match &program.paths[path].declared {
            Some(entry) if !program.paths[path].in_scene => fit(entry, value),
            _ => value,
        };
        self.put(program, path, Some(value.clone()));
        value
    }

    /// Gives a path a value, or takes its value away.
    pub fn put(&mut self, program: &Program, path: PathId, value: Option<Value>) {
        let (values, digest) = if program.paths[path].in_scene {
            (&mut self.scene.written, &mut self.scene.digest)
        } else {
            (&mut self.values, &mut self.digest)
        };
        let old = values.get(&path);
        if old == value.as_ref() {
            return;
        }
        *digest ^= value_hash(path, old) ^ value_hash(path, value.as_ref());
        let watchers = program.watchers.get(&Source::Path(path));
        let concerned =
            watchers.map(|watchers| watchers.concerned(old.zip(value.as_ref()).map(Into::into)));
        match value {
            Some(value) => values.insert(path, value),
            None => values.remove(&path),
        };
        if let Some(concerned) = concerned {
            self.tell(program, concerned);
        }
        if program
            .clock
            .as_ref()
            .is_some_and(|clock| clock.day == path || clock.slot == Some(path))
        {
            self.follow_clock(program);
        }
    }

    /// Gives `scene.*` the defaults of a document, or no values at all. A trace keeps its one scene.
    pub fn enter_scene(&mut self, program: &Program, document: Option<usize>) {
        if self.trace.is_none() {
            self.scene = Scene {
                document,
                ..Scene::default()
            };
            for &path in &program.watched_scene_paths {
                self.changed(program, Source::Path(path));
            }
        }
    }

    pub fn status(&self, program: &Program, quest: QuestId) -> QuestStatus {
        let state = self.get(program, program.quests[quest].state);
        state
            .and_then(Value::as_str)
            .and_then(QuestStatus::parse)
            .unwrap_or_default()
    }

    pub fn set_status(&mut self, program: &Program, quest: QuestId, status: QuestStatus) {
        self.set(
            program,
            program.quests[quest].state,
            Value::Str(status.as_str().into()),
        );
    }

    /// Has the next settle start a quest that has not started.
    pub fn accept(&mut self, program: &Program, quest: QuestId) {
        if self.status(program, quest) == QuestStatus::Unset {
            self.accepts.insert(quest);
            self.stir(program, quest);
        }
    }

    /// Whether an objective is neither done nor failed.
    pub fn is_open(&self, program: &Program, objective: &Objective) -> bool {
        !self.is_true(program, objective.done_flag) && !self.is_true(program, objective.failed_flag)
    }

    pub fn instance(&self, quest: QuestId) -> u64 {
        self.instances.get(&quest).copied().unwrap_or(1)
    }

    /// Where the clock stands, if there is one and its paths name a position.
    pub fn now(&self, program: &Program) -> Option<ClockAt> {
        let clock = program.clock.as_ref()?;
        let Some(&Value::Int(day)) = self.get(program, clock.day) else {
            return None;
        };
        let Some(path) = clock.slot else {
            return Some(ClockAt { day, slot: 0 });
        };
        let name = self.get(program, path)?.as_str()?;
        Some(ClockAt {
            day,
            slot: clock.slots.iter().position(|slot| slot == name)?,
        })
    }

    /// Brings the `clock.*` paths up to date.
    fn follow_clock(&mut self, program: &Program) {
        let Some(clock) = &program.clock else { return };
        let readings = self
            .now(program)
            .map(|at| clock.readings(at))
            .unwrap_or_default();
        for (path, value) in clock.derived.into_iter().zip(readings) {
            if path != clock.day && Some(path) != clock.slot {
                self.put(program, path, value);
            }
        }
    }

    /// Whether the story's `terminal` condition holds.
    pub fn is_over(&self, program: &Program) -> bool {
        program
            .terminal
            .as_ref()
            .is_some_and(|terminal| self.scope(program, None).holds(&terminal.node))
    }

    /// A hash of the values, facts and history, kept up to date by every change.
    pub fn digest(&self) -> u64 {
        self.digest ^ self.scene.digest
    }

    fn changed(&mut self, program: &Program, source: Source) {
        if let Some(watchers) = program.watchers.get(&source) {
            self.tell(program, watchers.concerned(None));
        }
    }

    /// Tells some watchers of a change, and then those of the derived facts that it puts in doubt.
    fn tell(&mut self, program: &Program, first: impl Iterator<Item = Watcher>) {
        let mut forgotten = FxHashSet::default();
        let mut doubted = SmallVec::<[RelationId; 4]>::new();
        let mut tell_one = |watcher, doubted: &mut SmallVec<_>| {
            self.meter.charge(meter::ROW);
            match watcher {
                Watcher::Stratum(stratum) if forgotten.insert(stratum) => {
                    self.facts.forget(stratum);
                    doubted.extend(program.strata[stratum].relations.iter().copied());
                }
                Watcher::Stratum(_) => {}
                Watcher::Exclusion(pair) => drop(self.stale.exclusions.insert(pair)),
                Watcher::Quest(quest) => self.stir(program, quest),
                Watcher::Rearm(quest) => drop(self.stale.rearms.insert(quest)),
                Watcher::Latch(unit) => drop(self.stale.latches.insert(unit)),
                Watcher::Opening(unit) => self.reopen(program, unit),
            }
        };
        first.for_each(|watcher| tell_one(watcher, &mut doubted));
        while let Some(relation) = doubted.pop() {
            let watchers = program.watchers.get(&Source::Relation(relation));
            for watcher in watchers.into_iter().flat_map(|of| of.concerned(None)) {
                tell_one(watcher, &mut doubted);
            }
        }
    }

    /// Has the next settle look at a quest.
    pub fn stir(&mut self, program: &Program, quest: QuestId) {
        if self
            .trace
            .as_ref()
            .is_some_and(|trace| trace.document != program.quests[quest].site.document)
        {
            return;
        }
        match self.status(program, quest) {
            QuestStatus::Unset => self.stale.to_start.insert(quest),
            QuestStatus::Active => self.stale.to_judge.insert(quest),
            QuestStatus::Complete | QuestStatus::Failed => false,
        };
    }

    /// Takes nothing as settled, after a change too wide to follow.
    pub fn stir_everything(&mut self, program: &Program) {
        self.stale = Stale {
            exclusions: (0..program.exclusions.len()).collect(),
            ..Stale::default()
        };
        for (id, quest) in program.quests.values().enumerate() {
            self.stir(program, id);
            self.stale.rearms.extend(quest.rearm.as_ref().map(|_| id));
        }
        for (id, unit) in program.units.values().enumerate() {
            self.reopen(program, id);
            self.stale
                .latches
                .extend(unit.spent_by.as_ref().map(|_| id));
        }
    }

    fn toggle_digest(&mut self, part: impl Hash) {
        self.digest ^= mixed_hash(part);
    }
}

/// A hash whose bits are independent enough to be combined by exclusive or.
pub fn mixed_hash(part: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(part);
    let hash = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 29)
}

fn value_hash(path: PathId, value: Option<&Value>) -> u64 {
    match value {
        None => 0,
        Some(Value::Bool(value)) => mixed_hash((path, 1, value)),
        Some(Value::Int(value)) => mixed_hash((path, 2, value)),
        Some(Value::Double(value)) => mixed_hash((path, 3, value.to_bits())),
        Some(Value::Str(value)) => mixed_hash((path, 4, value)),
        Some(Value::Unknown | Value::Error(_)) => mixed_hash((path, 5)),
    }
}

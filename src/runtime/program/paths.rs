//! State paths: the declared ones, and those the engine keeps without a declaration.

use std::borrow::Cow;
use std::sync::Arc;

use compact_str::format_compact;
use rayon::prelude::*;

use super::{PathId, Program};
use crate::bundle::{Artifact, Bundle, CommandKind, Hub, StateEntry, Text};
use crate::runtime::Value;

/// The member that a beat runs for.
pub const TARGET: &str = "occasion.target";

/// A state path.
#[derive(Default)]
pub struct Path {
    pub name: Text,
    /// Its first declaration; for a `prev.*` path, that of the path it mirrors.
    pub declared: Option<Arc<StateEntry>>,
    /// It is `scene.*`, so each document has its own.
    pub in_scene: bool,
    /// Its value in a new world and after a reset.
    pub initial: Option<Value>,
    /// What a reserved path reads as while it has no value.
    pub fallback: Option<Value>,
    /// The `prev.*` path that keeps its last value.
    pub mirror: Option<PathId>,
}

impl Program {
    pub fn path(&self, name: &str) -> Option<PathId> {
        self.paths.get_index_of(name)
    }

    /// The paths below `family`, in the order of their names.
    pub fn paths_under(&self, family: &str) -> impl Iterator<Item = PathId> {
        let sorted = self.sorted_paths.get_or_init(|| {
            let mut ids: Vec<_> = (0..self.paths.len()).collect();
            ids.sort_unstable_by_key(|&id| &self.paths[id].name);
            ids
        });
        let prefix = format_compact!("{family}.");
        let first = sorted.partition_point(|&id| self.paths[id].name < prefix);
        (sorted[first..].iter().copied())
            .take_while(move |&id| self.paths[id].name.starts_with(prefix.as_str()))
    }

    pub(super) fn add_path(&mut self, name: &str) -> PathId {
        self.path(name).unwrap_or_else(|| {
            let path = Path {
                name: name.into(),
                in_scene: name.starts_with("scene."),
                fallback: reserved_default(name),
                ..Path::default()
            };
            self.paths.insert_full(name.into(), path).0
        })
    }

    /// Gives an id to every path that can ever hold a value.
    pub(super) fn declare_paths(&mut self, bundle: &Bundle) {
        for (_, entry) in bundle.slots() {
            self.declare_path(entry);
        }
        let undeclared: Vec<_> = (bundle.artifacts.par_iter())
            .map(|artifact| self.undeclared_writes(artifact))
            .collect();
        for name in undeclared.iter().flatten() {
            self.add_path(name);
        }
        self.add_path(TARGET);
        for field in bundle
            .index
            .occasions
            .values()
            .flat_map(|occasion| occasion.payload.keys())
        {
            self.add_path(&format_compact!("occasion.payload.{field}"));
        }
    }

    fn declare_path(&mut self, entry: &Arc<StateEntry>) {
        let name = canonical(&entry.path);
        let id = self.add_path(&name);
        if self.paths[id].declared.is_some() {
            return;
        }
        self.paths[id].declared = Some(entry.clone());
        if !self.paths[id].in_scene && !name.starts_with("occasion.") {
            self.paths[id].initial = default_of(entry);
        }
        if name.starts_with("run.") || name.starts_with("season.") {
            let mirror = self.add_path(&format_compact!("prev.{name}"));
            self.paths[mirror].declared = Some(entry.clone());
            self.paths[id].mirror = Some(mirror);
        }
    }

    fn undeclared_writes(&self, artifact: &Artifact) -> Vec<Text> {
        let mut undeclared = Vec::new();
        for command in &artifact.commands {
            written_paths(&command.kind, |name| {
                let name = canonical(name);
                if self.path(&name).is_none() && !name.contains(TARGET) {
                    undeclared.push(name.into());
                }
            });
        }
        undeclared
    }
}

fn written_paths(command: &CommandKind, mut add: impl FnMut(&str)) {
    match command {
        CommandKind::Set(set) => add(&set.path),
        CommandKind::Choice(choice) => add(&choice.selection_key),
        CommandKind::Hub(hub) => {
            add(&hub.selection_key);
            hub.options
                .iter()
                .for_each(|option| add(&visited_path(hub, &option.id)));
        }
        CommandKind::Plugin(call) => call.effects.iter().for_each(|effect| add(&effect.path)),
        CommandKind::Quest(quest) => {
            add(&format_compact!("quest.{}.state", quest.id));
            add(&format_compact!("quest.{}.failedBy", quest.id));
            for objective in &quest.objectives {
                for flag in ["done", "failed"] {
                    add(&format_compact!(
                        "quest.{}.objectives.{}.{flag}",
                        quest.id,
                        objective.id
                    ));
                }
            }
        }
        _ => {}
    }
}

/// The path that records whether a hub's option has been taken.
pub(super) fn visited_path(hub: &Hub, option: &str) -> Text {
    format_compact!("scene.visited.{}.{option}", hub.id)
}

pub fn default_of(entry: &StateEntry) -> Option<Value> {
    Some(fit(entry, Value::from_scalar(entry.default.as_ref()?)?))
}

/// Gives a number the numeric type of its path, which JSON does not keep.
pub fn fit(entry: &StateEntry, value: Value) -> Value {
    match value {
        Value::Int(number) if entry.ty == "double" => Value::Double(number as f64),
        Value::Double(number) if entry.ty == "int" && number.fract() == 0.0 => {
            Value::Int(number as i64)
        }
        other => other,
    }
}

/// Whether a value is of the sort that its path holds: a boolean, a number or text.
pub fn suits(entry: &StateEntry, value: &Value) -> bool {
    match (entry.ty.as_str(), value) {
        (_, Value::Unknown) => true,
        ("bool", _) => matches!(value, Value::Bool(_)),
        ("int" | "double", _) => matches!(value, Value::Int(_) | Value::Double(_)),
        ("string" | "enum", _) => matches!(value, Value::Str(_)),
        _ => true,
    }
}

/// What a quest's or an entry's reserved path reads as before the engine writes it.
pub fn reserved_default(name: &str) -> Option<Value> {
    let (root, rest) = name.split_once('.')?;
    if root != "quest" && root != "entry" {
        return None;
    }
    match (root, rest.split('.').collect::<Vec<_>>().as_slice()) {
        ("quest", [_, "state" | "failedBy"]) => Some(Value::Str("unset".into())),
        ("quest", [_, "objectives", _, "done" | "failed"])
        | ("entry", [.., "read" | "everRead"]) => Some(Value::Bool(false)),
        _ => None,
    }
}

/// A path with dots for its brackets: `run.visits["lab-b2"]` is `run.visits.lab-b2`.
pub fn canonical(name: &str) -> Cow<'_, str> {
    if name.contains('[') {
        Cow::Owned(name.replace('[', ".").replace([']', '"', '\''], ""))
    } else {
        Cow::Borrowed(name)
    }
}

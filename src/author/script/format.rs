//! The keys of a play script, as they are read from YAML and written to it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::answers::{Bridges, Decisions};
use super::expect::Expect;
use crate::bundle::{Map, Text};
use crate::runtime::{
    AdvanceBy, ByTier, Destination, QuestStatus, Scalar, Seed, SeedSave, StateWrite, Writes,
};

/// State paths with a value each, or `{ add: n }`, in the order written.
pub type StateValues = IndexMap<Text, Scalar>;

/// A `*.play.yaml` file.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ScriptKeys {
    pub state: Option<StateValues>,
    pub facts: Option<Vec<Text>>,
    pub derive: Option<bool>,
    pub visited: Option<Vec<Text>>,
    pub presented: Option<ByTier>,
    pub quests: Option<Map<QuestStatus>>,
    pub quest_instances: Option<Map<u64>>,
    pub entries_read: Option<ByTier>,
    pub choose: Option<Decisions>,
    pub bridges: Option<Bridges>,
    pub steps: Vec<StepKeys>,
    pub expect: Option<Expect>,
}

impl ScriptKeys {
    /// A script with no steps that starts from `seed`.
    pub fn from_seed(seed: Seed) -> Self {
        Self {
            state: unless_empty(state_values(seed.state)),
            facts: unless_empty(seed.facts),
            derive: (!seed.derive).then_some(false),
            visited: unless_empty(seed.save.visited),
            presented: unless_empty(seed.save.presented),
            quests: unless_empty(seed.save.quests),
            quest_instances: unless_empty(seed.save.quest_instances),
            entries_read: unless_empty(seed.save.entries_read),
            ..Self::default()
        }
    }

    /// The seed that the script starts from.
    pub fn seed(&self) -> Seed {
        Seed {
            state: state_writes(self.state.clone()),
            facts: self.facts.clone().unwrap_or_default(),
            derive: self.derive.unwrap_or(true),
            save: SeedSave {
                visited: self.visited.clone().unwrap_or_default(),
                presented: self.presented.clone().unwrap_or_default(),
                quests: self.quests.clone().unwrap_or_default(),
                quest_instances: self.quest_instances.clone().unwrap_or_default(),
                entries_read: self.entries_read.clone().unwrap_or_default(),
            },
        }
    }
}

/// An included file that is more than a bare list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepsKeys {
    pub steps: Vec<StepKeys>,
}

/// One item of `steps`.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a step, such as `occasion: start`"
)]
pub struct StepKeys {
    pub label: Option<Text>,
    pub occasion: Option<Text>,
    pub target: Option<Text>,
    pub payload: Option<Map<Scalar>>,
    pub scene: Option<Text>,
    pub advance: Option<Scalar>,
    pub event: Option<Text>,
    pub new_run: Option<NewRun>,
    pub engine: Option<EngineKeys>,
    pub end: Option<bool>,
    pub include: Option<String>,
    pub repeat: Option<usize>,
    pub pick: Option<Text>,
    pub choose: Option<Decisions>,
    pub timeout: Option<bool>,
    pub bridges: Option<Bridges>,
    pub expect: Option<Expect>,
}

/// The value of `newRun`.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "`newRun` is `true` or `{ state, facts }`")]
pub enum NewRun {
    Plain(bool),
    Seeded(Box<EngineKeys>),
}

/// The value of `engine`.
#[skip_serializing_none]
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineKeys {
    state: Option<StateValues>,
    facts: Option<Vec<Text>>,
    retract: Option<Vec<Text>>,
    accept: Option<Vec<Text>>,
}

impl From<EngineKeys> for Writes {
    fn from(keys: EngineKeys) -> Self {
        Self {
            state: state_writes(keys.state),
            facts: keys.facts.unwrap_or_default(),
            retract: keys.retract.unwrap_or_default(),
            accept: keys.accept.unwrap_or_default(),
        }
    }
}

impl From<Writes> for EngineKeys {
    fn from(writes: Writes) -> Self {
        Self {
            state: unless_empty(state_values(writes.state)),
            facts: unless_empty(writes.facts),
            retract: unless_empty(writes.retract),
            accept: unless_empty(writes.accept),
        }
    }
}

/// A key's value, or nothing when the key would say nothing.
pub fn unless_empty<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

/// A path with each quoted index, as in `run.visits["lab-b2"]`, spelt with a dot.
pub fn dotted_path(path: &str) -> Text {
    let opened = path.replace("[\"", ".").replace("['", ".");
    opened.replace("\"]", "").replace("']", "").into()
}

fn state_writes(values: Option<StateValues>) -> Vec<StateWrite> {
    let write = |(path, value): (Text, Scalar)| match only_key(&value, "add") {
        Some(amount) => StateWrite::add(&dotted_path(&path), amount.clone()),
        None => StateWrite::set(&dotted_path(&path), value),
    };
    values.into_iter().flatten().map(write).collect()
}

fn state_values(writes: Vec<StateWrite>) -> StateValues {
    let entry = |write: StateWrite| {
        let value = write
            .value
            .or(write.add.map(|amount| mapping("add", amount)));
        Some((write.path, value?))
    };
    writes.into_iter().filter_map(entry).collect()
}

/// The value under `key`, if `value` is a mapping of that key alone.
pub fn only_key<'a>(value: &'a Scalar, key: &str) -> Option<&'a Scalar> {
    match value {
        Scalar::Map(map) if map.len() == 1 => map.get(key),
        _ => None,
    }
}

/// A mapping of one key.
pub fn mapping(key: &str, value: Scalar) -> Scalar {
    Scalar::Map(Map::from([(key.into(), value)]))
}

/// Reads the value of `advance`.
pub fn read_advance(value: &Scalar) -> Option<AdvanceBy> {
    match (value, only_key(value, "to")) {
        (Scalar::Text(word), _) if word == "slot" => Some(AdvanceBy::Slot),
        (Scalar::Text(word), _) if word == "day" => Some(AdvanceBy::Day),
        (&Scalar::Int(slots @ 1..), _) => Some(AdvanceBy::Slots(slots.unsigned_abs())),
        (_, Some(Scalar::Text(slot))) => Some(AdvanceBy::To(Destination::Slot(slot.clone()))),
        (_, Some(Scalar::Map(keys))) => {
            let word = |key| keys.get(key).map(|word| Text::from(word.to_string()));
            let known = keys.keys().all(|key| key == "weekday" || key == "slot");
            let (weekday, slot) = (word("weekday"), word("slot"));
            (known && !keys.is_empty())
                .then_some(AdvanceBy::To(Destination::Position { weekday, slot }))
        }
        _ => None,
    }
}

/// Writes the value of `advance`.
pub fn write_advance(by: AdvanceBy) -> Scalar {
    match by {
        AdvanceBy::Slot => Scalar::Text("slot".into()),
        AdvanceBy::Day => Scalar::Text("day".into()),
        AdvanceBy::Slots(slots) => Scalar::Int(slots.try_into().unwrap_or(i64::MAX)),
        AdvanceBy::To(Destination::Slot(slot)) => mapping("to", Scalar::Text(slot)),
        AdvanceBy::To(Destination::Position { weekday, slot }) => {
            let keys = [("weekday", weekday), ("slot", slot)].into_iter();
            let given = keys.filter_map(|(key, word)| Some((key.into(), Scalar::Text(word?))));
            mapping("to", Scalar::Map(given.collect()))
        }
    }
}

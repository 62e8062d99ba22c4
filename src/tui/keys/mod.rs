//! Which key does what: the action table's defaults, with the reader's changes over them.

mod key;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use key::Key;

use crate::intake::did_you_mean;
use crate::player::Command;

/// What a key does in a list, where it comes before the key's command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
    Decrease,
    Increase,
    Pick,
    Delete,
}

/// Each move with its name in the configuration, its sentence in help, and its default keys.
pub const MOVES: [(Move, &str, &str, &[&str]); 10] = [
    (Move::Up, "up", "Move up.", &["up", "k"]),
    (Move::Down, "down", "Move down.", &["down", "j"]),
    (Move::Pick, "pick", "Pick what is selected.", &["enter"]),
    (Move::PageUp, "page-up", "Move up a page.", &["pageup"]),
    (
        Move::PageDown,
        "page-down",
        "Move down a page.",
        &["pagedown"],
    ),
    (Move::First, "first", "Move to the start.", &["home"]),
    (Move::Last, "last", "Move to the end.", &["end"]),
    (
        Move::Decrease,
        "decrease",
        "Step a setting back.",
        &["left", "-"],
    ),
    (
        Move::Increase,
        "increase",
        "Step a setting on.",
        &["right", "+"],
    ),
    (Move::Delete, "delete", "Delete a save.", &["d", "delete"]),
];

/// The `keys` section of the configuration, applied to the defaults.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Option<BTreeMap<String, Keys>>")]
pub struct Keymap {
    commands: Table<Command>,
    moves: Table<Move>,
}

/// One key, or a list of them.
struct Keys(Vec<Key>);

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde_yaml::Value;

        let written = match Value::deserialize(deserializer)? {
            Value::Sequence(keys) => keys,
            Value::Null => Vec::new(),
            key => vec![key],
        };
        let keys = written.into_iter().map(|key| match key {
            Value::String(name) => name.parse(),
            Value::Number(digit) => digit.to_string().parse(),
            _ => Err("expected a key or a list of keys; put signs in quotes".to_owned()),
        });
        keys.collect::<Result<_, _>>()
            .map(Self)
            .map_err(serde::de::Error::custom)
    }
}

impl Default for Keymap {
    fn default() -> Self {
        Self {
            commands: Table::new(
                Command::ALL
                    .iter()
                    .map(|&command| (command, command.info().keys)),
            ),
            moves: Table::new(MOVES.into_iter().map(|(step, _, _, keys)| (step, keys))),
        }
    }
}

impl TryFrom<Option<BTreeMap<String, Keys>>> for Keymap {
    type Error = String;

    fn try_from(changes: Option<BTreeMap<String, Keys>>) -> Result<Self, String> {
        let mut keymap = Self::default();
        let mut taken: Vec<(Key, bool, String)> = Vec::new();
        for (name, Keys(keys)) in changes.unwrap_or_default() {
            let step = MOVES.iter().find(|step| step.1 == name);
            let clashes = |(key, is_move, _): &&_| keys.contains(key) && *is_move == step.is_some();
            if let Some((.., other)) = taken.iter().find(clashes) {
                return Err(format!("`{other}` and `{name}` are given the same key"));
            }
            match (step, Command::named(&name)) {
                (Some(step), _) => keymap.moves.rebind(step.0, &keys),
                (None, Some(command)) => keymap.commands.rebind(command, &keys),
                (None, None) => {
                    let commands = Command::ALL.iter().map(|command| command.info().name);
                    let hint = did_you_mean(&name, commands.chain(MOVES.map(|step| step.1)));
                    return Err(format!("there is no action `{name}`{hint}"));
                }
            }
            taken.extend(
                keys.into_iter()
                    .map(|key| (key, step.is_some(), name.clone())),
            );
        }
        Ok(keymap)
    }
}

impl Keymap {
    pub(super) fn commands(&self) -> &Table<Command> {
        &self.commands
    }

    pub(super) fn moves(&self) -> &Table<Move> {
        &self.moves
    }
}

/// Keys and what they mean. A meaning's first key is its main one.
#[derive(Debug, Clone)]
pub struct Table<T>(Vec<(Key, T)>);

impl<T: Copy + PartialEq> Table<T> {
    fn new(defaults: impl Iterator<Item = (T, &'static [&'static str])>) -> Self {
        let bound = defaults.flat_map(|(meaning, keys)| {
            keys.iter()
                .filter_map(move |key| Some((key.parse().ok()?, meaning)))
        });
        Self(bound.collect())
    }

    fn rebind(&mut self, meaning: T, keys: &[Key]) {
        self.0
            .retain(|(key, old)| *old != meaning && !keys.contains(key));
        self.0.extend(keys.iter().map(|&key| (key, meaning)));
    }

    pub fn meaning(&self, key: Key) -> Option<T> {
        self.0
            .iter()
            .find(|bound| bound.0 == key)
            .map(|bound| bound.1)
    }

    pub fn keys(&self, meaning: T) -> impl Iterator<Item = Key> {
        self.0
            .iter()
            .filter(move |bound| bound.1 == meaning)
            .map(|bound| bound.0)
    }
}

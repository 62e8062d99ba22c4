//! When things happen: beat policies, prerequisites, gates, seasons and the clock.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay, skip_serializing_none};

use super::{Cel, Text, is_false};

/// How long a presented beat stays spent; `None` is repeatable.
#[derive(Debug, Clone, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub enum Once {
    Run,
    User,
    None,
    Day,
    Slot,
    Week,
    Season(Text),
}

impl fmt::Display for Once {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Run => "run",
            Self::User => "user",
            Self::None => "none",
            Self::Day => "day",
            Self::Slot => "slot",
            Self::Week => "week",
            Self::Season(name) => return write!(f, "season:{name}"),
        })
    }
}

impl FromStr for Once {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = [
            Self::Run,
            Self::User,
            Self::None,
            Self::Day,
            Self::Slot,
            Self::Week,
        ];
        (text
            .strip_prefix("season:")
            .map(|name| Self::Season(name.into())))
        .or_else(|| plain.into_iter().find(|known| known.to_string() == text))
        .ok_or("expected run, user, none, day, slot, week or season:<name>")
    }
}

/// How far presenting a beat moves the clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Advances {
    Slot,
    Day,
    #[serde(untagged)]
    Slots(u32),
}

/// The targets of a beat that answers for a whole kind: `<prefix>.<member>`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TargetKind {
    pub kind: Text,
    pub prefix: Text,
    pub members: Vec<Text>,
}

/// The members that a beat is presented for, one after another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ForKind {
    pub kind: Text,
    pub members: Vec<Text>,
}

/// A scene's or beat's `after`, or a quest's `follows`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PrereqEdge {
    pub node: Text,
    pub after: Option<Text>,
    pub follows: Option<Text>,
    /// `after`, parsed.
    pub formula: Option<Prereq>,
}

/// What must have happened first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Prereq {
    Visited(Text),
    Completed(Text),
    Active(Text),
    And(Box<Prereq>, Box<Prereq>),
    Or(Box<Prereq>, Box<Prereq>),
}

/// The condition under which an occasion may be raised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gate {
    pub occasion: Text,
    pub raised_when: Cel,
}

/// A window that opens whenever `live` turns true.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Season {
    pub name: Text,
    pub live: Cel,
}

/// The story's clock.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Clock {
    /// The state path of the day, counted from 1.
    pub day: Text,
    /// The state path of the part of the day.
    pub slot: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<Text>,
    pub raise: Option<ClockRaise>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub raise_at_start: bool,
    pub week: Option<Week>,
    pub last: Option<LastMoment>,
    /// Short for `last` on this day.
    pub days: Option<u32>,
}

/// The occasions that the clock raises, as they were declared.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum ClockRaise {
    Slot(Text),
    Each {
        slot: Option<Text>,
        day_start: Option<Text>,
        day_end: Option<Text>,
    },
}

impl Clock {
    /// The occasions raised where an advance stops, at a day's start and at its end.
    pub fn raises(&self) -> [Option<&Text>; 3] {
        match &self.raise {
            None => [None; 3],
            Some(ClockRaise::Slot(slot)) => [Some(slot), None, None],
            Some(ClockRaise::Each {
                slot,
                day_start,
                day_end,
            }) => [slot, day_start, day_end].map(Option::as_ref),
        }
    }
}

/// The clock's week.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Week {
    pub length: u32,
    /// The weekday of day 1, counted from 0.
    #[serde(default)]
    pub first: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Text>,
}

/// Where a finite clock stops.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LastMoment {
    pub day: u32,
    pub slot: Option<Text>,
}

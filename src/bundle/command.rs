//! One record of an artifact's command stream.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    Accept, Actor, Background, Barrier, Beat, Camera, Cel, Cg, Choice, ChoiceOption, End, Entry,
    Fact, Handler, Hub, Jump, Line, Literal, Map, Match, Music, PluginCall, Position, Quest,
    Sequence, Sfx, Text, Vfx, Video,
};

/// A command: what every kind shares, and what is its own.
#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub position: Position,
    pub kind: CommandKind,
    /// Boxed, since most commands have none.
    pub marks: Option<Box<Marks>>,
}

impl Command {
    /// The command's timing; every member is absent when it has none.
    pub fn timing(&self) -> Timing {
        self.marks
            .as_ref()
            .and_then(|marks| marks.timing)
            .unwrap_or_default()
    }
}

/// Defines [`CommandKind`] from one table of variant, wire name and family.
macro_rules! command_kinds {
    ($($variant:ident($body:ty) = $name:literal in $family:ident,)+) => {
        /// What a command does. It serializes as that kind's own fields.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum CommandKind {
            $($variant($body),)+
        }

        impl CommandKind {
            /// The `kind` on the wire.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)+
                }
            }

            /// The group that the kind belongs to.
            pub fn family(&self) -> Family {
                match self {
                    $(Self::$variant(_) => Family::$family,)+
                }
            }

            /// Reads the fields of the kind called `name`.
            pub(super) fn read<'de, D: serde::Deserializer<'de>>(name: &str, fields: D) -> Result<Self, D::Error> {
                match name {
                    $($name => Deserialize::deserialize(fields).map(Self::$variant),)+
                    _ => Err(serde::de::Error::custom(format_args!("unknown command kind `{name}`"))),
                }
            }
        }
    };
}

command_kinds! {
    Line(Line) = "line" in Content,
    Background(Box<Background>) = "bg" in Staging,
    Music(Box<Music>) = "music" in Staging,
    Sfx(Box<Sfx>) = "sfx" in Staging,
    Vfx(Box<Vfx>) = "vfx" in Staging,
    Actor(Box<Actor>) = "actor" in Staging,
    Camera(Box<Camera>) = "camera" in Staging,
    Cg(Box<Cg>) = "cg" in Staging,
    Video(Box<Video>) = "video" in Staging,
    Sequence(Sequence) = "sequence" in Staging,
    Set(Box<Set>) = "set" in State,
    Assert(Fact) = "assert" in State,
    Retract(Fact) = "retract" in State,
    Choice(Box<Choice>) = "choice" in Control,
    Match(Box<Match>) = "match" in Control,
    Hub(Box<Hub>) = "hub" in Control,
    Jump(Jump) = "jump" in Control,
    End(End) = "end" in Control,
    Barrier(Barrier) = "barrier" in Control,
    Quest(Box<Quest>) = "quest" in Declaration,
    On(Box<Handler>) = "on" in Declaration,
    Entry(Box<Entry>) = "entry" in Declaration,
    Accept(Accept) = "accept" in Declaration,
    Beat(Box<Beat>) = "beat" in Declaration,
    Plugin(Box<PluginCall>) = "plugin" in Plugin,
}

impl CommandKind {
    /// The options of a branch or hub; none for any other command.
    pub fn options(&self) -> &[ChoiceOption] {
        match self {
            Self::Choice(branch) => &branch.options,
            Self::Hub(hub) => &hub.options,
            _ => &[],
        }
    }
}

/// A group of command kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Family {
    Content,
    Staging,
    State,
    Control,
    Declaration,
    Plugin,
}

/// What any command may carry beside its own fields.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Marks {
    pub timing: Option<Timing>,
    /// Present on a command that the compiler added.
    pub provenance: Option<Provenance>,
    /// Present on a command that came from a component.
    pub source: Option<ComponentSource>,
    /// Attributes that plugins declare for any command.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub stamps: Map<Literal>,
}

/// When a command starts, how long it lasts and whether it blocks. Times are in seconds.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub wait: Option<bool>,
    pub duration: Option<f64>,
    pub delay: Option<f64>,
    /// The start within its timeline.
    pub at: Option<f64>,
    /// Which timeline of the document, counted from 0.
    pub timeline: Option<u32>,
}

/// Why the compiler added a command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The rule's name.
    pub by: Text,
    pub explanation: Text,
}

/// The component that a command was expanded from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ComponentSource {
    pub component: Text,
}

/// A write to state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Set {
    pub path: Text,
    pub op: SetOp,
    pub value: Cel,
}

/// How a write combines with the old value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SetOp {
    #[serde(rename = "=")]
    Assign,
    #[serde(rename = "+=")]
    Add,
    #[serde(rename = "-=")]
    Sub,
    #[serde(rename = "*=")]
    Mul,
}

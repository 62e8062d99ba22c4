//! What linking makes of each command.

use std::ops::Range;

use super::{Node, PathId, Template};
use crate::bundle::{BinaryOp, Position, Text};
use crate::runtime::Construct;

/// A linked command. Targets are command indices.
///
/// The common ones carry all that running them takes, because on a large story the time
/// goes into fetching from memory, and the bundle's commands are large and scattered.
pub enum Op {
    /// A line with nothing to render, and its length.
    Line(usize),
    /// A line with markers or escapes.
    Template(Box<Template>),
    Set(Box<SetCode>),
    Menu(Box<MenuCode>),
    Match(Box<MatchCode>),
    Jump(usize),
    /// A bounded jump, and how often it is taken.
    Loop {
        target: usize,
        max: u32,
    },
    /// A jump that ends this many hub visits.
    Leave {
        target: usize,
        visits: u32,
    },
    Plugin(Box<PluginCode>),
    /// A staging command, and about how many bytes it copies to the stage.
    Staging(usize),
    /// A command that is run as the bundle has it.
    Unlinked,
}

/// A write.
pub struct SetCode {
    /// A path that depends on `occasion.target` has only its name.
    pub path: Result<PathId, Text>,
    /// How the value combines with the old one.
    pub op: Option<BinaryOp>,
    pub value: Node,
}

/// A branch or a hub.
pub struct MenuCode {
    pub construct: Construct,
    pub id: Text,
    pub position: Position,
    pub selection: PathId,
    pub prompt: Option<Template>,
    /// Seconds until `default` is taken.
    pub timeout: Option<u32>,
    pub default: Option<Text>,
    pub options: Vec<OptionCode>,
    /// A hub's `<return>` body.
    pub on_return: Option<Range<usize>>,
    pub converge: usize,
}

/// An option of a menu.
pub struct OptionCode {
    pub id: Text,
    pub label: Template,
    pub when: Option<Node>,
    pub once: bool,
    pub exit: bool,
    pub body: Range<usize>,
    /// In a hub, the path that records it was taken.
    pub visited: Option<PathId>,
}

/// A plugin call.
pub struct PluginCode {
    /// Its text attributes, by name.
    pub texts: Vec<(Text, Template)>,
    /// About how many bytes its record copies.
    pub size: usize,
}

/// A match.
pub struct MatchCode {
    /// The subject, when it is a bare path.
    pub subject: Option<Node>,
    pub arms: Vec<Arm>,
    /// Where to go when no arm holds.
    pub otherwise: usize,
}

/// An arm of a match.
pub struct Arm {
    pub test: Node,
    /// It is `is="unset"` with no guard joined to it.
    pub takes_unset: bool,
    pub target: usize,
}

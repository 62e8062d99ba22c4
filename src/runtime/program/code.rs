//! What linking adds to each command, and which bridge results the story reads.

use std::ops::Range;
use std::sync::Arc;

use super::{Node, PathId, Program, QuestId, TARGET, canonical};
use crate::bundle::{Bundle, CommandKind, Effect, EffectSource, PluginCall, StateEntry, Text};
use crate::runtime::Value;

/// A linked document.
#[derive(Default)]
pub struct Document {
    pub ops: Vec<Op>,
    /// What its `scene.*` paths start as, sorted by path.
    pub scene_defaults: Vec<(PathId, Value)>,
    pub quests: Range<QuestId>,
}

/// What linking adds to a command. Targets are command indices.
pub enum Op {
    /// A line with nothing to render.
    Line,
    /// A line with markers or escapes.
    Template(Box<[Marker]>),
    Staging,
    /// `path` is absent when it depends on `occasion.target`.
    Set {
        path: Option<PathId>,
        value: Box<Node>,
    },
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
    /// A command that needs no linking.
    Unlinked,
}

/// Where a `{{…}}` marker takes its value and its labels from.
pub struct Marker {
    /// Absent for a token that the host replaces.
    pub value: Option<Node>,
    pub labels: Option<Arc<StateEntry>>,
}

/// A branch or a hub.
pub struct MenuCode {
    pub selection: PathId,
    pub prompt: Box<[Marker]>,
    pub options: Vec<OptionCode>,
    /// A hub's `<return>` body.
    pub on_return: Option<Range<usize>>,
    pub converge: usize,
}

/// An option of a menu.
pub struct OptionCode {
    pub when: Option<Node>,
    pub markers: Box<[Marker]>,
    pub body: Range<usize>,
    /// In a hub, the path that records it was taken.
    pub visited: Option<PathId>,
}

/// A plugin call.
pub struct PluginCode {
    /// The markers of each text attribute.
    pub markers: Vec<Box<[Marker]>>,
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

impl Program {
    pub(super) fn find_bridge_reads(&mut self, bundle: &Bundle) {
        for command in bundle
            .artifacts
            .iter()
            .flat_map(|artifact| &artifact.commands)
        {
            let CommandKind::Plugin(call) = &command.kind else {
                continue;
            };
            for (field, effect) in call.results() {
                if self.is_read(&effect.path) {
                    self.bridge_reads
                        .entry(call.tag.clone())
                        .or_default()
                        .insert(field.clone());
                }
            }
        }
    }

    /// Whether the story reads the path that an effect writes.
    pub fn is_read(&self, path: &str) -> bool {
        let name = canonical(path);
        match name.split_once(TARGET) {
            Some((family, _)) => self
                .paths_under(family.trim_end_matches('.'))
                .any(|path| self.read_paths.contains(&path)),
            None => self
                .path(&name)
                .is_some_and(|path| self.read_paths.contains(&path)),
        }
    }
}

impl PluginCall {
    /// The effects that take a field of the bridge's result, each with its field.
    pub(crate) fn results(&self) -> impl Iterator<Item = (&Text, &Effect)> {
        self.effects.iter().filter_map(|effect| match &effect.from {
            EffectSource::BridgeResult { bridge_result } => Some((bridge_result, effect)),
            _ => None,
        })
    }
}

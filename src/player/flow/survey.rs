//! What a story raises and waits for.

use rustc_hash::FxHashSet;

use crate::bundle::{Artifact, CommandKind, Entry, Handler, Quest, Raise};
use crate::runtime::Runtime;

/// What the flow needs to know about a story's commands.
#[derive(Debug, Default)]
pub(super) struct Survey<'a> {
    /// The occasions that a directive or a reward raises.
    pub(super) raised: FxHashSet<&'a str>,
    pub(super) quests: Vec<&'a Quest>,
    /// The entries that answer no occasion.
    pub(super) loose_entries: Vec<&'a Entry>,
    /// Each handler, with its quest.
    pub(super) handlers: Vec<(&'a Quest, &'a Handler)>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(runtime: &'a Runtime) -> Self {
        let mut survey = Self::default();
        for call in runtime.plugin_calls() {
            survey.raises(&call.raises);
        }
        let artifacts = runtime.bundle().artifacts.iter();
        for command in artifacts.flat_map(Artifact::declarations) {
            survey.declaration(&command.kind);
        }
        survey
    }

    fn declaration(&mut self, kind: &'a CommandKind) {
        match kind {
            CommandKind::Quest(quest) => {
                self.quests.push(quest);
                for reward in quest.all_rewards() {
                    self.raises(&reward.raises);
                }
            }
            CommandKind::Entry(entry) if entry.on.is_none() => self.loose_entries.push(entry),
            CommandKind::On(handler) => self
                .handlers
                .extend(self.quests.last().map(|quest| (*quest, &**handler))),
            _ => {}
        }
    }

    fn raises(&mut self, raises: &'a [Raise]) {
        self.raised
            .extend(raises.iter().map(|raise| raise.occasion.as_str()));
    }
}

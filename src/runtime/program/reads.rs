//! What the story reads anywhere, and which directives it calls.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::Reads;
use super::{Program, Source, TARGET, canonical};
use crate::bundle::{CommandKind, Effect, EffectSource, PluginCall, Text};

impl Program {
    pub(super) fn note_reads(&mut self, reads: Reads) {
        self.read.extend(reads.sources);
        for family in reads.families {
            if self.read_families.insert(family.clone()) {
                let members: Vec<_> = self.paths_under(&family).collect();
                self.read.extend(members.into_iter().map(Source::Path));
            }
        }
    }

    /// Whether the story reads a path; for one that depends on `occasion.target`, any of its family.
    pub fn reads_path(&self, path: &str) -> bool {
        let name = canonical(path);
        match name.split_once(TARGET) {
            Some((family, _)) => self.reads_under(family.trim_end_matches('.')),
            None => (self.path(&name)).is_some_and(|path| self.read.contains(&Source::Path(path))),
        }
    }

    fn reads_under(&self, family: &str) -> bool {
        self.paths_under(family)
            .any(|path| self.read.contains(&Source::Path(path)))
    }

    pub fn reads_relation(&self, name: &str) -> bool {
        (self.relations.get_index_of(name))
            .is_some_and(|relation| self.read.contains(&Source::Relation(relation)))
    }

    /// Every call of a plugin's directive, in order.
    pub fn plugin_calls(&self) -> impl Iterator<Item = &PluginCall> {
        self.call_sites
            .iter()
            .filter_map(|&site| match &self.command(site)?.kind {
                CommandKind::Plugin(call) => Some(&**call),
                _ => None,
            })
    }

    pub(super) fn find_bridge_reads(&mut self) {
        let mut fields_by_tag = FxHashMap::<_, FxHashSet<_>>::default();
        for call in self.plugin_calls() {
            for (field, effect) in call.results() {
                if self.reads_path(&effect.path) {
                    let fields = fields_by_tag.entry(call.tag.clone()).or_default();
                    fields.insert(field.clone());
                }
            }
        }
        self.bridge_reads = fields_by_tag;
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

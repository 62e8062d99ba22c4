//! A document's state slots, held so that documents share those of their schemas.

use std::sync::Arc;

use itertools::{Either, EitherOrBoth, Itertools};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Artifact, Bundle, StateEntry};

/// The slots that one document can see. On the wire it is one list.
#[derive(Debug, Clone, Default)]
pub struct StateTable {
    imported: Arc<[Arc<StateEntry>]>,
    own: Vec<Arc<StateEntry>>,
}

impl StateTable {
    /// Lays a document's `own` slots over the `imported` ones. Each list is in the order of its paths.
    pub fn new(imported: Arc<[Arc<StateEntry>]>, own: Vec<Arc<StateEntry>>) -> Self {
        Self { imported, own }
    }

    /// Every slot.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<StateEntry>> {
        self.under("")
    }

    /// The slots whose paths start with `prefix`.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a Arc<StateEntry>> {
        let wanted = move |slot: &&Arc<StateEntry>| slot.path.starts_with(prefix);
        let before = self
            .imported
            .partition_point(|slot| slot.path.as_str() < prefix);
        let imported = self.imported.iter().skip(before).take_while(wanted);
        let merged = self
            .own
            .iter()
            .filter(wanted)
            .merge_join_by(imported, |own, imported| own.path.cmp(&imported.path));
        merged.map(EitherOrBoth::into_left)
    }

    /// Drops each slot that `other` holds too, in favour of that one.
    pub(super) fn share_slots_of(&mut self, other: &Self) {
        let pairs = (self.own.iter_mut()).merge_join_by(&other.own, |a, b| a.path.cmp(&b.path));
        for (slot, held) in pairs.filter_map(EitherOrBoth::both) {
            if slot == held {
                *slot = held.clone();
            }
        }
    }

    fn overrides(&self) -> bool {
        self.own.iter().any(|own| {
            self.imported
                .binary_search_by(|slot| slot.path.cmp(&own.path))
                .is_ok()
        })
    }
}

impl Bundle {
    /// Every slot with the index of its document, without listing again what an earlier document shares.
    pub fn slots(&self) -> impl Iterator<Item = (usize, &Arc<StateEntry>)> {
        let mut listed = FxHashSet::default();
        self.artifacts
            .iter()
            .enumerate()
            .flat_map(move |(document, Artifact { state, .. })| {
                let slots = if listed.contains(&Arc::as_ptr(&state.imported)) {
                    Either::Left(state.own.iter())
                } else {
                    // What this document overrides is left for a later one to list.
                    listed.extend((!state.overrides()).then_some(Arc::as_ptr(&state.imported)));
                    Either::Right(state.iter())
                };
                slots.map(move |slot| (document, slot))
            })
    }
}

impl PartialEq for StateTable {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Serialize for StateTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for StateTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|own| Self {
            own,
            ..Self::default()
        })
    }
}

//! Builds the part of a project's index that follows from its artifacts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use compact_str::format_compact;
use rustc_hash::FxHashSet;

use super::{
    Artifact, BeatKind, Bundle, Cel, CommandKind, IR_VERSION, IndexBeat, IndexDocument, IndexEntry,
    ProjectIndex, Text,
};

impl Bundle {
    /// Gathers artifacts, each with its source path, into a bundle in that order.
    ///
    /// What only plugins and schemas know (occasions, cast, defs, …) is left empty in the index.
    pub fn from_artifacts(documents: Vec<(Text, Artifact)>) -> Self {
        let (paths, artifacts): (Vec<_>, Vec<_>) = documents.into_iter().unzip();
        let mut index = vocabulary(&artifacts);
        for (path, artifact) in paths.into_iter().zip(&artifacts) {
            index.add_document(path, artifact);
        }
        index.prereq_edges.sort_by(|a, b| a.node.cmp(&b.node));
        Self { index, artifacts }
    }
}

fn vocabulary(artifacts: &[Artifact]) -> ProjectIndex {
    let semantics: BTreeSet<_> = artifacts
        .iter()
        .flat_map(|artifact| &artifact.required_semantics)
        .collect();
    let renames: BTreeMap<_, _> = artifacts
        .iter()
        .flat_map(|artifact| &artifact.identity_renames)
        .map(|rename| (&rename.from, rename))
        .collect();
    let ending = artifacts
        .iter()
        .find(|artifact| artifact.terminal.is_some());
    ProjectIndex {
        ir_version: IR_VERSION.into(),
        capability_snapshot: artifacts
            .first()
            .map(|first| first.capability_snapshot.clone())
            .unwrap_or_default(),
        identity_renames: renames.into_values().cloned().collect(),
        required_semantics: semantics.into_iter().cloned().collect(),
        entities: union(artifacts, |artifact| &artifact.entities, |kind| &kind.name),
        enums: union(
            artifacts,
            |artifact| &artifact.enums,
            |declared| &declared.name,
        ),
        relations: union(
            artifacts,
            |artifact| &artifact.relations,
            |relation| &relation.name,
        ),
        seed_facts: union(artifacts, |artifact| &artifact.seed_facts, |fact| fact),
        rules: union(
            artifacts,
            |artifact| &artifact.rules,
            |rule| (&rule.head.relation, &rule.raw),
        ),
        gates: union(artifacts, |artifact| &artifact.gates, |gate| &gate.occasion),
        seasons: union(
            artifacts,
            |artifact| &artifact.seasons,
            |season| &season.name,
        ),
        outside_run: union(
            artifacts,
            |artifact| &artifact.outside_run,
            |occasion| occasion,
        ),
        clock: artifacts
            .iter()
            .find_map(|artifact| artifact.clock.as_deref().cloned()),
        terminal: ending.and_then(|artifact| artifact.terminal.as_deref().cloned()),
        terminal_persists: ending.is_some_and(|artifact| artifact.terminal_persists),
        ..ProjectIndex::default()
    }
}

/// The first row of each key over all artifacts, sorted by key. A shared table is read once.
fn union<'a, T: Clone + 'a, K: Ord>(
    artifacts: &'a [Artifact],
    table: fn(&Artifact) -> &Arc<[T]>,
    key: impl Fn(&'a T) -> K,
) -> Vec<T> {
    let mut read = FxHashSet::default();
    let mut rows = BTreeMap::new();
    let tables = artifacts
        .iter()
        .map(table)
        .filter(|table| read.insert(Arc::as_ptr(table)));
    for row in tables.flat_map(|table| table.iter()) {
        rows.entry(key(row)).or_insert(row);
    }
    rows.into_values().cloned().collect()
}

/// The index row of a beat, from any of the three records that declare one.
macro_rules! beat_row {
    ($beat:expr, $($field:ident: $value:expr),+) => {
        IndexBeat {
            target: $beat.target.clone(),
            when: cel_text(&$beat.when),
            share: $beat.share.clone(),
            target_kind: $beat.target_kind.clone(),
            for_kind: $beat.for_kind.clone(),
            spent_by: cel_text(&$beat.spent_by),
            advances: $beat.advances,
            $($field: $value),+
        }
    };
}

fn cel_text(slot: &Option<Cel>) -> Option<Text> {
    slot.as_ref().map(|slot| slot.cel.clone())
}

impl ProjectIndex {
    fn add_document(&mut self, path: Text, artifact: &Artifact) {
        let meta = &artifact.meta;
        let mut key = meta.id.as_ref();
        if let Some(beat) = &meta.beat {
            self.beats.push(beat_row!(beat,
                id: key.cloned().unwrap_or_default(), kind: BeatKind::Scene, document: path.clone(),
                on: beat.on.clone(), priority: beat.priority, once: Some(beat.once.clone()), title: meta.title.clone()
            ));
        }
        for command in artifact.declarations() {
            key = key.or(self.add_declaration(&path, &command.kind));
        }
        self.prereq_edges
            .extend(artifact.prereq_edges.iter().cloned());
        self.documents.push(IndexDocument {
            artifact: format_compact!("{path}.json"),
            path,
            kind: artifact.kind,
            key: key.cloned().unwrap_or_default(),
        });
    }

    /// Lists an entry or beat, and returns the id of any declaration.
    fn add_declaration<'a>(&mut self, path: &Text, command: &'a CommandKind) -> Option<&'a Text> {
        match command {
            CommandKind::Quest(quest) => Some(&quest.id),
            CommandKind::Beat(beat) => {
                self.beats.push(beat_row!(beat,
                    id: beat.id.clone(), kind: BeatKind::Bundle, document: path.clone(), on: beat.on.clone(),
                    priority: beat.priority, once: Some(beat.once.clone()), title: beat.title.clone()
                ));
                Some(&beat.id)
            }
            CommandKind::Entry(entry) => {
                self.entries.push(IndexEntry {
                    id: entry.id.clone(),
                    document: path.clone(),
                    target: entry.target.clone(),
                    category: entry.category.clone(),
                    series: entry.series.clone(),
                    order: entry.order,
                });
                self.beats.extend(entry.on.clone().map(|on| beat_row!(entry,
                    id: entry.id.clone(), kind: BeatKind::Entry, document: path.clone(), on: on,
                    priority: entry.priority.unwrap_or(0), once: entry.once.clone(), title: entry.title.clone()
                )));
                Some(&entry.id)
            }
            _ => None,
        }
    }
}

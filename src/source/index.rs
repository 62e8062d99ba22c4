//! The part of a project's index that its artifacts do not show, and the checks across documents.

use std::collections::BTreeSet;

use compact_str::format_compact;
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::cel::{self, Def, Macros};
use super::limits::Budget;
use super::map::SourceMap;
use super::problem::Problem;
use super::world::World;
use crate::bundle::{Bundle, CommandKind, IndexDef, Map, ProjectIndex, StateEntry, Text};

/// Adds what the documents' plugins and schemas declare.
pub fn describe(index: &mut ProjectIndex, worlds: &[&World], budget: &Budget) {
    let mut events = BTreeSet::new();
    let mut defs = Map::<Option<IndexDef>>::new();
    for world in worlds {
        let plugins = &world.plugins;
        index.occasions.extend(plugins.occasions.clone());
        events.extend(plugins.events.iter().cloned());
        let results = plugins
            .directives
            .iter()
            .map(|(tag, directive)| (tag.clone(), plugins.bridge_results(directive)));
        index
            .bridge_results
            .extend(results.filter(|(_, fields)| !fields.is_empty()));
        index.cast.extend(
            world
                .cast
                .keys()
                .filter_map(|id| Some((id.clone(), world.cast_name(id)?.clone()))),
        );
        index.state_domains.extend(world.state.named_domains());
        for (name, def) in world
            .defs
            .iter()
            .filter(|(name, _)| !world.inline_defs.contains(name))
        {
            // A def that does not lower, or that two documents see differently, is left out.
            let row = index_def(def, Macros::new(&world.defs, budget));
            defs.entry(name.clone())
                .or_insert_with(|| row.clone())
                .take_if(|first| row.as_ref() != Some(first));
        }
    }
    index.world_events = events.into_iter().collect();
    index.defs = defs
        .into_iter()
        .filter_map(|(name, row)| Some((name, row?)))
        .collect();
}

fn index_def(def: &Def, macros: Macros<'_>) -> Option<IndexDef> {
    let cel = macros.expand(def.body.trim(), &[]).ok()?;
    let expr = cel::parse(&cel, &def.params).ok()?;
    let authored = (cel != def.body.trim()).then(|| def.body.clone());
    Some(IndexDef {
        cel,
        expr,
        authored,
        params: def.params.clone(),
        host: def.host,
    })
}

/// A hash of the active plugins' ids and versions. It is this crate's own, not Lute's.
pub fn capability_snapshot(versions: &Map<Text>) -> Text {
    let listed: String = versions
        .iter()
        .map(|(id, version)| format!("{id} {version}\n"))
        .collect();
    Sha256::digest(listed)
        .iter()
        .map(|byte| format_compact!("{byte:02x}"))
        .collect()
}

/// Each id that is declared twice, and each path that is declared with two types.
pub fn conflicts(bundle: &Bundle, map: &SourceMap) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut ids = FxHashMap::<(&str, &Text), &Text>::default();
    let mut slots = FxHashMap::<&Text, (&StateEntry, &Text)>::default();
    let mut compared = FxHashSet::default();
    for ((row, artifact), (start, places)) in bundle.documents().zip(&map.documents) {
        let declared = artifact
            .commands
            .iter()
            .zip(places)
            .filter_map(|(command, at)| match &command.kind {
                CommandKind::Quest(quest) => Some(("quest", &quest.id, at)),
                CommandKind::Entry(entry) => Some(("entry", &entry.id, at)),
                CommandKind::Beat(beat) => Some(("id", &beat.id, at)),
                _ => None,
            });
        for (what, id, at) in artifact
            .meta
            .id
            .iter()
            .map(|id| ("id", id, start))
            .chain(declared)
        {
            if let Some(first) = ids.insert((what, id), &row.path) {
                let message = format!(
                    "the {what} `{id}` is declared in `{first}` too; rename one, or move a spare copy out of the project"
                );
                problems.push(at.problem(message).near(id));
            }
        }
        for slot in artifact.state.iter().filter(|slot| {
            !slot.path.starts_with("scene.") && compared.insert(std::sync::Arc::as_ptr(slot))
        }) {
            let (first, document) = *slots.entry(&slot.path).or_insert((slot, &row.path));
            if first.ty != slot.ty {
                problems.push(
                    start
                        .problem(format!(
                            "`{}` is {} here, and {} in `{document}`",
                            slot.path, slot.ty, first.ty
                        ))
                        .near(&slot.path),
                );
            }
        }
    }
    problems
}

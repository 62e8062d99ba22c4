//! The part of a project's index that its artifacts do not show.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cel::{self, Def, Macros};
use super::limits::Budget;
use super::world::World;
use crate::bundle::{IndexDef, Map, ProjectIndex};

/// Adds what the documents' plugins and schemas declare.
pub fn describe(index: &mut ProjectIndex, worlds: &[&World], budget: &Budget) {
    let (mut events, mut states) = (BTreeSet::new(), BTreeSet::new());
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
        if states.insert(Arc::as_ptr(&world.state)) {
            index.state_domains.extend(world.state.named_domains());
        }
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

//! Refuses documents that contradict each other.

use rustc_hash::FxHashMap;

use super::map::SourceMap;
use super::problem::Problem;
use crate::bundle::{Bundle, CommandKind};

/// A problem for each id that is declared a second time.
pub fn repeated_ids(bundle: &Bundle, map: &SourceMap) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut declared_in = FxHashMap::default();
    for ((row, artifact), (start, places)) in bundle.documents().zip(&map.documents) {
        let declared = artifact
            .declarations()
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
            if let Some(first) = declared_in.insert((what, id), &row.path) {
                let advice = "rename one, or move a spare copy out of the project";
                problems.push(
                    at.problem(format!(
                        "the {what} `{id}` is declared in `{first}` too; {advice}"
                    ))
                    .near(id),
                );
            }
        }
    }
    problems
}

/// A problem for each path that outlasts a scene and is declared with a second type.
pub fn retyped_paths(bundle: &Bundle, map: &SourceMap) -> Vec<Problem> {
    let mut declared = FxHashMap::default();
    let lasting = bundle
        .slots()
        .filter(|(_, slot)| !slot.path.starts_with("scene."));
    let problems = lasting.filter_map(|(document, slot)| {
        let (elsewhere, ty) = *declared.entry(&slot.path).or_insert((document, &slot.ty));
        let (elsewhere, (start, _)) = (
            bundle.index.documents.get(elsewhere)?,
            map.documents.get(document)?,
        );
        let problem = || {
            start.problem(format!(
                "`{}` is {} here, and {ty} in `{}`",
                slot.path, slot.ty, elsewhere.path
            ))
        };
        (*ty != slot.ty).then(|| problem().near(&slot.path))
    });
    problems.collect()
}

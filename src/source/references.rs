//! Refuses the name of a scene, quest, season or period that no document of the project declares.

use rustc_hash::FxHashSet;

use super::diagnostics::MAX_SHOWN;
use super::problem::{At, Problem, unknown};
use crate::bundle::{Artifact, Bundle, CommandKind, Text};

/// What a name has to be the name of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Referent {
    /// A scene, or a lore document's beat.
    Scene,
    Quest,
    Season,
    /// A period such as `day`, which needs a clock.
    Time,
}

/// A name that another document may declare.
pub struct Reference {
    pub to: Referent,
    pub name: Text,
    pub at: At,
}

/// A problem for each of the `references` that leads nowhere.
pub fn dangling(references: &[Reference], bundle: &Bundle) -> Vec<Problem> {
    let commands = bundle.artifacts.iter().flat_map(Artifact::declarations);
    let declared = commands.filter_map(|command| match &command.kind {
        CommandKind::Quest(quest) => Some((Referent::Quest, &quest.id)),
        CommandKind::Beat(beat) => Some((Referent::Scene, &beat.id)),
        _ => None,
    });
    let documents = bundle
        .index
        .documents
        .iter()
        .map(|row| (Referent::Scene, &row.key));
    let seasons = bundle
        .index
        .seasons
        .iter()
        .map(|season| (Referent::Season, &season.name));
    let known: FxHashSet<_> = declared.chain(documents).chain(seasons).collect();
    let problem = |Reference { to, name, at }: &Reference| {
        let what = match to {
            Referent::Scene => "scene",
            Referent::Quest => "quest",
            Referent::Season => "season",
            Referent::Time => {
                return at
                    .problem(format!("`{name}` needs a `clock:` in a schema"))
                    .near(name);
            }
        };
        let candidates = known
            .iter()
            .filter(|(kind, _)| kind == to)
            .map(|(_, name)| *name);
        at.problem(unknown(what, name, candidates)).near(name)
    };
    let leads_somewhere = |Reference { to, name, .. }: &Reference| match to {
        Referent::Time => bundle.index.clock.is_some(),
        _ => known.contains(&(*to, name)),
    };
    let missing = references
        .iter()
        .filter(|reference| !leads_somewhere(reference));
    missing.take(MAX_SHOWN).map(problem).collect()
}

//! Refuses the name of a scene, quest, season, period or path that no document of the project declares.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::diagnostics::MAX_SHOWN;
use super::problem::{At, Problem, unknown};
use crate::bundle::{Artifact, Bundle, CommandKind, Expr, Text};

/// What a name has to be the name of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Referent {
    /// A scene, or a lore document's beat.
    Scene,
    Quest,
    Season,
    /// A period such as `day`, which needs a clock.
    Time,
    /// A state path that a schema's own conditions or clock read.
    Path,
}

/// A name that another document may declare.
#[derive(Clone)]
pub struct Reference {
    pub to: Referent,
    pub name: Text,
    pub at: At,
}

impl Reference {
    pub fn path(path: &str, at: At) -> Self {
        Self {
            to: Referent::Path,
            name: path.into(),
            at,
        }
    }

    /// Lists the paths in an expression that have to be declared.
    pub fn list_paths(expr: &Expr, at: At, references: &mut Vec<Self>) {
        expr.walk(&mut |node| {
            if let Expr::Path(path) | Expr::Has(path) = node
                && let path = path.strip_prefix("prev.").unwrap_or(path)
                && let Some(("run" | "user" | "app" | "season", _)) = path.split_once('.')
            {
                references.push(Self::path(path, at));
            }
        });
    }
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
    let named = declared.chain(documents).chain(seasons);
    let mut known: FxHashSet<_> = named.map(|(kind, name)| (kind, name.as_str())).collect();
    if references
        .iter()
        .any(|reference| reference.to == Referent::Path)
    {
        for (_, slot) in bundle.slots() {
            let family = slot.path.rsplit_once('.').map(|(family, _)| family);
            known.extend(
                family
                    .into_iter()
                    .chain([slot.path.as_str()])
                    .map(|path| (Referent::Path, path)),
            );
        }
    }
    let problem = |Reference { to, name, at }: &Reference| {
        let what = match to {
            Referent::Scene => "scene",
            Referent::Quest => "quest",
            Referent::Season => "season",
            Referent::Path => "state path",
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
        _ => known.contains(&(*to, name.as_str())),
    };
    let missing = references
        .iter()
        .filter(|reference| !leads_somewhere(reference))
        .unique_by(|Reference { to, name, at }| (*to, name, at.file, at.line));
    missing.take(MAX_SHOWN).map(problem).collect()
}

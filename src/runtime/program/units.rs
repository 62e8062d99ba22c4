//! What can be presented: scenes, bundle beats and lore entries.

use std::ops::Range;

use compact_str::format_compact;

use super::{
    Condition, LoadError, OccasionId, PathId, Program, SeatId, Source, UnitId, Watcher, targets,
};
use crate::bundle::{
    Advances, Artifact, BeatKind, Bundle, CommandKind, DocumentKind, Prereq, Text,
};

/// A scene, a bundle beat or an entry.
#[derive(Default)]
pub struct Unit {
    pub id: Text,
    pub kind: BeatKind,
    pub document: usize,
    /// Its `entry` or `beat` command.
    pub head: Option<usize>,
    pub body: Range<usize>,
    /// An entry's `read` and `everRead`.
    pub flags: Option<[PathId; 2]>,
    pub when: Option<Condition>,
    pub after: Option<(Condition, Prereq)>,
    pub spent_by: Option<Condition>,
    /// How long it stays spent.
    pub period: Period,
    /// An index into the program's shares.
    pub share: Option<usize>,
    pub advances: Option<Advances>,
    pub also: bool,
    /// It is a `for` beat, spent member by member.
    pub per_member: bool,
    /// Its row among the index's beats, and its occasion.
    pub beat: Option<(usize, OccasionId)>,
    pub seats: Vec<SeatId>,
}

/// How long something stays spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Period {
    #[default]
    Never,
    Run,
    User,
    Day,
    Slot,
    Week,
    /// An index into the program's seasons.
    Season(usize),
}

impl Period {
    /// Whether it ends as time passes.
    pub fn follows_clock(self) -> bool {
        matches!(self, Self::Day | Self::Slot | Self::Week)
    }
}

impl Program {
    /// A unit by its id; an entry also by `<document id>.<entry id>`.
    pub fn unit(&self, id: &str) -> Option<UnitId> {
        self.units.get_index_of(id).or_else(|| {
            let (document, entry) = id.rsplit_once('.')?;
            let (index, _, unit) = self.units.get_full(entry)?;
            (self.bundle.artifacts.get(unit.document)?.meta.id.as_deref() == Some(document))
                .then_some(index)
        })
    }

    pub(super) fn declare_units(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        for (document, (row, artifact)) in bundle.documents().enumerate() {
            match artifact.kind {
                DocumentKind::Scene => {
                    let id = artifact.meta.id.clone().unwrap_or_else(|| row.key.clone());
                    self.add_unit(
                        Unit {
                            id,
                            document,
                            body: 0..artifact.commands.len(),
                            ..Unit::default()
                        },
                        &row.path,
                    )?;
                }
                DocumentKind::Lore => self.declare_lore(document, &row.path, artifact)?,
                DocumentKind::Quest => {}
            }
        }
        Ok(())
    }

    fn declare_lore(
        &mut self,
        document: usize,
        path: &str,
        artifact: &Artifact,
    ) -> Result<(), LoadError> {
        let bounds = targets::body_bounds(artifact);
        for (head, command) in artifact.commands.iter().enumerate() {
            let (id, kind, body) = match &command.kind {
                CommandKind::Entry(entry) => (&entry.id, BeatKind::Entry, entry.body),
                CommandKind::Beat(beat) => (&beat.id, BeatKind::Bundle, beat.body),
                _ => continue,
            };
            let start = targets::ahead(artifact, head, body)
                .map_err(|problem| LoadError::at(path, command.position, &problem))?;
            let flags = (kind == BeatKind::Entry).then(|| {
                ["read", "everRead"]
                    .map(|flag| self.add_path(&format_compact!("entry.{id}.{flag}")))
            });
            for flag in flags.into_iter().flatten() {
                self.paths[flag].initial = self.paths[flag].fallback.clone();
                self.watch(Source::Path(flag), Watcher::Opening(self.units.len()));
            }
            let body = start..targets::next_bound(&bounds, start);
            self.add_unit(
                Unit {
                    id: id.clone(),
                    kind,
                    document,
                    head: Some(head),
                    body,
                    flags,
                    ..Unit::default()
                },
                path,
            )?;
        }
        Ok(())
    }

    fn add_unit(&mut self, unit: Unit, path: &str) -> Result<(), LoadError> {
        match self.units.insert(unit.id.clone(), unit) {
            Some(earlier) => Err(LoadError::new(format!(
                "{path}: the id `{}` is declared twice",
                earlier.id
            ))),
            None => Ok(()),
        }
    }
}

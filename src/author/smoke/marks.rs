//! Numbers everything that a run can be the first to do, so that coverage is a set of bits.
//!
//! Besides what is reported (lines, options, beats), marks tell apart the arms of a match and
//! the small values of a write, so that a run which only gets a counter higher still counts.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::story::commands;
use crate::bundle::{Bundle, CommandKind, DocumentKind};
use crate::runtime::{Record, RecordKind, Site, Value};

pub(super) type Mark = usize;

/// How many values of one write are told apart, and the lowest whole number among them.
const VALUES: usize = 32;
const LOWEST_VALUE: i64 = -4;
const QUEST_STATUSES: usize = 4;
/// How many objectives that outlast a run are counted.
const MAX_FEATS: usize = 256;

/// Where a scene, bundle beat or entry is declared. A scene has no command of its own.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Declared {
    pub document: usize,
    pub command: Option<usize>,
}

pub(super) struct Marks<'a> {
    /// The first mark of each command, by document.
    first: Vec<Vec<Mark>>,
    /// All that can be presented, starting with the rows of the index's `beats`.
    pub beats: IndexMap<&'a str, Declared, FxBuildHasher>,
    first_beat: Mark,
    hints: FixedBitSet,
}

impl<'a> Marks<'a> {
    pub fn new(bundle: &'a Bundle) -> Self {
        let (mut next, mut hints) = (0, FixedBitSet::new());
        let mut take = |kind| {
            let first = next;
            next += width(kind);
            if !matches!(
                kind,
                CommandKind::Line(_) | CommandKind::Choice(_) | CommandKind::Hub(_)
            ) {
                hints.grow(next);
                hints.insert_range(first..next);
            }
            first
        };
        let first = (bundle.artifacts.iter())
            .map(|artifact| {
                artifact
                    .commands
                    .iter()
                    .map(|command| take(&command.kind))
                    .collect()
            })
            .collect();
        Self {
            first,
            hints,
            beats: beats(bundle),
            first_beat: next,
        }
    }

    pub fn count(&self) -> usize {
        self.feats(MAX_FEATS) + 1
    }

    /// A command's first mark. The options of a menu and the arms of a match count on from it.
    pub fn at(&self, site: Site) -> Mark {
        self.first[site.document][site.command]
    }

    /// Whether a mark only guides the search, and is no part of the coverage reported.
    pub fn is_a_hint(&self, mark: Mark) -> bool {
        self.hints.contains(mark)
    }

    pub fn beat(&self, number: usize) -> Mark {
        self.first_beat + number
    }

    /// Having done this many objectives that outlast a run.
    pub fn feats(&self, count: usize) -> Mark {
        self.beat(self.beats.len()) + count.min(MAX_FEATS)
    }

    /// The mark of an objective, given the site of its quest.
    pub fn objective(&self, site: Site, number: usize) -> Mark {
        self.at(site) + QUEST_STATUSES + number
    }

    /// The mark of a match arm; the first is that of taking none.
    pub fn arm(&self, site: Site, arm: Option<usize>) -> Mark {
        self.at(site) + arm.map_or(0, |arm| arm + 1)
    }

    /// The mark that a record makes, if it is not a line's or an objective's.
    pub fn of(&self, record: &Record, command: &CommandKind) -> Option<Mark> {
        let offset = match (&record.kind, command) {
            (RecordKind::Match { arm }, _) => return Some(self.arm(record.site, *arm)),
            (RecordKind::Chose(chose), _) => chose.option,
            (RecordKind::Set { value, .. }, _) if is_a_write(command) => bucket(value),
            (RecordKind::Quest { status, .. }, CommandKind::Quest(_)) => *status as usize,
            (_, CommandKind::Assert(_) | CommandKind::Retract(_) | CommandKind::Accept(_)) => 0,
            _ => return None,
        };
        Some(self.at(record.site) + offset)
    }
}

fn is_a_write(kind: &CommandKind) -> bool {
    matches!(kind, CommandKind::Set(_) | CommandKind::Plugin(_))
}

fn width(kind: &CommandKind) -> usize {
    match kind {
        _ if is_a_write(kind) => VALUES,
        CommandKind::Choice(_) | CommandKind::Hub(_) => kind.options().len(),
        CommandKind::Match(choice) => choice.arms.len() + 1,
        CommandKind::Quest(quest) => QUEST_STATUSES + quest.objectives.len(),
        _ => 1,
    }
}

fn bucket(value: &Value) -> usize {
    let of_number = |number: i64| {
        number
            .saturating_sub(LOWEST_VALUE)
            .clamp(0, VALUES as i64 - 1) as usize
    };
    match value {
        Value::Bool(value) => usize::from(*value),
        Value::Int(number) => of_number(*number),
        Value::Double(number) => of_number(*number as i64),
        Value::Str(text) => (FxBuildHasher.hash_one(text) % VALUES as u64) as usize,
        Value::Unknown | Value::Error(_) => 0,
    }
}

fn beats(bundle: &Bundle) -> IndexMap<&str, Declared, FxBuildHasher> {
    let rows = bundle
        .index
        .beats
        .iter()
        .map(|beat| (beat.id.as_str(), Declared::default()));
    let scenes = (bundle.index.documents.iter().enumerate())
        .filter(|(_, row)| row.kind == DocumentKind::Scene)
        .map(|(document, row)| {
            (
                row.key.as_str(),
                Declared {
                    document,
                    command: None,
                },
            )
        });
    let in_lore = commands(bundle).filter_map(|(Site { document, command }, kind)| {
        Some((
            declared_id(kind)?,
            Declared {
                document,
                command: Some(command),
            },
        ))
    });
    rows.chain(scenes).chain(in_lore).collect()
}

/// The id of the bundle beat or entry that a command declares.
pub(super) fn declared_id(kind: &CommandKind) -> Option<&str> {
    match kind {
        CommandKind::Beat(beat) => Some(&beat.id),
        CommandKind::Entry(entry) => Some(&entry.id),
        _ => None,
    }
}

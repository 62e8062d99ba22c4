//! A bundle after linking: every name, position and expression resolved to an index.
//!
//! The ids below are made here and index tables that never change afterwards, so
//! looking one up cannot fail.

mod beats;
mod clock;
mod code;
mod compiler;
mod documents;
mod expr;
mod linker;
mod paths;
mod quests;
mod reads;
mod relations;
mod rules;
mod targets;
mod template;
mod units;
mod watchers;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use beats::{Occasion, Seat};
pub use clock::Clock;
pub use code::{MatchCode, MenuCode, Op, OptionCode, PluginCode, SetCode};
pub use compiler::Compiler;
pub use documents::{Code, Document};
pub use expr::{Arg, Condition, Node, Query};
pub use paths::{Path, TARGET, canonical, default_of, fit, reserved_default, suits};
pub use quests::{Body, Objective, Quest, Reward, Season};
pub use relations::Relation;
pub use rules::{Atom, Premise, Rule, Stratum, Term};
pub use template::{Hole, Labels, Piece, Template, Wording, referent, scan};
pub use units::{Period, Unit};
pub use watchers::{Source, Watcher, Watchers};

use super::Site;
use crate::bundle::{Bundle, Command, Part, Position, Text};
use crate::intake::printable_line;

pub type PathId = usize;
pub type RelationId = usize;
pub type StratumId = usize;
pub type UnitId = usize;
pub type SeatId = usize;
pub type OccasionId = usize;
pub type QuestId = usize;
/// A name that facts are about.
pub type Symbol = u32;
/// What a presentation spends: a unit, for one member when it is a `for` beat.
pub type Spender = (UnitId, Option<Text>);

/// Things by name, in the order of their ids.
type Named<T> = IndexMap<Text, T, FxBuildHasher>;

/// Everything about a story that play never changes.
#[derive(Default)]
pub struct Program {
    pub bundle: Bundle,
    pub documents: Vec<Document>,
    pub paths: Named<Path>,
    pub symbols: IndexSet<Text, FxBuildHasher>,
    /// The members of each enum and closed entity kind.
    pub members: FxHashMap<Text, FxHashSet<Text>>,
    pub relations: Named<Relation>,
    /// Each one reads only those before it, and itself.
    pub strata: Vec<Stratum>,
    /// Pairs of relations that may not hold together.
    pub exclusions: Vec<(RelationId, RelationId)>,
    pub units: Named<Unit>,
    pub seats: Vec<Seat>,
    pub seat_of: FxHashMap<Spender, SeatId>,
    /// The units of each `share` key.
    pub shares: Named<Vec<UnitId>>,
    pub occasions: Named<Occasion>,
    pub quests: Named<Quest>,
    /// The quests with a handler or objective for an event or occasion, by its target.
    pub listeners: FxHashMap<(Text, Option<Text>), Vec<QuestId>>,
    pub seasons: Vec<Season>,
    pub clock: Option<Clock>,
    pub terminal: Option<Condition>,
    /// By directive tag, the result fields that the story reads.
    pub bridge_reads: FxHashMap<Text, FxHashSet<Text>>,
    /// Who must look again when something changes.
    pub watchers: FxHashMap<Source, Watchers>,
    /// The `scene.*` paths among the watched.
    pub watched_scene_paths: Vec<PathId>,
    /// Where each plugin call stands.
    call_sites: Vec<Site>,
    /// Everything that some expression, marker or rule reads.
    read: FxHashSet<Source>,
    /// The families whose members are all among them.
    read_families: FxHashSet<Box<str>>,
    /// How many of the watchers are there for a member of a family.
    member_watches: usize,
    /// How many commands the story has.
    pub size: usize,
    sorted_paths: std::sync::OnceLock<Vec<PathId>>,
}

/// Why a bundle cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", printable_line(message))]
pub struct LoadError {
    message: String,
    /// The part at fault and what is wrong with it, for a caller that knows where it was written.
    pub fault: Option<(Part, String)>,
}

impl LoadError {
    fn new(message: String) -> Self {
        Self {
            message,
            fault: None,
        }
    }

    fn at(document: &str, position: Position, problem: &str) -> Self {
        Self::new(format!(
            "{document}: the command at {position} is malformed: {problem}"
        ))
    }

    fn of(self, part: Part, problem: &str) -> Self {
        Self {
            fault: Some((part, problem.to_owned())),
            ..self
        }
    }
}

impl Program {
    pub fn link(bundle: Bundle) -> Result<Self, LoadError> {
        if bundle.artifacts.len() != bundle.index.documents.len() {
            return Err(LoadError::new(
                "the index does not list one document for each artifact".into(),
            ));
        }
        let mut program = Self::default();
        (program.documents).resize_with(bundle.artifacts.len(), Document::default);
        program.declare_paths(&bundle);
        program.declare_relations(&bundle.index)?;
        program.declare_units(&bundle)?;
        program.link_clock(&bundle.index)?;
        program.link_rules(&bundle.index)?;
        program.link_beats(&bundle)?;
        program.link_quests(&bundle)?;
        program.watchers.values_mut().for_each(Watchers::sort);
        program.bundle = bundle;
        program.check_documents()?;
        program.find_bridge_reads();
        Ok(program)
    }

    pub fn command(&self, site: Site) -> Option<&Command> {
        self.bundle
            .artifacts
            .get(site.document)?
            .commands
            .get(site.command)
    }

    pub fn document_path(&self, document: usize) -> &str {
        self.bundle
            .index
            .documents
            .get(document)
            .map_or("", |row| &row.path)
    }

    fn watch(&mut self, source: Source, watcher: Watcher) {
        self.watchers_of(source).add(watcher);
    }

    fn watchers_of(&mut self, source: Source) -> &mut Watchers {
        self.watchers.entry(source).or_insert_with(|| {
            if let Source::Path(path) = source
                && self.paths[path].in_scene
            {
                self.watched_scene_paths.push(path);
            }
            Watchers::default()
        })
    }
}

fn json_size(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

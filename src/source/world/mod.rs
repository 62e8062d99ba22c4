//! What a document can see: its imports, its own declarations and its plugins', merged.

mod kinds;
mod knowledge;
mod state;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
pub use state::{State, typed};

use super::cel::{self, Def, Macros};
use super::declarations::{Cast, ClockDecl, EnumDecl};
use super::header::Declarations;
use super::limits::Budget;
use super::plugin::Capabilities;
use super::problem::{At, Place, Problem, Result, Unplaced, expect_member, unknown};
use super::references::Reference;
use super::yaml::text_of;
use crate::bundle::{
    Artifact, BinaryOp, Cel, EntityKind, Enum, Form, Gate, Map, Season, StateEntry, Text,
};

/// One file's declarations. In a list of layers, a later one overrides an earlier.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub declarations: &'a Declarations,
    pub file: At,
    /// How many imports away the file is, and its path: the order of a kind's members.
    pub rank: (usize, &'a Path),
}

impl<'a> Layer<'a> {
    /// The declarations in a document's own frontmatter.
    pub fn inline(declarations: &'a Declarations, file: At) -> Self {
        Self {
            declarations,
            file,
            rank: (usize::MAX, Path::new("")),
        }
    }

    fn is_inline(&self) -> bool {
        self.rank.0 == usize::MAX
    }
}

/// The merged declarations, shared by all documents with the same imports and plugins.
pub struct World {
    pub plugins: Arc<Capabilities>,
    /// An artifact with nothing but the vocabulary, for each document to start from.
    pub template: Artifact,
    pub enums: Map<EnumDecl>,
    /// The members of each enum and closed kind, since one may have thousands.
    memberships: FxHashMap<Text, FxHashSet<Text>>,
    /// The imported state. A document lays its own on top.
    pub state: Arc<State>,
    /// The slots of `state`, as every artifact shares them.
    pub slots: Arc<[Arc<StateEntry>]>,
    pub defs: Map<Def>,
    /// Those of the defs that a document declares for itself.
    pub inline_defs: Vec<Text>,
    pub cast: Cast,
    /// Why an occasion's gate cannot be lowered here. It matters only to beats that answer it.
    pub broken_gates: Map<Problem>,
    /// The paths that the clock, rules, seasons and `terminal` read, which any document may declare.
    pub references: Vec<Reference>,
}

impl World {
    /// Merges `layers`. `shared` is the world of the same layers without the inline one.
    pub fn new(
        plugins: Arc<Capabilities>,
        layers: &[Layer<'_>],
        shared: Option<&Self>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut world = Self {
            template: Artifact {
                capability_snapshot: plugins.snapshot(),
                ..Artifact::default()
            },
            enums: Map::new(),
            memberships: FxHashMap::default(),
            state: Arc::default(),
            slots: Arc::default(),
            defs: plugins.defs.clone(),
            inline_defs: layers
                .iter()
                .filter(|layer| layer.is_inline())
                .flat_map(|layer| layer.declarations.defs.keys().cloned())
                .collect(),
            cast: Cast::new(),
            broken_gates: Map::new(),
            references: Vec::new(),
            plugins,
        };
        for Layer {
            declarations, file, ..
        } in layers
        {
            world.enums.extend(
                declarations
                    .enums
                    .iter()
                    .map(|(name, declared)| (name.clone(), declared.long())),
            );
            world.defs.extend(
                declarations
                    .defs
                    .iter()
                    .map(|(name, declared)| (name.clone(), declared.def())),
            );
            world.cast.extend(declarations.cast.clone());
            if let Some(ClockDecl(clock)) = &declarations.clock {
                world.template.clock = Some(Arc::new(clock.clone()));
                let paths = clock.slot.iter().chain([&clock.day]);
                world
                    .references
                    .extend(paths.map(|path| Reference::path(path, *file)));
            }
        }
        let listed = |(name, declared): (&Text, &EnumDecl)| Enum {
            name: name.clone(),
            members: declared.members.clone(),
            labels: declared.labels.clone(),
        };
        world.template.enums = world.enums.iter().map(listed).collect();
        world.enums.extend(world.plugins.enums.clone());
        world.cast.extend(world.plugins.cast.clone());
        world.template.entities = kinds::merge(layers, budget)?;
        world.memberships = world.list_memberships();
        world.template.relations = knowledge::relations(layers);
        world.template.seed_facts = knowledge::seed_facts(layers, &world)?;
        knowledge::check_argument_kinds(layers, &world)?;
        let (rules, read) = knowledge::rules(layers, &world, budget)?;
        world.template.rules = rules;
        world.references.extend(read);
        world.declare_state(layers, shared, budget)?;
        world.lower_conditions(layers, budget)?;
        Ok(world)
    }

    fn declare_state(
        &mut self,
        layers: &[Layer<'_>],
        shared: Option<&Self>,
        budget: &Budget,
    ) -> Result<()> {
        let agrees = |shared: &&Self| {
            let same = |name: &Text| {
                shared.kind(name) == self.kind(name)
                    && shared.members(name) == self.members(name)
                    && shared.labels(name) == self.labels(name)
            };
            shared.state.vocabulary.iter().all(same)
        };
        if let Some(shared) = shared.filter(agrees) {
            (self.state, self.slots) = (Arc::clone(&shared.state), Arc::clone(&shared.slots));
            return Ok(());
        }
        let mut state = State::default();
        for layer in layers.iter().filter(|layer| !layer.is_inline()) {
            state.declare(layer, self, budget)?;
        }
        self.slots = state.slots.values().cloned().collect();
        self.state = Arc::new(state);
        Ok(())
    }

    /// Lowers the seasons, the gates and the end of the game.
    fn lower_conditions(&mut self, layers: &[Layer<'_>], budget: &Budget) -> Result<()> {
        let macros = Macros::new(&self.defs, budget);
        let mut seasons = Map::new();
        let mut endings = Vec::new();
        for Layer {
            declarations, file, ..
        } in layers
        {
            for (name, season) in &declarations.seasons {
                let live = season.live();
                let live = macros.lower(&live).near(*file, &live)?;
                Reference::list_paths(&live.expr, *file, &mut self.references);
                seasons.insert(name.clone(), live);
            }
            let (when, persists) = match &declarations.terminal {
                Some(Form::Short(when)) => (text_of(when), false),
                Some(Form::Long(terminal)) => (terminal.when.clone(), terminal.persists),
                None => continue,
            };
            let when = macros.lower(&when).near(*file, "terminal")?;
            Reference::list_paths(&when.expr, *file, &mut self.references);
            endings.push((when, persists));
        }
        let mut gates = Vec::new();
        for (occasion, (when, file)) in &self.plugins.gates {
            match macros.lower(when).near(*file, when) {
                Ok(raised_when) => gates.push(Gate {
                    occasion: occasion.clone(),
                    raised_when,
                }),
                Err(problem) => _ = self.broken_gates.insert(occasion.clone(), problem),
            }
        }
        let outside_run = self
            .plugins
            .occasions
            .iter()
            .filter(|(_, occasion)| occasion.outside_run);
        self.template.outside_run = outside_run.map(|(name, _)| name.clone()).collect();
        self.template.gates = gates.into();
        self.template.seasons = seasons
            .into_iter()
            .map(|(name, live)| Season { name, live })
            .collect();
        self.template.terminal_persists =
            !endings.is_empty() && endings.iter().all(|(_, persists)| *persists);
        self.template.terminal = endings
            .into_iter()
            .map(|(when, _)| when)
            .reduce(either)
            .map(Arc::new);
        Ok(())
    }

    pub fn kind(&self, name: &str) -> Option<&EntityKind> {
        let kinds = &self.template.entities;
        kinds.get(
            kinds
                .binary_search_by(|kind| kind.name.as_str().cmp(name))
                .ok()?,
        )
    }

    /// The members of an enum or a closed kind.
    pub fn members(&self, domain: &str) -> Option<&[Text]> {
        let clock = self.template.clock.as_deref();
        match domain {
            "clock.slot" => Some(&clock?.slots),
            "clock.weekdayLabel" => Some(&clock?.week.as_ref()?.labels),
            _ => (self
                .enums
                .get(domain)
                .map(|declared| declared.members.as_slice()))
            .or_else(|| self.kind(domain)?.members.as_deref()),
        }
    }

    /// Refuses a name outside a closed domain. One that nothing declares takes any name.
    pub fn check_member(&self, domain: &str, name: &str) -> Unplaced<()> {
        if self
            .memberships
            .get(domain)
            .is_some_and(|members| members.contains(name))
        {
            return Ok(());
        }
        self.members(domain)
            .map_or(Ok(()), |members| expect_member(domain, name, members))
    }

    fn unknown_domain(&self, name: &str) -> String {
        let kinds = self.template.entities.iter().map(|kind| &kind.name);
        unknown("enum or entity kind", name, self.enums.keys().chain(kinds))
    }

    fn list_memberships(&self) -> FxHashMap<Text, FxHashSet<Text>> {
        let domains = self
            .template
            .entities
            .iter()
            .map(|kind| &kind.name)
            .chain(self.enums.keys());
        domains
            .filter_map(|name| Some((name.clone(), self.members(name)?.iter().cloned().collect())))
            .collect()
    }

    /// The labels of an enum's or a kind's members.
    pub fn labels(&self, domain: &str) -> Option<&Map<Text>> {
        self.enums
            .get(domain)
            .map(|declared| &declared.labels)
            .or_else(|| Some(&self.kind(domain)?.labels))
    }

    pub fn cast_name(&self, speaker: &str) -> Option<&Text> {
        self.cast.get(speaker)?.as_ref()?.name.as_ref()
    }
}

fn either(left: Cel, right: Cel) -> Cel {
    Cel {
        cel: cel::as_unit(&left.cel) + " || " + &cel::as_unit(&right.cel),
        expr: cel::join(BinaryOp::Or, vec![left.expr, right.expr]),
        authored: None,
    }
}

//! Takes one document through every pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::format_compact;

use super::attrs::Attrs;
use super::beat::members_of;
use super::stream::{self, Item};
use super::{Chapters, Component, Env, Lowerer, check, misplaced, stage};
use crate::bundle::{
    Artifact, CommandKind, DocumentKind, IR_VERSION, Map, Meta, Rename, Section, StateDomain,
    StateTable, Text,
};
use crate::source::cel::Macros;
use crate::source::files::FileId;
use crate::source::header::Header;
use crate::source::limits::Budget;
use crate::source::manifest::Manifest;
use crate::source::problem::{At, Place, Result};
use crate::source::references::Reference;
use crate::source::syntax::{Body, Node, number_lines, parse_body};
use crate::source::world::{Layer, World};

/// A document, with all that it is lowered against.
pub struct Document<'a> {
    pub file: FileId,
    pub text: &'a str,
    /// From the project's root.
    pub path: &'a str,
    pub header: &'a Header,
    pub manifest: &'a Manifest,
    pub chapters: &'a Chapters<'a>,
    pub world: &'a World,
    pub components: &'a Map<&'a Component<'a>>,
    pub budget: &'a Budget,
}

/// A lowered document.
pub struct Lowered {
    pub artifact: Artifact,
    /// Where each command was written.
    pub places: Vec<At>,
    /// The named domains of the paths that the document itself declares.
    pub domains: Vec<(Text, StateDomain)>,
    pub references: Vec<Reference>,
}

impl Document<'_> {
    pub fn start(&self) -> At {
        At::start(self.file)
    }
}

pub fn lower(document: &Document<'_>) -> Result<Lowered> {
    let &Document {
        header,
        manifest,
        world,
        components,
        budget,
        ..
    } = document;
    let body = parse_body(document.file, document.text)?;
    let kind = document.kind(&body)?;
    let mut artifact = Artifact {
        kind,
        lute: IR_VERSION.into(),
        ir_version: IR_VERSION.into(),
        meta: document.meta(kind, &world.plugins)?,
        ..world.template.clone()
    };
    let own_defs = header
        .declarations
        .defs
        .iter()
        .map(|(name, declared)| (name.clone(), declared.def()))
        .collect();
    let macros = Macros {
        own_defs: &own_defs,
        ..Macros::new(&world.defs, budget)
    };
    let env = Env {
        manifest,
        world,
        components,
        macros,
        prefix: "",
        component: None,
        label_scope: "",
        range: None,
        members: None,
        depth: 0,
        in_track: false,
    };
    let mut lowerer = Lowerer::default();
    // With its labels and jumps, a node comes to fewer than two items on average.
    lowerer.items.reserve(2 * count_nodes(&body));
    lowerer.state.declare(
        &Layer::inline(&header.declarations, document.start()),
        world,
        budget,
    )?;
    match kind {
        DocumentKind::Scene => {
            artifact.sections = lowerer.scene(document, body, &mut artifact.meta, &env)?
        }
        _ => lowerer.declarations(document, body, &artifact, &env)?,
    }
    lowerer.resolve_jumps()?;
    let Lowerer {
        items,
        labels,
        state,
        mut edges,
        ..
    } = lowerer;
    let default_anchor = world
        .enums
        .get("anchor")
        .and_then(|anchors| anchors.default.as_ref());
    let items = stage::inject(items, labels, default_anchor, budget).at(document.start())?;
    let places;
    (artifact.commands, places) = stream::address(items, labels);
    edges.sort_by(|a, b| a.node.cmp(&b.node));
    artifact.prereq_edges = edges;
    artifact.state = StateTable::new(
        Arc::clone(&world.slots),
        state.slots.values().cloned().collect(),
    );
    artifact.identity_renames = renames(&artifact, manifest);
    let (requirements, references) =
        check::check(&artifact, &places, document.start(), &state, world)?;
    requirements.apply(&mut artifact);
    Ok(Lowered {
        artifact,
        places,
        domains: state.named_domains().collect(),
        references,
    })
}

impl Lowerer {
    fn scene(
        &mut self,
        document: &Document<'_>,
        mut body: Vec<Node<'_>>,
        meta: &mut Meta,
        env: &Env<'_>,
    ) -> Result<Vec<Section>> {
        let id = meta.id.clone().unwrap_or_default();
        let keys = document.beat_attrs(&id, &env.world.plugins);
        let mut attrs = Attrs::new("scene", document.start(), &keys, env);
        self.after(&mut attrs, &id)?;
        meta.beat = Some(env.beat_header(&mut attrs)?).filter(|beat| !beat.on.is_empty());
        if let Some(key) = keys
            .iter()
            .find(|key| key.name != "after")
            .filter(|_| meta.beat.is_none())
        {
            return Err(key.at.problem(format!(
                "`{}:` needs `on:`, the occasion that the scene answers",
                key.name
            )));
        }
        let members = meta.beat.as_ref().and_then(members_of);
        let env = &Env {
            prefix: &id,
            members: members.as_ref(),
            ..*env
        };
        number_lines(&mut body);
        let (mut sections, mut section) = (Vec::new(), 0);
        for node in body {
            // What stands above the first heading is a section without one.
            if section == 0 || matches!(node.body, Body::Heading(_)) {
                section += 1;
                self.items.push(Item::Section);
            }
            match node.body {
                Body::Heading(None) if node.name.is_empty() => {}
                Body::Heading(id) => sections.push(Section {
                    section,
                    heading: node.name.into(),
                    id: id.map(Text::from),
                }),
                _ => self.node(&node, env)?,
            }
        }
        Ok(sections)
    }

    /// Lowers the quests, or the entries and beats, each in a section of its own.
    fn declarations(
        &mut self,
        document: &Document<'_>,
        body: Vec<Node<'_>>,
        artifact: &Artifact,
        env: &Env<'_>,
    ) -> Result<()> {
        let id = artifact.meta.id.clone().unwrap_or_else(|| document.name());
        let mut entries = 0;
        for mut node in body {
            number_lines(std::slice::from_mut(&mut node));
            self.items.extend([Item::Section, Item::FreshStage]);
            match (artifact.kind, node.tag()) {
                (DocumentKind::Quest, Some("quest")) => self.quest(&node, env)?,
                (DocumentKind::Quest, _) => {
                    return Err(misplaced(
                        &node,
                        "at the top of a quest document",
                        &["quest"],
                    ));
                }
                (_, Some("beat")) => self.beat(&node, &id, env)?,
                (_, Some("entry")) => {
                    entries += 1;
                    self.entry(
                        &node,
                        artifact
                            .meta
                            .series
                            .as_ref()
                            .map(|series| (series, entries)),
                        env,
                    )?;
                }
                _ => {
                    return Err(misplaced(
                        &node,
                        "at the top of a lore document",
                        &["entry", "beat"],
                    ));
                }
            }
        }
        Ok(())
    }
}

fn count_nodes(nodes: &[Node<'_>]) -> usize {
    nodes
        .iter()
        .map(|node| 1 + count_nodes(node.children()))
        .sum()
}

/// The project's renames, with those that follow from renaming one of this artifact's quests.
fn renames(artifact: &Artifact, manifest: &Manifest) -> Vec<Rename> {
    let written = &manifest.identity.renames;
    let mut renames: BTreeMap<_, _> = written.clone().into_iter().collect();
    for (old, new) in written
        .iter()
        .filter_map(|(from, to)| from.strip_prefix("quest:").zip(to.strip_prefix("quest:")))
    {
        for command in artifact.declarations() {
            if let CommandKind::Quest(quest) = &command.kind
                && quest.id == new
            {
                let objectives = quest
                    .objectives
                    .iter()
                    .map(|objective| ("objective:", objective.id.as_str()));
                for (kind, part) in objectives.chain([("state:quest.", "state")]) {
                    renames
                        .entry(format_compact!("{kind}{old}.{part}"))
                        .or_insert_with(|| format_compact!("{kind}{new}.{part}"));
                }
            }
        }
    }
    renames
        .into_iter()
        .map(|(from, to)| Rename { from, to })
        .collect()
}

//! Lowers one document to an artifact.
//!
//! A [`Lowerer`] walks the syntax tree and appends to a stream whose targets are labels.
//! Later passes add implied staging (`stage`), turn labels into positions (`stream`) and
//! check what the commands read (`check`).

mod attrs;
mod beat;
mod bridge_results;
mod call;
mod check;
mod component;
mod directive;
mod document;
mod frontmatter;
mod jumps;
mod line;
mod lore;
mod matching;
mod mentions;
mod menu;
mod pattern;
mod presence;
mod quest;
mod reads;
mod requirements;
mod reward;
mod slots;
mod stage;
mod staging;
mod stream;
mod template;
mod text;
mod timeline;
mod types;

pub use component::Component;
pub use document::{Document, Lowered, lower};
pub use frontmatter::Chapters;

use rustc_hash::FxHashSet;

use super::cel::Macros;
use super::limits::{RECORD_BYTES, deeper};
use super::manifest::Manifest;
use super::problem::{Place, Problem, Result, unknown};
use super::renamed;
use super::syntax::{Body, Node};
use super::world::{State, World};
use crate::bundle::{ForKind, Map, PrereqEdge, Text};

/// What holds at one point of the source.
#[derive(Clone, Copy)]
struct Env<'a> {
    manifest: &'a Manifest,
    world: &'a World,
    components: &'a Map<&'a Component<'a>>,
    macros: Macros<'a>,
    /// What the ids of lines start with.
    prefix: &'a str,
    /// The component being expanded.
    component: Option<&'a str>,
    /// What keeps one expansion's `::label`s apart from another's.
    label_scope: &'a str,
    /// The body that runs on its own around this point.
    range: jumps::RangeId,
    /// What `occasion.target` may be, in a beat that runs for a kind.
    members: Option<&'a ForKind>,
    depth: usize,
    in_track: bool,
}

/// The parts of an artifact, as they are gathered.
#[derive(Default)]
struct Lowerer {
    items: Vec<stream::Item>,
    labels: u32,
    jumps: jumps::Jumps,
    /// The document's own state: declared inline, or implied by its menus, quests and calls.
    state: State,
    /// The identity of each menu so far.
    menus: FxHashSet<Text>,
    /// Each option so far, as `menu.option`.
    options: FxHashSet<Text>,
    edges: Vec<PrereqEdge>,
    timelines: u32,
}

impl Lowerer {
    /// The state that has been declared so far.
    fn slots<'a>(&'a self, world: &'a World) -> slots::Slots<'a> {
        slots::Slots {
            own: &self.state,
            imported: &world.state,
        }
    }

    fn body(&mut self, nodes: &[Node<'_>], env: &Env<'_>) -> Result<()> {
        let Some(first) = nodes.first() else {
            return Ok(());
        };
        let env = &Env {
            depth: deeper(env.depth, "tags and components").at(first.at)?,
            ..*env
        };
        nodes.iter().try_for_each(|node| self.node(node, env))
    }

    fn node(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        if env.component.is_some() {
            let text = if let Body::Line(text) | Body::Statement(text) = node.body {
                text
            } else {
                ""
            };
            let written = text.len()
                + node
                    .attrs
                    .iter()
                    .map(|attr| attr.value.written().len())
                    .sum::<usize>();
            env.macros
                .budget
                .spend(RECORD_BYTES + written + 2 * env.prefix.len())
                .at(node.at)?;
        }
        match (
            node.tag(),
            node.attrs.iter().find(|attr| attr.name == "when"),
        ) {
            (Some("branch" | "hub"), _) => self.menu(node, env),
            (Some("match"), _) => self.matching(node, env),
            (Some("timeline"), _) => self.timeline(node, env),
            (_, Some(guard)) if node.tag().is_none() => self.guarded(node, guard, env),
            _ => self.leaf(node, env),
        }
    }

    /// Lowers a line or directive as if it had no guard.
    fn leaf(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        match node.body {
            Body::Line(text) => self.line(node, text, env),
            Body::Statement(text) => self.statement(node, text, env),
            Body::Directive => self.directive(node, env),
            Body::Heading(_) if env.component.is_some() => Ok(()),
            Body::Heading(_) | Body::Tag(_) => Err(misplaced(
                node,
                "here",
                &["branch", "hub", "match", "timeline"],
            )),
        }
    }
}

const TAGS: [&str; 15] = [
    "branch",
    "hub",
    "choice",
    "return",
    "match",
    "when",
    "otherwise",
    "timeline",
    "track",
    "quest",
    "objective",
    "reward",
    "on",
    "entry",
    "beat",
];

/// The error for a node that cannot stand where it does, where the `allowed` tags can.
fn misplaced(node: &Node<'_>, place: &str, allowed: &[&str]) -> Problem {
    node.at.problem(match node.tag() {
        Some(tag) if !TAGS.contains(&tag) => {
            renamed::complaint(&format!("<{tag}>")).unwrap_or_else(|| unknown("tag", tag, TAGS))
        }
        _ => format!(
            "{} cannot stand {place}; expected `<{}>`",
            node.describe(),
            allowed.join(">`, `<")
        ),
    })
}

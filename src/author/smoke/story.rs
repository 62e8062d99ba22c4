//! A story with all that is worked out once for exploring it.

use std::sync::OnceLock;

use super::Subject;
use super::endings::Endings;
use super::marks::Marks;
use super::values::Values;
use crate::bundle::{Bundle, CommandKind};
use crate::player::flow::Flow;
use crate::runtime::{Runtime, Site};

/// How many raises to look into, quests to judge or facts to derive from take about as long as a step.
const RAISES_PER_STEP: usize = 3;
const QUESTS_PER_STEP: usize = 12;
const FACTS_PER_STEP: usize = 16;

pub(super) struct Story<'a> {
    pub subject: Subject<'a>,
    pub runtime: &'a Runtime,
    pub flow: Flow,
    pub marks: Marks<'a>,
    pub endings: Endings,
    /// The work that a changed fact counts as.
    pub fact_work: u64,
    /// The work that coming to an idle counts as.
    pub idle_work: u64,
    values: OnceLock<Values>,
}

impl<'a> Story<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let runtime = subject.runtime;
        runtime.link_every_document();
        let flow = Flow::new(runtime, subject.bindings);
        let index = &runtime.bundle().index;
        let derived_from = if index.rules.is_empty() {
            0
        } else {
            index.seed_facts.len()
        };
        let quests =
            commands(runtime.bundle()).filter(|(_, kind)| matches!(kind, CommandKind::Quest(_)));
        Self {
            subject,
            runtime,
            marks: Marks::new(runtime.bundle()),
            endings: Endings::new(runtime, subject.bindings, &flow),
            fact_work: (derived_from / FACTS_PER_STEP) as u64,
            idle_work: (flow.raise_count() / RAISES_PER_STEP + quests.count() / QUESTS_PER_STEP)
                as u64,
            values: OnceLock::new(),
            flow,
        }
    }

    pub fn bundle(&self) -> &'a Bundle {
        self.runtime.bundle()
    }

    pub fn command(&self, site: Site) -> Option<&'a CommandKind> {
        Some(&self.runtime.command(site)?.kind)
    }

    pub fn values(&self) -> &Values {
        self.values.get_or_init(|| Values::new(self.bundle()))
    }
}

/// Every command of a bundle, in order.
pub(super) fn commands(bundle: &Bundle) -> impl Iterator<Item = (Site, &CommandKind)> {
    bundle
        .artifacts
        .iter()
        .enumerate()
        .flat_map(|(document, artifact)| {
            let commands = artifact.commands.iter().enumerate();
            commands.map(move |(command, written)| (Site { document, command }, &written.kind))
        })
}

//! Lists the scenes, quests and seasons that a document names, for the project to resolve.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::reads::{Read, Reads};
use crate::bundle::{Artifact, CommandKind, Expr, Once, Prereq, Tier};
use crate::source::problem::At;
use crate::source::references::{Reference, Referent};

/// Each name, with the place where it first stands.
#[derive(Default)]
pub struct Mentions<'a>(IndexMap<(Referent, &'a str), At, FxBuildHasher>);

impl<'a> Mentions<'a> {
    /// Starts with what the frontmatter and the prerequisites name.
    pub fn new(artifact: &'a Artifact, start: At) -> Self {
        let mut mentions = Self::default();
        mentions.period(artifact.meta.beat.as_ref().map(|beat| &beat.once), start);
        for formula in artifact.prereq_edges.iter().flat_map(|edge| &edge.formula) {
            mentions.prerequisite(formula, start);
        }
        mentions
    }

    fn add(&mut self, to: Referent, name: &'a str, at: At) {
        self.0.entry((to, name)).or_insert(at);
    }

    fn period(&mut self, once: Option<&'a Once>, at: At) {
        match once {
            Some(Once::Season(name)) => self.add(Referent::Season, name, at),
            Some(Once::Day) => self.add(Referent::Time, "day", at),
            Some(Once::Slot) => self.add(Referent::Time, "slot", at),
            Some(Once::Week) => self.add(Referent::Time, "week", at),
            _ => {}
        }
    }

    fn prerequisite(&mut self, formula: &'a Prereq, at: At) {
        match formula {
            Prereq::Visited(id) => self.add(Referent::Scene, id, at),
            Prereq::Completed(id) | Prereq::Active(id) => self.add(Referent::Quest, id, at),
            Prereq::And(left, right) | Prereq::Or(left, right) => {
                self.prerequisite(left, at);
                self.prerequisite(right, at);
            }
        }
    }

    pub fn reads(&mut self, reads: &Reads<'a>, at: At) {
        for read in &reads.0 {
            if let Read::Node(Expr::Call(name, args)) = read
                && let ("visited", [Expr::String(id)]) = (name.as_str(), &**args)
            {
                self.add(Referent::Scene, id, at);
            } else if let Some((id, "state" | "failedBy" | "activatedAt")) = read
                .path()
                .and_then(|path| path.strip_prefix("quest.")?.split_once('.'))
            {
                self.add(Referent::Quest, id, at);
            }
        }
    }

    pub fn command(&mut self, kind: &'a CommandKind, at: At) {
        match kind {
            CommandKind::Accept(accept) => self.add(Referent::Quest, &accept.quest, at),
            CommandKind::Beat(beat) => self.period(Some(&beat.once), at),
            CommandKind::Entry(entry) => self.period(entry.once.as_ref(), at),
            CommandKind::Quest(quest) => {
                if let Some(Tier::Season(name)) = &quest.tier {
                    self.add(Referent::Season, name, at);
                }
                for id in quest.all_rewards().flat_map(|reward| &reward.accepts) {
                    self.add(Referent::Quest, id, at);
                }
            }
            _ => {}
        }
    }

    pub fn into_references(self) -> Vec<Reference> {
        self.0
            .into_iter()
            .map(|((to, name), at)| Reference {
                to,
                name: name.into(),
                at,
            })
            .collect()
    }
}

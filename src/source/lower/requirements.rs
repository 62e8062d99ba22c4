//! Works out an artifact's `requiredSemantics` and `celEnv`.

use std::collections::BTreeSet;

use super::reads::{Read, Reads};
use crate::bundle::{
    Artifact, CelEnv, CelFunction, CelOverload, CelVariable, Command, CommandKind, Expr, Family,
    Quest, Semantic, Text, Tier,
};

/// Each host function: its name, parameters, result and semantics.
const FUNCTIONS: [(&str, &[&str], &str, Semantic); 6] = [
    ("count", &["string", "list(dyn)"], "int", Semantic::Facts),
    (
        "countDistinct",
        &["string", "list(dyn)", "int"],
        "int",
        Semantic::Facts,
    ),
    ("holds", &["string", "list(dyn)"], "bool", Semantic::Facts),
    ("now", &[], "int", Semantic::Temporal),
    (
        "validAt",
        &["string", "list(dyn)", "int"],
        "bool",
        Semantic::Temporal,
    ),
    ("visited", &["string"], "bool", Semantic::Core),
];

/// What an artifact asks of an engine.
#[derive(Default)]
pub struct Requirements {
    semantics: BTreeSet<Semantic>,
    roots: BTreeSet<Text>,
    functions: BTreeSet<Text>,
}

impl Requirements {
    fn need(&mut self, semantic: Semantic, needed: bool) {
        if needed {
            self.semantics.insert(semantic);
        }
    }

    pub fn reads(&mut self, reads: &Reads<'_>) {
        for read in &reads.0 {
            match read {
                Read::Node(Expr::Path(path) | Expr::Has(path)) => {
                    let root = path.split('.').next().unwrap_or_default();
                    self.need(Semantic::Quests, root == "quest");
                    self.need(Semantic::Lore, root == "entry");
                    self.need(Semantic::Seasons, root == "prev");
                    self.roots.insert(root.into());
                }
                Read::Node(Expr::Call(name, _)) => _ = self.functions.insert(name.clone()),
                _ => {}
            }
        }
    }

    pub fn command(&mut self, command: &Command) {
        self.need(Semantic::Staging, command.kind.family() == Family::Staging);
        match &command.kind {
            CommandKind::Jump(jump) => {
                self.need(Semantic::BoundedJump, jump.max.is_some());
                self.need(Semantic::HubLeave, jump.leaves.is_some());
            }
            CommandKind::Barrier(_) => self.need(Semantic::Timeline, true),
            CommandKind::Accept(_) => self.need(Semantic::Quests, true),
            CommandKind::Quest(quest) => self.quest(quest),
            CommandKind::Beat(_) => {
                self.semantics
                    .extend([Semantic::Lore, Semantic::Selection, Semantic::Cadence])
            }
            CommandKind::Entry(entry) => {
                self.need(Semantic::Lore, true);
                self.need(Semantic::Selection, entry.on.is_some());
                self.need(
                    Semantic::Cadence,
                    entry.once.is_some() || entry.spent_by.is_some(),
                );
            }
            _ => {}
        }
    }

    fn quest(&mut self, quest: &Quest) {
        self.need(Semantic::Quests, true);
        self.need(
            Semantic::Seasons,
            quest.rearm.is_some() || matches!(quest.tier, Some(Tier::Season(_))),
        );
        for reward in quest.all_rewards() {
            self.need(Semantic::Rewards, true);
            self.need(
                Semantic::RewardEffects,
                reward.asserts.len() + reward.retracts.len() + reward.accepts.len() > 0,
            );
        }
    }

    /// Adds what the artifact's envelope needs, and writes it all there.
    pub fn apply(mut self, artifact: &mut Artifact) {
        let mut reads = Reads::default();
        reads.conditions(
            artifact
                .gates
                .iter()
                .map(|gate| &gate.raised_when)
                .chain(artifact.terminal.as_deref()),
        );
        reads.conditions(artifact.seasons.iter().map(|season| &season.live));
        self.reads(&reads);
        self.need(Semantic::Core, true);
        self.need(Semantic::Renames, !artifact.identity_renames.is_empty());
        self.need(
            Semantic::Facts,
            !artifact.entities.is_empty() || !artifact.relations.is_empty(),
        );
        self.need(
            Semantic::Rules,
            !artifact.rules.is_empty() || artifact.relations.iter().any(|relation| relation.derive),
        );
        self.need(Semantic::Clock, artifact.clock.is_some());
        self.need(Semantic::Seasons, !artifact.seasons.is_empty());
        self.need(
            Semantic::Gates,
            !artifact.gates.is_empty()
                || artifact.terminal.is_some()
                || !artifact.outside_run.is_empty(),
        );
        self.need(Semantic::Cadence, artifact.meta.beat.is_some());
        self.need(
            Semantic::Selection,
            artifact.meta.beat.is_some()
                || artifact
                    .prereq_edges
                    .iter()
                    .any(|edge| edge.after.is_some()),
        );
        let mut functions = Vec::new();
        for (name, params, result, semantic) in FUNCTIONS
            .into_iter()
            .filter(|(name, ..)| self.functions.contains(*name))
        {
            self.semantics.insert(semantic);
            let overload = CelOverload {
                params: params.iter().map(|&param| param.into()).collect(),
                result: result.into(),
            };
            functions.push(CelFunction {
                name: name.into(),
                overloads: vec![overload],
            });
        }
        let variables = self
            .roots
            .into_iter()
            .map(|name| CelVariable {
                name,
                ty: "map(string, dyn)".into(),
            })
            .collect();
        artifact.cel_env = CelEnv {
            variables,
            functions,
        };
        artifact.required_semantics = self
            .semantics
            .into_iter()
            .map(|semantic| semantic.id().into())
            .collect();
    }
}

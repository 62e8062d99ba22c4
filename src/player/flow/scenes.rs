//! Scenes that answer no occasion. An engine starts those by their ids; here they are read in order.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::offer::{Effect, Offer, OfferKind};
use super::prospect::{Prospect, Rarity};
use crate::bundle::{Bundle, DocumentKind, Prereq, Text};
use crate::runtime::{Input, Runtime, State};

/// Their ids: by `after`, then by season and episode, then by file name.
#[derive(Debug)]
pub(super) struct LooseScenes(Vec<Text>);

impl LooseScenes {
    pub(super) fn of(bundle: &Bundle) -> Self {
        let documents = bundle.documents().filter(|(document, artifact)| {
            document.kind == DocumentKind::Scene && artifact.meta.beat.is_none()
        });
        let mut documents: Vec<_> = documents.collect();
        documents.sort_by_cached_key(|(document, artifact)| {
            (
                artifact.meta.season,
                artifact.meta.episode,
                natural_order(&document.path),
            )
        });
        let ids: Vec<_> = documents
            .iter()
            .map(|(document, _)| document.key.as_str())
            .collect();
        Self(
            in_after_order(bundle, &ids)
                .into_iter()
                .map(Text::from)
                .collect(),
        )
    }

    /// The first one that this run has not shown and whose `after` holds.
    pub(super) fn next(&self, runtime: &Runtime, state: &State) -> Option<Prospect> {
        let is_next = |scene: &&Text| {
            runtime
                .progress(state, scene)
                .is_some_and(|progress| progress.unlocked && !progress.this_run)
        };
        let effect = Effect::send(Input::PresentScene {
            scene: self.0.iter().find(is_next)?.clone(),
        });
        Some(Prospect {
            offer: Offer::new("Continue", OfferKind::Continue, effect),
            rarity: Rarity::OneTime,
        })
    }
}

/// A key that sorts `part2` before `part10`.
fn natural_order(path: &str) -> Vec<(usize, &[u8])> {
    let runs = path
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (run.len(), run)).collect()
}

/// `ids` with each moved behind those that its `after` names. A later run needs this, since
/// `visited` outlasts a run and so every `after` already holds.
fn in_after_order<'a>(bundle: &Bundle, ids: &[&'a str]) -> Vec<&'a str> {
    let rank: FxHashMap<_, _> = ids.iter().copied().zip(0..).collect();
    let mut followers = FxHashMap::<usize, Vec<usize>>::default();
    let mut waiting = FxHashMap::<usize, usize>::default();
    for edge in &bundle.index.prereq_edges {
        let (Some(&scene), Some(formula)) = (rank.get(edge.node.as_str()), &edge.formula) else {
            continue;
        };
        for &before in visited_in(formula)
            .into_iter()
            .filter_map(|id| rank.get(id))
        {
            followers.entry(before).or_default().push(scene);
            *waiting.entry(scene).or_default() += 1;
        }
    }
    let mut ready: BTreeSet<_> = (0..ids.len())
        .filter(|scene| !waiting.contains_key(scene))
        .collect();
    let mut order = Vec::with_capacity(ids.len());
    while let Some(scene) = ready.pop_first() {
        order.push(scene);
        for follower in followers.remove(&scene).unwrap_or_default() {
            let count = waiting.entry(follower).or_insert(1);
            *count -= 1;
            if *count == 0 {
                ready.insert(follower);
            }
        }
    }
    // What is left waits in a circle, which an `||` may still open.
    order.extend((0..ids.len()).filter(|scene| waiting.get(scene).is_some_and(|count| *count > 0)));
    order
        .into_iter()
        .filter_map(|scene| ids.get(scene).copied())
        .collect()
}

/// The scenes and beats that a formula names.
pub(crate) fn visited_in(formula: &Prereq) -> Vec<&str> {
    let (mut pending, mut visited) = (vec![formula], Vec::new());
    while let Some(formula) = pending.pop() {
        match formula {
            Prereq::Visited(id) => visited.push(id.as_str()),
            Prereq::And(left, right) | Prereq::Or(left, right) => {
                pending.extend([&**left, &**right])
            }
            Prereq::Completed(_) | Prereq::Active(_) => {}
        }
    }
    visited
}

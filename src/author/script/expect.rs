//! The keys of `expect`: where each belongs, and what judges it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Subject;
use super::format::StateValues;
use super::needle::Needle;
use super::problem::{list, miss};
use super::walk::{End, Stop, Walk};
use super::world::{ClockKeys, World};
use crate::bundle::{Map, Text};
use crate::runtime::{Observation, QuestStatus, RejectCode};

/// The name that `winner` and `pick` give to no beat.
pub const NOTHING: &str = "none";

/// The keys that judge the world, wherever they are written.
pub const WORLD_KEYS: &[&str] = &["quests", "state", "facts", "notFacts", "clock"];
/// The keys that judge a raise.
pub const SELECTION_KEYS: &[&str] = &["winner", "offered", "notOffered", "presented"];
/// The keys that judge a whole script or scenario test.
pub const END_KEYS: &[&str] = &["end", "transcriptContains", "transcriptLacks"];

/// An `expect` of a step, a script or a scenario test.
#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    pub winner: Option<Text>,
    pub offered: Option<Vec<Text>>,
    pub not_offered: Option<Vec<Text>>,
    pub presented: Option<Presented>,
    pub refused: Option<RejectCode>,
    pub options: Option<Map<BTreeSet<Text>>>,
    pub quests: Option<IndexMap<Text, QuestStatus>>,
    pub state: Option<StateValues>,
    pub facts: Option<Vec<Text>>,
    pub not_facts: Option<Vec<Text>>,
    pub clock: Option<ClockKeys>,
    pub end: Option<End>,
    pub transcript_contains: Option<Vec<Needle>>,
    pub transcript_lacks: Option<Vec<Needle>>,
    pub accepts: Option<BTreeSet<Text>>,
    /// Read by scenario tests, since YAML makes a boolean of the key in `{ false: once }`.
    pub eligible: Option<serde_yaml::Value>,
}

/// The value of `presented`.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "`presented` is a list of beats, or such a list for each occasion"
)]
pub enum Presented {
    All(Vec<Text>),
    ByOccasion(Map<Vec<Text>>),
}

impl Expect {
    /// The keys that are given.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        given([
            ("winner", self.winner.is_some()),
            ("offered", self.offered.is_some()),
            ("notOffered", self.not_offered.is_some()),
            ("presented", self.presented.is_some()),
            ("refused", self.refused.is_some()),
            ("options", self.options.is_some()),
            ("quests", self.quests.is_some()),
            ("state", self.state.is_some()),
            ("facts", self.facts.is_some()),
            ("notFacts", self.not_facts.is_some()),
            ("clock", self.clock.is_some()),
            ("end", self.end.is_some()),
            ("transcriptContains", self.transcript_contains.is_some()),
            ("transcriptLacks", self.transcript_lacks.is_some()),
            ("accepts", self.accepts.is_some()),
            ("eligible", self.eligible.is_some()),
        ])
    }

    /// Checks that only `allowed` keys are given and that they name what the story has,
    /// and puts each beat under its own id.
    pub fn resolve(
        &mut self,
        subject: &Subject,
        place: &str,
        allowed: &[&[&str]],
    ) -> Result<(), String> {
        let allowed = allowed.concat();
        if let Some(key) = self.keys().find(|key| !allowed.contains(key)) {
            return Err(format!(
                "`expect.{key}` does not belong {place}, which may expect {}",
                allowed.join(", ")
            ));
        }
        let presented: Vec<_> = match &mut self.presented {
            None => Vec::new(),
            Some(Presented::All(names)) => names.iter_mut().collect(),
            Some(Presented::ByOccasion(lists)) => lists.values_mut().flatten().collect(),
        };
        let winner = self.winner.iter_mut().filter(|name| **name != NOTHING);
        let offered = self
            .offered
            .iter_mut()
            .chain(&mut self.not_offered)
            .flatten();
        for name in winner.chain(offered).chain(presented) {
            *name = subject
                .presentation_name(name)
                .map_err(|why| format!("`expect`: {why}"))?;
        }
        let mut needles = self
            .transcript_contains
            .iter()
            .chain(&self.transcript_lacks)
            .flatten();
        needles.try_for_each(|needle| needle.check(subject.runtime.bundle()))
    }

    /// Whether a walk was not meant to stop like this. Its other misses would only follow from that.
    pub fn is_surprised_by(&self, stop: &Stop) -> bool {
        self.end != Some(stop.end)
    }

    /// The misses of a top-level `expect`.
    pub fn judge_end(&self, walk: &Walk, stop: Option<&Stop>) -> Vec<String> {
        let end = walk.end(stop);
        let mut misses = Vec::from_iter(
            self.end
                .filter(|expected| *expected != end)
                .map(|expected| miss("end", expected, end)),
        );
        if !stop.is_some_and(|stop| self.is_surprised_by(stop)) {
            misses.extend(self.judge(walk));
        }
        misses
    }

    /// How much the runtime has to tell of its raises for this to be judged.
    pub fn observation(&self) -> Observation {
        if self.offered.is_some() || self.not_offered.is_some() {
            Observation::Offers
        } else {
            Observation::Raises
        }
    }

    /// The misses among every key but `refused`, `end` and `eligible`.
    pub fn judge(&self, walk: &Walk) -> Vec<String> {
        let mut misses = Vec::new();
        walk.selections.judge(self, &mut misses);
        for (menu, expected) in self.options.iter().flatten() {
            let got = walk.options.get(menu);
            if got != Some(expected) {
                let got = got.map_or("no such menu".to_owned(), list);
                misses.push(miss(format_args!("options {menu}"), list(expected), got));
            }
        }
        if let Some(expected) = self
            .accepts
            .as_ref()
            .filter(|expected| !expected.iter().eq(walk.accepted.keys()))
        {
            misses.push(miss("accepts", list(expected), list(walk.accepted.keys())));
        }
        if self.keys().any(|key| WORLD_KEYS.contains(&key)) {
            misses.extend(World::of(walk).judge(self));
        }
        misses.extend(walk.transcript.judge(self));
        misses
    }
}

/// The names whose flag is set.
pub fn given<const N: usize>(
    keys: [(&'static str, bool); N],
) -> impl Iterator<Item = &'static str> {
    keys.into_iter()
        .filter_map(|(key, is_given)| is_given.then_some(key))
}

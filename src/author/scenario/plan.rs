//! The keys of a scenario test, and what they ask for in the story.

use std::path::Path;

use serde::Deserialize;

use super::document::Document;
use super::eligible::Wanted;
use crate::author::script::Subject;
use crate::author::script::answers::{Bridges, Decisions, Given};
use crate::author::script::expect::{END_KEYS, Expect, WORLD_KEYS};
use crate::author::script::format::{ScriptKeys, StateValues};
use crate::author::script::subject::Part;
use crate::author::why::MEMBER_PATH;
use crate::bundle::{BeatKind, Map, Text};
use crate::runtime::{ByTier, Input, QuestStatus, Scalar, Seed, StateWrite, Trace};

/// A `*.test.yaml` file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TestKeys {
    file: String,
    beat: Option<Text>,
    entry: Option<Text>,
    entries: Option<Vec<Text>>,
    state: Option<StateValues>,
    facts: Option<Vec<Text>>,
    derive: Option<bool>,
    visited: Option<Vec<Text>>,
    quests: Option<Map<QuestStatus>>,
    entries_read: Option<ByTier>,
    choose: Option<Decisions>,
    bridges: Option<Bridges>,
    events: Option<Vec<Text>>,
    occasions: Option<Vec<Text>>,
    accepts: Option<Vec<Text>>,
    expect: Option<Expect>,
}

impl TestKeys {
    /// Checks the test's shape, and reads its `eligible`.
    pub fn resolve_expect(&mut self, subject: &Subject) -> Result<Wanted, String> {
        if self.beat.is_some() && (self.entry.is_some() || self.entries.is_some()) {
            return Err("a test takes `beat` or entries, not both".to_owned());
        }
        let expect = self.expect.get_or_insert_default();
        expect.resolve(
            subject,
            "in a scenario test",
            &[END_KEYS, WORLD_KEYS, &["options", "accepts", "eligible"]],
        )?;
        Wanted::read(expect.eligible.as_ref())
    }
}

/// A scenario test whose every name the story has.
pub struct Plan<'a> {
    pub seed: Seed,
    pub trace: Trace,
    pub given: Given,
    /// What to present, in order.
    pub parts: Vec<Part<'a>>,
    /// The member that those are presented for.
    pub member: Option<Text>,
    /// The events and occasions to raise afterwards.
    pub raises: Vec<Input>,
    pub expect: Expect,
    /// The status expected of each quest that the document accepts and another declares.
    pub foreign_quests: Vec<(Text, QuestStatus)>,
    pub wanted: Wanted,
}

impl<'a> Plan<'a> {
    pub fn new(
        keys: TestKeys,
        wanted: Wanted,
        folder: &Path,
        subject: &'a Subject<'a>,
    ) -> Result<Self, String> {
        let document = Document::find(&keys.file, folder, subject)?;
        let wanted = wanted.resolve(|name| Ok(document.part(name)?.id.clone()))?;
        let entries = keys
            .entry
            .into_iter()
            .chain(keys.entries.into_iter().flatten());
        let named = entries
            .map(|name| (name, BeatKind::Entry))
            .chain(keys.beat.map(|name| (name, BeatKind::Bundle)));
        let parts = document.parts(named, &wanted)?;
        let given = Given {
            choose: keys.choose.unwrap_or_default(),
            bridges: keys.bridges.unwrap_or_default(),
            timeout: false,
        };
        document.check_decisions(&given.choose)?;
        subject.check_bridges(&given.bridges)?;
        let mut expect = keys.expect.unwrap_or_default();
        let foreign_quests = document.foreign_quests(&mut expect)?;
        let TestKeys {
            state,
            facts,
            derive,
            visited,
            quests,
            entries_read,
            ..
        } = keys;
        let script = ScriptKeys {
            state,
            facts,
            derive,
            visited,
            quests,
            entries_read,
            ..ScriptKeys::default()
        };
        let mut seed = subject.resolve_seed(script.seed())?;
        let occasions = keys.occasions.unwrap_or_default();
        let member = bind_member(&mut seed, &parts, &occasions);
        let events = keys
            .events
            .into_iter()
            .flatten()
            .map(|name| Input::WorldEvent { name });
        let raises = events.chain(occasions.iter().map(|raise| match raise.split_once('@') {
            Some((occasion, target)) => Input::raise(occasion, Some(target)),
            None => Input::raise(raise, None),
        }));
        let trace = Trace {
            document: document.index,
            accepts: keys.accepts.unwrap_or_default(),
            ..Trace::default()
        };
        Ok(Self {
            seed,
            trace,
            given,
            parts,
            member,
            raises: raises.collect(),
            expect,
            foreign_quests,
            wanted,
        })
    }
}

/// The seeded member, else the one that a kind beat's occasion is raised for, which it seeds.
fn bind_member(seed: &mut Seed, parts: &[Part], occasions: &[Text]) -> Option<Text> {
    if let Some(write) = seed.state.iter().find(|write| write.path == MEMBER_PATH) {
        return write.value.as_ref()?.as_str().map(Text::from);
    }
    let member = parts.iter().filter_map(|part| part.beat).find_map(|beat| {
        let start = format!("{}@{}.", beat.on, beat.target_kind.as_ref()?.prefix);
        occasions
            .iter()
            .find_map(|raise| raise.strip_prefix(&start))
    })?;
    seed.state
        .push(StateWrite::set(MEMBER_PATH, Scalar::Text(member.into())));
    Some(member.into())
}

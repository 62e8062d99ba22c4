//! The document that a scenario test walks, and the names that the test may use in it.

use std::path::Path;

use super::eligible::Wanted;
use crate::author::script::Subject;
use crate::author::script::answers::Decisions;
use crate::author::script::expect::Expect;
use crate::author::script::problem::list;
use crate::author::script::subject::Part;
use crate::bundle::{Artifact, BeatKind, ChoiceOption, CommandKind, DocumentKind, Map, Text};
use crate::intake::did_you_mean;
use crate::runtime::QuestStatus;

/// The document under test.
pub struct Document<'a> {
    subject: &'a Subject<'a>,
    pub index: usize,
    artifact: &'a Artifact,
}

impl<'a> Document<'a> {
    pub fn find(file: &str, folder: &Path, subject: &'a Subject<'a>) -> Result<Self, String> {
        let path = folder.join(file);
        if !path.exists() {
            return Err(format!("`file: {file}` does not exist"));
        }
        let (index, artifact) = subject.document(&path).ok_or_else(|| {
            format!("`file: {file}` is no scene, quest or lore document of this story")
        })?;
        Ok(Self {
            subject,
            index,
            artifact,
        })
    }

    /// One of its scenes, beats or entries. A beat may go by its bare id.
    pub fn part(&self, name: &str) -> Result<Part<'a>, String> {
        let qualified = format!(
            "{}.{name}",
            self.artifact.meta.id.as_deref().unwrap_or_default()
        );
        let part = self
            .subject
            .part(&qualified)
            .or_else(|_| self.subject.part(name))?;
        (part.document == self.index)
            .then_some(part)
            .ok_or_else(|| format!("`{name}` is in another document"))
    }

    /// What a test presents: its scene, or the entries or the beat that it names.
    pub fn parts(
        &self,
        named: impl Iterator<Item = (Text, BeatKind)>,
        wanted: &Wanted,
    ) -> Result<Vec<Part<'a>>, String> {
        let parts = named.map(|(name, kind)| match self.part(&name)? {
            part if part.kind == kind => Ok(part),
            _ => Err(format!(
                "`{name}` is under the wrong key: `entry` presents an <entry>, and `beat` a <beat>"
            )),
        });
        let parts: Vec<_> = parts.collect::<Result<_, _>>()?;
        match (self.artifact.kind, &self.artifact.meta.id) {
            (DocumentKind::Scene, Some(id)) => Ok(vec![self.subject.part(id)?]),
            (DocumentKind::Lore, _) if parts.is_empty() && !matches!(wanted, Wanted::Each(_)) => {
                Err("a test of a lore document needs `entry`, `entries`, `beat` or `expect.eligible` by id".to_owned())
            }
            _ => Ok(parts),
        }
    }

    /// A misspelt decision would leave its menu to be answered by default.
    pub fn check_decisions(&self, decisions: &Decisions) -> Result<(), String> {
        let mut menus = Map::<Vec<&ChoiceOption>>::new();
        for command in &self.artifact.commands {
            match &command.kind {
                CommandKind::Choice(branch) => menus
                    .entry(branch.branch_id.clone())
                    .or_default()
                    .extend(&branch.options),
                CommandKind::Hub(hub) => menus
                    .entry(hub.id.clone())
                    .or_default()
                    .extend(&hub.options),
                _ => {}
            }
        }
        for (id, decision) in decisions {
            let hint = || did_you_mean(id, menus.keys().map(Text::as_str));
            let options = menus.get(id).ok_or_else(|| {
                format!(
                    "`choose`: the document has no branch or hub `{id}`{}",
                    hint()
                )
            })?;
            let ids = || options.iter().map(|option| &option.id);
            if let Some(option) = decision
                .options()
                .find(|option| !ids().any(|id| id == *option))
            {
                return Err(format!(
                    "`choose.{id}`: `{option}` is not one of its options, {}",
                    list(ids())
                ));
            }
        }
        Ok(())
    }

    /// Takes the quests of other documents out of `expect`. Those do not move, so only an accept can tell on them.
    pub fn foreign_quests(&self, expect: &mut Expect) -> Result<Vec<(Text, QuestStatus)>, String> {
        let kinds = || self.artifact.commands.iter().map(|command| &command.kind);
        let declares = |id: &Text| {
            kinds().any(|kind| matches!(kind, CommandKind::Quest(quest) if quest.id == *id))
        };
        let accepts = |id: &Text| {
            kinds().any(|kind| matches!(kind, CommandKind::Accept(accept) if accept.quest == *id))
        };
        let quests = expect
            .quests
            .iter_mut()
            .flat_map(|quests| quests.extract_if(.., |id, _| !declares(id)));
        let foreign: Vec<_> = quests.collect();
        match foreign.iter().find(|(id, _)| !accepts(id)) {
            Some((id, _)) => Err(format!(
                "`expect.quests`: the document neither declares nor accepts a quest `{id}`"
            )),
            None => Ok(foreign),
        }
    }
}

//! Quests that the reader takes up outside the story, as from a notice board.

use std::collections::BTreeMap;

use super::offer::{Effect, Offer, OfferKind};
use super::prospect::{Prospect, Rarity};
use super::survey::Survey;
use crate::bundle::{Quest, Text};
use crate::player::humanise;
use crate::runtime::{Input, QuestStatus, Runtime, State, Writes};

/// A quest with `accept="external"`.
#[derive(Debug)]
pub(super) struct Errand {
    quest: Text,
    /// The quest that must be active first.
    parent: Option<Text>,
    offer: Offer,
}

impl Errand {
    pub(super) fn prospect(&self, runtime: &Runtime, state: &State) -> Option<Prospect> {
        let is = |quest: &Text, status| runtime.quest_status(state, quest) == Some(status);
        let open = is(&self.quest, QuestStatus::Unset)
            && self
                .parent
                .as_ref()
                .is_none_or(|parent| is(parent, QuestStatus::Active));
        // Never pressed on the reader, and no reason to keep them from ending the story.
        open.then(|| Prospect {
            offer: self.offer.clone(),
            rarity: Rarity::Repeatable,
        })
    }
}

pub(super) fn of(survey: &Survey) -> Vec<Errand> {
    let children = survey.quests.iter().flat_map(|parent| {
        parent
            .objectives
            .iter()
            .filter_map(|objective| Some((objective.quest.as_ref()?, &parent.id)))
    });
    let parents: BTreeMap<_, _> = children.collect();
    let errand = |quest: &&Quest| {
        let title = quest
            .title
            .as_ref()
            .map_or_else(|| humanise(&quest.id), ToString::to_string);
        let writes = Writes {
            accept: vec![quest.id.clone()],
            ..Writes::default()
        };
        Errand {
            quest: quest.id.clone(),
            parent: parents.get(&quest.id).copied().cloned(),
            offer: Offer::new(
                &format!("Accept: {title}"),
                OfferKind::Quest,
                Effect::send(Input::HostWrite { writes }),
            ),
        }
    };
    survey
        .quests
        .iter()
        .filter(|quest| quest.accept.is_some())
        .map(errand)
        .collect()
}

//! What a playthrough waits for, and the moves that answer it.

use std::sync::Arc;

use itertools::Itertools;

use crate::player::flow::{Ask, Effect, Offer, OfferKind};
use crate::player::form::Answers;
use crate::runtime::{Await, BridgeCall, Input, Menu, OptionVerdict, Site, Writes};

/// Where a playthrough stands.
#[derive(Clone, Copy)]
pub(super) enum Turn<'a> {
    Choice(Site, &'a Menu),
    Bridge(Site, &'a BridgeCall),
    /// The flow's menu.
    Idle(&'a [Offer]),
    /// The run has ended, and another can follow.
    BetweenRuns,
    /// Nothing can follow.
    Over,
}

/// Something that a reader does. It names what it answers, so it can be tried at another turn.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Move {
    Choose(Site, usize),
    TimeOut(Site),
    Answer(Site, Arc<Answers>),
    Send(Arc<[Input]>),
    Fill(Arc<Ask>, Arc<Answers>),
    EndTheStory,
    NewRun,
}

impl Move {
    /// The move that takes an offer which asks nothing further.
    pub fn taking(offer: &Offer) -> Option<Self> {
        match &offer.effect {
            Effect::Send(inputs) => Some(Self::Send(inputs.clone())),
            Effect::End => Some(Self::EndTheStory),
            Effect::Ask(_) | Effect::Menu(_) => None,
        }
    }

    /// The input for a move that answers the menu or bridge call which is `waiting`.
    pub fn answering(&self, waiting: &Await) -> Option<Input> {
        Some(match (self, waiting) {
            (Self::Choose(_, option), Await::Choice { request, menu }) => Input::Choose {
                request: *request,
                option: menu.options.get(*option)?.id.clone(),
            },
            (Self::TimeOut(_), &Await::Choice { request, .. }) => Input::Timeout { request },
            (Self::Answer(_, fields), &Await::Bridge { request, .. }) => Input::BridgeResult {
                request,
                fields: Answers::clone(fields),
                writes: Writes::default(),
            },
            _ => return None,
        })
    }

    fn takes(&self, offer: &Offer) -> bool {
        match (self, &offer.effect) {
            (Self::Fill(ask, _), Effect::Ask(offered)) => ask == offered,
            _ => Self::taking(offer).as_ref() == Some(self),
        }
    }
}

impl Turn<'_> {
    /// A move in words, if it can be made at this turn.
    pub fn describe(self, step: &Move) -> Option<String> {
        let listed = |answers: &Answers| {
            answers
                .iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .join(", ")
        };
        match (self, step) {
            (Self::Choice(here, menu), Move::Choose(site, option)) if here == *site => {
                let option = menu
                    .options
                    .get(*option)
                    .filter(|option| option.verdict == OptionVerdict::Open)?;
                Some(format!("{}: {}", menu.id, option.id))
            }
            (Self::Choice(here, menu), Move::TimeOut(site)) if here == *site => {
                Some(format!("{}: time runs out", menu.id))
            }
            (Self::Bridge(here, call), Move::Answer(site, answers)) if here == *site => {
                Some(format!("{} ({})", call.tag, listed(answers)))
            }
            (Self::Idle(offers), _) => {
                let label = labels_to(step, offers)?;
                Some(match step {
                    Move::Fill(_, answers) => format!("{label} ({})", listed(answers)),
                    _ => label,
                })
            }
            (Self::BetweenRuns, Move::NewRun) => Some("New game".to_owned()),
            _ => None,
        }
    }

    /// Every move, if they can be listed: a form has too many answers.
    pub fn moves(self) -> Option<Vec<Move>> {
        match self {
            Self::Choice(site, menu) => Some(
                open_options(menu)
                    .map(|option| Move::Choose(site, option))
                    .collect(),
            ),
            Self::Idle(offers) => leaves(offers).into_iter().map(Move::taking).collect(),
            Self::BetweenRuns => Some(vec![Move::NewRun]),
            Self::Over => Some(Vec::new()),
            Self::Bridge(..) => None,
        }
    }

    pub fn offers(self, kind: OfferKind) -> bool {
        matches!(self, Self::Idle(offers) if offers.iter().any(|offer| offer.kind == kind))
    }
}

/// The labels of the menus that lead to a move, and its own. The flow nests them three deep at most.
fn labels_to(step: &Move, offers: &[Offer]) -> Option<String> {
    offers.iter().find_map(|offer| match &offer.effect {
        Effect::Menu(inner) => Some(format!(
            "{}: {}",
            offer.label.trim_end_matches('…'),
            labels_to(step, inner)?
        )),
        _ => step.takes(offer).then(|| offer.label.to_string()),
    })
}

pub(super) fn open_options(menu: &Menu) -> impl Iterator<Item = usize> + Clone {
    menu.options
        .iter()
        .positions(|option| option.verdict == OptionVerdict::Open)
}

/// The offers of a menu and of the menus inside it, less those that only open one.
pub(super) fn leaves(offers: &[Offer]) -> Vec<&Offer> {
    let (mut menus, mut leaves) = (vec![offers], Vec::with_capacity(offers.len()));
    while let Some(menu) = menus.pop() {
        for offer in menu {
            match &offer.effect {
                Effect::Menu(inner) => menus.push(inner),
                _ => leaves.push(offer),
            }
        }
    }
    leaves
}

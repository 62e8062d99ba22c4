//! The bindings' `flow.idle`: the author's own menu, or a raise made at every idle.

use super::menu::Moment;
use super::occasions::Raise;
use super::offer::{Idle, Offer, OfferKind};
use super::prospect::Rarity;
use super::roles::Role;
use crate::bundle::ProjectIndex;
use crate::player::bindings::IdleBinding;

/// What the bindings say to do at an idle.
#[derive(Debug)]
pub(super) enum Bound {
    Menu(Vec<Raise>),
    Raise(Box<Raise>),
}

impl Bound {
    pub(super) fn of(idle: &IdleBinding, index: &ProjectIndex) -> Option<Self> {
        if let Some(raise) = &idle.raise {
            return Some(Self::Raise(Box::new(Raise::new(
                index,
                &raise.occasion,
                raise.target.as_deref(),
                "Continue",
            ))));
        }
        let items = idle.menu.as_ref()?.iter();
        Some(Self::Menu(
            items
                .map(|item| Raise::new(index, &item.occasion, item.target.as_deref(), &item.label))
                .collect(),
        ))
    }

    /// Where the bindings lead nowhere, the derived flow takes over, so the reader is not stuck.
    pub(super) fn at_idle(&self, moment: Moment) -> Idle {
        let bound = match self {
            Self::Menu(items) => menu(items, moment),
            Self::Raise(raise) => automatic(raise, moment),
        };
        bound.unwrap_or_else(|| moment.derived())
    }
}

/// Every item whose gate is open, as long as one of them does something.
fn menu(items: &[Raise], Moment { runtime, state, .. }: Moment) -> Option<Idle> {
    let mut leads_on = false;
    let open = items.iter().filter(|item| item.is_open(runtime, state));
    let offer = |item: &Raise| {
        let prospect = item.prospect(runtime, state);
        leads_on |= prospect.is_some();
        prospect.map_or_else(|| item.offer.clone(), |prospect| prospect.offer)
    };
    let offers = open.map(offer).collect();
    leads_on.then_some(Idle::Menu(offers))
}

/// The raise is unasked, unless it could go round for ever without a word from the reader.
fn automatic(raise: &Raise, moment: Moment) -> Option<Idle> {
    let prospect = raise.prospect(moment.runtime, moment.state)?;
    let came_round = moment.last_raised().is_some_and(|last| {
        last == raise.raising.occasion
            || moment
                .occasions(Role::Automatic)
                .any(|declared| declared.name == last)
    });
    match prospect.inputs() {
        Some(inputs) if prospect.rarity == Rarity::OneTime || !came_round => {
            Some(Idle::Unasked(inputs))
        }
        Some(_) if prospect.offer.beat.is_none() => None,
        _ => Some(Idle::Menu(vec![
            Offer {
                kind: OfferKind::Continue,
                ..prospect.offer
            },
            Offer::end(),
        ])),
    }
}

//! What a raise would do if it were made now.

use std::sync::Arc;

use super::occasions::{self, Raise};
use super::offer::{Effect, Offer, OfferKind};
use super::roles::is_one_time;
use crate::bundle::{IndexBeat, Once, Select};
use crate::player::humanise;
use crate::runtime::{self, Input, Pick, QuestStatus, Raising, Runtime, State};

/// How soon something can be done again, least news first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rarity {
    /// At once, and for as long as the reader likes.
    Repeatable,
    /// On another day, in another slot, week or season.
    Periodic,
    /// Not in this run.
    OneTime,
}

/// Something that can be done now.
#[derive(Debug, Clone)]
pub(super) struct Prospect {
    pub(super) offer: Offer,
    pub(super) rarity: Rarity,
}

impl Prospect {
    /// What it sends, if it needs no further question.
    pub(super) fn inputs(&self) -> Option<Arc<[Input]>> {
        match &self.offer.effect {
            Effect::Send(inputs) => Some(inputs.clone()),
            _ => None,
        }
    }
}

impl Raise {
    /// The raise as an offer, if its gate is open and a beat, objective or handler would answer.
    pub(super) fn prospect(&self, runtime: &Runtime, state: &State) -> Option<Prospect> {
        let prospect = match self.select {
            Select::All => self.picks(runtime, state),
            Select::First | Select::Sequence => self.presentation(runtime, state),
        };
        let unanswered = || {
            self.is_awaited(runtime, state).then(|| Prospect {
                offer: self.offer.clone(),
                rarity: Rarity::Repeatable,
            })
        };
        prospect
            .or_else(unanswered)
            .filter(|_| self.is_open(runtime, state))
    }

    pub(super) fn is_open(&self, runtime: &Runtime, state: &State) -> bool {
        let Raising {
            occasion, target, ..
        } = &self.raising;
        // A gate that reads the payload is undecided until the reader has given one.
        let has_payload = || {
            runtime
                .bundle()
                .index
                .occasions
                .get(occasion)
                .is_some_and(|declared| !declared.payload.is_empty())
        };
        let passes =
            |gate: runtime::Gate| gate.open || (!gate.unresolved.is_empty() && has_payload());
        !self.gated
            || runtime
                .gate(state, occasion, target.as_deref())
                .is_ok_and(passes)
    }

    fn is_awaited(&self, runtime: &Runtime, state: &State) -> bool {
        let Raising {
            occasion, target, ..
        } = &self.raising;
        (self.listened_for && runtime.judges(state, occasion, target.as_deref()))
            || self
                .handled_by
                .iter()
                .any(|quest| runtime.quest_status(state, quest) == Some(QuestStatus::Active))
    }

    fn candidates<'a>(
        &'a self,
        runtime: &'a Runtime,
        state: &'a State,
    ) -> impl Iterator<Item = (runtime::Offer<'a>, &'a IndexBeat)> {
        let beats = &runtime.bundle().index.beats;
        let candidates = runtime.offers(
            state,
            &self.raising.occasion,
            self.raising.target.as_deref(),
        );
        candidates.filter_map(|candidate| beats.get(candidate.beat).map(|beat| (candidate, beat)))
    }

    /// Stands for the raise by the rarest beat that it is known to present.
    fn presentation(&self, runtime: &Runtime, state: &State) -> Option<Prospect> {
        let mut rarest: Option<(Rarity, usize)> = None;
        for (candidate, beat) in self.candidates(runtime, state) {
            let rarity = rarity(&candidate, beat);
            if rarest.is_none_or(|(so_far, _)| rarity > so_far) {
                rarest = Some((rarity, candidate.beat));
            }
            if rarity == Rarity::OneTime || (self.select == Select::First && !candidate.also) {
                break;
            }
        }
        rarest.map(|(rarity, beat)| Prospect {
            offer: Offer {
                beat: Some(beat),
                ..self.offer.clone()
            },
            rarity,
        })
    }

    /// A menu of the beats to pick from, by their titles, which Lute means for such a menu.
    fn picks(&self, runtime: &Runtime, state: &State) -> Option<Prospect> {
        let index = &runtime.bundle().index;
        let rarity = self
            .candidates(runtime, state)
            .map(|(candidate, beat)| rarity(&candidate, beat))
            .max()?;
        let pick = |(candidate, beat): (runtime::Offer, &IndexBeat)| {
            let raising = Raising {
                pick: Some(Pick::Beat(beat.id.clone())),
                ..self.raising.clone()
            };
            let title = beat
                .title
                .as_ref()
                .map_or_else(|| humanise(&beat.id), ToString::to_string);
            Offer {
                beat: Some(candidate.beat),
                ..occasions::offer(index, raising, &title, Vec::new())
            }
        };
        let pass = self.is_awaited(runtime, state).then(|| Offer {
            label: "None of these".into(),
            ..self.offer.clone()
        });
        let effect = Effect::Menu(
            self.candidates(runtime, state)
                .map(pick)
                .chain(pass)
                .collect(),
        );
        Some(Prospect {
            offer: Offer::new(&self.offer.label, OfferKind::Occasion, effect),
            rarity,
        })
    }
}

fn rarity(candidate: &runtime::Offer, beat: &IndexBeat) -> Rarity {
    if candidate.unknown || beat.spent_by.is_some() || matches!(beat.once, None | Some(Once::None))
    {
        Rarity::Repeatable
    } else if is_one_time(beat) {
        Rarity::OneTime
    } else {
        Rarity::Periodic
    }
}

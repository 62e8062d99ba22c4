//! The derived flow at an idle: gathers what can be done, and asks only if there is a choice.

use super::Flow;
use super::occasions::Occasion;
use super::offer::{Effect, Idle, Offer, OfferKind};
use super::prospect::{Prospect, Rarity};
use super::roles::Role;
use crate::bundle::Text;
use crate::player::humanise;
use crate::runtime::{Input, Runtime, State};

/// A story at one idle.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub(super) flow: &'a Flow,
    pub(super) runtime: &'a Runtime,
    pub(super) state: &'a State,
    pub(super) last: Option<&'a Input>,
}

impl<'a> Moment<'a> {
    pub(super) fn derived(self) -> Idle {
        if self.is_closed() {
            return self.after_the_end();
        }
        let mut prospects = self.prospects();
        prospects.extend(self.passing_time());
        if let [only] = &prospects[..]
            && only.rarity == Rarity::OneTime
            && !self.flow.engine.steers()
            && let Some(inputs) = only.inputs()
        {
            return Idle::Unasked(inputs);
        }
        let engine = self.flow.engine.offer(self.runtime, self.state);
        if prospects.is_empty() && engine.is_none() {
            return Idle::End;
        }
        let is_spent = prospects
            .iter()
            .all(|prospect| prospect.rarity == Rarity::Repeatable);
        let offers = prospects.into_iter().map(|prospect| prospect.offer);
        Idle::Menu(
            offers
                .chain(is_spent.then(Offer::end))
                .chain(engine)
                .collect(),
        )
    }

    /// Once the run is over, only an unread beat of an occasion outside it delays the end.
    pub(super) fn after_the_end(self) -> Idle {
        let outside = self
            .occasions(Role::Ordinary)
            .filter(|occasion| occasion.outside_run);
        let prospects: Vec<_> = outside
            .flat_map(|occasion| self.raises_of(occasion))
            .collect();
        if !prospects
            .iter()
            .any(|prospect| prospect.rarity == Rarity::OneTime)
        {
            return Idle::End;
        }
        Idle::Menu(
            prospects
                .into_iter()
                .map(|prospect| prospect.offer)
                .chain([Offer::end()])
                .collect(),
        )
    }

    /// The occasion that the last input raised.
    pub(super) fn last_raised(self) -> Option<&'a str> {
        match self.last? {
            Input::RaiseOccasion(raising) => Some(&raising.occasion),
            _ => None,
        }
    }

    pub(super) fn occasions(self, role: Role) -> impl Iterator<Item = &'a Occasion> {
        self.flow
            .occasions
            .iter()
            .filter(move |occasion| occasion.role == role)
    }

    /// All that the story itself offers, with the next chapter first.
    pub(super) fn prospects(self) -> Vec<Prospect> {
        let mut prospects = Vec::new();
        let mut chapter = None;
        for occasion in self
            .occasions(Role::Start)
            .chain(self.occasions(Role::Ordinary))
        {
            let mut raises = self.raises_of(occasion);
            if self.is_next_chapter(occasion, &raises)
                && (chapter.is_none() || occasion.name == "chapter")
            {
                chapter = Some(prospects.len());
            }
            if occasion.is_folded && !raises.is_empty() {
                raises = vec![fold(occasion, raises)];
            }
            prospects.append(&mut raises);
        }
        let next = chapter
            .map(|at| prospects.remove(at))
            .or_else(|| self.flow.scenes.next(self.runtime, self.state));
        if let Some(Prospect { offer, rarity }) = next {
            prospects.insert(
                0,
                Prospect {
                    offer: Offer {
                        label: "Continue".into(),
                        kind: OfferKind::Continue,
                        ..offer
                    },
                    rarity,
                },
            );
        }
        prospects.extend(
            self.flow
                .errands
                .iter()
                .filter_map(|errand| errand.prospect(self.runtime, self.state)),
        );
        let closings = self
            .occasions(Role::RunEnd)
            .flat_map(|occasion| self.raises_of(occasion));
        prospects.extend(closings.filter(|closing| self.is_due(closing)));
        prospects
    }

    fn raises_of(self, occasion: &Occasion) -> Vec<Prospect> {
        occasion
            .raises
            .iter()
            .filter_map(|raise| raise.prospect(self.runtime, self.state))
            .collect()
    }

    fn is_next_chapter(self, occasion: &Occasion, prospects: &[Prospect]) -> bool {
        let ([raise], [prospect]) = (&occasion.raises[..], prospects) else {
            return false;
        };
        let beat = prospect
            .offer
            .beat
            .and_then(|row| self.runtime.bundle().index.beats.get(row));
        raise.raising.target.is_none()
            && prospect.rarity == Rarity::OneTime
            && beat.is_some_and(|beat| occasion.chapters.contains(&beat.id))
    }

    /// An ending that nothing has earned waits for the last day, if the calendar has one.
    fn is_due(self, closing: &Prospect) -> bool {
        let beat = closing
            .offer
            .beat
            .and_then(|row| self.runtime.bundle().index.beats.get(row));
        beat.is_some_and(|beat| beat.when.is_some())
            || !self
                .flow
                .time
                .as_ref()
                .is_some_and(|time| time.has_days_left(self.runtime, self.state))
    }

    pub(super) fn is_closed(self) -> bool {
        self.occasions(Role::RunEnd)
            .any(|occasion| self.has_closed(occasion))
    }

    fn has_closed(self, occasion: &Occasion) -> bool {
        let played = |beat: &Text| {
            self.runtime
                .progress(self.state, beat)
                .is_some_and(|progress| progress.this_run)
        };
        self.last_raised() == Some(&occasion.name) || occasion.closing_beats.iter().any(played)
    }

    fn passing_time(self) -> Option<Prospect> {
        let judged = self
            .occasions(Role::BeforeTime)
            .filter_map(|occasion| occasion.plain_raise(self.runtime, self.state));
        let offer = self
            .flow
            .time
            .as_ref()?
            .offer(self.runtime, self.state, judged)?;
        Some(Prospect {
            offer,
            rarity: Rarity::Repeatable,
        })
    }
}

fn fold(occasion: &Occasion, raises: Vec<Prospect>) -> Prospect {
    let rarity = raises
        .iter()
        .map(|raise| raise.rarity)
        .max()
        .unwrap_or(Rarity::Repeatable);
    let effect = Effect::Menu(raises.into_iter().map(|raise| raise.offer).collect());
    Prospect {
        offer: Offer::new(
            &format!("{}…", humanise(&occasion.name)),
            OfferKind::Occasion,
            effect,
        ),
        rarity,
    }
}

//! An imagined reader: curious about what no run has seen, and otherwise true to their tastes.
//!
//! Tastes differ from run to run and hold within one. Routes that need the same thing done
//! many times, such as courting one person, are out of reach of even chances.

use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use rustc_hash::FxBuildHasher;

use super::story::Story;
use super::turn::{Move, Turn, leaves, open_options};
use crate::bundle::{Once, Text};
use crate::player::flow::{Effect, Offer, OfferKind};
use crate::player::form::{Field, FieldKind};
use crate::runtime::{BridgeCall, Construct, Menu, Site};

/// How often something that no run has seen is taken first.
const CURIOSITY: f32 = 0.9;
/// How often a timed choice is left to run out.
const DAWDLING: f32 = 0.1;
/// How often the reader acts as the game, when they may.
const ACTING: f32 = 0.3;
/// How often the story is ended when that is offered: while time can pass, and after.
const LEAVING_EARLY: f32 = 0.002;
const LEAVING: f32 = 0.1;
/// How much likelier an offer is if it cannot be taken again at once.
const SCARCITY: f32 = 4.0;
/// A reader takes any exit once a hub has come back this many times for each option.
const HUB_ROUNDS_PER_OPTION: usize = 12;

pub(super) struct Reader {
    pub rng: Rng,
    taste: u64,
    /// How many times over a favourite is likelier than the least liked.
    zeal: f32,
    /// How often time is let pass when it can be.
    hurry: f32,
    /// How often an exit that is drawn in a hub is passed over.
    lingering: f32,
    acts_as_the_game: bool,
}

impl Reader {
    pub fn new(seed: u64, acts_as_the_game: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            taste: rng.u64(..),
            zeal: [1.0, 30.0, 1e3, 1e6][rng.usize(..4)],
            hurry: [0.1, 0.25, 0.5, 0.9][rng.usize(..4)],
            lingering: [0.0, 0.5, 0.9][rng.usize(..3)],
            acts_as_the_game,
            rng,
        }
    }

    /// The reader's next move, unless there is none.
    pub fn pick(&mut self, story: &Story, turn: Turn, seen: &FixedBitSet) -> Option<Move> {
        match turn {
            Turn::Choice(site, menu) => self.choose(story, site, menu, seen),
            Turn::Bridge(site, call) => Some(self.answer(story, site, call)),
            Turn::Idle(offers) => self
                .pick_offer(story, offers, seen)
                .and_then(|offer| self.take(story, offer)),
            Turn::BetweenRuns => Some(Move::NewRun),
            Turn::Over => None,
        }
    }

    /// Up to `most` of the moves at a turn, with no regard to taste.
    pub fn sample(&mut self, story: &Story, turn: Turn, most: usize) -> Vec<Move> {
        let mut moves = match turn {
            Turn::Bridge(site, call) => (0..most).map(|_| self.answer(story, site, call)).collect(),
            Turn::Idle(offers) => {
                let mut offers = self.permitted(offers);
                offers.retain(|offer| offer.kind != OfferKind::End);
                let drawn = self.rng.choose_multiple(offers, most);
                drawn
                    .into_iter()
                    .filter_map(|offer| self.take(story, offer))
                    .collect()
            }
            _ => self
                .rng
                .choose_multiple(turn.moves().unwrap_or_default(), most),
        };
        self.rng.shuffle(&mut moves);
        moves
    }

    fn choose(
        &mut self,
        story: &Story,
        site: Site,
        menu: &Menu,
        seen: &FixedBitSet,
    ) -> Option<Move> {
        if menu.timeout.is_some() && menu.default.is_some() && self.chance(DAWDLING) {
            return Some(Move::TimeOut(site));
        }
        let (first, is_curious) = (story.marks.at(site), self.chance(CURIOSITY));
        let is_weary =
            menu.presentation as usize > HUB_ROUNDS_PER_OPTION * menu.options.len().min(16);
        let (lingers, follows_taste) = match menu.construct {
            Construct::Hub => (self.chance(self.lingering), self.rng.bool()),
            Construct::Branch => (false, true),
        };
        let option = self.draw(open_options(menu), |reader, number| {
            let option = &menu.options[number];
            let is_first = if is_weary {
                option.exit
            } else {
                is_curious && !seen[first + number]
            };
            let is_last = !is_weary && lingers && option.exit;
            let weight = if follows_taste && !is_weary {
                reader.liking(&option.id)
            } else {
                1.0
            };
            (1 + u8::from(is_first) * 2 - u8::from(is_last), weight)
        })?;
        Some(Move::Choose(site, option))
    }

    fn answer(&mut self, story: &Story, site: Site, call: &BridgeCall) -> Move {
        let field = |(name, declared): (&Text, _)| {
            Field::new(name, FieldKind::of(declared, &story.bundle().index))
        };
        let fields: Vec<_> = call.results.iter().map(field).collect();
        Move::Answer(
            site,
            Arc::new(story.values().answers(&fields, &mut self.rng)),
        )
    }

    fn pick_offer<'a>(
        &mut self,
        story: &Story,
        offers: &'a [Offer],
        seen: &FixedBitSet,
    ) -> Option<&'a Offer> {
        let has_time = Turn::Idle(offers).offers(OfferKind::Time);
        let whims = [
            (
                OfferKind::End,
                if has_time { LEAVING_EARLY } else { LEAVING },
            ),
            (OfferKind::Engine, ACTING),
            (OfferKind::Time, self.hurry),
        ];
        let (whims, is_curious) = (
            whims.map(|(kind, odds)| (kind, self.chance(odds))),
            self.chance(CURIOSITY),
        );
        self.draw(self.permitted(offers).into_iter(), |reader, offer| {
            let rank = match whims.iter().find(|(kind, _)| *kind == offer.kind) {
                Some((_, true)) => 2,
                Some((_, false)) => 0,
                None if is_curious
                    && offer.beat.is_some_and(|row| !seen[story.marks.beat(row)]) =>
                {
                    3
                }
                None => 1,
            };
            let beat = offer
                .beat
                .and_then(|row| story.bundle().index.beats.get(row));
            let is_scarce = beat.is_some_and(|beat| !matches!(beat.once, None | Some(Once::None)));
            let is_end = offer.kind == OfferKind::End;
            let weight = if is_end {
                f32::MIN_POSITIVE
            } else {
                reader.liking(subject_of(offer))
            };
            (rank, if is_scarce { weight * SCARCITY } else { weight })
        })
    }

    fn permitted<'a>(&self, offers: &'a [Offer]) -> Vec<&'a Offer> {
        let mut offers = leaves(offers);
        offers.retain(|offer| self.acts_as_the_game || offer.kind != OfferKind::Engine);
        offers
    }

    fn take(&mut self, story: &Story, offer: &Offer) -> Option<Move> {
        let Effect::Ask(ask) = &offer.effect else {
            return Move::taking(offer);
        };
        Some(Move::Fill(
            ask.clone(),
            Arc::new(story.values().answers(&ask.form.fields, &mut self.rng)),
        ))
    }

    /// One of the items of the highest rank, drawn by weight.
    fn draw<T: Copy>(
        &mut self,
        items: impl Iterator<Item = T>,
        judge: impl Fn(&Self, T) -> (u8, f32),
    ) -> Option<T> {
        let (mut drawn, mut top, mut total) = (None, 0, 0.0);
        for item in items {
            let (rank, weight) = judge(self, item);
            if rank > top {
                (top, total) = (rank, 0.0);
            }
            if rank == top {
                total += weight;
                if total == weight || self.rng.f32() * total < weight {
                    drawn = Some(item);
                }
            }
        }
        drawn
    }

    /// How much the reader likes whatever has this name.
    fn liking(&self, name: &str) -> f32 {
        let fondness = Rng::with_seed(self.taste ^ FxBuildHasher.hash_one(name)).f32();
        self.zeal.powf(fondness)
    }

    fn chance(&mut self, odds: f32) -> bool {
        self.rng.f32() < odds
    }
}

/// Who or what an offer is about, so that liking "Visit: Ren" means liking "Talk: Ren" too.
fn subject_of(offer: &Offer) -> &str {
    offer.label.rsplit(": ").next().unwrap_or_default()
}

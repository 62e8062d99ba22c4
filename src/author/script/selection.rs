//! What the raises of one step offered and presented, and the expectations about that.

use std::fmt;

use super::Subject;
use super::expect::{Expect, NOTHING, Presented};
use super::problem::{list, miss};
use crate::bundle::Text;
use crate::runtime::Event;

/// A beat, and the member that it is for.
struct Named {
    beat: Text,
    member: Option<Text>,
}

impl Named {
    /// A bare id stands for any member.
    fn is(&self, name: &str) -> bool {
        match name.split_once(" for ") {
            Some((beat, member)) => self.beat == beat && self.member.as_deref() == Some(member),
            None => self.beat == name,
        }
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.member {
            Some(member) => write!(f, "{} for {member}", self.beat),
            None => f.write_str(&self.beat),
        }
    }
}

/// One raise. A `scene` step counts as a raise of no occasion.
#[derive(Default)]
struct Selection {
    occasion: Option<Text>,
    eligible: Vec<Named>,
    presented: Vec<Named>,
    /// Its first presentation is no side remark.
    has_winner: bool,
}

impl Selection {
    /// A sequence judges each beat again at its turn, so what played was offered.
    fn offered(&self, name: &str) -> bool {
        self.eligible
            .iter()
            .chain(&self.presented)
            .any(|beat| beat.is(name))
    }
}

/// The raises that a step made itself, leaving out those of a beat that moves the clock.
#[derive(Default)]
pub struct Selections {
    raises: Vec<Selection>,
    /// How many clock moves that a beat's `advances` began are under way.
    moves: usize,
}

impl Selections {
    pub fn absorb(&mut self, event: Event, subject: &Subject) {
        match event {
            Event::PresentationEnd { beat, .. } => {
                let declared = subject.part(&beat).ok().and_then(|part| part.beat);
                self.moves += usize::from(declared.is_some_and(|beat| beat.advances.is_some()));
            }
            Event::Clock { .. } => self.moves = self.moves.saturating_sub(1),
            Event::Raised(raised) if self.moves == 0 => self.raises.push(Selection {
                occasion: Some(raised.occasion),
                eligible: raised
                    .eligible
                    .into_iter()
                    .map(|(beat, member)| Named { beat, member })
                    .collect(),
                ..Selection::default()
            }),
            Event::Presentation(presentation) if self.moves == 0 => {
                let mut raise = self.raises.pop().unwrap_or_default();
                raise.has_winner |= !presentation.also;
                raise.presented.push(Named {
                    beat: presentation.beat,
                    member: presentation.member,
                });
                self.raises.push(raise);
            }
            _ => {}
        }
    }

    fn presented_by(&self, occasion: Option<&Text>) -> Vec<&Named> {
        let raises = self
            .raises
            .iter()
            .filter(|raise| occasion.is_none() || raise.occasion.as_ref() == occasion);
        raises.flat_map(|raise| &raise.presented).collect()
    }

    /// Judges `winner`, `offered`, `notOffered` and `presented`.
    pub fn judge(&self, expect: &Expect, misses: &mut Vec<String>) {
        let none = Selection::default();
        let last = self.raises.last().unwrap_or(&none);
        if let Some(expected) = &expect.winner {
            let winner = last.presented.first().filter(|_| last.has_winner);
            if !winner.map_or(expected == NOTHING, |winner| winner.is(expected)) {
                misses.push(miss(
                    "winner",
                    expected,
                    winner.map_or(NOTHING.to_owned(), Named::to_string),
                ));
            }
        }
        for name in expect
            .offered
            .iter()
            .flatten()
            .filter(|name| !last.offered(name))
        {
            misses.push(miss("offered", name, list(&last.eligible)));
        }
        for name in expect
            .not_offered
            .iter()
            .flatten()
            .filter(|name| last.offered(name))
        {
            misses.push(miss(
                "notOffered",
                format_args!("no {name}"),
                list(&last.eligible),
            ));
        }
        match &expect.presented {
            None => {}
            Some(Presented::All(names)) => misses.extend(self.judge_presented(None, names)),
            Some(Presented::ByOccasion(lists)) => {
                misses.extend(
                    lists.iter().filter_map(|(occasion, names)| {
                        self.judge_presented(Some(occasion), names)
                    }),
                );
            }
        }
    }

    fn judge_presented(&self, occasion: Option<&Text>, names: &[Text]) -> Option<String> {
        let got = self.presented_by(occasion);
        let same =
            got.len() == names.len() && got.iter().zip(names).all(|(beat, name)| beat.is(name));
        let key = occasion.map_or("presented".to_owned(), |occasion| {
            format!("presented {occasion}")
        });
        (!same).then(|| miss(key, list(names), list(got)))
    }
}

//! The moves of past runs, kept so that a later run can pick up from any point of them.

use super::playthrough::Playthrough;
use super::turn::Move;

/// A longer leg is slower to replay; a shorter one means more copies of the state.
pub(super) const LEG_MOVES: usize = 32;

/// A playthrough as it stood, and some moves from there.
#[derive(Clone)]
pub(super) struct Leg {
    /// The leg that ends where this one starts.
    pub after: Option<usize>,
    /// How many moves lead up to it.
    pub depth: usize,
    pub start: Playthrough,
    pub moves: Vec<Move>,
}

/// The point after some of a leg's moves.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spot {
    pub leg: usize,
    pub moves: usize,
}

#[derive(Default)]
pub(super) struct Trails(Vec<Leg>);

impl Trails {
    /// Keeps the legs of one run, and gives the number that its first now has.
    pub fn keep(&mut self, legs: Vec<Leg>) -> usize {
        let first = self.0.len();
        for (number, mut leg) in (first..).zip(legs) {
            if number > first {
                leg.after = Some(number - 1);
            }
            self.0.push(leg);
        }
        first
    }

    /// The leg of a spot, cut off there.
    pub fn leg_to(&self, spot: Spot) -> Leg {
        let mut leg = self.0[spot.leg].clone();
        leg.moves.truncate(spot.moves);
        leg
    }

    /// The spot that many moves earlier, or the start.
    pub fn back(&self, mut spot: Spot, mut moves: usize) -> Spot {
        while let Some(leg) = self.0[spot.leg].after.filter(|_| moves > spot.moves) {
            moves -= spot.moves;
            spot = Spot {
                leg,
                moves: self.0[leg].moves.len(),
            };
        }
        Spot {
            moves: spot.moves.saturating_sub(moves),
            ..spot
        }
    }

    /// Every move from the start to a spot.
    pub fn path(&self, spot: Spot) -> Vec<Move> {
        let legs: Vec<_> =
            std::iter::successors(Some(&self.0[spot.leg]), |leg| Some(&self.0[leg.after?]))
                .collect();
        let moves = legs.iter().rev().flat_map(|leg| &leg.moves);
        moves
            .take(self.0[spot.leg].depth + spot.moves)
            .cloned()
            .collect()
    }
}

//! A set of seats, as words of bits in a shared map: cheap to clone, and quick to walk in order.

use std::ops::Range;

use imbl::OrdMap;

use crate::runtime::program::SeatId;

const WORD: usize = u64::BITS as usize;

#[derive(Clone, Default)]
pub struct SeatSet {
    /// No word is zero, so a walk passes over long empty stretches in one step.
    words: OrdMap<usize, u64>,
}

impl SeatSet {
    pub fn set(&mut self, seat: SeatId, is_member: bool) {
        let (index, bit) = (seat / WORD, 1 << (seat % WORD));
        let old = self.words.get(&index).copied().unwrap_or(0);
        match if is_member { old | bit } else { old & !bit } {
            new if new == old => {}
            0 => _ = self.words.remove(&index),
            new => _ = self.words.insert(index, new),
        }
    }

    /// The first member within `seats`.
    pub fn first_within(&self, seats: Range<SeatId>) -> Option<SeatId> {
        let mut from = seats.start;
        while from < seats.end {
            let (index, word) = self.words.get_next(&(from / WORD))?;
            from = from.max(index * WORD);
            match word >> (from % WORD) {
                0 => from = (index + 1) * WORD,
                rest => {
                    return Some(from + rest.trailing_zeros() as usize)
                        .filter(|seat| *seat < seats.end);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_finds_what_a_plain_set_would() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut seats, mut plain) = (SeatSet::default(), BTreeSet::new());
        for step in 0..20_000 {
            // Filling and draining by turns makes both full words and empty ones.
            let (seat, is_member) = (random.usize(..300), step % 4_000 < 1_000);
            seats.set(seat, is_member);
            if is_member {
                plain.insert(seat);
            } else {
                plain.remove(&seat);
            }
            let start = random.usize(..320);
            let within = start..start + random.usize(..200);
            let expected = plain.range(within.clone()).next().copied();
            assert_eq!(seats.first_within(within), expected, "step {step}");
        }
    }
}

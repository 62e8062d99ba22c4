//! The facts of one relation, searchable by any of their arguments.

use imbl::OrdSet;
use imbl::ordset::DiffItem;
use smallvec::SmallVec;

use super::meter::{Meter, ROW};
use crate::runtime::program::Symbol;

/// The arguments of a fact.
pub type Tuple = SmallVec<[Symbol; 4]>;
/// Arguments to match; `None` matches anything.
pub type Pattern = SmallVec<[Option<Symbol>; 4]>;

/// A set of tuples, kept once for each rotation of the columns so that any column can lead a search.
#[derive(Clone)]
pub struct Table {
    arity: usize,
    rotations: SmallVec<[OrdSet<Tuple>; 2]>,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            rotations: smallvec::smallvec![OrdSet::new(); arity.max(1)],
        }
    }

    pub fn len(&self) -> usize {
        self.rotations[0].len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tuple> {
        self.rotations[0].iter()
    }

    pub fn contains(&self, tuple: &Tuple) -> bool {
        self.rotations[0].contains(tuple)
    }

    /// Adds a tuple, and says whether it was new.
    pub fn insert(&mut self, tuple: &Tuple) -> bool {
        let new = tuple.len() == self.arity && !self.contains(tuple);
        if new {
            for (turn, rows) in self.rotations.iter_mut().enumerate() {
                rows.insert(rotated(tuple, turn));
            }
        }
        new
    }

    /// Takes out a tuple that is in the table.
    pub fn remove(&mut self, tuple: &Tuple) {
        for (turn, rows) in self.rotations.iter_mut().enumerate() {
            rows.remove(&rotated(tuple, turn));
        }
    }

    /// The tuples that fit a pattern.
    pub fn matching<'a>(
        &'a self,
        pattern: Pattern,
        meter: &'a Meter,
    ) -> impl Iterator<Item = Tuple> + use<'a> {
        let arity = pattern.len();
        let lead = |turn: usize| {
            pattern
                .iter()
                .cycle()
                .skip(turn)
                .take(arity)
                .map_while(|known| *known)
        };
        let turn = (0..self.rotations.len())
            .max_by_key(|&turn| lead(turn).count())
            .unwrap_or(0);
        let prefix: Tuple = lead(turn).collect();
        let rows =
            (arity == self.arity).then(|| self.rotations[turn].range::<_, Tuple>(prefix.clone()..));
        (rows.into_iter().flatten())
            .take_while(move |row| row.starts_with(&prefix))
            .inspect(|_| meter.charge(ROW))
            .map(move |row| rotated(row, arity - turn))
            .filter(move |row| {
                row.iter()
                    .zip(&pattern)
                    .all(|(symbol, wanted)| wanted.is_none_or(|wanted| wanted == *symbol))
            })
    }

    /// Whether any tuple fits a pattern. Most name every argument, and need no search.
    pub fn has_match(&self, pattern: Pattern, meter: &Meter) -> bool {
        match pattern.iter().copied().collect::<Option<Tuple>>() {
            Some(tuple) => {
                let is_there = self.contains(&tuple);
                meter.charge(ROW * usize::from(is_there));
                is_there
            }
            None => self.matching(pattern, meter).next().is_some(),
        }
    }

    /// The tuples added since an earlier copy of this table, unless some were also taken out.
    pub fn added_since(&self, earlier: &Self) -> Option<Vec<Tuple>> {
        let changes = earlier.rotations[0].diff(&self.rotations[0]);
        changes
            .map(|change| {
                if let DiffItem::Add(tuple) = change {
                    Some(tuple.clone())
                } else {
                    None
                }
            })
            .collect()
    }
}

fn rotated(tuple: &Tuple, turn: usize) -> Tuple {
    let mut tuple = tuple.clone();
    tuple.rotate_left(turn);
    tuple
}

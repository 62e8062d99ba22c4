//! The state that a document can see: its own over what it imports.

use std::ops::Bound;

use crate::bundle::{FieldType, StateEntry, Text, from_name};
use crate::source::world::State;

#[derive(Clone, Copy)]
pub struct Slots<'a> {
    pub own: &'a State,
    pub imported: &'a State,
}

impl<'a> Slots<'a> {
    /// The slot at `path`, and the table that holds it.
    fn find(self, path: &str) -> Option<(&'a StateEntry, &'a State)> {
        [self.own, self.imported]
            .into_iter()
            .find_map(|table| Some((&**table.slots.get(path)?, table)))
    }

    pub fn get(self, path: &str) -> Option<&'a StateEntry> {
        self.find(path).map(|(slot, _)| slot)
    }

    /// The type of the values at `path`.
    pub fn type_of(self, path: &str) -> Option<FieldType> {
        let (slot, table) = self.find(path)?;
        Some(match (&slot.domain, table.domains.get(path)) {
            (Some(_), Some(name)) => FieldType::Domain(name.clone()),
            (Some(members), None) => FieldType::Enum(members.clone()),
            (None, _) => from_name(&slot.ty).unwrap_or(FieldType::String),
        })
    }

    /// Whether there is a slot at `path`, or slots under it.
    pub fn declares(self, path: &str) -> bool {
        let is_family = || {
            let start = format!("{path}.");
            [self.own, self.imported].into_iter().any(|table| {
                let mut after = table
                    .slots
                    .range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
                after
                    .next()
                    .is_some_and(|(member, _)| member.starts_with(&start))
            })
        };
        self.get(path).is_some() || is_family()
    }

    pub fn paths(self) -> impl Iterator<Item = &'a Text> {
        self.own.slots.keys().chain(self.imported.slots.keys())
    }
}

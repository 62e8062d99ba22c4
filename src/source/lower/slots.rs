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

    /// The slot at `path`, or the one that a `prev.` path mirrors.
    pub fn read_by(self, path: &str) -> Option<&'a StateEntry> {
        self.get(path.strip_prefix("prev.").unwrap_or(path))
    }

    /// The type of the values at `path`, or of a family's members if an index ends it.
    pub fn type_of(self, path: &str) -> Option<FieldType> {
        let path = match path.split_once('[') {
            Some((family, _)) => self.first_under(family)?,
            None => path,
        };
        let (slot, table) = self.find(path)?;
        Some(match (&slot.domain, table.domains.get(path)) {
            (Some(_), Some(name)) => FieldType::Domain(name.clone()),
            (Some(members), None) => FieldType::Enum(members.clone()),
            (None, _) => from_name(&slot.ty).unwrap_or(FieldType::String),
        })
    }

    /// Whether there is a slot at `path`, or slots under it.
    pub fn declares(self, path: &str) -> bool {
        self.get(path).is_some() || self.first_under(path).is_some()
    }

    fn first_under(self, family: &str) -> Option<&'a str> {
        let start = format!("{family}.");
        [self.own, self.imported].into_iter().find_map(|table| {
            let (member, _) = (table.slots)
                .range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded))
                .next()?;
            member.starts_with(&start).then_some(member.as_str())
        })
    }

    pub fn paths(self) -> impl Iterator<Item = &'a Text> {
        self.own.slots.keys().chain(self.imported.slots.keys())
    }
}

//! Every compiled document repeats its schemas. This parses and holds each of them once.

use std::fmt;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::sieve::Sieve;
use super::{Artifact, EntityKind, Enum, Fact, Relation, Rule, StateTable};

/// Parses artifacts one after another, sharing what each has in common with the one before.
#[derive(Default)]
pub(super) struct Repeats {
    state: StateTable,
    entities: Table<Arc<[EntityKind]>>,
    enums: Table<Arc<[Enum]>>,
    relations: Table<Arc<[Relation]>>,
    seed_facts: Table<Arc<[Fact]>>,
    rules: Table<Arc<[Rule]>>,
}

impl Repeats {
    pub fn parse(&mut self, json: &str) -> serde_json::Result<Artifact> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let artifact = (&mut deserializer).deserialize_map(self);
        artifact
            .and_then(|artifact| deserializer.end().map(|()| artifact))
            // An error inside a table would give its place counted from the table's start.
            .or_else(|_| serde_json::from_str(json))
    }
}

impl<'de> Visitor<'de> for &mut Repeats {
    type Value = Artifact;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a compiled document")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Artifact, A::Error> {
        let rest = Artifact::deserialize(self.sift(map));
        let mut artifact = Artifact {
            entities: self.entities.take(),
            enums: self.enums.take(),
            relations: self.relations.take(),
            seed_facts: self.seed_facts.take(),
            rules: self.rules.take(),
            ..rest?
        };
        artifact.state.share_slots_of(&self.state);
        self.state = artifact.state.clone();
        Ok(artifact)
    }
}

impl Sieve for Repeats {
    fn keep<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        let read = match key {
            "entities" => self.entities.read(map.next_value()?),
            "enums" => self.enums.read(map.next_value()?),
            "relations" => self.relations.read(map.next_value()?),
            "seedFacts" => self.seed_facts.read(map.next_value()?),
            "rules" => self.rules.read(map.next_value()?),
            _ => return Ok(false),
        };
        read.map(|()| true).map_err(Error::custom)
    }
}

/// A table as it was last read.
#[derive(Default)]
struct Table<T> {
    json: String,
    rows: T,
    is_in_this_document: bool,
}

impl<T: DeserializeOwned + Clone + Default> Table<T> {
    fn read(&mut self, json: &RawValue) -> serde_json::Result<()> {
        if self.json != json.get() {
            self.rows = serde_json::from_str(json.get())?;
            json.get().clone_into(&mut self.json);
        }
        self.is_in_this_document = true;
        Ok(())
    }

    fn take(&mut self) -> T {
        if std::mem::take(&mut self.is_in_this_document) {
            self.rows.clone()
        } else {
            T::default()
        }
    }
}

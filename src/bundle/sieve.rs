//! Takes some entries out of a JSON object as it streams by, and passes on the rest.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, IntoDeserializer, MapAccess};

/// A key or a name, borrowed from the JSON where it can be.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Word<'a>(#[serde(borrow)] pub Cow<'a, str>);

pub(super) trait Sieve: Sized {
    /// Reads the value of `key` if it is one to keep, and says whether it was.
    fn keep<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error>;

    /// What is left of `map`.
    fn sift<A>(&mut self, map: A) -> MapAccessDeserializer<Sifted<'_, Self, A>> {
        MapAccessDeserializer::new(Sifted { sieve: self, map })
    }
}

pub(super) struct Sifted<'s, S, A> {
    sieve: &'s mut S,
    map: A,
}

impl<'de, S: Sieve, A: MapAccess<'de>> MapAccess<'de> for Sifted<'_, S, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(Word(key)) = self.map.next_key()? {
            if !self.sieve.keep(&key, &mut self.map)? {
                return seed.deserialize((&*key).into_deserializer()).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

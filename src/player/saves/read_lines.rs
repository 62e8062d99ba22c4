//! Read marks: as a sitting holds them, and as they are laid over a stored list.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

use crate::bundle::{Text, Word};

/// A place in a playthrough: how many inputs were sent, and which of the last one's events.
pub(crate) type Place = [usize; 2];

/// The lines that have been read, each with where this sitting first did. The start stands for any earlier one.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Vec<Text>")]
pub(crate) struct ReadLines(FxHashMap<Text, [u32; 2]>);

impl From<Vec<Text>> for ReadLines {
    fn from(ids: Vec<Text>) -> Self {
        Self(ids.into_iter().map(|id| (id, [0; 2])).collect())
    }
}

impl ReadLines {
    pub fn contains(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(Text::as_str)
    }

    /// Marks a line, and says whether that is news.
    pub fn mark(&mut self, id: &Text, place: Place) -> bool {
        let is_news = !self.contains(id);
        if is_news {
            self.0.insert(id.clone(), narrow(place));
        }
        is_news
    }

    /// Takes back the marks that this sitting made after `place`.
    pub fn unmark_after(&mut self, place: Place) -> impl Iterator<Item = Text> {
        let place = narrow(place);
        let later = self.0.extract_if(move |_, marked_at| *marked_at > place);
        later.map(|(id, _)| id)
    }
}

fn narrow(place: Place) -> [u32; 2] {
    place.map(|count| count.try_into().unwrap_or(u32::MAX))
}

/// A stored list of ids with marks laid over it. It streams from one JSON to the next, in order.
pub(super) struct Marked<'a> {
    stored: Option<&'a RawValue>,
    /// Each line with whether it is now read, sorted.
    marks: Vec<(&'a str, bool)>,
}

impl<'a> Marked<'a> {
    /// Of two marks for one line, the later counts.
    pub fn new(stored: Option<&'a RawValue>, mut marks: Vec<(&'a str, bool)>) -> Self {
        marks.reverse();
        marks.sort_by_key(|(id, _)| *id);
        marks.dedup_by_key(|(id, _)| *id);
        Self { stored, marks }
    }

    /// About how many bytes the marks add.
    pub fn added_bytes(&self) -> usize {
        (self.marks.iter().map(|(id, _)| id.len() + r#""","#.len())).sum()
    }
}

impl Serialize for Marked<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        let read = self.marks.iter().filter(|(_, is_read)| *is_read);
        let mut added = read.map(|(id, _)| *id).peekable();
        let copy = EachId(|id: &str| {
            while let Some(before) = added.next_if(|added| *added <= id) {
                list.serialize_element(before)?;
            }
            match self.marks.binary_search_by_key(&id, |(id, _)| id) {
                Ok(_) => Ok(()),
                Err(_) => list.serialize_element(id),
            }
        });
        if let Some(stored) = self.stored {
            stored.deserialize_seq(copy).map_err(ser::Error::custom)?;
        }
        added.try_for_each(|id| list.serialize_element(id))?;
        list.end()
    }
}

struct EachId<F>(F);

impl<'de, F: FnMut(&str) -> Result<(), E>, E: fmt::Display> Visitor<'de> for EachId<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of line ids")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut ids: A) -> Result<(), A::Error> {
        while let Some(Word(id)) = ids.next_element()? {
            self.0(&id).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid_over(stored: &str, marks: &[(&str, bool)]) -> serde_json::Result<String> {
        let stored = serde_json::from_str(stored)?;
        serde_json::to_string(&Marked::new(Some(stored), marks.to_vec()))
    }

    #[test]
    fn the_last_mark_of_a_line_counts_whatever_the_order_of_the_list() {
        let marks = [
            ("f", true),
            ("b", false),
            ("c", false),
            ("c", true),
            ("a", true),
            ("d", true),
            ("e", true),
            ("e", false),
        ];
        let merged = |stored| laid_over(stored, &marks).unwrap();
        assert_eq!(merged(r#"["b","b\"2","d"]"#), r#"["a","b\"2","c","d","f"]"#);
        assert_eq!(merged(r#"["z","\u0064","b"]"#), r#"["a","c","d","f","z"]"#);
    }

    #[test]
    fn a_damaged_list_is_not_written_over() {
        assert!(laid_over(r#"["a",7]"#, &[]).is_err());
        assert!(laid_over("null", &[]).is_err());
    }
}

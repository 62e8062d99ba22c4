//! Commands to and from their flat JSON form.
//!
//! A large story has a million of them, so reading is one pass with no buffering: the
//! leading `kind` picks the type, and the shared fields are taken out as they stream by.

use std::fmt;

use serde::de::value::MapDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sieve::{Sieve, Word};
use super::{Command, CommandKind, Family, Line, LineDetails, Marks, Position};

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a> {
            kind: &'a str,
            family: Family,
            position: Position,
            #[serde(flatten)]
            fields: &'a CommandKind,
            #[serde(flatten)]
            marks: &'a Option<Box<Marks>>,
        }
        let flat = Flat {
            kind: self.kind.name(),
            family: self.kind.family(),
            position: self.position,
            fields: &self.kind,
            marks: &self.marks,
        };
        flat.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(CommandVisitor)
    }
}

struct CommandVisitor;

impl<'de> Visitor<'de> for CommandVisitor {
    type Value = Command;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a command")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Command, A::Error> {
        let Word(first) = map
            .next_key()?
            .ok_or_else(|| Error::missing_field("kind"))?;
        if first == "kind" {
            return read_command(&map.next_value::<Word>()?.0, map);
        }
        // Some other tool has reordered the keys.
        let mut fields = serde_json::Map::from_iter([(first.into(), map.next_value()?)]);
        while let Some((key, value)) = map.next_entry()? {
            fields.insert(key, value);
        }
        let kind = fields
            .remove("kind")
            .ok_or_else(|| Error::missing_field("kind"))?;
        read_command(
            kind.as_str().unwrap_or_default(),
            MapDeserializer::new(fields.into_iter()),
        )
        .map_err(Error::custom)
    }
}

fn read_command<'de, A: MapAccess<'de>>(kind: &str, map: A) -> Result<Command, A::Error> {
    let mut shared = SharedFields::default();
    let kind = CommandKind::read(kind, shared.sift(map))?;
    Ok(Command {
        position: required(shared.position, "position")?,
        kind,
        marks: shared.marks,
    })
}

/// The fields that every kind of command has.
#[derive(Default)]
struct SharedFields {
    position: Option<Position>,
    marks: Option<Box<Marks>>,
}

impl Sieve for SharedFields {
    #[inline]
    fn keep<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        let Self { position, marks } = self;
        match key {
            "family" => _ = map.next_value::<IgnoredAny>()?,
            "position" => *position = Some(map.next_value()?),
            "timing" => marks.get_or_insert_default().timing = map.next_value()?,
            "provenance" => marks.get_or_insert_default().provenance = map.next_value()?,
            "source" => marks.get_or_insert_default().source = map.next_value()?,
            "stamps" => marks.get_or_insert_default().stamps = map.next_value()?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(LineVisitor)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "camelCase")]
enum LineField {
    Role,
    Speaker,
    Text,
    LineId,
    VoiceKey,
    Emotion,
    Variant,
    Action,
    DialogMotion,
    As,
    Placeholders,
    Texts,
    Segments,
    LocaleSegments,
    #[serde(other)]
    Unknown,
}

struct LineVisitor;

impl<'de> Visitor<'de> for LineVisitor {
    type Value = Line;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a line")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Line, A::Error> {
        let (mut role, mut speaker, mut text, mut line_id, mut voice_key) = Default::default();
        let mut details: Option<Box<LineDetails>> = None;
        while let Some(field) = map.next_key()? {
            match field {
                LineField::Role => role = Some(map.next_value()?),
                LineField::Speaker => speaker = Some(map.next_value()?),
                LineField::Text => text = Some(map.next_value()?),
                LineField::LineId => line_id = Some(map.next_value()?),
                LineField::VoiceKey => voice_key = Some(map.next_value()?),
                LineField::Emotion => details.get_or_insert_default().emotion = map.next_value()?,
                LineField::Variant => details.get_or_insert_default().variant = map.next_value()?,
                LineField::Action => details.get_or_insert_default().action = map.next_value()?,
                LineField::DialogMotion => {
                    details.get_or_insert_default().dialog_motion = map.next_value()?
                }
                LineField::As => details.get_or_insert_default().shown_as = map.next_value()?,
                LineField::Placeholders => {
                    details.get_or_insert_default().placeholders =
                        map.next_value::<Box<[_]>>()?.into()
                }
                LineField::Texts => details.get_or_insert_default().texts = map.next_value()?,
                LineField::Segments => {
                    details.get_or_insert_default().segments = map.next_value()?
                }
                LineField::LocaleSegments => {
                    details.get_or_insert_default().locale_segments = map.next_value()?
                }
                LineField::Unknown => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Line {
            role: required(role, "role")?,
            speaker: required(speaker, "speaker")?,
            text: required(text, "text")?,
            line_id: required(line_id, "lineId")?,
            voice_key: required(voice_key, "voiceKey")?,
            details,
        })
    }
}

fn required<T, E: Error>(value: Option<T>, field: &'static str) -> Result<T, E> {
    value.ok_or_else(|| E::missing_field(field))
}

//! An output as the contract's JSON.
//!
//! Lute sorts the keys of every object, so the fields of the types here are in that order.

mod fields;
mod record;

use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::{Await, ClockAt, EVENT_VERSION, Event, Output, Record, Runtime};
use crate::bundle::BeatKind;

impl Runtime {
    /// The output as Lute's events schema shapes it, for any serde format.
    pub fn wire<'a>(&'a self, output: &'a Output) -> impl Serialize + use<'a> {
        WireOutput {
            waiting: Sorted(&output.waiting),
            event_version: EVENT_VERSION,
            events: Events(self, &output.events),
        }
    }

    fn wire_event<'a>(&'a self, event: &'a Event) -> Option<WireEvent<'a>> {
        let path = |document: usize| Some(self.program.document_path(document));
        Some(match event {
            Event::Record(record) => WireEvent {
                document: path(record.site.document),
                record: Some(WireRecord(self, record)),
                ..WireEvent::of("record")
            },
            Event::Presentation(start) => WireEvent {
                beat: Some(&start.beat),
                document: path(start.document),
                kind: Some(match start.kind {
                    BeatKind::Scene => "scene",
                    BeatKind::Entry => "entry",
                    BeatKind::Bundle => "beat",
                }),
                occasion: start.occasion.as_deref(),
                target: start.target.as_deref(),
                ..WireEvent::of("presentation")
            },
            Event::PresentationEnd {
                beat,
                document,
                reason,
            } => WireEvent {
                beat: Some(beat),
                document: path(*document),
                reason: reason.as_deref(),
                ..WireEvent::of("presentationEnd")
            },
            Event::Quest { document, records } => WireEvent {
                commands: Some(
                    records
                        .iter()
                        .map(|record| WireRecord(self, record))
                        .collect(),
                ),
                document: path(*document),
                ..WireEvent::of("quest")
            },
            Event::Clock { from, to, passed } => WireEvent {
                from: Some(from),
                passed: self.wire_passed(passed),
                to: Some(to),
                ..WireEvent::of("clock")
            },
            Event::Raised(_) => return None,
        })
    }

    /// The positions at which beats that answer the slot occasion had no chance.
    fn wire_passed(&self, passed: &[ClockAt]) -> Option<Passed<'_>> {
        let clock = self.program.clock.as_ref().filter(|_| !passed.is_empty())?;
        let occasion = &self.program.occasions[clock.slot_raise?].name;
        let beats = self
            .bundle()
            .index
            .beats
            .iter()
            .filter(|beat| beat.on == *occasion)
            .count();
        let moment = |at: &ClockAt| Moment {
            day: at.day,
            slot: clock.slots.get(at.slot).map(|slot| slot.as_str()),
        };
        (beats > 0).then(|| Passed {
            at: passed.iter().map(moment).collect(),
            beats,
            occasion,
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WireOutput<'a> {
    #[serde(rename = "await")]
    waiting: Sorted<&'a Await>,
    event_version: &'a str,
    events: Events<'a>,
}

/// The fields of every type of event; each fills in its own.
#[skip_serializing_none]
#[derive(Default, Serialize)]
struct WireEvent<'a> {
    beat: Option<&'a str>,
    commands: Option<Vec<WireRecord<'a>>>,
    document: Option<&'a str>,
    from: Option<&'a ClockAt>,
    kind: Option<&'a str>,
    occasion: Option<&'a str>,
    passed: Option<Passed<'a>>,
    reason: Option<&'a str>,
    record: Option<WireRecord<'a>>,
    target: Option<&'a str>,
    to: Option<&'a ClockAt>,
    r#type: &'a str,
}

impl WireEvent<'_> {
    fn of(r#type: &'static str) -> Self {
        Self {
            r#type,
            ..Self::default()
        }
    }
}

#[derive(Serialize)]
struct Passed<'a> {
    at: Vec<Moment<'a>>,
    beats: usize,
    occasion: &'a str,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Moment<'a> {
    day: i64,
    slot: Option<&'a str>,
}

struct Events<'a>(&'a Runtime, &'a [Event]);

impl Serialize for Events<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().filter_map(|event| self.0.wire_event(event)))
    }
}

struct WireRecord<'a>(&'a Runtime, &'a Record);

impl Serialize for WireRecord<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        record::fields(self.0, self.1).serialize(serializer)
    }
}

/// A value whose own type does not keep its keys in order.
struct Sorted<T>(T);

impl<T: Serialize> Serialize for Sorted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut value = serde_json::to_value(&self.0).map_err(serde::ser::Error::custom)?;
        value.sort_all_objects();
        value.serialize(serializer)
    }
}

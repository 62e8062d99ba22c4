//! An output as the contract's JSON.

use serde_json::{Value as Json, json};

use super::world::spell;
use super::{
    Cause, Chose, ClockAt, Construct, EVENT_VERSION, Event, Grant, OptionVerdict, Output,
    PluginRecord, Record, RecordKind, Runtime, Skipped, Value,
};
use crate::bundle::{BeatKind, Command, CommandKind, Map, Text};

impl Runtime {
    /// The output as the contract's JSON.
    pub fn wire(&self, output: &Output) -> Json {
        let events: Vec<_> = output
            .events
            .iter()
            .filter_map(|event| self.wire_event(event))
            .collect();
        json!({ "eventVersion": EVENT_VERSION, "events": events, "await": output.waiting })
    }

    fn wire_event(&self, event: &Event) -> Option<Json> {
        let path = |document: &usize| self.program.document_path(*document);
        Some(present(match event {
            Event::Record(record) => {
                json!({ "type": "record", "document": path(&record.site.document), "record": self.wire_record(record)? })
            }
            Event::Presentation(start) => {
                let kind = if start.kind == BeatKind::Bundle {
                    json!("beat")
                } else {
                    json!(start.kind)
                };
                json!({
                    "type": "presentation", "beat": start.beat, "document": path(&start.document), "kind": kind,
                    "occasion": start.occasion, "target": start.target,
                })
            }
            Event::PresentationEnd {
                beat,
                document,
                reason,
            } => {
                json!({ "type": "presentationEnd", "beat": beat, "document": path(document), "reason": reason })
            }
            Event::Quest { document, records } => {
                let commands: Vec<_> = records
                    .iter()
                    .filter_map(|record| self.wire_record(record))
                    .collect();
                json!({ "type": "quest", "document": path(document), "commands": commands })
            }
            Event::Clock { from, to, passed } => {
                json!({ "type": "clock", "from": from, "to": to, "passed": self.wire_passed(passed) })
            }
            Event::Raised(_) => return None,
        }))
    }

    /// The positions at which beats that answer the slot occasion had no chance.
    fn wire_passed(&self, passed: &[ClockAt]) -> Option<Json> {
        let clock = self.program.clock.as_ref().filter(|_| !passed.is_empty())?;
        let occasion = &self.program.occasions[clock.slot_raise?].name;
        let beats = self
            .bundle()
            .index
            .beats
            .iter()
            .filter(|beat| beat.on == *occasion)
            .count();
        let at: Vec<_> = passed
            .iter()
            .map(|at| present(json!({ "day": at.day, "slot": clock.slots.get(at.slot) })))
            .collect();
        (beats > 0).then(|| json!({ "occasion": occasion, "beats": beats, "at": at }))
    }

    fn wire_record(&self, record: &Record) -> Option<Json> {
        let command = self.command(record.site)?;
        let own = |fields: Json| {
            merged(
                json!({ "kind": command.kind.name(), "position": command.position }),
                fields,
            )
        };
        let caused = |fields: Json, cause: &Cause| merged(fields, wire_cause(command, cause));
        Some(present(match (&record.kind, &command.kind) {
            (RecordKind::Line(_), _) => own(self.wire_line(record)?),
            (RecordKind::Staging, staging) => own(json!({ "attrs": staging })),
            (RecordKind::Barrier, barrier) => own(merged(
                json!(barrier),
                json!({ "note": "timeline join — no real clock simulated" }),
            )),
            (RecordKind::End, end) => own(json!(end)),
            (RecordKind::Set { path, value, cause }, _) => caused(
                json!({ "kind": "set", "path": path, "value": plain(value) }),
                cause,
            ),
            (RecordKind::Assert { fact, cause }, _) => {
                caused(json!({ "kind": "assert", "fact": spell(fact) }), cause)
            }
            (RecordKind::Retract { pattern, cause }, _) => caused(
                json!({ "kind": "retract", "pattern": spell(pattern) }),
                cause,
            ),
            (
                RecordKind::Accept {
                    quest,
                    next_run,
                    ignored,
                    cause,
                },
                _,
            ) => {
                let ignored = ignored.map(|status| format!("already {}", status.as_str()));
                caused(
                    json!({ "kind": "accept", "quest": quest, "at": next_run.then_some("nextRun"), "ignored": ignored }),
                    cause,
                )
            }
            (RecordKind::Skipped(skipped), _) => own(wire_skipped(skipped)),
            (RecordKind::Chose(chose), _) => own(wire_chose(chose)),
            (RecordKind::HubReturn, CommandKind::Hub(hub)) => {
                own(json!({ "kind": "hubReturn", "hub": hub.id }))
            }
            (RecordKind::Match { arm: Some(arm) }, _) => {
                own(json!({ "result": format!("arm {}", arm + 1) }))
            }
            (RecordKind::Match { arm: None }, CommandKind::Match(arms)) => own(
                json!({ "result": if arms.otherwise.is_some() { "otherwise" } else { "converge" } }),
            ),
            (
                RecordKind::Entry {
                    first_read,
                    eligible,
                },
                CommandKind::Entry(entry),
            ) => own(json!({ "id": entry.id, "firstRead": first_read, "eligible": eligible })),
            (RecordKind::Beat { eligible }, CommandKind::Beat(beat)) => {
                own(json!({ "id": beat.id, "eligible": eligible }))
            }
            (RecordKind::Plugin(call), _) => own(wire_call(call, command)),
            (
                RecordKind::Quest {
                    quest,
                    status,
                    failed_by,
                },
                _,
            ) => json!({ "kind": "quest", "quest": quest, "state": status, "failedBy": failed_by }),
            (
                RecordKind::Objective {
                    quest,
                    objective,
                    failed_by,
                },
                _,
            ) => {
                let outcome = if failed_by.is_some() {
                    "failed"
                } else {
                    "done"
                };
                json!({ "kind": "objective", "quest": quest, "objective": objective, outcome: true, "failedBy": failed_by })
            }
            (RecordKind::Grant(grant), _) => wire_grant(grant),
            (
                RecordKind::AcceptSpent {
                    quest,
                    parent,
                    parent_status,
                },
                _,
            ) => {
                json!({ "kind": "acceptSpent", "quest": quest, "parent": parent, "parentStatus": parent_status })
            }
            _ => return None,
        }))
    }

    fn wire_line(&self, record: &Record) -> Option<Json> {
        let spoken = self.spoken(record)?;
        let (line, details) = (spoken.line, spoken.line.details());
        Some(json!({
            "speaker": line.speaker, "text": spoken.text, "role": line.role, "lineId": line.line_id, "voiceKey": line.voice_key,
            "as": details.shown_as, "emotion": details.emotion,
            "segments": if_any(spoken.segments), "texts": if_any(spoken.texts), "localeSegments": if_any(spoken.locale_segments),
        }))
    }
}

fn wire_cause(command: &Command, cause: &Cause) -> Json {
    let tag = if let CommandKind::Plugin(call) = &command.kind {
        Some(&call.tag)
    } else {
        None
    };
    match cause {
        Cause::Command | Cause::Effect => json!({ "position": command.position, "effectOf": tag }),
        Cause::BridgeResult(field) => {
            json!({ "position": command.position, "effectOf": tag, "bridgeResult": field })
        }
        Cause::Host => json!({ "position": command.position, "effectOf": tag, "by": "host" }),
        Cause::Grant(grant) => {
            json!({ "grant": merged(grant_identity(grant), json!({ "kind": grant.reward.kind })) })
        }
    }
}

fn wire_skipped(skipped: &Skipped) -> Json {
    match skipped {
        Skipped::Set(path) => json!({ "kind": "skipped", "effect": "set", "path": path }),
        Skipped::Assert(fact) => {
            json!({ "kind": "skipped", "effect": "assert", "fact": spell(fact) })
        }
        Skipped::Retract(pattern) => {
            json!({ "kind": "skipped", "effect": "retract", "pattern": spell(pattern) })
        }
    }
}

fn wire_chose(Chose { menu, option }: &Chose) -> Json {
    let with = |verdict| {
        if_any(
            menu.options
                .iter()
                .filter(|option| option.verdict == verdict)
                .map(|option| &option.id)
                .collect::<Vec<_>>(),
        )
    };
    let (key, prompt) = if menu.construct == Construct::Hub {
        ("hub", menu.prompt.as_ref())
    } else {
        ("branch", None)
    };
    json!({
        key: menu.id, "chose": menu.options.get(*option).map(|option| &option.id), "prompt": prompt,
        "spent": with(OptionVerdict::Spent), "ineligible": with(OptionVerdict::Closed),
    })
}

fn wire_call(call: &PluginRecord, command: &Command) -> Json {
    let answered = call.answered.as_ref().map(|fields| {
        fields
            .iter()
            .map(|(field, value)| json!({ "field": field, "value": plain(value) }))
            .collect::<Vec<_>>()
    });
    let note = match answered {
        Some(_) => "external bridge call — answered from `bridges:`",
        None => "external bridge call — not invoked; bridgeResult effects unresolved",
    };
    let declared = if let CommandKind::Plugin(declared) = &command.kind {
        Some(&declared.localized)
    } else {
        None
    };
    let localized = |(name, texts): (&Text, &Map<Text>)| {
        Some((
            name.clone(),
            present(json!({ "lineId": declared?.get(name)?.line_id, "texts": if_any(texts) })),
        ))
    };
    json!({
        "tag": call.tag, "attrs": call.attrs, "external": true, "unresolvedEffects": call.unresolved, "note": note,
        "answered": answered, "raises": if_any(&call.raises),
        "localized": if_any(call.texts.iter().filter_map(localized).collect::<Map<_>>()),
        "stamps": command.marks.as_ref().map(|marks| if_any(&marks.stamps)),
    })
}

fn grant_identity(grant: &Grant) -> Json {
    json!({ "quest": grant.quest, "objective": grant.objective, "instance": grant.instance, "index": grant.index })
}

fn wire_grant(grant: &Grant) -> Json {
    let reward = &grant.reward;
    let fields = json!({
        "kind": "grant", "onFailed": reward.outcome.map(|_| true), "raises": if_any(&reward.raises),
        "credited": grant.credited.as_ref().map(|value| json!({ "path": reward.credits, "value": plain(value) })),
        "reward": present(json!({
            "kind": reward.kind, "target": reward.target, "amount": reward.amount,
            "amountMin": reward.amount_min, "amountMax": reward.amount_max, "attrs": if_any(&reward.attrs),
        })),
    });
    merged(grant_identity(grant), fields)
}

/// A value without its type's tag, and a whole double without its point.
fn plain(value: &Value) -> Json {
    match *value {
        Value::Double(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(number as i64)
        }
        _ => json!(value.to_scalar()),
    }
}

/// A list or map, or null when it is empty.
fn if_any(collection: impl serde::Serialize) -> Json {
    match json!(collection) {
        Json::Array(items) if items.is_empty() => Json::Null,
        Json::Object(fields) if fields.is_empty() => Json::Null,
        other => other,
    }
}

/// An object without its null fields: the contract leaves out what is absent.
fn present(mut object: Json) -> Json {
    if let Json::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

fn merged(mut object: Json, more: Json) -> Json {
    if let (Json::Object(fields), Json::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    present(object)
}

//! What each kind of record says on the wire.

use compact_str::format_compact;

use super::Sorted;
use super::fields::{Answered, Attrs, Credited, Fields, Granted, Localized};
use crate::bundle::{Command, CommandKind, Map, PluginCall};
use crate::runtime::world::spell;
use crate::runtime::{
    Cause, Chose, Construct, Grant, OptionVerdict, PluginRecord, Record, RecordKind, Runtime,
    Scalar, Skipped, Spoken, Value,
};

pub(super) fn fields<'a>(runtime: &'a Runtime, record: &'a Record) -> Option<Fields<'a>> {
    let command = runtime.command(record.site)?;
    let mut fields = Fields {
        kind: command.kind.name(),
        position: Some(command.position),
        ..Fields::default()
    };
    match (&record.kind, &command.kind) {
        (RecordKind::Line(_), _) => fields.line(runtime.spoken(record)?),
        (RecordKind::Staging, staging) => fields.attrs = Some(Attrs::Staging(Sorted(staging))),
        (RecordKind::Barrier, CommandKind::Barrier(barrier)) => {
            fields.at = Some(Scalar::Double(barrier.at));
            fields.timeline = Some(barrier.timeline);
            fields.note = Some("timeline join — no real clock simulated");
        }
        (RecordKind::End, CommandKind::End(end)) => fields.reason = end.reason.as_deref(),
        (RecordKind::Chose(chose), _) => fields.choice(chose),
        (RecordKind::HubReturn, CommandKind::Hub(hub)) => {
            (fields.kind, fields.hub) = ("hubReturn", Some(hub.id.as_str()))
        }
        (RecordKind::Match { arm }, CommandKind::Match(arms)) => {
            fields.result = Some(match (arm, arms.otherwise) {
                (Some(arm), _) => format_compact!("arm {}", arm + 1),
                (None, Some(_)) => "otherwise".into(),
                (None, None) => "converge".into(),
            });
        }
        (
            RecordKind::Entry {
                first_read,
                eligible,
            },
            CommandKind::Entry(entry),
        ) => {
            (fields.id, fields.first_read, fields.eligible) =
                (Some(entry.id.as_str()), Some(*first_read), Some(*eligible));
        }
        (RecordKind::Beat { eligible }, CommandKind::Beat(beat)) => {
            (fields.id, fields.eligible) = (Some(beat.id.as_str()), Some(*eligible))
        }
        (RecordKind::Plugin(call), CommandKind::Plugin(declared)) => {
            fields.call(call, declared);
            fields.stamps = command
                .marks
                .as_ref()
                .and_then(|marks| if_any(&marks.stamps));
        }
        (RecordKind::Skipped(skipped), _) => fields.skipped(skipped),
        (kind, _) => {
            fields
                .write(kind, command)
                .or_else(|| fields.quest_move(kind))?;
        }
    }
    Some(fields)
}

impl<'a> Fields<'a> {
    fn line(&mut self, spoken: Spoken<'a>) {
        let (line, details) = (spoken.line, spoken.line.details());
        self.r#as = details.shown_as.as_deref();
        self.emotion = details.emotion.as_deref();
        self.line_id = Some(&line.line_id);
        self.locale_segments = if_any(spoken.locale_segments).map(Sorted);
        self.role = Some(line.role);
        self.segments = (!spoken.segments.is_empty()).then_some(Sorted(spoken.segments));
        self.speaker = Some(&line.speaker);
        self.text = Some(spoken.text);
        self.texts = if_any(spoken.texts);
        self.voice_key = Some(&line.voice_key);
    }

    fn choice(&mut self, Chose { menu, option }: &'a Chose) {
        let with = |verdict| {
            let options = menu
                .options
                .iter()
                .filter(|option| option.verdict == verdict);
            Some(options.map(|option| &option.id).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
        };
        match menu.construct {
            Construct::Hub => {
                (self.hub, self.prompt) = (Some(menu.id.as_str()), menu.prompt.as_deref())
            }
            Construct::Branch => self.branch = Some(menu.id.as_str()),
        }
        self.chose = menu.options.get(*option).map(|option| option.id.as_str());
        self.ineligible = with(OptionVerdict::Closed);
        self.spent = with(OptionVerdict::Spent);
    }

    fn call(&mut self, call: &'a PluginRecord, declared: &'a PluginCall) {
        let localized = call.texts.iter().filter_map(|(name, texts)| {
            let line_id = &declared.localized.get(name)?.line_id;
            Some((
                name.clone(),
                Localized {
                    line_id,
                    texts: if_any(texts),
                },
            ))
        });
        self.answered = call.answered.as_ref().map(|result| {
            result
                .iter()
                .map(|(field, value)| Answered {
                    field,
                    value: plain(value),
                })
                .collect()
        });
        self.attrs = Some(Attrs::Plugin(&call.attrs));
        self.external = Some(true);
        self.localized = (!call.texts.is_empty()).then(|| localized.collect());
        self.note = Some(match call.answered {
            Some(_) => "external bridge call — answered from `bridges:`",
            None => "external bridge call — not invoked; bridgeResult effects unresolved",
        });
        self.raises = (!call.raises.is_empty()).then_some(&call.raises);
        self.tag = Some(&call.tag);
        self.unresolved_effects = Some(&call.unresolved);
    }

    fn skipped(&mut self, skipped: &'a Skipped) {
        self.kind = "skipped";
        match skipped {
            Skipped::Set(path) => (self.effect, self.path) = (Some("set"), Some(path.as_str())),
            Skipped::Assert(fact) => (self.effect, self.fact) = (Some("assert"), Some(spell(fact))),
            Skipped::Retract(pattern) => {
                (self.effect, self.pattern) = (Some("retract"), Some(spell(pattern)))
            }
        }
    }

    /// Fills in a write and what made it, if the record is one.
    fn write(&mut self, kind: &'a RecordKind, command: &'a Command) -> Option<()> {
        let cause = match kind {
            RecordKind::Set { path, value, cause } => {
                (self.kind, self.path, self.value) =
                    ("set", Some(path.as_str()), Some(plain(value)));
                cause
            }
            RecordKind::Assert { fact, cause } => {
                (self.kind, self.fact) = ("assert", Some(spell(fact)));
                cause
            }
            RecordKind::Retract { pattern, cause } => {
                (self.kind, self.pattern) = ("retract", Some(spell(pattern)));
                cause
            }
            RecordKind::Accept {
                quest,
                next_run,
                ignored,
                cause,
            } => {
                (self.kind, self.quest) = ("accept", Some(quest.as_str()));
                self.at = next_run.then(|| Scalar::Text("nextRun".into()));
                self.ignored = ignored.map(|status| format!("already {}", status.as_str()));
                cause
            }
            _ => return None,
        };
        if let CommandKind::Plugin(call) = &command.kind {
            self.effect_of = Some(&call.tag);
        }
        match cause {
            Cause::Command | Cause::Effect => {}
            Cause::BridgeResult(field) => self.bridge_result = Some(field),
            Cause::Host => self.by = Some("host"),
            Cause::Grant(grant) => {
                (self.grant, self.position) =
                    (Some(Box::new(identity(grant, &grant.reward.kind))), None)
            }
        }
        Some(())
    }

    /// Fills in what a quest did, if the record is that.
    fn quest_move(&mut self, kind: &'a RecordKind) -> Option<()> {
        let about = |kind, quest: &'a str| Fields {
            kind,
            quest: Some(quest),
            ..Fields::default()
        };
        *self = match kind {
            RecordKind::Quest {
                quest,
                status,
                failed_by,
            } => Fields {
                state: Some(*status),
                failed_by: *failed_by,
                ..about("quest", quest)
            },
            RecordKind::Objective {
                quest,
                objective,
                failed_by,
            } => Fields {
                objective: Some(objective),
                done: failed_by.is_none().then_some(true),
                failed: failed_by.map(|_| true),
                failed_by: *failed_by,
                ..about("objective", quest)
            },
            RecordKind::AcceptSpent {
                quest,
                parent,
                parent_status,
            } => Fields {
                parent: Some(parent),
                parent_status: Some(*parent_status),
                ..about("acceptSpent", quest)
            },
            RecordKind::Grant(grant) => granted(grant),
            _ => return None,
        };
        Some(())
    }
}

/// What a host settles a grant by.
fn identity<'a>(grant: &'a Grant, kind: &'a str) -> Fields<'a> {
    Fields {
        index: Some(grant.index),
        instance: Some(grant.instance),
        kind,
        objective: grant.objective.as_deref(),
        quest: Some(&grant.quest),
        ..Fields::default()
    }
}

fn granted(grant: &Grant) -> Fields<'_> {
    let reward = &grant.reward;
    let credited = reward.credits.as_ref().zip(grant.credited.as_ref());
    Fields {
        credited: credited.map(|(path, value)| Credited {
            path,
            value: plain(value),
        }),
        on_failed: reward.outcome.map(|_| true),
        raises: (!reward.raises.is_empty()).then_some(&reward.raises),
        reward: Some(Granted {
            amount: reward.amount,
            amount_max: reward.amount_max,
            amount_min: reward.amount_min,
            attrs: if_any(&reward.attrs),
            kind: &reward.kind,
            target: reward.target.as_deref(),
        }),
        ..identity(grant, "grant")
    }
}

/// A value without its type's tag, and a whole double without its point.
fn plain(value: &Value) -> Scalar {
    match *value {
        Value::Double(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            Scalar::Int(number as i64)
        }
        _ => value.to_scalar(),
    }
}

fn if_any<T>(map: &Map<T>) -> Option<&Map<T>> {
    (!map.is_empty()).then_some(map)
}

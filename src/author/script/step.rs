//! Turns the keys of one step into an input, refusing what the story cannot take.

use super::Subject;
use super::answers::Given;
use super::expect::{Expect, NOTHING, Presented, SELECTION_KEYS, WORLD_KEYS, given};
use super::format::{NewRun, StepKeys, read_advance};
use crate::bundle::{Clock, Text};
use crate::intake::did_you_mean;
use crate::runtime::{Input, Pick, Raising, RejectCode, Writes};

/// The keys that say what a step does, each with the other keys that may stand beside it.
const ACTIONS: [(&str, &[&str]); 8] = [
    (
        "occasion",
        &[
            "target", "payload", "engine", "pick", "choose", "timeout", "repeat", "bridges",
            "expect",
        ],
    ),
    (
        "advance",
        &[
            "engine", "pick", "choose", "timeout", "repeat", "bridges", "expect",
        ],
    ),
    (
        "scene",
        &["choose", "timeout", "repeat", "bridges", "expect"],
    ),
    ("event", &["repeat", "bridges", "expect"]),
    ("newRun", &["repeat", "bridges", "expect"]),
    ("include", &["choose", "repeat", "bridges"]),
    ("end", &[]),
    ("engine", &["repeat", "bridges", "expect"]),
];

const ADVANCE_FORMS: &str = "`advance` is `slot`, `day`, a whole number from 1, `{ to: slot }` or `{ to: { weekday, slot } }`";

/// What an item of `steps` does.
pub enum Action {
    Send(Box<Input>),
    Include(String),
    End,
}

/// An item of `steps` that fits the story.
pub struct Step {
    pub action: Action,
    pub label: Option<Text>,
    pub repeat: usize,
    pub given: Given,
    pub expect: Option<Expect>,
}

impl Step {
    pub fn resolve(mut keys: StepKeys, subject: &Subject) -> Result<Self, String> {
        let name = action_name(&keys)?;
        if keys.repeat == Some(0) {
            return Err("`repeat` is a whole number from 1".to_owned());
        }
        let given = Given {
            choose: keys.choose.take().unwrap_or_default(),
            bridges: keys.bridges.take().unwrap_or_default(),
            timeout: keys.timeout.unwrap_or(false),
        };
        subject.check_bridges(&given.bridges)?;
        let (label, repeat, mut expect) = (
            keys.label.take(),
            keys.repeat.unwrap_or(1),
            keys.expect.take(),
        );
        if let Some(expect) = &mut expect {
            resolve_expect(expect, name, subject)?;
        }
        let action = match (keys.include.take(), keys.end) {
            (Some(file), _) => Action::Include(file),
            (_, Some(true)) => Action::End,
            (_, Some(false)) => return Err("`end` is `true` or left out".to_owned()),
            _ => Action::Send(Box::new(input_of(keys, subject)?)),
        };
        Ok(Self {
            action,
            label,
            repeat,
            given,
            expect,
        })
    }
}

/// A few words for an input that starts something.
pub fn describe(input: &Input) -> String {
    match input {
        Input::RaiseOccasion(Raising {
            occasion,
            target: Some(target),
            ..
        }) => format!("{occasion} {target}"),
        Input::RaiseOccasion(raise) => raise.occasion.to_string(),
        Input::PresentScene { scene } => format!("scene {scene}"),
        Input::WorldEvent { name } => format!("event {name}"),
        Input::AdvanceClock { .. } => "advance".to_owned(),
        Input::NewRun { .. } => "newRun".to_owned(),
        _ => "engine".to_owned(),
    }
}

fn action_name(keys: &StepKeys) -> Result<&'static str, String> {
    let written: Vec<_> = given([
        ("occasion", keys.occasion.is_some()),
        ("advance", keys.advance.is_some()),
        ("scene", keys.scene.is_some()),
        ("event", keys.event.is_some()),
        ("newRun", keys.new_run.is_some()),
        ("include", keys.include.is_some()),
        ("end", keys.end.is_some()),
        ("engine", keys.engine.is_some()),
        ("target", keys.target.is_some()),
        ("payload", keys.payload.is_some()),
        ("pick", keys.pick.is_some()),
        ("choose", keys.choose.is_some()),
        ("timeout", keys.timeout.is_some()),
        ("repeat", keys.repeat.is_some()),
        ("bridges", keys.bridges.is_some()),
        ("expect", keys.expect.is_some()),
    ])
    .collect();
    let Some((name, beside)) = ACTIONS.into_iter().find(|(name, _)| written.contains(name)) else {
        return Err(format!(
            "a step needs one of {}",
            ACTIONS.map(|(name, _)| name).join(", ")
        ));
    };
    match written
        .iter()
        .find(|key| **key != name && !beside.contains(key))
    {
        Some(key) => Err(format!("`{key}` cannot stand beside `{name}`")),
        None => Ok(name),
    }
}

fn input_of(keys: StepKeys, subject: &Subject) -> Result<Input, String> {
    let has_engine = keys.engine.is_some();
    let writes = keys.engine.map(Writes::from).unwrap_or_default();
    if has_engine && writes.is_empty() {
        return Err("`engine` writes nothing".to_owned());
    }
    let pick = match keys.pick.as_deref() {
        None => None,
        Some(NOTHING) => Some(Pick::Pass),
        Some(name) => Some(Pick::Beat(
            subject
                .presentation_name(name)
                .map_err(|why| format!("`pick`: {why}"))?,
        )),
    };
    let input = if let Some(occasion) = keys.occasion {
        let payload = keys.payload.unwrap_or_default();
        Input::RaiseOccasion(Raising {
            occasion,
            target: keys.target,
            payload,
            pick,
            writes,
        })
    } else if let Some(by) = keys.advance {
        let by = read_advance(&by).ok_or(ADVANCE_FORMS)?;
        Input::AdvanceClock { by, pick, writes }
    } else if let Some(scene) = keys.scene {
        subject.present(&scene)?
    } else if let Some(name) = keys.event {
        Input::WorldEvent { name }
    } else {
        match keys.new_run {
            None => Input::HostWrite { writes },
            Some(NewRun::Plain(true)) => Input::NewRun { writes },
            Some(NewRun::Plain(false)) => {
                return Err("`newRun` is `true` or `{ state, facts }`".to_owned());
            }
            Some(NewRun::Seeded(seed)) => Input::NewRun {
                writes: (*seed).into(),
            },
        }
    };
    subject
        .runtime
        .check_input(&input)
        .map_err(|rejected| rejected.message)?;
    Ok(input)
}

fn resolve_expect(expect: &mut Expect, action: &str, subject: &Subject) -> Result<(), String> {
    let place = format!("beside `{action}`");
    match (action, expect.refused) {
        ("occasion", Some(RejectCode::Gate)) => {
            expect.resolve(subject, "beside `refused`", &[&["refused"], WORLD_KEYS])
        }
        ("occasion", Some(_)) => Err(format!("`expect.refused` is {}", RejectCode::Gate)),
        ("occasion" | "advance" | "scene", _) => {
            expect.resolve(subject, &place, &[SELECTION_KEYS, &["options"], WORLD_KEYS])
        }
        _ => expect.resolve(subject, &place, &[&["options"], WORLD_KEYS]),
    }?;
    let clock = subject.runtime.bundle().index.clock.as_ref();
    let raised = || {
        clock
            .into_iter()
            .flat_map(Clock::raises)
            .flatten()
            .map(Text::as_str)
    };
    if action == "advance"
        && raised().next().is_none()
        && let Some(key) = expect.keys().find(|key| SELECTION_KEYS.contains(key))
    {
        return Err(format!(
            "`expect.{key}` judges a raise, and the clock raises nothing"
        ));
    }
    let Some(Presented::ByOccasion(lists)) = &expect.presented else {
        return Ok(());
    };
    if action != "advance" {
        return Err(format!("`expect.presented` is a plain list {place}"));
    }
    match lists
        .keys()
        .find(|name| !raised().any(|known| known == *name))
    {
        Some(name) => Err(format!(
            "`expect.presented`: the clock does not raise `{name}`{}",
            did_you_mean(name, raised())
        )),
        None => Ok(()),
    }
}

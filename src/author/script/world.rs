//! Judges the expectations about the world: quests, state, facts and the clock.

use serde::{Deserialize, Serialize};

use super::expect::Expect;
use super::format::dotted_path;
use super::problem::miss;
use super::walk::Walk;
use crate::author::why::quoted;
use crate::bundle::Text;
use crate::intake::did_you_mean;
use crate::runtime::{QuestStatus, Runtime, Scalar, State, Value};

/// The value of `clock`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClockKeys {
    day: Option<i64>,
    slot: Option<Text>,
    weekday: Option<Text>,
    ended: Option<bool>,
}

/// The world as a walk has left it, even in the middle of a scene.
pub struct World<'a> {
    runtime: &'a Runtime,
    state: State,
}

impl<'a> World<'a> {
    pub fn of(walk: &Walk<'a>) -> Self {
        Self {
            runtime: walk.subject.runtime,
            state: walk.state.live(),
        }
    }

    pub fn judge(&self, expect: &Expect) -> Vec<String> {
        let quests = expect
            .quests
            .iter()
            .flatten()
            .filter_map(|(id, status)| self.quest(id, *status));
        let state = expect
            .state
            .iter()
            .flatten()
            .filter_map(|(path, value)| self.path(path, value));
        let facts = expect
            .facts
            .iter()
            .flatten()
            .filter_map(|fact| self.fact("facts", fact, true));
        let not_facts = expect
            .not_facts
            .iter()
            .flatten()
            .filter_map(|fact| self.fact("notFacts", fact, false));
        let clock = expect.clock.iter().flat_map(|keys| self.clock(keys));
        quests
            .chain(state)
            .chain(facts)
            .chain(not_facts)
            .chain(clock)
            .collect()
    }

    fn quest(&self, id: &str, expected: QuestStatus) -> Option<String> {
        let got = match self.runtime.quest_status(&self.state, id) {
            Some(status) if status == expected => return None,
            Some(status) => status.as_str().to_owned(),
            None => {
                let quests = self
                    .runtime
                    .quests(&self.state)
                    .map(|view| view.quest.id.as_str());
                format!("no such quest{}", did_you_mean(id, quests))
            }
        };
        Some(miss(format_args!("quests {id}"), expected.as_str(), got))
    }

    fn path(&self, path: &str, expected: &Scalar) -> Option<String> {
        let got = match self.runtime.value(&self.state, &dotted_path(path)) {
            Some(Value::Unknown) if expected.as_str() == Some("unset") => return None,
            Some(Value::Unknown) => "no value".to_owned(),
            Some(value) if equal(&value.to_scalar(), expected) => return None,
            Some(value) => quoted(&value.to_scalar()),
            None => {
                let known = self.runtime.view(&self.state, false).state;
                format!(
                    "no value{}",
                    did_you_mean(path, known.keys().map(Text::as_str))
                )
            }
        };
        Some(miss(format_args!("state {path}"), quoted(expected), got))
    }

    fn fact(&self, key: &str, fact: &str, expected: bool) -> Option<String> {
        let word = |holds| if holds { "holds" } else { "does not hold" };
        let got = match self.runtime.holds(&self.state, fact) {
            Ok(Some(holds)) if holds == expected => return None,
            Ok(Some(holds)) => word(holds).to_owned(),
            Ok(None) => "unknown".to_owned(),
            Err(rejected) => format!("an error: {}", rejected.message),
        };
        Some(miss(format_args!("{key} {fact}"), word(expected), got))
    }

    fn clock(&self, expected: &ClockKeys) -> Vec<String> {
        let Some(clock) = self.runtime.clock_view(&self.state) else {
            return vec![miss("clock", "a position", "no clock")];
        };
        fn word(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let by_number = expected
            .weekday
            .as_ref()
            .is_some_and(|weekday| weekday.parse::<i64>().is_ok());
        let weekday = word(clock.weekday_label.filter(|_| !by_number)).or(word(clock.weekday));
        let keys = [
            ("day", word(expected.day), word(Some(clock.day))),
            ("slot", word(expected.slot.as_ref()), word(clock.slot)),
            ("weekday", word(expected.weekday.as_ref()), weekday),
            ("ended", word(expected.ended), word(clock.ended)),
        ];
        let wrong = keys.into_iter().filter_map(|(key, expected, got)| {
            let expected = expected.filter(|expected| Some(expected) != got.as_ref())?;
            Some(miss(
                format_args!("clock {key}"),
                expected,
                got.as_deref().unwrap_or("a clock without it"),
            ))
        });
        wrong.collect()
    }
}

/// Typed, except that `2` is `2.0`.
fn equal(left: &Scalar, right: &Scalar) -> bool {
    left == right
        || left
            .as_f64()
            .is_some_and(|number| Some(number) == right.as_f64())
}

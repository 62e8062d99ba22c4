//! Writes a log of inputs as a play script that replays them.

use indexmap::IndexMap;

use super::answers::{BridgeAnswer, Bridges, Decision, Decisions, Reply};
use super::expect::{Expect, NOTHING};
use super::format::{EngineKeys, NewRun, ScriptKeys, StepKeys, unless_empty, write_advance};
use super::needle::Needle;
use super::walk::End;
use crate::bundle::Text;
use crate::runtime::{Await, Construct, Input, Menu, Pick, Runtime, Seed, Writes};

/// What a written script expects of its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim<'a> {
    /// It ends as the inputs did, even at a menu or a halt, so it passes as it stands.
    AsPlayed,
    /// It plays through, so it fails for as long as the inputs lead to a halt or a refusal.
    Finishes,
    /// The game is over after it, so it fails for as long as the inputs lead to a dead end.
    EndsTheGame,
    /// It ends as the inputs did, and never says this.
    NeverShows(&'a str),
}

/// The text of a play script that sends `inputs`, up to the first that the story refuses.
pub fn write_script(runtime: &Runtime, seed: &Seed, inputs: &[Input], claim: Claim) -> String {
    let mut draft = Draft::default();
    let end = match draft.replay(runtime, seed, inputs) {
        End::Incomplete | End::Error if claim == Claim::Finishes => End::Complete,
        _ if claim == Claim::EndsTheGame => End::Terminal,
        end => end,
    };
    let unwanted = match claim {
        Claim::NeverShows(text) => Needle::try_from(text.to_owned()).ok(),
        _ => None,
    };
    draft.close_step();
    if draft.steps.is_empty() {
        draft.steps.push(StepKeys {
            end: Some(true),
            ..StepKeys::default()
        });
    }
    let script = ScriptKeys {
        choose: unless_empty(decisions(draft.shared_menus)),
        bridges: unless_empty(draft.opening_calls),
        steps: draft.steps,
        expect: Some(Expect {
            end: Some(end),
            transcript_lacks: unwanted.map(|needle| vec![needle]),
            ..Expect::default()
        }),
        ..ScriptKeys::from_seed(seed.clone())
    };
    serde_yaml::to_string(&script).unwrap_or_else(|error| format!("# {error}\n"))
}

/// The replies of each visit to one menu. A branch's visit has one.
#[derive(Default)]
struct Visits {
    replies: Vec<Vec<Reply>>,
    is_hub: bool,
}

#[derive(Default)]
struct Draft {
    steps: Vec<StepKeys>,
    /// The menus of the last step.
    menus: IndexMap<Text, Visits>,
    /// The menus met where a step may not carry `choose`.
    shared_menus: IndexMap<Text, Visits>,
    /// The calls before the first step.
    opening_calls: Bridges,
}

impl Draft {
    fn replay(&mut self, runtime: &Runtime, seed: &Seed, inputs: &[Input]) -> End {
        let Ok((mut state, _)) = runtime.begin(seed) else {
            return End::Error;
        };
        for input in inputs {
            self.note(state.waiting(), input.clone());
            if runtime.step(&mut state, input).is_err() {
                return End::Error;
            }
        }
        // Otherwise an earlier reply to the same menu would answer the pending one too.
        if let Await::Choice { menu, .. } = state.waiting()
            && menu.presentation == 0
            && let Some(visits) = self.menus().get_mut(&menu.id)
        {
            visits.replies.push(Vec::new());
        }
        End::of(runtime, &state)
    }

    fn note(&mut self, waiting: &Await, input: Input) {
        match (waiting, input) {
            (Await::Choice { menu, .. }, Input::Choose { option, .. }) => {
                self.note_reply(menu, Reply::Option(option))
            }
            (Await::Choice { menu, .. }, Input::Timeout { .. }) => {
                self.note_reply(menu, Reply::Timeout)
            }
            (Await::Bridge { call, .. }, Input::BridgeResult { fields, writes, .. }) => {
                let answer = if writes.is_empty() {
                    BridgeAnswer::Flat(fields)
                } else {
                    BridgeAnswer::Long { fields, writes }
                };
                let calls = self
                    .steps
                    .last_mut()
                    .map_or(&mut self.opening_calls, |step| {
                        step.bridges.get_or_insert_default()
                    });
                calls.entry(call.tag.clone()).or_default().push(answer);
            }
            (_, input) => {
                if let Some(step) = step_of(input) {
                    self.close_step();
                    self.steps.push(step);
                }
            }
        }
    }

    fn note_reply(&mut self, menu: &Menu, reply: Reply) {
        let visits = self.menus().entry(menu.id.clone()).or_default();
        visits.is_hub |= menu.construct == Construct::Hub;
        match visits.replies.last_mut() {
            Some(visit) if menu.presentation > 0 => visit.push(reply),
            _ => visits.replies.push(vec![reply]),
        }
    }

    fn menus(&mut self) -> &mut IndexMap<Text, Visits> {
        match self.steps.last() {
            Some(step)
                if step.occasion.is_some() || step.advance.is_some() || step.scene.is_some() =>
            {
                &mut self.menus
            }
            _ => &mut self.shared_menus,
        }
    }

    fn close_step(&mut self) {
        if let Some(step) = self.steps.last_mut() {
            step.choose = unless_empty(decisions(std::mem::take(&mut self.menus)));
        }
    }
}

/// Each menu's replies in Lute's own form, wherever that can say them.
fn decisions(menus: IndexMap<Text, Visits>) -> Decisions {
    let decision = |Visits { replies, is_hub }| match replies.first() {
        Some(first) if replies.iter().all(|visit| visit == first) => Decision::List(first.clone()),
        _ if !is_hub && replies.iter().all(|visit| visit.len() == 1) => {
            Decision::List(replies.concat())
        }
        _ => Decision::PerVisit(replies),
    };
    menus
        .into_iter()
        .map(|(id, visits)| (id, decision(visits)))
        .collect()
}

fn step_of(input: Input) -> Option<StepKeys> {
    let engine = |writes: Writes| unless_empty(EngineKeys::from(writes));
    let picked = |pick| match pick {
        Pick::Pass => NOTHING.into(),
        Pick::Beat(beat) => beat,
    };
    let mut step = StepKeys::default();
    match input {
        Input::RaiseOccasion(raise) => {
            (step.occasion, step.target, step.payload) = (
                Some(raise.occasion),
                raise.target,
                unless_empty(raise.payload),
            );
            (step.pick, step.engine) = (raise.pick.map(picked), engine(raise.writes));
        }
        Input::AdvanceClock { by, pick, writes } => {
            (step.advance, step.pick, step.engine) =
                (Some(write_advance(by)), pick.map(picked), engine(writes));
        }
        Input::PresentScene { scene } => step.scene = Some(scene),
        Input::WorldEvent { name } => step.event = Some(name),
        Input::HostWrite { writes } => step.engine = Some(engine(writes)?),
        Input::NewRun { writes } => {
            step.new_run = Some(
                engine(writes).map_or(NewRun::Plain(true), |seed| NewRun::Seeded(Box::new(seed))),
            )
        }
        Input::Choose { .. } | Input::Timeout { .. } | Input::BridgeResult { .. } => return None,
    }
    Some(step)
}

//! Drives the runtime through inputs and their questions, and keeps what a test may judge.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Subject;
use super::answers::{Reply, open_options};
use super::selection::Selections;
use super::transcript::{MAX_TRANSCRIPT_BYTES, Transcript};
use crate::bundle::{Map, Text};
use crate::runtime::{
    Await, BridgeCall, Cause, Event, HaltKind, Input, Menu, Observation, Output, RecordKind,
    RejectCode, Rejected, Runtime, Scalar, Site, State, Writes,
};

/// How many inputs one script or scenario test may send, answers included.
const MAX_INPUTS: usize = 2_000_000;

/// How a walk ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum End {
    /// Everything was played.
    Complete,
    /// Everything was played, and the game is over.
    Terminal,
    /// It needed an answer or a value that nothing gave.
    Incomplete,
    /// The story refused something, or did what it may not.
    Error,
}

impl End {
    /// How a walk ends if it stops in this state.
    pub fn of(runtime: &Runtime, state: &State) -> Self {
        match state.waiting() {
            Await::Halted(halt) if halt.kind == HaltKind::Error => Self::Error,
            Await::Halted(_) | Await::Choice { .. } | Await::Bridge { .. } => Self::Incomplete,
            _ if runtime.terminal(state) => Self::Terminal,
            _ => Self::Complete,
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Why a walk cannot go on.
pub struct Stop {
    pub end: End,
    pub message: String,
    /// The runtime's code, when it refused an input.
    pub code: Option<RejectCode>,
}

impl Stop {
    pub fn incomplete(message: String) -> Self {
        Self {
            end: End::Incomplete,
            message,
            code: None,
        }
    }

    pub fn error(message: String) -> Self {
        Self {
            end: End::Error,
            message,
            code: None,
        }
    }
}

impl From<Rejected> for Stop {
    fn from(rejected: Rejected) -> Self {
        Self {
            code: Some(rejected.code),
            ..Self::error(rejected.to_string())
        }
    }
}

/// When an `::accept` takes effect.
#[derive(PartialEq, Eq)]
pub enum Accepted {
    Now,
    ForTheNextRun,
}

/// Whatever answers the story's questions.
pub trait Answerer {
    fn menu(&mut self, menu: &Menu) -> Result<Reply, Stop>;
    fn bridge(&mut self, call: &BridgeCall) -> Result<(Map<Scalar>, Writes), Stop>;
}

/// A story being walked.
pub struct Walk<'a> {
    pub subject: &'a Subject<'a>,
    pub state: State,
    /// How many inputs the runtime has accepted.
    sent: usize,
    log: Option<&'a mut Vec<Input>>,
    pub transcript: Transcript<'a>,
    /// The quests that `::accept` took.
    pub accepted: Map<Accepted>,
    /// By menu, the options that were open during this step.
    pub options: Map<BTreeSet<Text>>,
    /// What this step's raises offered and presented.
    pub selections: Selections,
}

impl<'a> Walk<'a> {
    /// Takes over from `begin`, whose questions are not yet answered.
    pub fn new(
        subject: &'a Subject<'a>,
        (state, output): (State, Output),
        log: Option<&'a mut Vec<Input>>,
    ) -> Self {
        let mut walk = Self {
            subject,
            state,
            sent: 0,
            log,
            transcript: Transcript::new(subject.runtime),
            accepted: Map::new(),
            options: Map::new(),
            selections: Selections::default(),
        };
        walk.absorb(output);
        walk
    }

    /// Forgets what the last step offered and presented.
    pub fn start_step(&mut self, observation: Observation) {
        self.state.observe(observation);
        self.options.clear();
        self.selections = Selections::default();
    }

    /// Sends an input and answers every question that it leads to.
    pub fn send(&mut self, input: &Input, answerer: &mut impl Answerer) -> Result<(), Stop> {
        self.step(input)?;
        self.answer(answerer)
    }

    /// Answers questions until the story is at rest.
    pub fn answer(&mut self, answerer: &mut impl Answerer) -> Result<(), Stop> {
        loop {
            let site = self.state.site();
            match self.next_answer(answerer) {
                Ok(None) => return Ok(()),
                Ok(Some(input)) => self.step(&input),
                Err(stop) => Err(stop),
            }
            .map_err(|stop| self.placed(stop, site))?;
        }
    }

    /// How the walk ended, given what stopped it.
    pub fn end(&self, stop: Option<&Stop>) -> End {
        stop.map_or_else(
            || End::of(self.subject.runtime, &self.state),
            |stop| stop.end,
        )
    }

    fn next_answer(&mut self, answerer: &mut impl Answerer) -> Result<Option<Input>, Stop> {
        match *self.state.waiting() {
            Await::Idle | Await::Ended { .. } => Ok(None),
            Await::Halted(ref halt) => {
                let end = End::of(self.subject.runtime, &self.state);
                Err(Stop {
                    end,
                    message: halt.message.clone(),
                    code: None,
                })
            }
            Await::Choice { request, ref menu } => {
                self.options
                    .entry(menu.id.clone())
                    .or_default()
                    .extend(open_options(menu).cloned());
                Ok(Some(match answerer.menu(menu)? {
                    Reply::Option(option) => Input::Choose { request, option },
                    Reply::Timeout => Input::Timeout { request },
                }))
            }
            Await::Bridge { request, ref call } => {
                let (fields, writes) = answerer.bridge(call)?;
                Ok(Some(Input::BridgeResult {
                    request,
                    fields,
                    writes,
                }))
            }
        }
    }

    fn placed(&self, mut stop: Stop, site: Option<Site>) -> Stop {
        if let Some(place) = site.and_then(|site| self.subject.place(site)) {
            stop.message = format!("{} (at {place})", stop.message);
        }
        stop
    }

    fn step(&mut self, input: &Input) -> Result<(), Stop> {
        if self.sent >= MAX_INPUTS {
            return Err(Stop::error(format!(
                "more than {MAX_INPUTS} steps and answers"
            )));
        }
        if self.transcript.is_full() {
            return Err(Stop::error(format!(
                "the story has said more than {} MB",
                MAX_TRANSCRIPT_BYTES >> 20
            )));
        }
        let output = self.subject.runtime.step_scripted(&mut self.state, input)?;
        self.sent += 1;
        if let Some(log) = &mut self.log {
            log.push(input.clone());
        }
        self.absorb(output);
        Ok(())
    }

    fn absorb(&mut self, output: Output) {
        for event in output.events {
            let Event::Record(record) = event else {
                self.selections.absorb(event, self.subject);
                continue;
            };
            match record.kind {
                RecordKind::Line(_) => self.transcript.hear(&record),
                RecordKind::Accept {
                    quest,
                    next_run,
                    cause: Cause::Command,
                    ..
                } => {
                    self.accepted.insert(
                        quest,
                        if next_run {
                            Accepted::ForTheNextRun
                        } else {
                            Accepted::Now
                        },
                    );
                }
                _ => {}
            }
        }
    }
}

//! Takes one input: refuses it, or runs it until the story waits again.

mod answer;
mod seed;
mod start;

use super::machine::{Flow, Machine, Plan, Stop};
use super::state::Suspension;
use super::{Await, EndReason, Event, Input, Output, RejectCode, Rejected, Runtime, State};

impl Runtime {
    /// Like [`Self::step`], but takes a write after the game is over too, as a play script does.
    pub(crate) fn step_scripted(
        &self,
        state: &mut State,
        input: &Input,
    ) -> Result<Output, Rejected> {
        if let (Await::Ended { .. }, Input::HostWrite { .. }) = (&state.waiting, input) {
            state.world.meter.reset();
            return self.start(state, input);
        }
        self.step(state, input)
    }

    /// Runs an input until the story must wait. A rejected input leaves the state unchanged.
    pub fn step(&self, state: &mut State, input: &Input) -> Result<Output, Rejected> {
        state.world.meter.reset();
        match (&state.waiting, input) {
            (Await::Halted(halt), _) => {
                Err(RejectCode::Halted.because(format!("the story has halted: {}", halt.message)))
            }
            (
                Await::Choice {
                    request: pending,
                    menu,
                },
                Input::Choose { request, option },
            ) => {
                check_request(*pending, *request)?;
                self.choose(menu.clone(), option, state)
            }
            (
                Await::Choice {
                    request: pending,
                    menu,
                },
                Input::Timeout { request },
            ) => {
                check_request(*pending, *request)?;
                let default = menu
                    .timeout
                    .and(menu.default.clone())
                    .ok_or_else(not_timed)?;
                self.choose(menu.clone(), &default, state)
            }
            (_, Input::Timeout { .. }) => Err(not_timed()),
            (
                Await::Bridge {
                    request: pending,
                    call,
                },
                Input::BridgeResult {
                    request,
                    fields,
                    writes,
                },
            ) => {
                check_request(*pending, *request)?;
                self.answer_bridge(&call.clone(), fields, writes, state)
            }
            (Await::Choice { .. }, _) => Err(busy("a menu is waiting for its answer")),
            (Await::Bridge { .. }, _) => Err(busy("a bridge call is waiting for its result")),
            (
                Await::Ended { .. },
                Input::AdvanceClock { .. }
                | Input::HostWrite { .. }
                | Input::WorldEvent { .. }
                | Input::PresentScene { .. },
            ) => Err(busy(
                "the game is over; a write that belongs to the ending goes with the input that causes it",
            )),
            (Await::Idle | Await::Ended { .. }, _) => self.start(state, input),
        }
    }

    fn machine<'a>(&'a self, state: &'a mut State, plan: &'a mut Plan) -> Machine<'a> {
        Machine::new(
            &self.program,
            &mut state.world,
            plan,
            state.request.saturating_add(1),
            state.observed,
        )
    }

    fn conclude(
        &self,
        state: &mut State,
        outcome: Flow,
        output: Output,
        suspension: impl FnOnce() -> Box<Suspension>,
    ) -> Output {
        (state.waiting, state.site) = match outcome {
            Err(Stop::Wait(waiting, site)) => {
                let mut suspension = suspension();
                let reported = output
                    .events
                    .iter()
                    .filter(|event| !matches!(event, Event::Raised(_)));
                suspension.delivered += reported.count() as u64;
                state.suspended = Some(suspension);
                state.request = state.request.saturating_add(1);
                (waiting, Some(site))
            }
            Err(Stop::Halt(halt, site)) => (Await::Halted(*halt), site),
            Ok(()) | Err(Stop::Reject(_)) => (self.at_rest(state), None),
        };
        Output {
            waiting: state.waiting.clone(),
            site: state.site,
            ..output
        }
    }

    pub(super) fn at_rest(&self, state: &State) -> Await {
        if state.world.trace.is_none() && self.terminal(state) {
            Await::Ended {
                reason: EndReason::Terminal,
            }
        } else {
            Await::Idle
        }
    }
}

fn check_request(pending: u64, given: u64) -> Result<(), Rejected> {
    if pending == given {
        return Ok(());
    }
    Err(RejectCode::Request.because(format!(
        "request {given} is not the pending one, which is {pending}"
    )))
}

fn not_timed() -> Rejected {
    RejectCode::Timeout.because("the story is not waiting at a timed choice")
}

fn busy(why: &str) -> Rejected {
    RejectCode::Busy.because(why)
}

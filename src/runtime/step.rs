//! Takes one input: refuses it, or runs it until the story waits again.

use std::sync::Arc;

use super::host::{Changes, Checked, Writer};
use super::machine::{Call, Flow, Machine, Plan, Stop, Task};
use super::program::UnitId;
use super::state::Suspension;
use super::{
    AdvanceBy, Answer, Await, BridgeCall, EndReason, Event, Input, Menu, OptionVerdict, Output,
    Pick, RejectCode, Rejected, Runtime, Scalar, State, Value, Writes,
};
use crate::bundle::{CommandKind, FieldType, Map, Text};
use crate::intake::did_you_mean;

/// An input that starts something, with its names resolved.
enum Start<'a> {
    Raise(Call, Option<Changes>),
    Advance(&'a AdvanceBy, Option<&'a Pick>, Changes),
    Write(Changes),
    Event(&'a Text),
    NewRun(Changes),
    Present(UnitId),
}

impl Runtime {
    /// Runs an input until the story must wait. A rejected input leaves the state unchanged.
    pub fn step(&self, state: &mut State, input: &Input) -> Result<Output, Rejected> {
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

    /// Checks an input's names and types, whatever the state.
    pub fn check_input(&self, input: &Input) -> Result<(), Rejected> {
        let checked = match input {
            Input::BridgeResult { writes, .. } => {
                self.program.changes(writes, Writer::BesideClock).map(drop)
            }
            _ => self.resolve(input, false).map(drop),
        };
        checked.map_err(bad_input)
    }

    fn resolve<'a>(&self, input: &'a Input, tracing: bool) -> Checked<Option<Start<'a>>> {
        let program = &self.program;
        let changes = |writes| program.changes(writes, Writer::Engine);
        Ok(Some(match input {
            Input::RaiseOccasion(raise) => Start::Raise(
                program.call(raise, tracing)?,
                (!raise.writes.is_empty())
                    .then(|| changes(&raise.writes))
                    .transpose()?,
            ),
            Input::AdvanceClock { by, pick, writes } => {
                program.check_advance(by, pick.as_ref())?;
                Start::Advance(
                    by,
                    pick.as_ref(),
                    program.changes(writes, Writer::BesideClock)?,
                )
            }
            Input::HostWrite { writes } => Start::Write(changes(writes)?),
            Input::WorldEvent { name } => program.check_event(name).map(|()| Start::Event(name))?,
            Input::NewRun { writes } => Start::NewRun(changes(writes)?),
            Input::PresentScene { scene } => Start::Present(program.unit_named(scene)?),
            Input::Choose { .. } | Input::Timeout { .. } | Input::BridgeResult { .. } => {
                return Ok(None);
            }
        }))
    }

    fn start(&self, state: &mut State, input: &Input) -> Result<Output, Rejected> {
        let start = self
            .resolve(input, state.world.trace.is_some())
            .map_err(bad_input)?;
        let mut start = start.ok_or_else(|| busy("nothing is waiting for an answer"))?;
        let before = state.world.clone();
        match (&mut start, &state.waiting) {
            (Start::NewRun(_), _) => state.world.start_new_run(&self.program),
            // Its writes must not reopen a game that is over.
            (Start::Raise(call, changes), Await::Ended { .. })
                if !self.program.occasions[call.occasion].outside_run =>
            {
                *changes = None
            }
            _ => {}
        }
        let mut plan = Plan::default();
        let mut machine = self.machine(state, &mut plan);
        let outcome = self
            .lay_out(&mut machine, start)
            .and_then(|()| machine.run());
        let events = machine.events;
        if let Err(Stop::Reject(rejected)) = outcome {
            state.world = before;
            return Err(rejected);
        }
        let suspension = || {
            Box::new(Suspension {
                plan,
                origin: Arc::new((before, input.clone())),
                answers: imbl::Vector::new(),
                delivered: 0,
            })
        };
        Ok(self.conclude(state, outcome, events, suspension))
    }

    fn lay_out(&self, machine: &mut Machine, start: Start) -> Flow {
        machine.check_exclusions(None)?;
        machine.then([Task::Settle(0)]);
        let changes = match start {
            Start::Raise(call, changes) => {
                machine.announce(&call);
                machine.then([Task::Raise(call)]);
                changes
            }
            Start::Advance(by, pick, changes) => {
                let movement = machine.movement(by, pick.cloned())?;
                machine.then([Task::Depart(movement)]);
                Some(changes)
            }
            Start::Write(changes) | Start::NewRun(changes) => Some(changes),
            Start::Event(name) => {
                machine.bring_to(self.program.listening(name, None), name, None);
                None
            }
            Start::Present(unit) => {
                machine.then([Task::Present(unit)]);
                None
            }
        };
        changes.map_or(Ok(()), |changes| {
            machine.then([Task::Settle(0)]);
            machine.apply(changes, None)
        })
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

    fn choose(
        &self,
        menu: Arc<Menu>,
        option: &Text,
        state: &mut State,
    ) -> Result<Output, Rejected> {
        let Some(index) = menu
            .options
            .iter()
            .position(|offered| offered.id == *option)
        else {
            let near = did_you_mean(
                option,
                menu.options.iter().map(|offered| offered.id.as_str()),
            );
            return Err(
                RejectCode::Option.because(format!("`{}` has no option `{option}`{near}", menu.id))
            );
        };
        let refusal = match menu.options[index].verdict {
            OptionVerdict::Closed => "its guard is false",
            OptionVerdict::Spent => "it has been taken already",
            OptionVerdict::Open => {
                let answer = Answer::Choice {
                    id: menu.id.clone(),
                    option: option.clone(),
                };
                return self.resume(state, answer, |machine| machine.take(menu, index));
            }
        };
        Err(RejectCode::Option.because(format!(
            "the option `{option}` of `{}` is not open: {refusal}",
            menu.id
        )))
    }

    fn answer_bridge(
        &self,
        call: &BridgeCall,
        fields: &Map<Scalar>,
        writes: &Writes,
        state: &mut State,
    ) -> Result<Output, Rejected> {
        let result = self
            .bridge_result(call, fields, state)
            .map_err(|problem| RejectCode::BridgeShape.because(problem))?;
        let changes = self
            .program
            .changes(writes, Writer::BesideClock)
            .map_err(bad_input)?;
        let answer = Answer::Bridge {
            tag: call.tag.clone(),
            fields: fields.clone(),
            writes: Box::new(writes.clone()),
        };
        self.resume(state, answer, |machine| {
            machine.answer_call(&result, changes)
        })
    }

    /// The fields that the waiting call's effects take, typed. Any others are ignored.
    fn bridge_result(
        &self,
        call: &BridgeCall,
        fields: &Map<Scalar>,
        state: &State,
    ) -> Checked<Map<Value>> {
        if let Some(missing) = call
            .results
            .keys()
            .find(|field| state.world.trace.is_none() && !fields.contains_key(*field))
        {
            return Err(format!(
                "the result of `{}` lacks `{missing}`, which the story reads",
                call.tag
            ));
        }
        let Some(CommandKind::Plugin(declared)) = state
            .site
            .and_then(|site| self.command(site))
            .map(|command| &command.kind)
        else {
            return Ok(Map::new());
        };
        let given = declared
            .results()
            .filter_map(|(field, effect)| Some((field, effect, fields.get(field)?)));
        let typed = given.map(|(field, effect, scalar)| {
            let ty = match self.program.result_type(&call.tag, field, effect) {
                FieldType::Domain(_) | FieldType::Entity(_) => FieldType::String,
                ty => ty,
            };
            Ok((
                field.clone(),
                self.program
                    .typed(scalar, &ty)
                    .map_err(|problem| format!("the result field `{field}` {problem}"))?,
            ))
        });
        typed.collect()
    }

    fn resume(
        &self,
        state: &mut State,
        answer: Answer,
        give: impl FnOnce(&mut Machine) -> Flow,
    ) -> Result<Output, Rejected> {
        let mut suspension = state
            .suspended
            .take()
            .ok_or_else(|| busy("nothing is waiting for an answer"))?;
        suspension.answers.push_back(answer);
        let mut machine = self.machine(state, &mut suspension.plan);
        // Part of the input has been reported already, so it is too late to refuse it.
        let outcome = give(&mut machine)
            .and_then(|()| machine.run())
            .map_err(|stop| match stop {
                Stop::Reject(rejected) => machine.error(None, rejected.to_string()),
                other => other,
            });
        let events = machine.events;
        Ok(self.conclude(state, outcome, events, || suspension))
    }

    fn conclude(
        &self,
        state: &mut State,
        outcome: Flow,
        events: Vec<Event>,
        suspension: impl FnOnce() -> Box<Suspension>,
    ) -> Output {
        (state.waiting, state.site) = match outcome {
            Err(Stop::Wait(waiting, site)) => {
                let mut suspension = suspension();
                let unreported = if state.observed {
                    events
                        .iter()
                        .filter(|event| matches!(event, Event::Raised(_)))
                        .count()
                } else {
                    0
                };
                suspension.delivered += (events.len() - unreported) as u64;
                state.suspended = Some(suspension);
                state.request = state.request.saturating_add(1);
                (waiting, Some(site))
            }
            Err(Stop::Halt(halt, site)) => (Await::Halted(*halt), site),
            Ok(()) | Err(Stop::Reject(_)) => (self.at_rest(state), None),
        };
        Output {
            events,
            waiting: state.waiting.clone(),
            site: state.site,
        }
    }

    pub(super) fn at_rest(&self, state: &State) -> Await {
        if state.world.trace.is_none() && state.world.is_over(&self.program) {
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

pub(super) fn bad_input(problem: String) -> Rejected {
    RejectCode::Input.because(problem)
}

//! The inputs that start something: raises, moves of the clock, writes, events and new runs.

use std::sync::Arc;

use super::busy;
use crate::bundle::Text;
use crate::runtime::host::{Changes, Checked, Writer, bad_input};
use crate::runtime::machine::{Call, Flow, Machine, Plan, Stop, Task};
use crate::runtime::program::UnitId;
use crate::runtime::state::Suspension;
use crate::runtime::{AdvanceBy, Await, Input, Output, Pick, Rejected, Runtime, State};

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

    pub(super) fn start(&self, state: &mut State, input: &Input) -> Result<Output, Rejected> {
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
        let output = machine.output;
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
        Ok(self.conclude(state, outcome, output, suspension))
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
}

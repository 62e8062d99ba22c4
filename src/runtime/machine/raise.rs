//! Raising an occasion: its gate, the choice of beats and the quests' answer.

use itertools::Itertools;

use super::{Flow, Machine, Stop, Task};
use crate::bundle::{Judge, Select, Text};

use crate::runtime::program::{Condition, OccasionId, PathId, Program, QuestId, SeatId};
use crate::runtime::world::{Seam, SeatFilter, Standing};
use crate::runtime::{Event, Observation, Pick, Raised, RejectCode, Site, Value};

/// One raise of an occasion.
#[derive(Clone, Default, PartialEq)]
pub struct Call {
    pub occasion: OccasionId,
    pub target: Option<Text>,
    pub payload: Vec<(PathId, Value)>,
    pub pick: Option<Pick>,
    /// The clock makes it, so a closed gate skips it instead of refusing the input.
    pub by_clock: bool,
}

impl Call {
    fn seats(&self, program: &Program) -> SeatFilter {
        SeatFilter::new(program, self.occasion, self.target.as_deref())
    }
}

impl Machine<'_> {
    /// Notes that a raise is coming, so that settles before it leave the deadlines of its objectives alone.
    pub fn announce(&mut self, call: &Call) {
        if !self.program.listeners.is_empty() {
            self.plan.raising.push(Call {
                occasion: call.occasion,
                target: call.target.clone(),
                ..Call::default()
            });
        }
    }

    /// Ends what [`Self::announce`] began, and returns the quests that listen for the raise.
    fn withdraw(&mut self, call: &Call) -> Vec<QuestId> {
        self.plan
            .raising
            .retain(|raising| raising.occasion != call.occasion || raising.target != call.target);
        let quests = self.program.listening(
            &self.program.occasions[call.occasion].name,
            call.target.as_deref(),
        );
        quests
            .iter()
            .for_each(|&quest| self.world.stir(self.program, quest));
        quests
    }

    pub(super) fn raise(&mut self, call: Call) -> Flow {
        self.bind_payload(&call, true);
        if self.world.trace.is_some() {
            self.then([Task::Answer(call), Task::Settle(0)]);
            return Ok(());
        }
        if !self.passes_seam(&call)? {
            self.withdraw(&call);
            self.then([Task::Settle(0)]);
            return Ok(());
        }
        self.announce(&call);
        self.then((!call.payload.is_empty()).then(|| Task::Unbind(call.clone())));
        let declared = self.program.occasions[call.occasion].declared.as_ref();
        if declared.is_some_and(|declared| declared.judge == Some(Judge::Before)) {
            self.plan.held = Some(Vec::new());
            self.then([
                Task::Answer(call.clone()),
                Task::Settle(0),
                Task::Select(call),
                Task::Settle(0),
            ]);
        } else {
            self.then([
                Task::Select(call.clone()),
                Task::Answer(call),
                Task::Settle(0),
            ]);
        }
        Ok(())
    }

    fn passes_seam(&self, call: &Call) -> Flow<bool> {
        let occasion = &self.program.occasions[call.occasion];
        let (name, member) = (
            &occasion.name,
            call.target.as_deref().map(|target| occasion.member(target)),
        );
        let refusal = match self.world.seam(self.program, call.occasion, member) {
            Seam::Open => return Ok(true),
            Seam::Unknown(condition) => {
                return Err(self.undecided(
                    &condition.node,
                    member,
                    None,
                    &format!("whether `{name}` may be raised"),
                ));
            }
            _ if call.by_clock => return Ok(false),
            Seam::Over(terminal) => format!(
                "the game is over (`{}` holds), so `{name}` is not raised",
                terminal.raw
            ),
            Seam::Closed(gate) => format!(
                "`{name}` is raised only when `{}`, which is false here",
                gate.raw
            ),
        };
        Err(RejectCode::Gate.because(refusal).into())
    }

    pub(super) fn bind_payload(&mut self, call: &Call, bound: bool) {
        for (path, value) in &call.payload {
            self.world
                .put(self.program, *path, bound.then(|| value.clone()));
        }
    }

    pub(super) fn answer(&mut self, call: &Call) {
        let quests = self.withdraw(call);
        self.bring_to(
            quests,
            &self.program.occasions[call.occasion].name,
            Some(call),
        );
    }

    pub(super) fn select(&mut self, call: Call) -> Flow {
        for body in self.plan.held.take().unwrap_or_default().into_iter().rev() {
            self.then([Task::Open(body.document), Task::Run(body), Task::Close]);
        }
        self.world.latch(self.program);
        let seats = call.seats(self.program);
        if self.observed != Observation::Nothing {
            self.report_raise(&call);
        }
        let chosen = match self.program.occasions[call.occasion].select() {
            Select::First => {
                let winner = self.eligible(seats.clone().also(false)).take(1);
                winner
                    .chain(self.eligible(seats.also(true)))
                    .collect::<Flow<Vec<_>>>()?
            }
            Select::All => Vec::from_iter(
                self.picked(&call, &self.eligible(seats).collect::<Flow<Vec<_>>>()?)?,
            ),
            Select::Sequence => {
                self.eligible(seats).try_for_each(|seat| seat.map(drop))?;
                return self.continue_sequence(call, 0);
            }
        };
        self.then(
            chosen
                .into_iter()
                .map(|seat| Task::PresentSeat(call.clone(), seat)),
        );
        Ok(())
    }

    pub(super) fn continue_sequence(&mut self, call: Call, rank: usize) -> Flow {
        let next = self
            .eligible(call.seats(self.program).starting_at(self.program, rank))
            .next()
            .transpose()?;
        if let Some(seat) = next {
            self.then([
                Task::PresentSeat(call.clone(), seat),
                Task::Continue {
                    call,
                    rank: self.program.seats[seat].rank + 1,
                },
            ]);
        }
        Ok(())
    }

    /// The eligible seats in order. The story halts at one that cannot be decided.
    fn eligible(&self, seats: SeatFilter) -> impl Iterator<Item = Flow<SeatId>> {
        self.world
            .contenders(self.program, seats)
            .map(|(seat, standing)| match standing {
                Standing::Unknown(condition) => Err(self.undecided_beat(seat, condition)),
                _ => Ok(seat),
            })
    }

    fn undecided_beat(&self, seat: SeatId, condition: &Condition) -> Stop {
        let seat = &self.program.seats[seat];
        let unit = &self.program.units[seat.unit];
        let site = Site {
            document: unit.document,
            command: unit.head.unwrap_or(0),
        };
        self.undecided(
            &condition.node,
            seat.member.as_deref(),
            Some(site),
            &format!("whether `{}` may play", unit.id),
        )
    }

    fn picked(&self, call: &Call, offered: &[SeatId]) -> Flow<Option<SeatId>> {
        let (program, occasion) = (self.program, &self.program.occasions[call.occasion].name);
        let refusal = match &call.pick {
            Some(Pick::Pass) => return Ok(None),
            None if offered.is_empty() => return Ok(None),
            None => {
                let ids = offered
                    .iter()
                    .map(|&seat| &program.units[program.seats[seat].unit].id);
                format!(
                    "`{occasion}` offers {}: pick one, or pass",
                    ids.take(20).format(", ")
                )
            }
            Some(Pick::Beat(id)) => match program.unit(id).and_then(|unit| {
                offered
                    .iter()
                    .find(|&&seat| program.seats[seat].unit == unit)
            }) {
                Some(&seat) => return Ok(Some(seat)),
                None => format!("the pick `{id}` is not eligible at `{occasion}` now"),
            },
        };
        Err(RejectCode::Input.because(refusal).into())
    }

    fn report_raise(&mut self, call: &Call) {
        let program = self.program;
        let seats = (self.observed == Observation::Offers).then(|| call.seats(program));
        let eligible = seats
            .into_iter()
            .flat_map(|seats| self.eligible(seats))
            .filter_map(Result::ok)
            .map(|seat| {
                let (seat, unit) = (
                    &program.seats[seat],
                    &program.units[program.seats[seat].unit],
                );
                (
                    unit.id.clone(),
                    seat.member.clone().filter(|_| unit.per_member),
                )
            });
        let raised = Raised {
            occasion: program.occasions[call.occasion].name.clone(),
            target: call.target.clone(),
            eligible: eligible.collect(),
        };
        self.output.events.push(Event::Raised(Box::new(raised)));
    }
}

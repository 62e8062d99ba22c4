//! The start and the end of a presentation.

use std::sync::Arc;

use super::walk::Walk;
use super::{Call, Machine, Task};
use crate::bundle::{BeatKind, Text};
use crate::runtime::program::{Period, SeatId, UnitId};
use crate::runtime::world::Spend;
use crate::runtime::{Event, Presentation, RecordKind, Site, Stage, Value};

impl Machine<'_> {
    pub(super) fn present_seat(&mut self, call: &Call, seat: SeatId) {
        let seat = &self.program.seats[seat];
        self.present(seat.unit, seat.member.as_ref(), Some(call));
    }

    pub(super) fn present(&mut self, id: UnitId, member: Option<&Text>, call: Option<&Call>) {
        let (program, unit) = (self.program, &self.program.units[id]);
        if *self.world.stage != Stage::default() {
            self.world.stage = Arc::default();
        }
        self.world.clock_advanced_by_beat = false;
        self.world.meter.charge(
            2 * unit.id.len() + call.map_or(0, |call| program.occasions[call.occasion].name.len()),
        );
        self.output
            .events
            .push(Event::Presentation(Box::new(Presentation {
                beat: unit.id.clone(),
                document: unit.document,
                kind: unit.kind,
                occasion: call.map(|call| program.occasions[call.occasion].name.clone()),
                target: call.and_then(|call| call.target.clone()),
                member: member.filter(|_| unit.per_member).cloned(),
                also: unit.also,
            })));
        let mut walk = Walk::new(unit.document, unit.body.clone());
        (walk.unit, walk.member) = (Some(id), member.cloned());
        walk.rereading = self.world.was_read(program, id, walk.member.as_deref());
        if let Some(command) = unit.head {
            let eligible = unit
                .when
                .as_ref()
                .is_none_or(|when| self.scope(walk.member.as_deref()).holds(&when.node));
            let head = match unit.kind {
                BeatKind::Entry => RecordKind::Entry {
                    first_read: !walk.rereading,
                    eligible,
                },
                _ => RecordKind::Beat { eligible },
            };
            self.record(
                Site {
                    document: unit.document,
                    command,
                },
                head,
            );
        }
        self.world.enter_scene(program, Some(unit.document));
        self.then([Task::Walk(walk)]);
    }

    pub(super) fn finish_presentation(
        &mut self,
        id: UnitId,
        member: Option<&str>,
        reason: Option<Text>,
    ) {
        let (program, unit) = (self.program, &self.program.units[id]);
        self.output.events.push(Event::PresentationEnd {
            beat: unit.id.clone(),
            document: unit.document,
            reason,
        });
        match unit.flags {
            Some(flags) => flags
                .into_iter()
                .for_each(|flag| self.world.put(program, flag, Some(Value::Bool(true)))),
            None => self.world.visit(program, id),
        }
        let presented = Spend {
            run: true,
            user: true,
            season: matches!(unit.period, Period::Season(_)),
            at: self.world.now(program),
        };
        self.world
            .spend(program, id, member, |spend| *spend = presented);
        if let (BeatKind::Entry, Some(member)) = (unit.kind, member) {
            // So that a journal can show an entry about a kind for the members it was read for.
            self.world
                .change_spend(program, (id, Some(member.into())), |spend| {
                    spend.user = true
                });
        }
        self.then([Task::Settle(0)]);
        if unit.advances.is_some() && self.world.trace.is_none() {
            self.then([Task::AdvanceBy(id)]);
        }
    }
}

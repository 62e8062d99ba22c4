//! Questions about occasions and the beats that answer them.

use super::verdict::{own_verdict, seam_verdict};
use crate::runtime::host::bad_input;
use crate::runtime::program::UnitId;
use crate::runtime::world::{Seam, SeatFilter, Standing, World};
use crate::runtime::{Candidate, Gate, Offer, Progress, QuestStatus, Rejected, Runtime, State};

impl Runtime {
    /// Every beat that answers a raise, in selection order, each with its verdict.
    pub fn candidates(
        &self,
        state: &State,
        occasion: &str,
        target: Option<&str>,
    ) -> Vec<Candidate> {
        let (program, world) = (&self.program, state.committed());
        let Some((id, _, occasion)) = program.occasions.get_full(occasion) else {
            return Vec::new();
        };
        let raised_for = target.map(|target| occasion.member(target));
        let seats = SeatFilter::new(program, id, target)
            .seats(program)
            .map(|seat| &program.seats[seat]);
        seats
            .map(|seat| self.candidate(world, seat.unit, seat.member.as_deref().or(raised_for)))
            .collect()
    }

    /// The verdict on one scene, bundle beat or entry.
    pub fn eligibility(
        &self,
        state: &State,
        beat: &str,
        member: Option<&str>,
    ) -> Option<Candidate> {
        let (program, id) = (&self.program, self.program.unit(beat)?);
        let own_target = program.units[id].beat.and_then(|(row, occasion)| {
            let row = &program.bundle.index.beats[row];
            Some(
                program.occasions[occasion]
                    .member(row.target.as_ref().filter(|_| row.target_kind.is_none())?),
            )
        });
        let seeded = state.committed().scope(program, None).target();
        Some(self.candidate(
            state.committed(),
            id,
            member.or(own_target).or(seeded.as_str()),
        ))
    }

    /// The beats that are not ruled out, lazily and in selection order. It ignores the gate.
    pub fn offers<'a>(
        &'a self,
        state: &'a State,
        occasion: &str,
        target: Option<&'a str>,
    ) -> impl Iterator<Item = Offer<'a>> + use<'a> {
        let (program, world) = (&self.program, state.committed());
        let seats = program
            .occasions
            .get_index_of(occasion)
            .map(|occasion| SeatFilter::new(program, occasion, target));
        seats
            .into_iter()
            .flat_map(|seats| world.contenders(program, seats))
            .filter_map(move |(seat, standing)| {
                let (seat, unit) = (
                    &program.seats[seat],
                    &program.units[program.seats[seat].unit],
                );
                Some(Offer {
                    beat: unit.beat?.0,
                    member: seat.member.as_deref().filter(|_| unit.per_member),
                    also: unit.also,
                    unknown: matches!(standing, Standing::Unknown(_)),
                    read: world.was_read(program, seat.unit, seat.member.as_deref()),
                })
            })
    }

    /// Whether the raise would judge an open objective of an active quest.
    pub fn judges(&self, state: &State, occasion: &str, target: Option<&str>) -> bool {
        let (program, world) = (&self.program, state.committed());
        let Some(id) = program.occasions.get_index_of(occasion) else {
            return false;
        };
        let active = program
            .listening(occasion, target)
            .into_iter()
            .filter(|&quest| world.status(program, quest) == QuestStatus::Active);
        let mut objectives = active.flat_map(|quest| &program.quests[quest].objectives);
        objectives.any(|objective| {
            objective.is_judged_at(id, target) && world.is_open(program, objective)
        })
    }

    /// Whether a raise with no writes would be made now.
    pub fn gate(
        &self,
        state: &State,
        occasion: &str,
        target: Option<&str>,
    ) -> Result<Gate, Rejected> {
        let (program, world) = (&self.program, state.committed());
        let occasion = program.occasion_named(occasion).map_err(bad_input)?;
        let member = target.map(|target| program.occasions[occasion].member(target));
        Ok(match world.seam(program, occasion, member) {
            Seam::Unknown(condition) => Gate {
                open: false,
                unresolved: world.scope(program, member).unresolved(&condition.node),
            },
            seam => Gate {
                open: matches!(seam, Seam::Open),
                unresolved: Vec::new(),
            },
        })
    }

    /// The history of a scene, bundle beat or entry.
    pub fn progress(&self, state: &State, id: &str) -> Option<Progress> {
        let (program, world, unit) = (&self.program, state.committed(), self.program.unit(id)?);
        let [this_run, ever] = match program.units[unit].flags {
            Some(flags) => flags.map(|flag| world.is_true(program, flag)),
            None => [
                world.spend_of(program, unit, None).run,
                world.history.visited.contains(&unit),
            ],
        };
        Some(Progress {
            ever,
            this_run,
            unlocked: world.is_unlocked(program, unit),
        })
    }

    fn candidate(&self, world: &World, id: UnitId, member: Option<&str>) -> Candidate {
        let (program, unit) = (&self.program, &self.program.units[id]);
        let scope = world.scope(program, member);
        let own = member.filter(|_| {
            unit.seats
                .first()
                .is_some_and(|&seat| program.seats[seat].member.is_some())
        });
        Candidate {
            id: unit.id.clone(),
            kind: unit.kind,
            document: program.document_path(unit.document).into(),
            priority: unit
                .beat
                .map_or(0, |(row, _)| program.bundle.index.beats[row].priority),
            verdict: seam_verdict(scope, id)
                .unwrap_or_else(|| own_verdict(world.scope(program, own), id)),
            read: scope.world.was_read(program, id, member),
            also: unit.also,
            for_member: member.filter(|_| unit.per_member).map(Into::into),
            rejudged: false,
        }
    }
}

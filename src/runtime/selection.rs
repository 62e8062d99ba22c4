//! Questions about occasions and the beats that answer them. None of them changes the state.

use compact_str::ToCompactString;

use super::program::{Compiler, Condition, Period, Source, UnitId};
use super::step::bad_input;
use super::world::{Scope, Seam, SeatFilter, Standing};
use super::{
    Candidate, Gate, GuardRead, Offer, Premise, Prerequisite, Progress, QuestStatus, Rejected,
    Runtime, State, Value, Verdict,
};
use crate::bundle::{Expr, Prereq};

impl Runtime {
    /// Every beat that answers a raise, in selection order, each with its verdict.
    pub fn candidates(
        &self,
        state: &State,
        occasion: &str,
        target: Option<&str>,
    ) -> Vec<Candidate> {
        let program = &self.program;
        let Some((id, _, occasion)) = program.occasions.get_full(occasion) else {
            return Vec::new();
        };
        let raised_for = target.map(|target| occasion.member(target));
        let seats = SeatFilter::new(program, id, target)
            .seats(program)
            .map(|seat| &program.seats[seat]);
        seats
            .map(|seat| self.candidate(state, seat.unit, seat.member.as_deref().or(raised_for)))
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
        Some(self.candidate(state, id, member.or(own_target).or(seeded.as_str())))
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

    fn candidate(&self, state: &State, id: UnitId, member: Option<&str>) -> Candidate {
        let (program, unit) = (&self.program, &self.program.units[id]);
        let scope = state.committed().scope(program, member);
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
                .unwrap_or_else(|| own_verdict(state.committed().scope(program, own), id)),
            read: scope.world.was_read(program, id, member),
            also: unit.also,
            for_member: member.filter(|_| unit.per_member).map(Into::into),
            rejudged: false,
        }
    }
}

/// The verdict on a beat whose occasion would not be raised.
fn seam_verdict(scope: Scope, unit: UnitId) -> Option<Verdict> {
    let (_, id) = scope.program.units[unit].beat?;
    let occasion = scope.program.occasions[id].name.clone();
    let premise = match scope.world.seam(scope.program, id, scope.member) {
        Seam::Over(terminal) => Premise::Terminal {
            occasion,
            raw: terminal.raw.clone(),
        },
        Seam::Closed(gate) => {
            let declared = scope
                .program
                .bundle
                .index
                .gates
                .iter()
                .find(|gate| gate.occasion == occasion)?;
            Premise::Gate {
                occasion,
                raw: gate.raw.clone(),
                reads: guard_reads(scope, &declared.raised_when.expr),
            }
        }
        Seam::Open | Seam::Unknown(_) => return None,
    };
    Some(Verdict::Ineligible { premise })
}

fn own_verdict(scope: Scope, id: UnitId) -> Verdict {
    let (program, unit) = (scope.program, &scope.program.units[id]);
    let raw = |condition: &Condition| condition.raw.clone();
    let premise = match (scope.world.standing(program, id, scope.member), &unit.after) {
        (Standing::Eligible, _) | (Standing::After, None) => return Verdict::Eligible,
        (Standing::Unknown(condition), _) => {
            return Verdict::Unknown {
                why: scope.unresolved(&condition.node).join("; "),
            };
        }
        (Standing::SpentBy(condition), _) => Premise::SpentBy {
            raw: raw(condition),
        },
        (Standing::When(condition), _) => Premise::When {
            raw: raw(condition),
        },
        (Standing::After, Some((after, formula))) => Premise::After {
            raw: raw(after),
            unmet: unmet(scope, formula),
            chapters: false,
        },
        (Standing::Spent, _) => {
            let once = unit
                .beat
                .and_then(|(row, _)| program.bundle.index.beats[row].once.as_ref())
                .map(|once| once.to_compact_string());
            let when = match unit.period {
                Period::Run => " this run",
                Period::Day => " today",
                Period::Slot => " this slot",
                Period::Week => " this week",
                Period::Season(_) => " this season",
                Period::User | Period::Never => "",
            };
            let by = unit
                .share
                .and_then(|share| scope.world.history.share_spent_by.get(&share))
                .filter(|&&by| by != id);
            let reason = match by {
                Some(&by) => format!("its `share` was spent{when} by {}", program.units[by].id),
                None => format!("already presented{when}"),
            };
            Premise::Spent { once, reason }
        }
    };
    Verdict::Ineligible { premise }
}

/// The atoms of an `after` formula that do not hold.
fn unmet(scope: Scope, formula: &Prereq) -> Vec<Prerequisite> {
    let atom = match formula {
        Prereq::And(left, right) | Prereq::Or(left, right) => {
            return [unmet(scope, left), unmet(scope, right)].concat();
        }
        Prereq::Visited(id) => Prerequisite::Visited(id.clone()),
        Prereq::Completed(id) => Prerequisite::Completed(id.clone()),
        Prereq::Active(id) => Prerequisite::Active(id.clone()),
    };
    let holds = Compiler::new(scope.program, &[])
        .prerequisite(formula)
        .is_ok_and(|node| scope.holds(&node));
    if holds { Vec::new() } else { vec![atom] }
}

/// The paths, facts and visits that a condition reads, as they stand.
fn guard_reads(scope: Scope, condition: &Expr) -> Vec<GuardRead> {
    let value = |expr: &Expr| {
        Compiler::new(scope.program, &[])
            .compile(expr)
            .map_or(Value::Unknown, |node| scope.eval(&node))
    };
    let mut compiler = Compiler::new(scope.program, &[]);
    let sources = compiler
        .compile(condition)
        .map(|_| compiler.reads)
        .unwrap_or_default();
    let mut reads: Vec<_> = (sources.into_iter())
        .filter_map(|source| match source {
            Source::Path(path) => Some(GuardRead::Path(
                scope.program.paths[path].name.clone(),
                scope.read(path),
            )),
            Source::Visit(unit) if scope.world.history.visited.contains(&unit) => {
                Some(GuardRead::Seen(scope.program.units[unit].id.clone()))
            }
            Source::Visit(unit) => Some(GuardRead::Visited(scope.program.units[unit].id.clone())),
            Source::Relation(_) => None,
        })
        .collect();
    condition.walk(&mut |expr| {
        if let Expr::Call(name, args) = expr
            && let ("holds", [Expr::String(relation), Expr::List(args)]) = (name.as_str(), &**args)
        {
            let fact = format!(
                "{relation}({})",
                itertools::join(args.iter().map(value), ", ")
            );
            reads.push(if value(expr) == Value::Bool(true) {
                GuardRead::Holds(fact)
            } else {
                GuardRead::Fact(fact)
            });
        }
    });
    reads
}

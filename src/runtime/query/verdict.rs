//! Says why a beat may not play.

use compact_str::ToCompactString;

use crate::bundle::{Expr, Prereq};
use crate::runtime::program::{Compiler, Condition, Period, Source, UnitId};
use crate::runtime::world::{Scope, Seam, Standing};
use crate::runtime::{GuardRead, Premise, Prerequisite, Value, Verdict};

/// The verdict on a beat whose occasion would not be raised.
pub(super) fn seam_verdict(scope: Scope, unit: UnitId) -> Option<Verdict> {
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

/// The verdict on a beat by its own conditions.
pub(super) fn own_verdict(scope: Scope, id: UnitId) -> Verdict {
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
        .map(|_| compiler.reads.sources)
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

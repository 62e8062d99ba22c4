//! Runs the commands of one body: a scene, a beat, an entry, an objective or a handler.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::menu::Visit;
use super::{Flow, Machine, Stop, Task};
use crate::bundle::{Applies, CommandKind, Line, Map, Text};
use crate::runtime::program::{Body, Marker, MatchCode, Op, UnitId};
use crate::runtime::world::Filled;
use crate::runtime::{Cause, RecordKind, Rendered, Site, Value};

/// A body part of the way through.
#[derive(Clone, Default)]
pub struct Walk {
    /// The command to run next.
    pub site: Site,
    end: usize,
    /// What is being presented; none in a quest's body.
    pub unit: Option<UnitId>,
    /// What `occasion.target` is.
    pub member: Option<Text>,
    /// It is an entry being read again, so its writes are skipped.
    pub rereading: bool,
    /// The hubs that it is inside, outermost first.
    pub visits: Vec<Visit>,
    /// How often each bounded jump has been taken, by its target and its own index.
    loops: BTreeMap<(usize, usize), u32>,
}

impl Walk {
    pub fn new(document: usize, commands: Range<usize>) -> Self {
        Self {
            site: Site {
                document,
                command: commands.start,
            },
            end: commands.end,
            ..Self::default()
        }
    }

    /// Goes to a command. Coming to the head of a loop from outside it starts the count again.
    pub fn go(&mut self, to: usize) {
        let from = std::mem::replace(&mut self.site.command, to);
        if !self.loops.is_empty() {
            let outside = if from < to { usize::MAX } else { from };
            self.loops
                .extract_if((to, 0)..(to, outside), |_, _| true)
                .for_each(drop);
        }
    }

    pub fn advance(&mut self) {
        self.go(self.site.command + 1);
    }

    fn turn(&mut self, target: usize, max: u32) {
        let taken = self.loops.entry((target, self.site.command)).or_default();
        if *taken < max {
            *taken += 1;
            self.go(target);
        } else {
            self.advance();
        }
    }

    pub fn turns(&self) -> u64 {
        self.loops.values().fold(0, |turns, &taken| {
            turns.wrapping_mul(101).wrapping_add(taken.into())
        })
    }
}

impl<'a> Machine<'a> {
    pub(super) fn run_body(&mut self, body: Body) {
        self.world.enter_scene(self.program, Some(body.document));
        self.then([Task::Walk(Walk::new(body.document, body.commands))]);
    }

    pub(super) fn walk(&mut self, mut walk: Walk) -> Flow {
        let ended = match self.run_commands(&mut walk) {
            Ok(ended) => ended,
            Err(stop) => {
                self.then([Task::Walk(walk)]);
                return Err(stop);
            }
        };
        self.world.enter_scene(self.program, None);
        match walk.unit {
            Some(unit) => self.finish_presentation(unit, walk.member.as_deref(), ended.flatten()),
            None if ended.is_some() => self.end_advance(),
            None => {}
        }
        Ok(())
    }

    /// Takes back the walk that waits at a menu or a bridge call.
    pub(super) fn waiting_walk(&mut self) -> Flow<(Walk, &'a Op, &'a CommandKind)> {
        let Some(Task::Walk(walk)) = self.plan.tasks.pop() else {
            return Err(self.error(None, "nothing is waiting for an answer"));
        };
        let (op, command) = self.code_at(walk.site);
        Ok((walk, op, command))
    }

    pub(super) fn code_at(&self, Site { document, command }: Site) -> (&'a Op, &'a CommandKind) {
        (
            &self.program.documents[document].ops[command],
            &self.program.bundle.artifacts[document].commands[command].kind,
        )
    }

    /// Runs to the end of the body, or to an `::end`, whose reason it then returns.
    fn run_commands(&mut self, walk: &mut Walk) -> Flow<Option<Option<Text>>> {
        loop {
            self.count_command(Some(walk.site))?;
            match walk.visits.last() {
                Some(visit) if visit.is_past_body(walk.site.command) => self.finish_hub_body(walk),
                None if walk.site.command >= walk.end => return Ok(None),
                _ => {
                    if let ControlFlow::Break(reason) = self.execute(walk)? {
                        return Ok(Some(reason));
                    }
                }
            }
        }
    }

    fn execute(&mut self, walk: &mut Walk) -> Flow<ControlFlow<Option<Text>>> {
        let site = walk.site;
        match self.code_at(site) {
            (Op::Menu(menu), command) => self.ask(walk, menu, command)?,
            (Op::Match(code), _) => self.choose_arm(walk, code)?,
            (Op::Jump(target), _) => walk.go(*target),
            (Op::Loop { target, max }, _) => walk.turn(*target, *max),
            (Op::Leave { target, visits }, _) => {
                let kept = walk.visits.len().checked_sub(*visits as usize);
                walk.visits.truncate(kept.ok_or_else(|| {
                    self.error(Some(site), "a jump leaves more hubs than it is in")
                })?);
                walk.go(*target);
            }
            (Op::Unlinked, CommandKind::End(end)) => {
                self.record(site, RecordKind::End);
                return Ok(ControlFlow::Break(end.reason.clone()));
            }
            (op, command) => {
                self.act(walk, op, command)?;
                walk.advance();
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Runs a command after which the walk goes straight on.
    fn act(&mut self, walk: &Walk, op: &Op, command: &CommandKind) -> Flow {
        let site = walk.site;
        match (op, command) {
            (Op::Line, CommandKind::Line(line)) => {
                self.world.meter.charge(line.text.len());
                self.record(site, RecordKind::Line(None));
            }
            (Op::Template(markers), CommandKind::Line(line)) => self.say(walk, line, markers)?,
            (Op::Staging, _) => {
                self.world.meter.charge(self.world.stage.actors.len());
                Arc::make_mut(&mut self.world.stage).apply(command);
                self.record(site, RecordKind::Staging);
            }
            (Op::Set { path, value }, CommandKind::Set(set)) => {
                self.run_set(walk, set, *path, value)?
            }
            (Op::Plugin(code), CommandKind::Plugin(call)) => self.call_plugin(walk, call, code)?,
            (_, CommandKind::Assert(fact)) => self.run_assert(walk, fact, Cause::Command)?,
            (_, CommandKind::Retract(pattern)) => {
                self.run_retract(walk, pattern, Cause::Command)?
            }
            (_, CommandKind::Accept(accept)) => self.accept(
                site,
                &accept.quest,
                accept.applies == Some(Applies::NextRun),
                Cause::Command,
            ),
            (_, CommandKind::Barrier(_)) => self.record(site, RecordKind::Barrier),
            _ => {}
        }
        Ok(())
    }

    fn say(&mut self, walk: &Walk, line: &Line, markers: &[Marker]) -> Flow {
        let details = line.details();
        let filled =
            self.scope(walk.member.as_deref())
                .fill(&line.text, &details.placeholders, markers);
        self.require_bound(walk, &filled)?;

        let mut locale_segments = Map::new();
        locale_segments.extend(
            details
                .locale_segments
                .iter()
                .map(|(locale, segments)| (locale.clone(), filled.segments(segments))),
        );
        let rendered = Rendered {
            segments: filled.segments(&details.segments),
            texts: filled.translations(&details.texts),
            locale_segments,
            unresolved: filled.unresolved,
            text: filled.into_text(),
        };
        self.record(walk.site, RecordKind::Line(Some(Box::new(rendered))));
        Ok(())
    }

    pub(super) fn require_bound(&self, walk: &Walk, filled: &Filled) -> Result<(), Stop> {
        match filled.unbound.filter(|_| !self.is_lenient()) {
            Some(node) => {
                Err(self.undecided(node, walk.member.as_deref(), Some(walk.site), "a marker"))
            }
            None => Ok(()),
        }
    }

    fn choose_arm(&mut self, walk: &mut Walk, code: &MatchCode) -> Flow {
        let member = walk.member.as_deref();
        let scope = self.scope(member);
        let unset = code
            .subject
            .as_ref()
            .is_some_and(|subject| scope.is_unset(subject));
        let names_unset = || {
            code.subject
                .as_ref()
                .is_some_and(|subject| scope.eval(subject) == Value::Str("unset".into()))
        };
        let mut taken = None;
        for (index, arm) in code.arms.iter().enumerate() {
            let holds = if unset {
                scope.holds(&arm.test)
            } else {
                self.decide(&arm.test, member, walk.site)?
            };
            if holds || (arm.takes_unset && (unset || names_unset())) {
                taken = Some(index);
                break;
            }
        }
        self.record(walk.site, RecordKind::Match { arm: taken });
        walk.go(taken.map_or(code.otherwise, |index| code.arms[index].target));
        Ok(())
    }
}

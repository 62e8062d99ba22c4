//! Runs the commands of one body: a scene, a beat, an entry, an objective or a handler.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::menu::Visit;
use super::{Flow, Machine, Stop, Task};
use crate::bundle::{Applies, CommandKind, End, Text};
use crate::runtime::program::{Body, Code, MatchCode, Op, Template, UnitId};
use crate::runtime::world::Filled;
use crate::runtime::{Cause, RecordKind, Rendered, Site, Value};

/// A body part of the way through.
#[derive(Clone, Default)]
pub struct Walk {
    /// The command to run next.
    pub site: Site,
    end: usize,
    /// Its document's code, on a first entry.
    lent_code: Option<Arc<[Op]>>,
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

    fn takes_turn(&mut self, target: usize, max: u32) -> bool {
        let taken = self.loops.entry((target, self.site.command)).or_default();
        let again = *taken < max;
        *taken += u32::from(again);
        again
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
            Some(unit) => self.finish_presentation(
                unit,
                walk.member.as_deref(),
                ended.and_then(|end| end.reason.clone()),
            ),
            None if ended.is_some() => self.end_advance(),
            None => {}
        }
        Ok(())
    }

    /// Takes back the walk that waits at a menu or a bridge call, with its document's code.
    pub(super) fn waiting_walk(&mut self) -> Flow<(Walk, Code<'a>)> {
        let Some(Task::Walk(mut walk)) = self.plan.tasks.pop() else {
            return Err(self.error(None, "nothing is waiting for an answer"));
        };
        let ops = self.program.code(walk.site.document, &mut walk.lent_code);
        Ok((walk, ops))
    }

    pub(super) fn command_at(&self, site: Site) -> &'a CommandKind {
        &self.program.bundle.artifacts[site.document].commands[site.command].kind
    }

    /// Runs to the end of the body, or to an `::end`, which it then returns.
    fn run_commands(&mut self, walk: &mut Walk) -> Flow<Option<&'a End>> {
        let ops = &*self.program.code(walk.site.document, &mut walk.lent_code);
        loop {
            let site = walk.site;
            self.count_command(Some(site))?;
            match walk.visits.last() {
                Some(visit) if visit.is_past_body(site.command) => self.finish_hub_body(walk, ops),
                None if site.command >= walk.end => return Ok(None),
                _ => match &ops[site.command] {
                    Op::Unlinked if let CommandKind::End(end) = self.command_at(site) => {
                        self.record(site, RecordKind::End);
                        return Ok(Some(end));
                    }
                    op => self.execute(walk, op)?,
                },
            }
        }
    }

    fn execute(&mut self, walk: &mut Walk, op: &Op) -> Flow {
        let target = match op {
            Op::Line(length) => {
                self.world.meter.charge(*length);
                self.record(walk.site, RecordKind::Line(None));
                None
            }
            Op::Template(template) => self.say(walk, template).map(|()| None)?,
            Op::Set(code) => self.run_set(walk, code).map(|()| None)?,
            Op::Plugin(code) => self.call_plugin(walk, code).map(|()| None)?,
            Op::Staging(size) => {
                self.stage(walk.site, *size);
                None
            }
            Op::Unlinked => self.run_unlinked(walk).map(|()| None)?,
            Op::Menu(code) => self.ask(walk, code).map(|()| Some(code.converge))?,
            Op::Match(code) => Some(self.choose_arm(walk, code)?),
            Op::Jump(target) => Some(*target),
            Op::Loop { target, max } => walk.takes_turn(*target, *max).then_some(*target),
            Op::Leave { target, visits } => {
                let kept = walk.visits.len().checked_sub(*visits as usize);
                walk.visits.truncate(kept.ok_or_else(|| {
                    self.error(Some(walk.site), "a jump leaves more hubs than it is in")
                })?);
                Some(*target)
            }
        };
        walk.go(target.unwrap_or(walk.site.command + 1));
        Ok(())
    }

    fn stage(&mut self, site: Site, size: usize) {
        let command = self.command_at(site);
        self.world
            .meter
            .charge(size + self.world.stage.actors.len());
        Arc::make_mut(&mut self.world.stage).apply(command);
        self.record(site, RecordKind::Staging);
    }

    fn run_unlinked(&mut self, walk: &Walk) -> Flow {
        let site = walk.site;
        match self.command_at(site) {
            CommandKind::Assert(fact) => self.run_assert(walk, fact, Cause::Command)?,
            CommandKind::Retract(pattern) => self.run_retract(walk, pattern, Cause::Command)?,
            CommandKind::Accept(accept) => self.accept(
                site,
                &accept.quest,
                accept.applies == Some(Applies::NextRun),
                Cause::Command,
            ),
            CommandKind::Barrier(_) => self.record(site, RecordKind::Barrier),

            _ => {}
        }
        Ok(())
    }

    fn say(&mut self, walk: &Walk, template: &Template) -> Flow {
        let scope = self.scope(walk.member.as_deref());
        let filled = scope.fill(template);
        self.require_bound(walk, &filled)?;
        let mut rendered = Box::new(Rendered {
            unresolved: filled.unresolved,
            ..Rendered::default()
        });
        if template.has_other_forms
            && let CommandKind::Line(line) = self.command_at(walk.site)
        {
            let details = line.details();
            rendered.segments = filled.segments(&details.segments);
            rendered.texts = filled.translations(&details.texts);
            rendered.locale_segments = filled.by_locale(&details.locale_segments, |segments| {
                filled.segments(segments)
            });
        }
        rendered.text = filled.into_text();
        self.record(walk.site, RecordKind::Line(Some(rendered)));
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

    /// Returns where the match goes.
    fn choose_arm(&mut self, walk: &Walk, code: &MatchCode) -> Flow<usize> {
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
        Ok(taken.map_or(code.otherwise, |index| code.arms[index].target))
    }
}

//! Runs an input until the story must wait.
//!
//! What is left to do is a stack of [`Task`]s, not the call stack, so a story can stop at a
//! menu anywhere (in a quest's handler, in the raise of a clock's move) and go on from there.

mod clock;
mod effects;
mod menu;
mod plan;
mod plugin;
mod present;
mod quests;
mod raise;
mod settle;
mod walk;

use itertools::Itertools;

pub use plan::{Plan, Task};
pub use raise::Call;

use self::clock::Movement;

use super::program::{Node, Program};
use super::world::{Scope, Truth, World, meter};
use super::{
    Await, Event, Halt, HaltKind, Observation, Output, Record, RecordKind, Rejected, Site, Skipped,
};

/// Why the machine stopped before its plan was done.
pub enum Stop {
    Wait(Await, Site),
    Halt(Box<Halt>, Option<Site>),
    Reject(Rejected),
}

impl From<Rejected> for Stop {
    fn from(rejected: Rejected) -> Self {
        Self::Reject(rejected)
    }
}

pub type Flow<T = ()> = Result<T, Stop>;

/// One step in progress.
pub struct Machine<'a> {
    program: &'a Program,
    world: &'a mut World,
    plan: &'a mut Plan,
    /// The id that the next menu or bridge call gets.
    request: u64,
    observed: Observation,
    /// What the step has to report so far.
    pub output: Output,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        world: &'a mut World,
        plan: &'a mut Plan,
        request: u64,
        observed: Observation,
    ) -> Self {
        Self {
            program,
            world,
            plan,
            request,
            observed,
            output: Output {
                events: Vec::with_capacity(32),
                ..Output::default()
            },
        }
    }

    /// Has `tasks` run next, in this order.
    pub fn then(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        self.plan.tasks.extend(tasks.into_iter().rev());
    }

    /// Works through the plan.
    pub fn run(&mut self) -> Flow {
        while let Some(task) = self.plan.tasks.pop() {
            self.perform(task)?;
            self.count_command(None)?;
        }
        self.summarise_quests();
        Ok(())
    }

    fn perform(&mut self, task: Task) -> Flow {
        match task {
            Task::Walk(walk) => return self.walk(walk),
            Task::Raise(call) => return self.raise(call),
            Task::Select(call) => return self.select(call),
            Task::Continue { call, rank } => return self.continue_sequence(call, rank),
            Task::PresentSeat(call, seat) => self.present_seat(&call, seat),
            Task::Present(unit) => self.present(unit, None, None),
            Task::Answer(call) => self.answer(&call),
            Task::Unbind(call) => self.bind_payload(&call, false),
            Task::AdvanceBy(unit) => return self.advance_by_beat(unit),
            Task::Depart(movement) => self.depart(movement),
            Task::Move(movement) => self.move_clock(movement),
            Task::Moved(movement) => self.report_move(*movement),
            Task::Settle(pass) => return self.settle(pass),
            Task::Sweep(from) => self.sweep(from),
            Task::Open(document) => {
                (self.plan.advances, self.plan.advancing) = (self.plan.advances + 1, Some(document))
            }
            Task::Close => self.plan.advancing = None,
            Task::Round(document) => self.round(document),
            Task::Start { document, from } => self.start_next(document, from),
            Task::JudgeAll { document, from } => return self.judge_all(document, from),
            Task::Judge {
                quest,
                objective,
                call,
            } => return self.judge(quest, objective, call),
            Task::Hear {
                quests,
                event,
                target,
            } => self.hear(&quests, &event, target.as_deref()),
            Task::Run(body) => self.run_body(body),
            Task::Cascade(quest, reason) => return self.cascade(quest, reason),
        }
        Ok(())
    }

    /// Charges for a command or a task, and halts a step that has done too much.
    fn count_command(&self, site: Option<Site>) -> Flow {
        self.world.meter.charge(meter::COMMAND);
        if self.world.meter.has_run_out(self.program) {
            return Err(self.error(
                site,
                "the story runs on and on without waiting for the reader",
            ));
        }
        Ok(())
    }

    fn scope<'s>(&'s self, member: Option<&'s str>) -> Scope<'s> {
        self.world.scope(self.program, member)
    }

    /// Inlined so that the event is built where it is kept: copying it there is slow.
    #[inline(always)]
    fn record(&mut self, site: Site, kind: RecordKind) {
        self.world.meter.charge(copied_bytes(&kind));
        let event = std::iter::once_with(|| Event::Record(Record { site, kind }));
        self.output.events.extend(event);
        if let Some(document) = self.plan.advancing {
            self.journal_last_record(document);
        }
    }

    #[cold]
    fn journal_last_record(&mut self, document: usize) {
        if let Some(Event::Record(record)) = self.output.events.last() {
            (self.plan.journal).push_back((self.plan.advances, document, record.clone()));
        }
    }

    fn summarise_quests(&mut self) {
        if self.plan.journal.is_empty() {
            return;
        }
        let journal = std::mem::take(&mut self.plan.journal);
        for ((_, document), records) in &journal
            .into_iter()
            .chunk_by(|(advance, document, _)| (*advance, *document))
        {
            self.output.events.push(Event::Quest {
                document,
                records: records.map(|(.., record)| record).collect(),
            });
        }
    }

    fn is_lenient(&self) -> bool {
        self.world.trace.as_ref().is_some_and(|trace| trace.lenient)
    }

    /// Whether a condition holds. The story halts when that cannot be told.
    fn decide(&self, node: &Node, member: Option<&str>, site: Site) -> Flow<bool> {
        match self.scope(member).truth(node) {
            Truth::Unknown if !self.is_lenient() => {
                Err(self.undecided(node, member, Some(site), "a condition"))
            }
            truth => Ok(truth == Truth::True),
        }
    }

    fn undecided(&self, node: &Node, member: Option<&str>, site: Option<Site>, what: &str) -> Stop {
        let why = self.scope(member).unresolved(node).join("; ");
        self.halt(
            HaltKind::Incomplete,
            site,
            format!("{what} cannot be decided: {why}"),
        )
    }

    pub fn error(&self, site: Option<Site>, message: impl Into<String>) -> Stop {
        self.halt(HaltKind::Error, site, message.into())
    }

    fn halt(&self, kind: HaltKind, site: Option<Site>, message: String) -> Stop {
        let place = site.map(|site| {
            let document = self.program.document_path(site.document);
            self.program.command(site).map_or_else(
                || document.into(),
                |command| format!("{document}:{}", command.position),
            )
        });
        Stop::Halt(
            Box::new(Halt {
                kind,
                message,
                site: place,
            }),
            site,
        )
    }
}

/// The length of the names that a record copies. Rendered text is charged for as it is made.
#[inline(always)]
fn copied_bytes(kind: &RecordKind) -> usize {
    match kind {
        RecordKind::Set { path: name, .. }
        | RecordKind::Skipped(Skipped::Set(name))
        | RecordKind::Accept { quest: name, .. }
        | RecordKind::Quest { quest: name, .. } => name.len(),
        RecordKind::Objective {
            quest,
            objective: other,
            ..
        }
        | RecordKind::AcceptSpent {
            quest,
            parent: other,
            ..
        } => quest.len() + other.len(),
        RecordKind::Assert { fact, .. }
        | RecordKind::Retract { pattern: fact, .. }
        | RecordKind::Skipped(Skipped::Assert(fact) | Skipped::Retract(fact)) => {
            fact.relation.len()
                + fact
                    .args
                    .iter()
                    .map(|arg| size_of_val(arg) + arg.len())
                    .sum::<usize>()
        }
        _ => 0,
    }
}

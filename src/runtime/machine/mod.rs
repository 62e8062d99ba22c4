//! Runs an input until the story must wait.
//!
//! What is left to do is a stack of [`Task`]s, not the call stack, so a story can stop at a
//! menu anywhere (in a quest's handler, in the raise of a clock's move) and go on from there.

mod clock;
mod effects;
mod menu;
mod plugin;
mod quests;
mod raise;
mod settle;
mod walk;

use std::collections::BTreeMap;

use imbl::Vector;
use itertools::Itertools;

pub use clock::Movement;
pub use raise::Call;

use self::walk::Walk;
use super::program::{Body, Node, Program, QuestId, SeatId, UnitId};
use super::world::{Scope, Truth, World};
use super::{Await, Event, FailedBy, Halt, HaltKind, Record, RecordKind, Rejected, Site};
use crate::bundle::Text;

/// How many commands and tasks one step may run, beyond a few for each command of the story.
const MAX_STEP_WORK: usize = 1_000_000;

/// Something left to do.
#[derive(Clone)]
pub enum Task {
    /// Runs commands.
    Walk(Walk),
    /// Checks a raise's gate and lays out the rest of it.
    Raise(Call),
    /// Picks the beats of a raise.
    Select(Call),
    /// Presents the next beat of a sequence that is eligible at its turn.
    Continue {
        call: Call,
        rank: usize,
    },
    /// Presents a beat for a raise.
    PresentSeat(Call, SeatId),
    /// Presents a unit that was asked for by its id.
    Present(UnitId),
    /// Brings a raise to the quests that listen for it.
    Answer(Call),
    /// Takes a raise's payload away.
    Unbind(Call),
    /// Moves the clock as a beat declares.
    AdvanceBy(UnitId),
    /// Starts a move of the clock, unless the game is over.
    Depart(Box<Movement>),
    /// Moves the clock one position, or ends the move.
    Move(Box<Movement>),
    /// Reports a finished move.
    Moved(Box<Movement>),
    /// Moves quests until none can move. It counts its passes over the documents.
    Settle(usize),
    /// Advances each quest document that has work, from this quest on.
    Sweep(QuestId),
    /// Starts the advance of one quest document, which `::end` can cut short.
    Open(usize),
    Close,
    /// Starts and then judges a document's quests, for as long as any has work.
    Round(usize),
    /// Starts the quests that can, from this one on within its document.
    Start {
        document: usize,
        from: QuestId,
    },
    /// Judges the active quests, from this one on within its document.
    JudgeAll {
        document: usize,
        from: QuestId,
    },
    /// Judges a quest's objectives from this one on: those of a raise, or the others and then the quest.
    Judge {
        quest: QuestId,
        objective: usize,
        call: Option<Call>,
    },
    /// Runs the handlers of these quests for a world event.
    Hear {
        quests: Vec<QuestId>,
        event: Text,
        target: Option<Text>,
    },
    /// Runs an objective's or a handler's body.
    Run(Body),
    /// Fails a sub-quest that is still active when its parent ends.
    Cascade(QuestId, FailedBy),
}

/// What an input has still to do, and what it has gathered so far.
#[derive(Clone, Default)]
pub struct Plan {
    /// The next task is the last.
    tasks: Vec<Task>,
    /// Raises under way. The objectives they will judge cannot miss a `by` deadline first.
    raising: Vec<Call>,
    /// Handler bodies that wait for the beats of a `judge: before` raise.
    held: Option<Vec<Body>>,
    /// The kind of deadline that each quest has missed and not yet failed by.
    missed: BTreeMap<QuestId, FailedBy>,
    /// How many quest documents have been advanced, and which one is being advanced.
    advances: usize,
    advancing: Option<usize>,
    /// The records of each advance with its number and document, for the summary at the end.
    journal: Vector<(usize, usize, Record)>,
    /// How many clock moves that beats declared are under way.
    cascade: usize,
}

impl Plan {
    /// The turns that the waiting walk's loops have taken, which no path records.
    pub fn turns(&self) -> u64 {
        match self.tasks.last() {
            Some(Task::Walk(walk)) => walk.turns(),
            _ => 0,
        }
    }
}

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
    observed: bool,
    work_left: usize,
    pub events: Vec<Event>,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        world: &'a mut World,
        plan: &'a mut Plan,
        request: u64,
        observed: bool,
    ) -> Self {
        let work_left = MAX_STEP_WORK.saturating_add(program.size.saturating_mul(4));
        Self {
            program,
            world,
            plan,
            request,
            observed,
            work_left,
            events: Vec::with_capacity(32),
        }
    }

    /// Has `tasks` run next, in this order.
    pub fn then(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        self.plan.tasks.extend(tasks.into_iter().rev());
    }

    /// Works through the plan.
    pub fn run(&mut self) -> Flow {
        while let Some(task) = self.plan.tasks.pop() {
            self.work(1, None)?;
            self.perform(task)?;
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
            Task::JudgeAll { document, from } => self.judge_next(document, from),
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

    fn work(&mut self, amount: usize, site: Option<Site>) -> Flow {
        let left = self.work_left.checked_sub(amount);
        self.work_left = left.ok_or_else(|| {
            self.error(
                site,
                "the story runs on and on without waiting for the reader",
            )
        })?;
        Ok(())
    }

    fn scope<'s>(&'s self, member: Option<&'s str>) -> Scope<'s> {
        self.world.scope(self.program, member)
    }

    fn record(&mut self, site: Site, kind: RecordKind) {
        let record = Record { site, kind };
        if let Some(document) = self.plan.advancing {
            self.plan
                .journal
                .push_back((self.plan.advances, document, record.clone()));
        }
        self.events.push(Event::Record(record));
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
            self.events.push(Event::Quest {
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

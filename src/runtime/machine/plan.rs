//! What an input has still to do.

use std::collections::BTreeMap;

use imbl::Vector;

use super::walk::Walk;
use super::{Call, Movement};
use crate::bundle::Text;
use crate::runtime::program::{Body, QuestId, SeatId, UnitId};
use crate::runtime::{FailedBy, Record};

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
    pub(super) tasks: Vec<Task>,
    /// Raises under way. The objectives they will judge cannot miss a `by` deadline first.
    pub(super) raising: Vec<Call>,
    /// Handler bodies that wait for the beats of a `judge: before` raise.
    pub(super) held: Option<Vec<Body>>,
    /// The kind of deadline that each quest has missed and not yet failed by.
    pub(super) missed: BTreeMap<QuestId, FailedBy>,
    /// How many quest documents have been advanced, and which one is being advanced.
    pub(super) advances: usize,
    pub(super) advancing: Option<usize>,
    /// The records of each advance with its number and document, for the summary at the end.
    pub(super) journal: Vector<(usize, usize, Record)>,
    /// How many clock moves that beats declared are under way.
    pub(super) cascade: usize,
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

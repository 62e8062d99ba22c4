//! Decides when each cue of a batch starts. It is pure: the director tells it the time
//! and what has finished, and starts what it hands back.

use std::collections::VecDeque;
use std::time::Duration;

use super::Cue;
use super::clock::seconds;

/// What the director should do next.
pub(super) enum Turn {
    Start(CueId, Box<Cue>),
    /// Offer the next event's cue, if it is one that `Admits` allows.
    Take(Admits),
    /// Nothing, until a cue finishes or [`Scheduler::deadline`] passes.
    Wait,
}

/// Which cues may be offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Admits {
    Any,
    /// A `wait="false"` line is on screen.
    Staging,
}

/// The index of a cue's event in its batch.
pub(super) type CueId = usize;

/// What the rest of the batch owes a cue.
#[derive(Debug, Clone, Copy)]
struct Claim {
    id: CueId,
    hold: Hold,
    /// The stage must have settled before an await.
    changes_stage: bool,
    /// Skipping does not cut it short.
    firm: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Hold {
    Nothing,
    /// Its timeline's barrier.
    Barrier,
    /// All but staging.
    Story,
    Everything,
}

struct Queued {
    due: Duration,
    claim: Claim,
    cue: Box<Cue>,
}

/// The cues of one batch that have not finished.
#[derive(Default)]
pub(super) struct Scheduler {
    /// In order of their start.
    queued: VecDeque<Queued>,
    /// Started cues that something waits for.
    running: Vec<Claim>,
    /// When the open timeline started.
    timeline_start: Option<Duration>,
    /// When the pending barrier may be passed at the earliest.
    barrier: Option<Duration>,
    /// A queued cue holds everything, and nothing is offered behind it.
    queued_hold: bool,
}

impl Scheduler {
    pub fn offer(&mut self, id: CueId, cue: Cue, now: Duration) {
        let timing = cue.timing;
        if let Some(join) = cue.barrier() {
            let start = self.timeline_start.take().unwrap_or(now);
            self.barrier = Some(start + join);
            return;
        }
        let (start, hold) = match timing.timeline {
            Some(_) if !cue.is_line() => (
                *self.timeline_start.get_or_insert(now) + seconds(timing.at),
                Hold::Barrier,
            ),
            _ if cue.is_line() && timing.wait == Some(false) => (now, Hold::Story),
            _ if cue.blocks() => (now, Hold::Everything),
            _ => (now, Hold::Nothing),
        };
        let due = start + seconds(timing.delay);
        let claim = Claim {
            id,
            hold,
            changes_stage: cue.changes_stage(),
            firm: cue.is_firm(),
        };
        self.queued_hold = matches!(hold, Hold::Story | Hold::Everything);
        let place = self.queued.partition_point(|other| other.due <= due);
        self.queued.insert(
            place,
            Queued {
                due,
                claim,
                cue: Box::new(cue),
            },
        );
    }

    /// With `hurry`, nothing waits on the clock or on an effect.
    pub fn turn(&mut self, now: Duration, hurry: bool) -> Turn {
        if hurry {
            self.running.retain(|claim| claim.firm);
        }
        if let Some(Queued { claim, cue, .. }) =
            self.queued.pop_front_if(|next| hurry || next.due <= now)
        {
            self.queued_hold &= !matches!(claim.hold, Hold::Story | Hold::Everything);
            if claim.hold != Hold::Nothing || claim.changes_stage {
                self.running.push(claim);
            }
            return Turn::Start(claim.id, cue);
        }
        if let Some(earliest) = self.barrier {
            let clips_queued = self
                .queued
                .iter()
                .any(|queued| queued.claim.hold == Hold::Barrier);
            if clips_queued || self.holds(Hold::Barrier) || (now < earliest && !hurry) {
                return Turn::Wait;
            }
            self.barrier = None;
        }
        if self.queued_hold || self.holds(Hold::Everything) {
            return Turn::Wait;
        }
        Turn::Take(if self.holds(Hold::Story) {
            Admits::Staging
        } else {
            Admits::Any
        })
    }

    pub fn finish(&mut self, id: CueId) {
        self.running.retain(|claim| claim.id != id);
    }

    /// Whether every cue has started and the stage is at rest.
    pub fn is_settled(&self) -> bool {
        self.queued.is_empty() && self.running.is_empty() && self.barrier.is_none()
    }

    /// Whether an effect is playing that hurrying would cut short.
    pub fn has_effects(&self) -> bool {
        self.running.iter().any(|claim| !claim.firm)
    }

    /// The next time after `now` at which something is due.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        let barrier = self.barrier.filter(|earliest| *earliest > now);
        self.queued
            .front()
            .map(|next| next.due)
            .into_iter()
            .chain(barrier)
            .min()
    }

    fn holds(&self, hold: Hold) -> bool {
        self.running.iter().any(|claim| claim.hold == hold)
    }
}

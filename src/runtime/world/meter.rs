//! Counts the work of one step or query, so that no story can run or grow without bound.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::runtime::program::Program;

/// What one command or task costs. A node of an expression or a byte of text costs one.
pub const COMMAND: usize = 64;
/// What looking at one fact, or telling one watcher, costs.
pub const ROW: usize = 4;

/// The work allowed in any story: a million commands, or 64 MB of text.
const BASE_ALLOWANCE: usize = 1_000_000 * COMMAND;
/// The work allowed on top for each command, so that a long story may run through in one step.
const ALLOWANCE_PER_COMMAND: usize = 8 * COMMAND;

/// The work done so far. It is atomic only so that a state can be queried from any thread.
#[derive(Default)]
pub struct Meter(AtomicUsize);

impl Meter {
    pub fn charge(&self, work: usize) {
        self.0.store(self.reading().saturating_add(work), Relaxed);
    }

    pub fn reading(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub fn reset(&self) {
        self.0.store(0, Relaxed);
    }

    /// From here on conditions read as false and markers stay as written; the machine halts next.
    pub fn has_run_out(&self, program: &Program) -> bool {
        self.reading() > BASE_ALLOWANCE + program.size * ALLOWANCE_PER_COMMAND
    }
}

impl Clone for Meter {
    fn clone(&self) -> Self {
        Self::default()
    }
}

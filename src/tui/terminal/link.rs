//! Knows how much is still on its way to the screen, so that frames never queue up.
//!
//! A write to an SSH session returns long before its bytes arrive. So each frame ends with
//! a status request, and the terminal's answer is its receipt.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const STATUS_REQUEST: &str = "\x1b[5n";

const MAX_FRAMES_IN_FLIGHT: usize = 8;
const MAX_BYTES_IN_FLIGHT: usize = 8 << 10;
/// After this long, a missing receipt no longer holds frames back.
const RECEIPT_PATIENCE: Duration = Duration::from_secs(3);
/// How long leaving waits for receipts from a terminal known to send them.
const PARTING_PATIENCE: Duration = Duration::from_secs(1);
/// The same, for one that has not answered yet and may never.
const FIRST_ANSWER_PATIENCE: Duration = Duration::from_millis(300);

/// Shared by the thread that writes and the thread that reads.
#[derive(Clone, Default)]
pub struct Link(Arc<(Mutex<InFlight>, Condvar)>);

#[derive(Default)]
struct InFlight {
    /// When each frame without a receipt was sent, and its size.
    frames: VecDeque<(Instant, usize)>,
    answering: bool,
}

impl Link {
    pub fn is_answering(&self) -> bool {
        self.in_flight().answering
    }

    /// Ends `bytes` with the request for their receipt.
    pub fn ask_for_receipt(&self, bytes: &mut String) {
        bytes.push_str(STATUS_REQUEST);
        let frame = (Instant::now(), bytes.len());
        self.in_flight().frames.push_back(frame);
    }

    /// If `reply` is a receipt, notes it and returns how long its frame took.
    #[cfg(unix)]
    pub fn receive(&self, reply: &[u8]) -> Option<Duration> {
        if reply != b"\x1b[0n" {
            return None;
        }
        let mut in_flight = self.in_flight();
        in_flight.answering = true;
        let (sent, _) = in_flight.frames.pop_front()?;
        self.0.1.notify_all();
        Some(sent.elapsed())
    }

    pub fn congested_until(&self, now: Instant) -> Option<Instant> {
        let mut in_flight = self.in_flight();
        let bytes: usize = in_flight.frames.iter().map(|(_, bytes)| bytes).sum();
        if in_flight.frames.len() < MAX_FRAMES_IN_FLIGHT && bytes < MAX_BYTES_IN_FLIGHT {
            return None;
        }
        let limit = in_flight.frames.back()?.0 + RECEIPT_PATIENCE;
        if limit <= now {
            // Perhaps the session moved to another terminal. The next receipt starts over.
            *in_flight = InFlight::default();
            return None;
        }
        Some(limit)
    }

    /// Waits, briefly, until nothing is in flight.
    pub fn wait_for_receipts(&self) {
        let in_flight = self.in_flight();
        let Some(&(sent, _)) = in_flight.frames.back() else {
            return;
        };
        let patience = if in_flight.answering {
            PARTING_PATIENCE
        } else {
            FIRST_ANSWER_PATIENCE
        };
        let left = patience.saturating_sub(sent.elapsed());
        let waiting = |in_flight: &mut InFlight| !in_flight.frames.is_empty();
        drop(self.0.1.wait_timeout_while(in_flight, left, waiting));
    }

    fn in_flight(&self) -> MutexGuard<'_, InFlight> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

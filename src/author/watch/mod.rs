//! Notices when a story's files change, and reports each burst of changes once.

mod coverage;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::{Event, EventKind};

use coverage::{Change, Coverage};

/// A burst of changes is over after this much quiet.
const QUIET: Duration = Duration::from_millis(15);
/// A burst that goes on is reported after this long anyway.
const LONGEST_BURST: Duration = Duration::from_millis(500);

/// Something to watch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// One file.
    File(PathBuf),
    /// The files directly in a folder.
    Folder(PathBuf),
    /// A folder and every folder under it.
    Tree(PathBuf),
}

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

enum Signal {
    Event(Event),
    Stop,
}

impl Watcher {
    /// Calls `on_change`, on a thread of its own, after each burst of changes to `places`.
    /// It may give the places to watch from then on.
    pub fn start(
        places: Vec<Place>,
        mut on_change: impl FnMut() -> Option<Vec<Place>> + Send + 'static,
    ) -> Result<Self, notify::Error> {
        let (sender, signals) = mpsc::channel();
        let events = sender.clone();
        let backend = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Loading the story opens every file of it.
            if let Some(event) = event
                .ok()
                .filter(|event| !matches!(event.kind, EventKind::Access(_)))
            {
                events.send(Signal::Event(event)).ok();
            }
        })?;
        let mut coverage = Coverage::new(backend, places)?;
        std::thread::Builder::new()
            .name("watch".to_owned())
            .spawn(move || {
                // If a new watch is refused, the old ones still hold.
                while let Some(change) = next_burst(&signals, &coverage) {
                    if change == Change::Folders {
                        coverage.renew().ok();
                    }
                    if let Some(places) = on_change() {
                        coverage.move_to(places).ok();
                    }
                }
            })?;
        Ok(Self(sender))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.send(Signal::Stop).ok();
    }
}

/// Waits for a change and then for quiet. Gives nothing when it is time to stop.
fn next_burst(signals: &Receiver<Signal>, coverage: &Coverage) -> Option<Change> {
    let mut change = None;
    while change.is_none() {
        let Signal::Event(event) = signals.recv().ok()? else {
            return None;
        };
        change = coverage.change(&event);
    }
    let start = Instant::now();
    while start.elapsed() < LONGEST_BURST {
        match signals.recv_timeout(QUIET) {
            Ok(Signal::Event(event)) => change = change.max(coverage.change(&event)),
            Err(RecvTimeoutError::Timeout) => break,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
    change
}

//! Runs the vault's blocking calls one after another, away from the director's loop.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::vault::Vault;
use super::{Draft, Loaded, SaveError, Written};
use crate::player::session::Limits;
use crate::player::{KeyValueStore, Pending, Slot, ready};
use crate::runtime::Runtime;

/// How long a save waits for its thumbnail before going without.
const THUMBNAIL_PATIENCE: Duration = Duration::from_millis(500);

/// A save grows with its run, so autosaves rest this many times as long as the last one took.
const REST_PER_WRITE: u32 = 9;
const LONGEST_REST: Duration = Duration::from_secs(1);

type Thumbnail = Option<Vec<u8>>;

/// Gets ready when its turn comes, and yields the blocking work.
type Job = Pending<Box<dyn FnOnce(&mut Vault) + Send>>;

/// Where a job stands to the autosave.
#[derive(Clone, Copy)]
enum Turn {
    /// It is the autosave, and rests before it is written.
    Autosave,
    /// It must find the autosave written, and so ends its rest.
    AfterTheAutosave,
    /// It has nothing to do with the autosave, and goes ahead of one that rests.
    AtOnce,
}

/// A job's result, with what the vault had to warn of meanwhile.
pub(crate) type Kept<T> = (Result<T, SaveError>, Vec<String>);

/// The autosave that waits for its turn. A later one takes its place, so a story that
/// outruns the disk builds up no queue.
#[derive(Default)]
struct Autosaves {
    next: Option<(Draft, Pending<Thumbnail>)>,
    rest_until: Option<Instant>,
}

fn locked(autosaves: &Mutex<Autosaves>) -> MutexGuard<'_, Autosaves> {
    autosaves.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Keeper {
    jobs: mpsc::UnboundedSender<(Turn, Job)>,
    autosaves: Arc<Mutex<Autosaves>>,
}

impl Keeper {
    pub fn start(
        store: Option<Arc<dyn KeyValueStore>>,
        reader_store: Option<Arc<dyn KeyValueStore>>,
    ) -> Self {
        let (jobs, queue) = mpsc::unbounded_channel();
        let autosaves = Arc::default();
        tokio::spawn(work_through(
            queue,
            Vault::new(store, reader_store),
            Arc::clone(&autosaves),
        ));
        Self { jobs, autosaves }
    }

    /// Queues a job. It runs whether or not its result is awaited.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Vault) -> Result<T, SaveError> + Send + 'static,
    ) -> Pending<Kept<T>> {
        self.queue(Turn::AfterTheAutosave, async { work })
    }

    pub fn load(&self, slot: Slot, runtime: Arc<Runtime>, limits: Limits) -> Pending<Kept<Loaded>> {
        let work = move |vault: &mut Vault| vault.load(slot, &runtime, limits);
        self.queue(turn_for(slot), async { work })
    }

    pub fn save(
        &self,
        slot: Slot,
        draft: Draft,
        thumbnail: Pending<Thumbnail>,
        overwrite: bool,
    ) -> Pending<Kept<Written>> {
        self.queue(turn_for(slot), async move {
            let png = in_time(thumbnail).await;
            move |vault: &mut Vault| vault.save(slot, draft, png, overwrite)
        })
    }

    /// Writes the autosave. Gives false at once if it took the place of one that was
    /// waiting, whose result then stands for both.
    pub fn autosave(&self, draft: Draft, thumbnail: Pending<Thumbnail>) -> Pending<Kept<bool>> {
        let waiting = locked(&self.autosaves).next.replace((draft, thumbnail));
        if waiting.is_some() {
            return ready((Ok(false), Vec::new()));
        }
        let autosaves = self.autosaves.clone();
        self.queue(Turn::Autosave, async move {
            let next = locked(&autosaves).next.take();
            let latest = match next {
                Some((draft, thumbnail)) => Some((draft, in_time(thumbnail).await)),
                None => None,
            };
            move |vault: &mut Vault| {
                let started = Instant::now();
                let written = latest.map(|(draft, png)| vault.save(Slot::Auto, draft, png, true));
                let rest = (started.elapsed() * REST_PER_WRITE).min(LONGEST_REST);
                locked(&autosaves).rest_until = Some(Instant::now() + rest);
                Ok(written.transpose()?.is_some())
            }
        })
    }

    fn queue<T, W>(
        &self,
        turn: Turn,
        prepare: impl Future<Output = W> + Send + 'static,
    ) -> Pending<Kept<T>>
    where
        T: Send + 'static,
        W: FnOnce(&mut Vault) -> Result<T, SaveError> + Send + 'static,
    {
        let (reply, result) = oneshot::channel();
        let job: Job = Box::pin(async move {
            let work = prepare.await;
            Box::new(move |vault: &mut Vault| {
                let outcome = work(vault);
                reply
                    .send((outcome, std::mem::take(&mut vault.warnings)))
                    .ok();
            }) as _
        });
        self.jobs.send((turn, job)).ok();
        let stopped = || {
            (
                Err(SaveError::Store("the store has stopped working".to_owned())),
                Vec::new(),
            )
        };
        Box::pin(async move { result.await.unwrap_or_else(|_| stopped()) })
    }
}

fn turn_for(slot: Slot) -> Turn {
    match slot {
        Slot::Auto | Slot::Earlier(_) => Turn::AfterTheAutosave,
        _ => Turn::AtOnce,
    }
}

async fn work_through(
    mut queue: mpsc::UnboundedReceiver<(Turn, Job)>,
    mut vault: Vault,
    autosaves: Arc<Mutex<Autosaves>>,
) {
    let mut resting = None;
    loop {
        let rest_until = locked(&autosaves).rest_until;
        let next = match rest_until.filter(|rested| *rested > Instant::now()) {
            _ if resting.is_none() => queue.recv().await,
            Some(rested) => timeout_at(rested, queue.recv()).await.ok().flatten(),
            None => None,
        };
        let due = match next {
            Some((Turn::Autosave, job)) => [resting.replace(job), None],
            Some((Turn::AfterTheAutosave, job)) => [resting.take(), Some(job)],
            Some((Turn::AtOnce, job)) => [None, Some(job)],
            None if resting.is_some() => [resting.take(), None],
            None => return,
        };
        for job in due.into_iter().flatten() {
            let work = job.await;
            let done = tokio::task::spawn_blocking(move || {
                work(&mut vault);
                vault
            });
            let Ok(returned) = done.await else { return };
            vault = returned;
        }
    }
}

async fn in_time(thumbnail: Pending<Thumbnail>) -> Thumbnail {
    tokio::time::timeout(THUMBNAIL_PATIENCE, thumbnail)
        .await
        .unwrap_or(None)
}

//! Runs the vault's blocking calls one after another, away from the director's loop.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::vault::Vault;
use super::{Draft, SaveError, Written};
use crate::player::{KeyValueStore, Pending, Slot, ready};

/// How long a save waits for its thumbnail before going without.
const THUMBNAIL_PATIENCE: Duration = Duration::from_millis(500);

/// A save grows with its run, so autosaves rest this many times as long as the last one took.
const REST_PER_WRITE: u32 = 9;
const LONGEST_REST: Duration = Duration::from_secs(1);

type Thumbnail = Option<Vec<u8>>;

/// Gets ready when its turn comes, and yields the blocking work.
type Job = Pending<Box<dyn FnOnce(&mut Vault) + Send>>;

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
    jobs: mpsc::UnboundedSender<Job>,
    autosaves: Arc<Mutex<Autosaves>>,
    /// Ends an autosave's rest, since the jobs behind it must find it written.
    other_job: Arc<Notify>,
}

impl Keeper {
    pub fn start(
        store: Option<Arc<dyn KeyValueStore>>,
        reader_store: Option<Arc<dyn KeyValueStore>>,
    ) -> Self {
        let (jobs, mut queue) = mpsc::unbounded_channel::<Job>();
        let mut vault = Vault::new(store, reader_store);
        tokio::spawn(async move {
            while let Some(job) = queue.recv().await {
                let work = job.await;
                let done = tokio::task::spawn_blocking(move || {
                    work(&mut vault);
                    vault
                });
                let Ok(returned) = done.await else { return };
                vault = returned;
            }
        });
        Self {
            jobs,
            autosaves: Arc::default(),
            other_job: Arc::default(),
        }
    }

    /// Queues a job. It runs whether or not its result is awaited.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Vault) -> Result<T, SaveError> + Send + 'static,
    ) -> Pending<Kept<T>> {
        self.other_job.notify_one();
        self.queue(async { work })
    }

    pub fn save(
        &self,
        slot: Slot,
        draft: Draft,
        thumbnail: Pending<Thumbnail>,
        overwrite: bool,
    ) -> Pending<Kept<Written>> {
        self.other_job.notify_one();
        self.queue(async move {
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
        let (autosaves, other_job) = (self.autosaves.clone(), self.other_job.clone());
        self.queue(async move {
            let rest_until = locked(&autosaves).rest_until;
            if let Some(rested) = rest_until.filter(|rested| *rested > Instant::now()) {
                timeout_at(rested, other_job.notified()).await.ok();
            }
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

    fn queue<T, W>(&self, prepare: impl Future<Output = W> + Send + 'static) -> Pending<Kept<T>>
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
        self.jobs.send(job).ok();
        let stopped = || {
            (
                Err(SaveError::Store("the store has stopped working".to_owned())),
                Vec::new(),
            )
        };
        Box::pin(async move { result.await.unwrap_or_else(|_| stopped()) })
    }
}

async fn in_time(thumbnail: Pending<Thumbnail>) -> Thumbnail {
    tokio::time::timeout(THUMBNAIL_PATIENCE, thumbnail)
        .await
        .unwrap_or(None)
}

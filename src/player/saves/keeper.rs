//! Runs the vault's blocking calls one after another, away from the director's loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::vault::Vault;
use super::{Draft, SaveError, Written};
use crate::player::{KeyValueStore, Pending, Slot, ready};

/// How long a save waits for its thumbnail before going without.
const THUMBNAIL_PATIENCE: Duration = Duration::from_millis(500);

type Thumbnail = Option<Vec<u8>>;

type Work = Box<dyn FnOnce(&mut Vault, Thumbnail) + Send>;

struct Job {
    thumbnail: Pending<Thumbnail>,
    work: Work,
}

/// A job's result, with what the vault had to warn of meanwhile.
pub(crate) type Kept<T> = (Result<T, SaveError>, Vec<String>);

pub(crate) struct Keeper {
    jobs: mpsc::UnboundedSender<Job>,
    autosaves: Arc<AtomicU64>,
}

impl Keeper {
    pub fn start(
        store: Arc<dyn KeyValueStore>,
        reader_store: Option<Arc<dyn KeyValueStore>>,
    ) -> Self {
        let (jobs, mut queue) = mpsc::unbounded_channel::<Job>();
        let mut vault = Vault::new(store, reader_store);
        tokio::spawn(async move {
            while let Some(job) = queue.recv().await {
                let thumbnail = tokio::time::timeout(THUMBNAIL_PATIENCE, job.thumbnail)
                    .await
                    .unwrap_or(None);
                let work = tokio::task::spawn_blocking(move || {
                    (job.work)(&mut vault, thumbnail);
                    vault
                });
                let Ok(returned) = work.await else { return };
                vault = returned;
            }
        });
        Self {
            jobs,
            autosaves: Arc::default(),
        }
    }

    /// Queues a job. It runs whether or not its result is awaited.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Vault) -> Result<T, SaveError> + Send + 'static,
    ) -> Pending<Kept<T>> {
        self.queue(ready(None), |vault, _| work(vault))
    }

    pub fn save(
        &self,
        slot: Slot,
        draft: Draft,
        thumbnail: Pending<Thumbnail>,
        overwrite: bool,
    ) -> Pending<Kept<Written>> {
        self.queue(thumbnail, move |vault, png| {
            vault.save(slot, draft, png, overwrite)
        })
    }

    /// Writes the autosave, unless a later one is already queued. Says whether it did.
    pub fn autosave(&self, draft: Draft, thumbnail: Pending<Thumbnail>) -> Pending<Kept<bool>> {
        let number = self.autosaves.fetch_add(1, Ordering::Relaxed) + 1;
        let autosaves = self.autosaves.clone();
        let is_latest = move || autosaves.load(Ordering::Relaxed) == number;
        let is_wanted = is_latest.clone();
        let thumbnail = Box::pin(async move { if is_wanted() { thumbnail.await } else { None } });
        self.queue(thumbnail, move |vault, png| {
            if is_latest() {
                vault.save(Slot::Auto, draft, png, true).map(|_| true)
            } else {
                Ok(false)
            }
        })
    }

    fn queue<T: Send + 'static>(
        &self,
        thumbnail: Pending<Thumbnail>,
        work: impl FnOnce(&mut Vault, Thumbnail) -> Result<T, SaveError> + Send + 'static,
    ) -> Pending<Kept<T>> {
        let (reply, result) = oneshot::channel();
        let work = Box::new(move |vault: &mut Vault, png| {
            let outcome = work(vault, png);
            reply
                .send((outcome, std::mem::take(&mut vault.warnings)))
                .ok();
        });
        self.jobs.send(Job { thumbnail, work }).ok();
        let stopped = || {
            (
                Err(SaveError::Store("the store has stopped working".to_owned())),
                Vec::new(),
            )
        };
        Box::pin(async move { result.await.unwrap_or_else(|_| stopped()) })
    }
}

//! Runs the vault's blocking calls one after another, away from the director's loop.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::vault::Vault;
use super::{Draft, SaveError, Written};
use crate::player::{KeyValueStore, Pending, Slot, ready};

/// How long a save waits for its thumbnail before going without.
const THUMBNAIL_PATIENCE: Duration = Duration::from_millis(500);

type Thumbnail = Option<Vec<u8>>;

/// Gets ready when its turn comes, and yields the blocking work.
type Job = Pending<Box<dyn FnOnce(&mut Vault) + Send>>;

/// A job's result, with what the vault had to warn of meanwhile.
pub(crate) type Kept<T> = (Result<T, SaveError>, Vec<String>);

/// The autosave that waits for its turn. A later one takes its place, so a story that
/// outruns the disk builds up no queue.
#[derive(Default)]
struct NextAutosave(Mutex<Option<(Draft, Pending<Thumbnail>)>>);

impl NextAutosave {
    fn swap(
        &self,
        next: Option<(Draft, Pending<Thumbnail>)>,
    ) -> Option<(Draft, Pending<Thumbnail>)> {
        std::mem::replace(
            &mut self.0.lock().unwrap_or_else(PoisonError::into_inner),
            next,
        )
    }
}

pub(crate) struct Keeper {
    jobs: mpsc::UnboundedSender<Job>,
    next_autosave: Arc<NextAutosave>,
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
            next_autosave: Arc::default(),
        }
    }

    /// Queues a job. It runs whether or not its result is awaited.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Vault) -> Result<T, SaveError> + Send + 'static,
    ) -> Pending<Kept<T>> {
        self.queue(async { work })
    }

    pub fn save(
        &self,
        slot: Slot,
        draft: Draft,
        thumbnail: Pending<Thumbnail>,
        overwrite: bool,
    ) -> Pending<Kept<Written>> {
        self.queue(async move {
            let png = in_time(thumbnail).await;
            move |vault: &mut Vault| vault.save(slot, draft, png, overwrite)
        })
    }

    /// Writes the autosave. Gives false at once if it took the place of one that was
    /// waiting, whose result then stands for both.
    pub fn autosave(&self, draft: Draft, thumbnail: Pending<Thumbnail>) -> Pending<Kept<bool>> {
        if self.next_autosave.swap(Some((draft, thumbnail))).is_some() {
            return ready((Ok(false), Vec::new()));
        }
        let next = self.next_autosave.clone();
        self.queue(async move {
            let latest = match next.swap(None) {
                Some((draft, thumbnail)) => Some((draft, in_time(thumbnail).await)),
                None => None,
            };
            move |vault: &mut Vault| {
                let written = latest.map(|(draft, png)| vault.save(Slot::Auto, draft, png, true));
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

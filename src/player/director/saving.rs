//! Decides when saves and the profile are written, and tells the reader how it went.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use tokio::time::Instant;

use super::{Activity, Director};
use crate::player::cues::titled;
use crate::player::machine::{Confirmation, Overlay};
use crate::player::saves::{Draft, Kept, Loaded, SaveHeading, Written};
use crate::player::{Autosave, Channel, NoticeKind, Pending, Phase, SaveError, Slot, ready};
use crate::runtime::{Await, Snapshot};

/// How long read marks and settings wait for others to be written with them.
const PROFILE_DELAY: Duration = Duration::from_millis(300);

/// After a slow write they wait this many times its length, so that a large profile or a
/// slow disk builds up no queue for quitting to wait on.
const PROFILE_REST: u32 = 4;

/// The most characters of a line that a save's summary keeps.
const SUMMARY_CHARS: usize = 200;

#[derive(Default)]
pub(super) struct Writing {
    /// The autosave is written when the story next comes to rest.
    pub autosave_due: bool,
    pub profile_due: Option<Instant>,
    profile_writes: usize,
    last_profile_write: Duration,
    /// Store jobs whose result the reader waits for.
    pub awaited: usize,
    /// Those of them that decide what the reader's next action means.
    holding: usize,
    /// All store jobs.
    unfinished: usize,
    autosave_failure: Option<String>,
    profile_failure: Option<String>,
}

impl Writing {
    pub fn holds_requests(&self) -> bool {
        self.holding > 0
    }

    pub fn failure(&self) -> Option<&String> {
        self.autosave_failure
            .as_ref()
            .or(self.profile_failure.as_ref())
    }
}

/// How much waits for a store job.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Urgency {
    Background,
    Awaited,
    Holding,
}

impl Director {
    fn when_kept<T: Send + 'static>(
        &mut self,
        urgency: Urgency,
        job: Pending<Kept<T>>,
        then: impl FnOnce(&mut Self, Result<T, SaveError>) + Send + 'static,
    ) {
        let (awaited, holding) = (
            usize::from(urgency != Urgency::Background),
            usize::from(urgency == Urgency::Holding),
        );
        self.writing.unfinished += 1;
        self.writing.awaited += awaited;
        self.writing.holding += holding;
        self.after_chore(job, move |director, (outcome, warnings)| {
            director.writing.unfinished -= 1;
            director.writing.awaited -= awaited;
            director.writing.holding -= holding;
            warnings
                .iter()
                .for_each(|warning| director.notify(NoticeKind::Warning, warning));
            then(director, outcome);
        });
    }

    fn draft(&mut self) -> (Draft, Pending<Option<Vec<u8>>>) {
        let context = self.context();
        let last_line = self
            .history
            .lines(true)
            .next()
            .map(|entry| context.line_view(&entry).transcript());
        let document = self
            .history
            .document()
            .and_then(|index| self.story.runtime.bundle().artifacts.get(index));
        let scene = document.and_then(|artifact| {
            Some(titled(
                artifact.meta.title.as_ref(),
                artifact.meta.id.as_ref()?,
            ))
        });
        let place: Vec<&str> = [&self.shown.place, &self.shown.clock]
            .into_iter()
            .filter_map(Option::as_deref)
            .collect();
        let heading = SaveHeading {
            saved_at: jiff::Timestamp::now(),
            label: scene.unwrap_or_else(|| self.story.name(self.options.name.as_deref())),
            last_line: last_line
                .unwrap_or_default()
                .chars()
                .take(SUMMARY_CHARS)
                .collect(),
            place: place.join("; "),
            ended: matches!(self.activity, Activity::Ended),
            ..SaveHeading::default()
        };
        let has_pictures = context.stage_view(&self.stage).pictures().next().is_some();
        let thumbnail = if has_pictures {
            self.ports.presenter.capture()
        } else {
            ready(None)
        };
        (
            Draft {
                history: self.history.clone(),
                heading,
                voices: self.story.voices.clone(),
            },
            thumbnail,
        )
    }

    pub(super) fn save(&mut self, slot: Slot, overwrite: bool) {
        let (draft, thumbnail) = self.draft();
        let job = self.keeper.save(slot, draft, thumbnail, overwrite);
        self.when_kept(Urgency::Awaited, job, move |director, outcome| {
            match outcome {
                Ok(Written::Occupied) => drop(director.machine.ask(Confirmation::Overwrite(slot))),
                Ok(Written::Saved) => {
                    director.machine.retain_overlays(|overlay| {
                        !matches!(overlay, Overlay::Saves(_) | Overlay::Menu)
                    });
                    director.notify(NoticeKind::Info, format!("Saved: {}.", slot.label()));
                }
                Err(error) => director.notify(NoticeKind::Warning, format!("Not saved: {error}")),
            }
            director.shown.invalidate();
        });
    }

    pub(super) fn load(&mut self, slot: Slot, carry_over: bool) {
        let job = (self.keeper).load(slot, self.story.runtime.clone(), self.limits());
        self.when_kept(
            Urgency::Holding,
            job,
            move |director, outcome| match outcome {
                Ok(Loaded::Whole(history)) => {
                    let abandoned = std::mem::replace(&mut director.history, *history);
                    // A long run takes a while to free.
                    tokio::task::spawn_blocking(|| drop(abandoned));
                    director.jump();
                    director.notify(NoticeKind::Info, format!("Loaded: {}.", slot.label()));
                }
                Ok(Loaded::Outdated(save)) if carry_over => {
                    director.carry_over((*save).into(), "Your save was carried over.")
                }
                Ok(Loaded::Outdated(_)) => {
                    drop(director.machine.ask(Confirmation::CarryOver(slot)))
                }
                Err(SaveError::Empty) => {
                    director.notify(NoticeKind::Info, format!("{} is empty.", slot.label()))
                }
                Err(error) => {
                    director.notify(
                        NoticeKind::Warning,
                        format!("{} was not loaded: {error}", slot.label()),
                    );
                    director.list_saves();
                }
            },
        );
    }

    pub(super) fn delete(&mut self, slot: Slot) {
        let job = self.keeper.run(move |vault| vault.delete(slot));
        self.when_kept(
            Urgency::Awaited,
            job,
            move |director, outcome| match outcome {
                Ok(()) => director.notify(NoticeKind::Info, format!("Deleted: {}.", slot.label())),
                Err(error) => director.notify(NoticeKind::Warning, format!("Not deleted: {error}")),
            },
        );
        self.list_saves();
    }

    pub(super) fn list_saves(&mut self) {
        let job = self.keeper.run(|vault| Ok(vault.list()));
        self.when_kept(Urgency::Holding, job, |director, saves| {
            director.saves = saves.unwrap_or_default();
            director.shown.invalidate();
        });
    }

    pub(super) fn autosave_when_due(&mut self) {
        if std::mem::take(&mut self.writing.autosave_due) {
            self.keep_the_place();
        }
    }

    /// Writes the autosave, unless the story has halted: the one before is of more use.
    pub(super) fn keep_the_place(&mut self) {
        let has_halted = matches!(self.history.session().waiting(), Await::Halted(_))
            && self.machine.phase == Phase::Failed;
        if self.options.autosave == Autosave::Never
            || self.machine.phase == Phase::Title
            || has_halted
        {
            return;
        }
        let (draft, thumbnail) = self.draft();
        let job = self.keeper.autosave(draft, thumbnail);
        self.when_kept(Urgency::Background, job, |director, outcome| {
            if outcome != Ok(false) {
                director.note_write(outcome.err(), "The autosave", |writing| {
                    &mut writing.autosave_failure
                });
            }
        });
    }

    /// A write that keeps failing is reported once.
    fn note_write(
        &mut self,
        error: Option<SaveError>,
        what: &str,
        failure: fn(&mut Writing) -> &mut Option<String>,
    ) {
        let message = error.map(|error| format!("{what} could not be written: {error}"));
        let was_working = self.writing.failure().is_none();
        failure(&mut self.writing).clone_from(&message);
        message
            .filter(|_| was_working)
            .into_iter()
            .for_each(|message| self.notify(NoticeKind::Warning, message));
    }

    pub(super) fn keep_lineage(&mut self) {
        let session = self.history.session();
        self.set_lineage(Some(session.runtime().snapshot(session.state())));
    }

    pub(super) fn set_lineage(&mut self, lineage: Option<Snapshot>) {
        self.profile.lineage = lineage.map(Arc::new);
        self.changes.lineage = Some(self.profile.lineage.clone());
        self.write_profile();
    }

    pub(super) fn write_when_due(&mut self) {
        if self
            .writing
            .profile_due
            .is_some_and(|due| due <= Instant::now())
        {
            self.write_profile();
        }
    }

    pub(super) fn schedule_profile(&mut self) {
        if !self.changes.is_empty() && self.writing.profile_writes == 0 {
            let delay = PROFILE_DELAY.max(self.writing.last_profile_write * PROFILE_REST);
            (self.writing.profile_due).get_or_insert_with(|| Instant::now() + delay);
        }
    }

    fn write_profile(&mut self) {
        self.writing.profile_due = None;
        let (changes, runtime) = (
            std::mem::take(&mut self.changes),
            self.story.runtime.clone(),
        );
        let job = self
            .keeper
            .run(move |vault| vault.write_profile(changes, &runtime));
        let started = Instant::now();
        self.writing.profile_writes += 1;
        self.when_kept(Urgency::Background, job, move |director, outcome| {
            director.writing.profile_writes -= 1;
            director.writing.last_profile_write = started.elapsed();
            director.note_write(outcome.err(), "Your read marks and settings", |writing| {
                &mut writing.profile_failure
            });
        });
    }

    /// Queues the last writes, and returns the phase that ends the loop.
    pub(super) fn quit(&mut self) -> Phase {
        self.keep_the_place();
        self.write_profile();
        self.begin(Activity::Title);
        for channel in [Channel::Music, Channel::Sfx, Channel::Voice] {
            drop(self.ports.audio.stop(channel, Duration::ZERO));
        }
        Phase::Closed
    }

    /// Waits for the writes and for the terminal, and drops the ports before saying so.
    pub(super) async fn close(mut self) {
        while self.writing.unfinished + self.calls.borrowers > 0
            && let Some(sequel) = self.chores.next().await
        {
            sequel(&mut self);
        }
        self.machine.reset(Phase::Closed);
        let view = self.player_view();
        self.ports.presenter.update(&view);
        let (sender, waiters) = (self.view.clone(), std::mem::take(&mut self.settled_waiters));
        drop(self);
        sender.send_replace(view);
        drop(waiters);
    }
}

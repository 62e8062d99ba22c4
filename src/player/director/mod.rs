//! The director owns time and effects: one task that takes requests, runs the machine's
//! orders through the ports and feeds back what finishes.

mod awaits;
mod batch;
mod calls;
mod idle;
mod journal;
mod line;
mod loading;
mod orders;
mod publish;
mod runs;
mod saving;
mod screens;
mod soundtrack;
mod story;
mod time_of_day;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::{mpsc, oneshot, watch};

use super::builder::{Options, Ports, Start};
use super::clock::StoryClock;
use super::form::Filling;
use super::handle::Request;
use super::machine::Machine;
use super::saves::{Keeper, Listed, Profile, ProfileChanges};
use super::session::{History, Limits, Trail};
use super::{
    Notice, NoticeKind, Pending, Phase, Player, PlayerBuilder, PlayerError, PlayerView,
    RuntimeSession, Settings, StartError,
};
use crate::runtime::Stage;
use story::Story;

/// How many cues are played before requests get a turn, so that a long skip can be stopped.
const CUES_PER_TURN: usize = 256;

/// What to do with the result of some work, back on the director's loop.
type Sequel = Box<dyn FnOnce(&mut Director) + Send>;

/// What the story is doing.
enum Activity {
    Title,
    /// The batch's files are being made ready.
    Loading(loading::Loading),
    Batch(Box<batch::Batch>),
    /// The batch is over, and its await is yet to be dealt with.
    Settling,
    Choice(awaits::OpenChoice),
    Asking(Box<Filling>, awaits::Purpose),
    /// A bridge handler or the host's idle hook is running.
    Calling,
    /// The idle menus that are open, the innermost last. With none, the host has the next move.
    Idle(Vec<idle::OpenMenu>),
    Ended,
    Failed(awaits::Failure),
}

pub(super) struct Director {
    story: Story,
    ports: Ports,
    options: Options,
    machine: Machine,
    activity: Activity,
    /// Counts activities, so that work for an earlier one is ignored.
    epoch: u64,

    /// Where a first game starts.
    start: RuntimeSession,
    uses_lineage: bool,
    history: History,
    /// The stage as the presenter has it.
    stage: Stage,
    unasked: super::flow::UnaskedSteps,

    /// The profile's settings with this sitting's overrides.
    settings: Settings,
    profile: Profile,
    changes: ProfileChanges,
    keeper: Keeper,
    saves: Vec<Listed>,
    writing: saving::Writing,

    clock: StoryClock,
    /// Effects of the current activity.
    effects: FuturesUnordered<Pending<Sequel>>,
    /// Work that outlasts an activity.
    chores: FuturesUnordered<Pending<Sequel>>,
    calls: calls::Calls,
    soundtrack: soundtrack::Soundtrack,
    shown: publish::Shown,
    /// The warnings that are given only once.
    warned: BTreeSet<&'static str>,
    inspections: Vec<(String, String)>,
    /// The trail that the last reload could not follow to its end, and as much of it as it could.
    cut_short: Option<(Trail, Trail)>,
    settled_waiters: Vec<oneshot::Sender<()>>,
    /// Hosts that follow every step.
    followers: Vec<mpsc::UnboundedSender<RuntimeSession>>,
    view: watch::Sender<PlayerView>,
}

impl Director {
    pub async fn start(builder: PlayerBuilder) -> Result<Player, StartError> {
        let PlayerBuilder {
            runtime,
            bindings,
            ports,
            store,
            reader_store,
            start,
            options,
        } = builder;
        let keeper = Keeper::start(store, reader_store);
        let stored = keeper.run(|vault| Ok((vault.profile(), vault.list())));
        let uses_lineage = matches!(start, Start::Seed(_));
        let start = match start {
            Start::Seed(seed) => {
                RuntimeSession::begin(runtime, *seed).map_err(PlayerError::from)?
            }
            Start::Snapshot(snapshot) => {
                RuntimeSession::restore(runtime, *snapshot).map_err(PlayerError::from)?
            }
            Start::Session(session) => *session,
        };
        let (stored, warnings) = stored.await;
        let (profile, saves) = stored.map_err(PlayerError::from)?;
        let (view, watched) = watch::channel(PlayerView::default());
        let mut director = Self {
            story: Story::new(
                start.runtime().clone(),
                Arc::new(bindings),
                ports.assets.clone(),
            ),
            ports,
            options,
            machine: Machine::default(),
            activity: Activity::Title,
            epoch: 0,
            history: History::new(start.clone(), Limits::of(&profile.settings)),
            start,
            uses_lineage,
            stage: Stage::default(),
            unasked: Default::default(),
            settings: profile.settings.clone(),
            profile,
            changes: ProfileChanges::default(),
            keeper,
            saves,
            writing: saving::Writing::default(),
            clock: StoryClock::started(),
            effects: FuturesUnordered::new(),
            chores: FuturesUnordered::new(),
            calls: calls::Calls::default(),
            soundtrack: soundtrack::Soundtrack::default(),
            shown: publish::Shown::default(),
            warned: BTreeSet::new(),
            inspections: Vec::new(),
            cut_short: None,
            settled_waiters: Vec::new(),
            followers: Vec::new(),
            view,
        };
        director.boot(&warnings)?;
        let (requests, inbox) = mpsc::unbounded_channel();
        let last_session = Arc::new(OnceLock::new());
        tokio::spawn(director.run(inbox, last_session.clone()));
        Ok(Player {
            requests,
            view: watched,
            last_session,
        })
    }

    fn boot(&mut self, warnings: &[String]) -> Result<(), StartError> {
        for (setting, value) in std::mem::take(&mut self.options.overrides) {
            let choices = self.choices_for(setting);
            self.settings
                .set(setting, &value, &choices)
                .map_err(StartError::Setting)?;
        }

        self.apply_settings();
        warnings
            .iter()
            .for_each(|warning| self.notify(NoticeKind::Warning, warning));
        if self.options.opening.is_some() {
            self.new_game();
        } else {
            self.show_title();
        }
        self.publish(true);
        Ok(())
    }

    async fn run(
        mut self,
        mut inbox: mpsc::UnboundedReceiver<Request>,
        last_session: Arc<OnceLock<RuntimeSession>>,
    ) {
        while self.machine.phase != Phase::Closed {
            let has_more = self.pump();
            self.publish(has_more);
            let wake = self.next_wake();
            tokio::select! {
                biased;
                // What the reader does next must apply to what is being loaded.
                request = inbox.recv(), if !self.writing.holds_requests() => match request {
                    Some(request) => self.handle(request),
                    None => self.machine.phase = self.quit(),
                },
                Some(sequel) = self.chores.next() => sequel(&mut self),
                Some(sequel) = self.effects.next() => sequel(&mut self),
                () = tokio::task::yield_now(), if has_more => {}
                () = tokio::time::sleep_until(wake.unwrap_or_else(tokio::time::Instant::now)), if wake.is_some() => {}
            }
        }
        last_session.get_or_init(|| self.history.session().clone());
        drop(inbox);
        self.close().await;
    }

    /// Takes the story as far as it goes without waiting. Says whether it could go further.
    fn pump(&mut self) -> bool {
        self.clock.set_paused(self.machine.is_paused());
        self.write_when_due();
        if self.machine.is_paused() || self.writing.holds_requests() {
            self.time_line();
            return false;
        }
        let has_more = (0..CUES_PER_TURN).all(|_| match self.activity {
            Activity::Batch(_) => self.play_on(),
            Activity::Settling => self.face_await(),
            Activity::Choice(_) => self.count_down(),
            Activity::Loading(_) => self.watch_loading(),
            _ => false,
        });
        if !has_more {
            self.autosave_when_due();
        }
        has_more
    }

    fn next_wake(&self) -> Option<tokio::time::Instant> {
        let now = self.clock.now();
        let story_time: Option<Duration> = match &self.activity {
            Activity::Batch(batch) => batch.deadline(now),
            Activity::Choice(choice) => choice.next_tick(),
            Activity::Loading(loading) => loading.deadline(),
            _ => None,
        };
        let story = story_time
            .filter(|_| !self.writing.holds_requests())
            .and_then(|time| self.clock.instant_of(time));
        story.into_iter().chain(self.writing.profile_due).min()
    }

    /// Moves on to another activity, and abandons the work of the one before.
    fn begin(&mut self, activity: Activity) {
        if matches!(self.activity, Activity::Choice(_)) {
            self.ports.presenter.hide_choice();
        }
        self.calls.cancel();
        self.effects.clear();
        self.epoch += 1;
        self.activity = activity;
        self.shown.invalidate();
    }

    /// Continues with `then` when an effect of the current activity finishes: at once, if it has.
    fn after<T: Send + 'static>(
        &mut self,
        mut work: Pending<T>,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        match (&mut work).now_or_never() {
            Some(result) => then(self, result),
            None => self.effects.push(with_sequel(work, then)),
        }
    }

    /// Like [`Self::after`], for work that outlasts the activity.
    fn after_chore<T: Send + 'static>(
        &mut self,
        mut work: Pending<T>,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        match (&mut work).now_or_never() {
            Some(result) => then(self, result),
            None => self.chores.push(with_sequel(work, then)),
        }
    }

    fn notify(&mut self, kind: NoticeKind, text: impl AsRef<str>) {
        self.ports.presenter.notice(&Notice::new(kind, text));
    }

    fn warn_once(&mut self, topic: &'static str, text: &str) {
        if self.warned.insert(topic) {
            self.notify(NoticeKind::Warning, text);
        }
    }
}

fn with_sequel<T: Send + 'static>(
    work: Pending<T>,
    then: impl FnOnce(&mut Director, T) + Send + 'static,
) -> Pending<Sequel> {
    Box::pin(
        work.map(|result| {
            Box::new(move |director: &mut Director| then(director, result)) as Sequel
        }),
    )
}

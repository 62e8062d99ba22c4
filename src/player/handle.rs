//! The handle through which a host and a presenter talk to the running player.

use std::sync::{Arc, OnceLock};

use tokio::sync::{mpsc, oneshot, watch};

use super::bindings::Bindings;
use super::{
    Action, Notice, Phase, PlayerBuilder, PlayerView, Presenter, RuntimeSession, SaveError,
    SaveRuntime, Waiting,
};
use crate::runtime::{Input, Rejected, Runtime};

/// A running player. Clones refer to the same one, which closes when the last is dropped.
///
/// ```
/// use lute_tui::player::*;
/// use lute_tui::{runtime::Runtime, source};
/// # struct Mine;
/// # impl Presenter for Mine {
/// #     fn show_line(&mut self, _: &LineView, _: Pace) -> Pending { ready(()) }
/// #     fn stage(&mut self, _: &StageCue, _: &StageView, _: Pace) -> Pending { ready(()) }
/// #     fn restore(&mut self, _: &StageView) {}
/// #     fn show_choice(&mut self, _: &ChoiceView, _: Option<std::time::Duration>) {}
/// #     fn show_screen(&mut self, _: &Screen) {}
/// # }
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
///
/// let project = source::load("demo".as_ref(), &source::Options::default())?;
/// let story = Runtime::load(project.bundle)?;
/// let player = Player::builder(story.into(), Box::new(Mine)).start().await?;
///
/// player.act(Action::NewGame);
/// while player.settled().await.waiting == Waiting::Line {
///     player.act(Action::Advance);
/// }
/// assert_eq!(player.view().waiting, Waiting::Idle);
/// player.shutdown().await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Player {
    pub(super) requests: mpsc::UnboundedSender<Request>,
    pub(super) view: watch::Receiver<PlayerView>,
    pub(super) last_session: Arc<OnceLock<RuntimeSession>>,
}

/// What a handle asks of the director.
pub(super) enum Request {
    Act(Action),
    Settled(oneshot::Sender<()>),
    Send(Box<Input>, oneshot::Sender<Result<(), PlayerError>>),
    Snapshot(oneshot::Sender<SaveRuntime>),
    Restore(Box<SaveRuntime>, oneshot::Sender<Result<(), PlayerError>>),
    Rollback(usize, oneshot::Sender<Result<(), PlayerError>>),
    Session(oneshot::Sender<RuntimeSession>),
    Follow(mpsc::UnboundedSender<RuntimeSession>),
    SetPresenter(Box<dyn Presenter>),
    Reload(Arc<Runtime>, Box<Bindings>),
    Notify(Notice),
    Report(String, String),
}

/// Why the player did not do what its host asked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PlayerError {
    /// A batch is playing, or the story waits for something else.
    #[error("the story is not idle")]
    Busy { phase: Phase, waiting: Waiting },
    #[error(transparent)]
    Rejected(#[from] Rejected),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("there is nothing to go back to")]
    NothingToRollback,
    #[error("the player has closed")]
    Closed,
}

impl Player {
    /// Starts to build a player for a story.
    pub fn builder(runtime: Arc<Runtime>, presenter: Box<dyn Presenter>) -> PlayerBuilder {
        PlayerBuilder::new(runtime, presenter)
    }

    /// Does what the reader asked. Actions are handled in order; any thread may call this.
    pub fn act(&self, action: Action) {
        self.tell(Request::Act(action));
    }

    /// What the player is doing now.
    pub fn view(&self) -> PlayerView {
        self.view.borrow().clone()
    }

    /// A receiver of every change to [`Player::view`].
    pub fn watch(&self) -> watch::Receiver<PlayerView> {
        self.view.clone()
    }

    /// Waits until every earlier action has had its effect and the player waits for the
    /// reader, or has closed. Auto mode and countdowns may still be running.
    pub async fn settled(&self) -> PlayerView {
        if self.ask(Request::Settled).await.is_err() {
            self.closed().await.ok();
        }
        self.view()
    }

    /// Hands the runtime an input while the story is idle or has ended. Returns once the
    /// input's batch has started; on an error nothing has changed.
    pub async fn send(&self, input: Input) -> Result<(), PlayerError> {
        self.ask(|reply| Request::Send(Box::new(input), reply))
            .await?
    }

    /// A checkpoint of the story, its log and its backlog. It does not wait for a batch to end.
    pub async fn snapshot(&self) -> Result<SaveRuntime, PlayerError> {
        self.ask(Request::Snapshot).await
    }

    /// Returns to a checkpoint: clears the rollback history, removes the read marks added
    /// since, rewrites the autosave and presents the story again.
    pub async fn restore(&self, save: SaveRuntime) -> Result<(), PlayerError> {
        self.ask(|reply| Request::Restore(Box::new(save), reply))
            .await?
    }

    /// Undoes the reader's last `steps` inputs, with every raise that they caused.
    pub async fn rollback(&self, steps: usize) -> Result<(), PlayerError> {
        self.ask(|reply| Request::Rollback(steps, reply)).await?
    }

    /// A copy of the runtime session as it stands, for read-only queries at any await.
    /// Once the player has closed, it is the session as it was left.
    pub async fn session(&self) -> Result<RuntimeSession, PlayerError> {
        let running = self.ask(Request::Session).await;
        running.or_else(|closed| self.last_session.get().cloned().ok_or(closed))
    }

    /// The session after each input that is accepted from now on, whoever sends it. Its
    /// `output` has that input's events, and its `log` ends in that input.
    pub fn steps(&self) -> mpsc::UnboundedReceiver<RuntimeSession> {
        let (follower, steps) = mpsc::unbounded_channel();
        self.tell(Request::Follow(follower));
        steps
    }

    /// Replaces the presenter, and shows the new one where the story stands.
    pub fn set_presenter(&self, presenter: Box<dyn Presenter>) {
        self.tell(Request::SetPresenter(presenter));
    }

    /// Swaps in an edited story, and returns to the same line by replaying the inputs.
    pub fn reload(&self, runtime: Arc<Runtime>, bindings: Bindings) {
        self.tell(Request::Reload(runtime, Box::new(bindings)));
    }

    /// Tells the reader something in passing.
    pub fn notify(&self, notice: Notice) {
        self.tell(Request::Notify(notice));
    }

    /// Covers the story with an error until the reader closes it or the story is reloaded.
    pub fn report(&self, title: impl Into<String>, text: impl Into<String>) {
        self.tell(Request::Report(title.into(), text.into()));
    }

    /// Keeps the reader's place, finishes every write and drops the ports.
    pub async fn shutdown(&self) -> Result<(), PlayerError> {
        self.act(Action::Quit);
        self.closed().await
    }

    /// Waits until the player has closed. Fails if the place or the profile could not be kept.
    pub async fn closed(&self) -> Result<(), PlayerError> {
        let mut view = self.watch();
        while view.changed().await.is_ok() {}
        let last = view.borrow();
        match (last.phase, &last.unsaved) {
            (Phase::Closed, None) => Ok(()),
            (Phase::Closed, Some(why)) => Err(SaveError::Store(why.clone()).into()),
            _ => Err(PlayerError::Closed),
        }
    }

    fn tell(&self, request: Request) {
        // A closed player has nothing left to do.
        self.requests.send(request).ok();
    }

    async fn ask<T>(
        &self,
        request: impl FnOnce(oneshot::Sender<T>) -> Request,
    ) -> Result<T, PlayerError> {
        let (reply, answer) = oneshot::channel();
        self.tell(request(reply));
        answer.await.map_err(|_| PlayerError::Closed)
    }
}

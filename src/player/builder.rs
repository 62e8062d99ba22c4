//! Puts a player together from its ports.

use std::sync::Arc;

use super::bindings::Bindings;
use super::director::Director;
use super::{
    AssetLoader, AudioPort, CueFactory, Inspector, KeyValueStore, NoAssets, NoHost, Player,
    PlayerError, PlayerHost, Presenter, RuntimeSession, Setting, Silence, StandardCues,
};
use crate::runtime::{Input, Runtime, Seed, Snapshot};

/// The parts of a player that is not yet running. Made by [`Player::builder`].
pub struct PlayerBuilder {
    pub(super) runtime: Arc<Runtime>,
    pub(super) bindings: Bindings,
    pub(super) ports: Ports,
    pub(super) store: Option<Arc<dyn KeyValueStore>>,
    pub(super) reader_store: Option<Arc<dyn KeyValueStore>>,
    pub(super) start: Start,
    pub(super) options: Options,
}

pub(super) struct Ports {
    pub presenter: Box<dyn Presenter>,
    pub audio: Box<dyn AudioPort>,
    pub assets: Arc<dyn AssetLoader>,
    pub host: Box<dyn PlayerHost>,
    pub cues: Box<dyn CueFactory>,
    pub inspector: Option<Box<dyn Inspector>>,
}

pub(super) enum Start {
    Seed(Box<Seed>),
    Snapshot(Box<Snapshot>),
    Session(Box<RuntimeSession>),
}

#[derive(Default)]
pub(super) struct Options {
    pub autosave: Autosave,
    pub name: Option<String>,
    pub themes: Vec<String>,
    pub overrides: Vec<(Setting, String)>,
    pub ask_reader: bool,
    pub host_drives_idle: bool,
    pub opening: Option<Vec<Input>>,
}

/// When the `auto` slot is written. Unless it is `Never`, quitting writes it too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Autosave {
    /// At each presentation's start and at every choice.
    #[default]
    Always,
    Presentation,
    Choice,
    Never,
}

impl PlayerBuilder {
    pub(super) fn new(runtime: Arc<Runtime>, presenter: Box<dyn Presenter>) -> Self {
        let ports = Ports {
            presenter,
            audio: Box::new(Silence),
            assets: Arc::new(NoAssets),
            host: Box::new(NoHost),
            cues: Box::new(StandardCues),
            inspector: None,
        };
        Self {
            runtime,
            bindings: Bindings::default(),
            ports,
            store: None,
            reader_store: None,
            start: Start::Seed(Box::default()),
            options: Options::default(),
        }
    }

    /// The story's bindings. Without them it has no pictures or sound, and a derived flow.
    pub fn bindings(mut self, bindings: Bindings) -> Self {
        self.bindings = bindings;
        self
    }

    /// Where sound goes. The default is [`Silence`].
    pub fn audio(mut self, audio: Box<dyn AudioPort>) -> Self {
        self.ports.audio = audio;
        self
    }

    /// What loads bound files. The default is [`NoAssets`].
    pub fn assets(mut self, assets: Box<dyn AssetLoader>) -> Self {
        self.ports.assets = assets.into();
        self
    }

    /// The game around the story. The default is [`NoHost`].
    pub fn host(mut self, host: Box<dyn PlayerHost>) -> Self {
        self.ports.host = host;
        self
    }

    /// Wraps the cue factory, once.
    pub fn wrap_cues(
        mut self,
        wrap: impl FnOnce(Box<dyn CueFactory>) -> Box<dyn CueFactory>,
    ) -> Self {
        self.ports.cues = wrap(self.ports.cues);
        self
    }

    /// Turns the inspector screen on.
    pub fn inspector(mut self, inspector: Box<dyn Inspector>) -> Self {
        self.ports.inspector = Some(inspector);
        self
    }

    /// Where this story's saves and profile are kept. Without one, they last as long as the player.
    pub fn store(mut self, store: Arc<dyn KeyValueStore>) -> Self {
        self.store = Some(store);
        self
    }

    /// A store shared by all stories, so that the reader's settings follow them from one
    /// story to the next. [`Settings::stored`](super::Settings::stored) reads it.
    pub fn reader_store(mut self, store: Arc<dyn KeyValueStore>) -> Self {
        self.reader_store = Some(store);
        self
    }

    /// Starts a first game from a seed. Once a run has ended, new games follow on from it.
    pub fn seed(mut self, seed: Seed) -> Self {
        self.start = Start::Seed(Box::new(seed));
        self
    }

    /// Starts from a runtime snapshot.
    pub fn snapshot(mut self, snapshot: Snapshot) -> Self {
        self.start = Start::Snapshot(Box::new(snapshot));
        self
    }

    /// Takes over a session that the host built. [`Player::session`] gives it back.
    pub fn session(mut self, session: RuntimeSession) -> Self {
        self.start = Start::Session(Box::new(session));
        self
    }

    /// When the `auto` slot is written.
    pub fn autosave(mut self, policy: Autosave) -> Self {
        self.options.autosave = policy;
        self
    }

    /// The story's name, for when the bindings give none.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.options.name = Some(name.into());
        self
    }

    /// The themes that the theme setting chooses from.
    pub fn themes(mut self, names: Vec<String>) -> Self {
        self.options.themes = names;
        self
    }

    /// Gives a setting a value for this sitting only. [`PlayerBuilder::start`] checks it.
    pub fn with_setting(mut self, setting: Setting, value: impl Into<String>) -> Self {
        self.options.overrides.push((setting, value.into()));
        self
    }

    /// Asks the reader for host tokens and for the result of a bridge call that has no
    /// handler. Otherwise tokens stay as written, and such a call fails.
    pub fn ask_reader(mut self) -> Self {
        self.options.ask_reader = true;
        self
    }

    /// Derives no flow at idle: where the bindings say nothing, the story waits for [`Player::send`].
    pub fn host_drives_idle(mut self) -> Self {
        self.options.host_drives_idle = true;
        self
    }

    /// Skips the title, and opens with these inputs in place of the flow's. With none,
    /// play goes on from where the start snapshot or session stands.
    pub fn open_with(mut self, inputs: Vec<Input>) -> Self {
        self.options.opening = Some(inputs);
        self
    }

    /// Reads the profile, shows the title and leaves the player running on a tokio task.
    pub async fn start(self) -> Result<Player, StartError> {
        Director::start(self).await
    }
}

/// Why a player could not start.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StartError {
    /// The seed or the snapshot was refused.
    #[error(transparent)]
    Story(#[from] PlayerError),
    /// A [`PlayerBuilder::with_setting`] value is not one that its setting takes.
    #[error("{0}")]
    Setting(String),
}

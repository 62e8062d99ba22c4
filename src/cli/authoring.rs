//! The options of play that are for authors, and their wiring to the player.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::failure::warn;
use super::story::{Form, Story, StoryArgs};
use super::{Failure, Outcome};
use crate::author::inspector::{Console, Sources};
use crate::author::script::{PlayScript, Recording};
use crate::author::watch::{Place, Watcher};
use crate::player::{Notice, NoticeKind, Player, PlayerBuilder, RuntimeSession};
use crate::runtime::Input;

const NOT_LOADED: &str = "The edit did not load, so the story stays as it was";

#[derive(clap::Args)]
#[group(id = "authoring")]
#[command(next_help_heading = "For authors (your saves are left alone)")]
pub struct Args {
    /// Reload the story when its files change, and turn the inspector on
    #[arg(long, conflicts_with = "demo")]
    watch: bool,
    /// Turn the inspector on
    #[arg(long)]
    debug: bool,
    /// Start at this scene, beat or entry
    #[arg(long, value_name = "ID")]
    scene: Option<String>,
    /// Start where this play script ends
    #[arg(long, value_name = "SCRIPT")]
    from: Option<PathBuf>,
    /// On quitting, write what was played as a play script
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Args {
    /// Whether this is an author's sitting, which keeps no saves.
    pub fn any(&self) -> bool {
        self.has_inspector() || self.scene.is_some() || self.from.is_some() || self.record.is_some()
    }

    pub fn has_inspector(&self) -> bool {
        self.watch || self.debug
    }
}

/// What an author's options add to a sitting.
pub struct Authoring {
    /// Watches until the sitting is over.
    _watcher: Option<Watcher>,
    /// The player, once it has started.
    player: Arc<OnceLock<Player>>,
    sources: Option<Sources>,
    session: Option<RuntimeSession>,
    scene: Option<Input>,
    recording: Option<Recording>,
}

impl Authoring {
    /// Checks the options against the story, before the terminal is taken over.
    pub fn new(args: &Args, named: &StoryArgs, story: &Story) -> Outcome<Self> {
        let scene = args
            .scene
            .as_ref()
            .map(|name| story.subject().present(name));
        let scene = scene
            .transpose()
            .map_err(|why| Failure::input(format_args!("--scene: {why}")))?;
        let session = args
            .from
            .as_deref()
            .map(|script| session_after(script, story))
            .transpose()?;
        // This may make a folder, which is no edit.
        let recording = args.record.as_deref().map(Recording::to).transpose()?;
        let sources = args
            .has_inspector()
            .then(|| Sources::new(story.location.root.clone(), story.map.clone()));
        let player = Arc::default();
        let watcher = sources.clone().filter(|_| args.watch).map(|sources| {
            let reloader = Reloader {
                named: named.clone(),
                sources,
                assets: story.assets.clone(),
                player: Arc::clone(&player),
            };
            Watcher::start(places_of(story), move || reloader.reload())
        });
        Ok(Self {
            _watcher: watcher
                .transpose()
                .map_err(|error| Failure::input(format_args!("--watch: {error}")))?,
            player,
            sources,
            scene,
            session,
            recording,
        })
    }

    pub fn configure(&self, mut builder: PlayerBuilder) -> PlayerBuilder {
        if let Some(sources) = &self.sources {
            builder = builder.inspector(Box::new(Console::new(sources.clone())));
        }
        if let Some(session) = &self.session {
            builder = builder.session(session.clone());
        }
        if self.session.is_some() || self.scene.is_some() {
            builder = builder.open_with(self.scene.iter().cloned().collect());
        }
        builder
    }

    /// Names the player that edits go to. One made before this waits for it.
    pub fn attach(&self, player: &Player) {
        self.player.get_or_init(|| player.clone());
    }

    /// Writes the recording, once the player has closed.
    pub async fn finish(&self, player: &Player) -> Outcome {
        if let Some(recording) = &self.recording
            && !recording.write(&player.session().await?)?
        {
            warn("nothing was played, so nothing was recorded");
        }
        Ok(())
    }
}

fn session_after(script: &Path, story: &Story) -> Outcome<RuntimeSession> {
    let subject = story.subject();
    Ok(PlayScript::read(script, &subject)?.session(&subject, story.runtime.clone())?)
}

/// Hands each edit of a story to its player.
struct Reloader {
    named: StoryArgs,
    sources: Sources,
    /// The folder that the presenter and the mixer were opened on.
    assets: PathBuf,
    player: Arc<OnceLock<Player>>,
}

impl Reloader {
    /// Gives the places to watch from now on, if the edit loaded.
    fn reload(&self) -> Option<Vec<Place>> {
        let player = self.player.wait();
        let report = |failure: &Failure| player.report(NOT_LOADED, failure.to_string());
        let story = self.named.load().inspect_err(report).ok()?;
        self.sources.replace(story.map.clone());
        player.reload(story.runtime.clone(), story.bindings.clone());
        let moved =
            (story.assets != self.assets).then_some("Start again to use the new assetsBase.");
        for warning in story.warnings.iter().map(String::as_str).chain(moved) {
            player.notify(Notice::new(NoticeKind::Warning, warning));
        }
        Some(places_of(&story))
    }
}

/// Everything that a story is made of, and where more of it may appear.
fn places_of(story: &Story) -> Vec<Place> {
    let location = &story.location;
    // One file may lie anywhere, such as at the top of a home folder.
    let root = match location.form {
        Form::File => Place::Folder(location.root.clone()),
        Form::Project | Form::Compiled => Place::Tree(location.root.clone()),
    };
    let assets = location
        .bindings
        .as_ref()
        .map(|_| Place::Tree(story.assets.clone()));
    let sources = story.map.iter().flat_map(|map| map.files());
    let files = sources
        .chain(location.bindings.as_deref())
        .chain(location.locale_bundle.as_deref());
    [root]
        .into_iter()
        .chain(assets)
        .chain(files.map(|file| Place::File(file.to_owned())))
        .collect()
}

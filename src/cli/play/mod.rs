//! `lute-tui [STORY]`: wires a story, a presenter, sound and saves to the player.

mod presenters;
mod saves;
mod signals;

use std::path::PathBuf;

use super::authoring::Authoring;
use super::config::Config;
use super::programs::Programs;
use super::story::{Story, StoryArgs};
use super::{Failure, Outcome, authoring, programs};
use crate::audio;
use crate::player::{
    FolderAssets, Notice, NoticeKind, Phase, Player, PlayerBuilder, Setting, Settings,
};
use presenters::Presenters;
use saves::Saves;
pub use saves::folder_of as saves_folder;
use signals::Stop;

#[derive(clap::Args)]
#[group(id = "play")]
pub struct Args {
    #[command(flatten)]
    shown: presenters::Args,
    #[command(flatten)]
    story: StoryArgs,
    /// The story's language, such as ja
    #[arg(long, value_name = "LOCALE")]
    locale: Option<String>,
    /// Play no sound
    #[arg(long)]
    no_audio: bool,
    /// Keep saves and settings in this folder
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Read this file in place of your own config.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    programs: programs::Args,
    #[command(flatten)]
    authoring: authoring::Args,
}

pub fn run(args: Args) -> Outcome {
    let config = Config::load(args.config.as_deref())?;
    let story = super::until_exit(args.story.load()?);
    story.warnings.extend(args.programs.unused(&story.runtime));
    let authoring = Authoring::new(&args.authoring, &args.story, story)?;
    // The options that use the source map have their own copy.
    story.map = None;
    let saves = Saves::open(story, args.data_dir.as_deref(), !args.authoring.any())?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(play(&args, &config, story, &saves, &authoring));
    // Everything is saved by now; nothing else is worth waiting for.
    runtime.shutdown_background();
    outcome
}

async fn play(
    args: &Args,
    config: &Config,
    story: &Story,
    saves: &Saves,
    authoring: &Authoring,
) -> Outcome {
    let presenters = Presenters::new(&args.shown, config, story, args.authoring.has_inspector())?;
    let saved = Settings::stored(&*saves.reader);
    let programs = Programs::new(&args.programs, config, &story.location.whole_folder());
    let stop = Stop::listen()?;
    let (presenter, controls) = presenters.open(args.shown.starts_plain(&saved))?;
    let mut builder = Player::builder(story.runtime.clone(), presenter)
        .host(Box::new(programs))
        .reader_store(saves.reader.clone())
        .themes(presenters.themes().names());
    if let Some(store) = &saves.story {
        builder = builder.store(store.clone());
    }
    let player = configure(authoring.configure(builder), args, story, &saved)
        .start()
        .await?;
    authoring.attach(&player);
    let claim = saves.claim(story.runtime.clone());
    for warning in &story.warnings {
        player.notify(Notice::new(NoticeKind::Warning, warning));
    }

    let last_phase = tokio::spawn(last_phase(player.clone()));
    let driven = presenters.drive(controls, &player, &stop).await;
    let closed = player.shutdown().await;
    let recorded = authoring.finish(&player).await;
    claim.map(|claim| claim.join());
    driven?;
    closed?;
    recorded?;
    match last_phase.await? {
        Phase::Failed => Err(Failure::Story),
        _ => Ok(()),
    }
}

fn configure(
    builder: PlayerBuilder,
    args: &Args,
    story: &Story,
    saved: &Settings,
) -> PlayerBuilder {
    let mut builder = builder
        .bindings(story.bindings.clone())
        .assets(Box::new(FolderAssets::new(&story.assets)))
        .name(story.location.name())
        .ask_reader();
    if !args.no_audio {
        builder = builder.audio(audio::speakers(&story.assets));
    }
    let language = args
        .locale
        .as_deref()
        .map(|locale| (Setting::Language, locale));
    for (setting, value) in args.shown.overrides(saved).chain(language) {
        builder = builder.with_setting(setting, value);
    }
    builder
}

/// The phase that the player was in before it closed.
async fn last_phase(player: Player) -> Phase {
    let mut view = player.watch();
    let mut last = Phase::Title;
    loop {
        let phase = view.borrow_and_update().phase;
        if phase == Phase::Closed {
            return last;
        }
        last = phase;
        if view.changed().await.is_err() {
            return last;
        }
    }
}

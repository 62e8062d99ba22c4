//! Chooses between the full screen and plain mode, and switches between them in play.

use std::env;
use std::io::{self, IsTerminal};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;

use super::signals::Stop;
use crate::cli::config::{self, Config};
use crate::cli::story::Story;
use crate::cli::{Failure, Outcome};
use crate::intake::{CommandLine, Program};
use crate::plain::{self, Departure, SpeechProgram};
use crate::player::{Action, Phase, Player, Presenter, Setting, Settings, VoiceActing};
use crate::tui::{self, FullScreen, Themes};

/// How long output that nobody reads is waited for, after a signal.
const LAST_OUTPUT: Duration = Duration::from_millis(300);

/// The options of play that say how the story is shown.
#[derive(clap::Args)]
#[group(id = "presenters")]
pub struct Args {
    /// Play as plain lines of text, for screen readers (also ACCESSIBLE=1)
    #[arg(long, overrides_with = "no_plain")]
    plain: bool,
    /// Use the full screen even if the saved setting is plain mode
    #[arg(long)]
    no_plain: bool,
    /// Play in plain mode and speak each line aloud
    #[arg(long, conflicts_with = "no_plain")]
    speak: bool,
    /// The full screen's theme
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
}

impl Args {
    /// Whether to start in plain mode, given the reader's `saved` settings.
    pub fn starts_plain(&self, saved: &Settings) -> bool {
        let accessible =
            env::var_os("ACCESSIBLE").is_some_and(|value| !value.is_empty() && value != "0");
        self.plain || self.speak || !can_draw() || (!self.no_plain && (accessible || saved.plain))
    }

    /// The settings that these options give for this sitting.
    pub fn overrides(&self, saved: &Settings) -> impl Iterator<Item = (Setting, &str)> {
        let plain = if self.starts_plain(saved) {
            "on"
        } else {
            "off"
        };
        // A recorded voice would talk over the spoken line.
        let voice = (self.speak && saved.voice == VoiceActing::On).then_some("request");
        [
            (Setting::Plain, Some(plain)),
            (Setting::Theme, self.theme.as_deref()),
            (Setting::Voice, voice),
        ]
        .into_iter()
        .filter_map(|(setting, value)| Some((setting, value?)))
    }
}

fn can_draw() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Opens either presenter for a story.
pub struct Presenters<'a> {
    story: &'a Story,
    screen: tui::Config,
    themes: Themes,
    plain: plain::Options,
}

/// The side of an open presenter that takes the reader's input.
pub enum Controls {
    Plain(plain::Reader),
    FullScreen(UnboundedReceiver<Action>),
}

impl<'a> Presenters<'a> {
    pub fn new(
        args: &Args,
        config: &Config,
        story: &'a Story,
        has_inspector: bool,
    ) -> Outcome<Self> {
        let speech = args
            .speak
            .then(|| speech_program(config, story))
            .transpose()?;
        let themes = Themes::load(config::folder().as_deref());
        if let Some(name) = &args.theme {
            themes.check(name).map_err(Failure::input)?;
        }
        Ok(Self {
            story,
            screen: config.full_screen(),
            themes,
            plain: plain::Options {
                speech,
                can_leave: can_draw(),
                has_inspector,
            },
        })
    }

    pub fn themes(&self) -> &Themes {
        &self.themes
    }

    pub fn open(&self, plain: bool) -> Outcome<(Box<dyn Presenter>, Controls)> {
        if plain {
            let (presenter, reader) = plain::open(self.plain.clone());
            return Ok((Box::new(presenter), Controls::Plain(reader)));
        }
        let (screen, actions) = FullScreen::open(tui::Options {
            config: self.screen.clone(),
            themes: self.themes.clone(),
            bindings: &self.story.bindings,
            assets: self.story.assets.clone(),
        })?;
        Ok((Box::new(screen), Controls::FullScreen(actions)))
    }

    /// Passes the reader's input to the player until either is done, or a signal comes.
    pub async fn drive(&self, mut controls: Controls, player: &Player, stop: &Stop) -> Outcome {
        loop {
            let was_plain = matches!(controls, Controls::Plain(_));
            let switches = match controls {
                Controls::Plain(reader) => read_lines(reader, player, stop).await,
                Controls::FullScreen(actions) => forward_keys(actions, player, stop).await,
            };
            if !switches {
                return Ok(());
            }
            let (presenter, next) = self.open(!was_plain)?;
            player.set_presenter(presenter);
            controls = next;
        }
    }
}

/// Returns whether the reader asked for the full screen.
async fn read_lines(mut reader: plain::Reader, player: &Player, stop: &Stop) -> bool {
    let departure = stop.unless_requested(reader.read(player)).await;
    let switches = departure == Some(Departure::FullScreen);
    if departure.is_none() {
        reader.interrupt();
    }
    if !switches {
        // The place is kept before output and speech are waited for. The caller reports a failure.
        let _ = player.shutdown().await;
    }
    let out_of_patience = async {
        stop.requested().await;
        tokio::time::sleep(LAST_OUTPUT).await;
    };
    tokio::select! {
        () = reader.finish() => {}
        () = out_of_patience => {}
    }
    switches
}

/// Returns whether the reader asked for plain mode.
async fn forward_keys(
    mut actions: UnboundedReceiver<Action>,
    player: &Player,
    stop: &Stop,
) -> bool {
    let mut view = player.watch();
    loop {
        tokio::select! {
            biased;
            () = stop.requested() => return false,
            view = view.wait_for(|view| view.wants_plain || view.phase == Phase::Closed) => {
                return view.is_ok_and(|view| view.phase != Phase::Closed);
            }
            action = actions.recv() => match action {
                Some(action) => player.act(action),
                None => return false,
            },
        }
    }
}

fn speech_program(config: &Config, story: &Story) -> Outcome<SpeechProgram> {
    let folder = config.written_in.clone().unwrap_or_else(env::temp_dir);
    let program =
        |command: &CommandLine| Program::new(command, &folder, &story.location.whole_folder());
    let configured = config
        .speech
        .as_ref()
        .map(|command| SpeechProgram::Piped(program(command)));
    configured.or_else(|| SpeechProgram::installed(program)).ok_or_else(|| {
        Failure::input("--speak found no speech program. Install espeak-ng, or name one as `speech:` in config.yaml")
    })
}

//! Chooses between the full screen and plain mode, and switches between them in play.

use std::env;
use std::io::{self, IsTerminal};

use tokio::sync::mpsc::UnboundedReceiver;

use super::signals::Stop;
use crate::cli::config::{self, Config};
use crate::cli::story::Story;
use crate::cli::{Failure, Outcome};
use crate::plain::{self, Departure, SpeechProgram};
use crate::player::{Action, Phase, Player, Presenter};
use crate::tui::{self, FullScreen, Themes};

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
    pub theme: Option<String>,
}

impl Args {
    /// Whether to start in plain mode. `saved` gives the reader's setting.
    pub fn starts_plain(&self, saved: impl FnOnce() -> bool) -> bool {
        let accessible =
            env::var_os("ACCESSIBLE").is_some_and(|value| !value.is_empty() && value != "0");
        self.plain || self.speak || !can_draw() || (!self.no_plain && (accessible || saved()))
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
            .then(|| speech_program(config.speech.as_deref()))
            .transpose()?;
        Ok(Self {
            story,
            screen: config.full_screen(),
            themes: Themes::load(config::folder().as_deref()),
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
    let session = async {
        let departure = reader.read(player).await;
        if departure == Departure::Finished {
            // The place is kept before speech is waited for.
            player.act(Action::Quit);
        }
        reader.finish_speaking().await;
        departure == Departure::FullScreen
    };
    tokio::select! {
        biased;
        () = stop.requested() => {}
        switches = session => return switches,
    }
    reader.stop_speaking().await;
    false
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

fn speech_program(configured: Option<&str>) -> Outcome<SpeechProgram> {
    let Some(command) = configured else {
        return SpeechProgram::installed().ok_or_else(|| {
            Failure::input("--speak found no speech program. Install espeak-ng, or name one as `speech:` in config.yaml")
        });
    };
    let words = shlex::split(command).unwrap_or_default();
    let (program, arguments) = (words.split_first()).ok_or_else(|| {
        Failure::input("`speech:` in config.yaml must be a command, with its quotes closed")
    })?;
    Ok(SpeechProgram::Piped {
        program: program.into(),
        arguments: arguments.to_vec(),
    })
}

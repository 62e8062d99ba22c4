//! A game that hosts a Lute story through the library, with its own presenter and bridge.
//!
//! `cargo run --example custom_host` prints one playthrough of the demo as a film script.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use lute_tui::player::bindings::Bindings;
use lute_tui::player::{
    Action, Availability, BridgeAnswer, BridgeCall, ChoiceView, Handler, LinePacing, LineView,
    Pace, Pending, Phase, Player, PlayerHost, Presenter, PresenterStyle, Screen, StageCue,
    StageView, ready,
};
use lute_tui::runtime::{Runtime, Scalar};
use lute_tui::source;
use tokio::sync::mpsc;

/// Prints what it is shown, and plays the reader's part as well.
struct Screenplay {
    actions: mpsc::UnboundedSender<Action>,
    menus_seen: usize,
}

impl Screenplay {
    /// Takes a different option each time, so that no hub keeps the story for ever.
    fn pick(&mut self, options: Vec<(&str, Action)>) {
        self.menus_seen += 1;
        if let Some((label, action)) = options.into_iter().cycle().nth(self.menus_seen) {
            println!("> {label}\n");
            self.actions.send(action).ok();
        }
    }
}

impl Presenter for Screenplay {
    fn style(&self) -> PresenterStyle {
        PresenterStyle {
            // A line is over as soon as `show_line` has finished.
            line_pacing: LinePacing::Presenter,
            words_only: true,
            ..PresenterStyle::default()
        }
    }

    fn stage(&mut self, cue: &StageCue, _: &StageView, _: Pace) -> Pending {
        if let Some(description) = &cue.description {
            println!("[{description}]\n");
        }
        ready(())
    }

    fn restore(&mut self, _: &StageView) {}

    fn show_line(&mut self, line: &LineView, _: Pace) -> Pending {
        if !line.speaker_name.is_empty() {
            println!("{:^40}", line.speaker_name.to_uppercase());
        }
        println!("{}\n", line.text);
        ready(())
    }

    fn show_choice(&mut self, choice: &ChoiceView, _: Option<Duration>) {
        let open = (choice.options.iter()).filter(|it| it.availability == Availability::Open);
        self.pick(open.map(|it| (it.text.as_str(), it.action())).collect());
    }

    fn show_screen(&mut self, screen: &Screen) {
        let Some(menu) = screen.menu() else { return };
        if let Screen::Idle(_) = screen {
            let items = menu.items.iter();
            self.pick(items.map(|it| (&*it.label, it.action.clone())).collect());
        } else {
            println!("== {} ==\n{}\n", menu.title, menu.text);
        }
    }
}

/// The game around the story. It has one minigame, which it always wins.
struct Arcade;

impl PlayerHost for Arcade {
    fn bridge(&mut self, call: &BridgeCall) -> Option<Handler<BridgeAnswer>> {
        let play = async {
            let fields = [
                ("score".into(), Scalar::Int(100)),
                ("rank".into(), Scalar::Text("gold".into())),
                ("cleared".into(), Scalar::Bool(true)),
            ];
            Ok(BridgeAnswer {
                fields: fields.into(),
                ..BridgeAnswer::default()
            })
        };
        (call.tag == "minigame").then(|| Handler::new(play))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("demo");
    let project = source::load(&folder, &source::Options::default())?;
    let bindings = Bindings::parse(&std::fs::read_to_string(folder.join(Bindings::FILE_NAME))?)?;
    let story = Arc::new(Runtime::load(project.bundle)?);

    let (actions, mut picked) = mpsc::unbounded_channel();
    let presenter = Screenplay {
        actions,
        menus_seen: 0,
    };
    let player = Player::builder(story, Box::new(presenter))
        .bindings(bindings)
        .host(Box::new(Arcade))
        .start()
        .await?;

    player.act(Action::NewGame);
    let mut view = player.watch();
    loop {
        tokio::select! {
            Some(action) = picked.recv() => player.act(action),
            _ = view.wait_for(|view| matches!(view.phase, Phase::Ended | Phase::Failed)) => break,
        }
    }
    Ok(player.shutdown().await?)
}

//! Prints the story as the director tells it, and puts what is seen and heard into words.

use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use super::{Console, Shared};
use crate::player::{
    ChoiceView, LineView, Mode, Notice, NoticeKind, Pace, Pending, PlayerView, Presenter,
    PresenterStyle, Screen, Settings, StageChange, StageCue, StageView, Verbosity, ready,
};

/// The half of plain mode that the director drives.
pub struct PlainPresenter {
    shared: Arc<Shared>,
}

impl PlainPresenter {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self { shared }
    }

    fn console(&self) -> MutexGuard<'_, Console> {
        self.shared.changed.notify_one();
        self.shared.console()
    }
}

impl Presenter for PlainPresenter {
    fn style(&self) -> PresenterStyle {
        PresenterStyle {
            words_only: true,
            ..PresenterStyle::default()
        }
    }

    fn stage(&mut self, cue: &StageCue, stage: &StageView, _: Pace) -> Pending {
        let mut console = self.console();
        console.stage.clone_from(stage);
        if let Some(description) = &cue.description {
            describe(&mut console, description, detail_of_change(&cue.change));
        }
        ready(())
    }

    fn show_line(&mut self, line: &LineView, pace: Pace) -> Pending {
        let mut console = self.console();
        match pace {
            Pace::Normal => console.tell_line(line),
            Pace::Skip => console.skip_line(line),
        }
        ready(())
    }

    fn restore(&mut self, stage: &StageView) {
        let mut console = self.console();
        let before = std::mem::replace(&mut console.stage, stage.clone()).describe();
        for sentence in stage
            .describe()
            .iter()
            .filter(|sentence| !before.contains(sentence))
        {
            describe(&mut console, sentence, Verbosity::Normal);
        }
    }

    fn restore_lines(&mut self, recent: &[LineView]) {
        self.console().jump_to(recent.last());
    }

    fn show_choice(&mut self, choice: &ChoiceView, _: Option<Duration>) {
        self.console().choice = Some(choice.clone());
    }

    fn hide_choice(&mut self) {
        self.console().choice = None;
    }

    fn show_screen(&mut self, screen: &Screen) {
        self.console().show_screen(screen);
    }

    fn hide_screen(&mut self) {
        self.console().screen = None;
    }

    fn notice(&mut self, notice: &Notice) {
        let mut console = self.console();
        match notice.kind {
            NoticeKind::Warning => console.output.warn(&notice.text),
            NoticeKind::Info => console.output.say(&notice.text),
            NoticeKind::Quest | NoticeKind::Caption => console.tell(&notice.text),
            NoticeKind::Sound => describe(&mut console, &notice.text, Verbosity::Normal),
            NoticeKind::Objective | NoticeKind::Reward | NoticeKind::Clock => {
                if console.settings.verbosity >= Verbosity::Normal {
                    console.tell(&notice.text);
                }
            }
        }
    }

    fn apply_settings(&mut self, settings: &Settings) {
        self.console().settings.clone_from(settings);
    }

    fn update(&mut self, view: &PlayerView) {
        // The reader's own wait for the director causes an update, which must not wake it.
        if self.shared.console().view != *view {
            self.console().view.clone_from(view);
        }
    }

    fn lend_terminal(&mut self) -> Pending {
        // The reader stops reading, and starts again only when the director has settled.
        self.shared.changed.notify_one();
        ready(())
    }
}

/// Says something seen or heard, if the reader wants that much `detail` and is not skipping.
fn describe(console: &mut Console, sentence: &str, detail: Verbosity) {
    if console.settings.verbosity >= detail && console.view.mode != Mode::Skip {
        console.tell(sentence);
    }
}

fn detail_of_change(change: &StageChange) -> Verbosity {
    match change {
        StageChange::Background => Verbosity::Brief,
        StageChange::ActorEnters(_)
        | StageChange::ActorLeaves(_)
        | StageChange::Cg
        | StageChange::Video
        | StageChange::Sequence(_) => Verbosity::Normal,
        StageChange::ActorChanges(_) | StageChange::Camera { .. } | StageChange::Vfx => {
            Verbosity::Full
        }
    }
}

//! The port that shows the story.

use std::time::Duration;

use super::{Pending, ready};
use crate::player::bindings::Bindings;
use crate::player::{
    ChoiceView, LineView, Notice, PlayerView, Screen, Settings, StageCue, StageView,
};

/// Shows what the director tells it to, and decides nothing about the story.
///
/// All text in the models is already safe to print. The reader's input goes back
/// through [`Player::act`](crate::player::Player::act).
pub trait Presenter: Send {
    /// How this presenter wants to be driven. Asked after each [`Self::apply_settings`].
    fn style(&self) -> PresenterStyle {
        PresenterStyle::default()
    }

    /// Plays a staging cue, which leaves the stage as `stage`. Finishes with the effect.
    fn stage(&mut self, cue: &StageCue, stage: &StageView, pace: Pace) -> Pending;

    /// Shows a line. Finishes when all of it is shown, or under
    /// [`LinePacing::Presenter`] when the reader has released it.
    fn show_line(&mut self, line: &LineView, pace: Pace) -> Pending;

    /// Shows the rest of the line that is being typed.
    fn reveal_line(&mut self) {}

    /// Empties the dialogue window.
    fn clear_line(&mut self) {}

    /// Replaces the stage with no effect: on load, rollback and at a presentation's start.
    fn restore(&mut self, stage: &StageView);

    /// The story has jumped (new game, load, rollback). `recent` holds the lines that lead
    /// up to its new place, oldest first; they replace any the presenter remembers.
    fn restore_lines(&mut self, _recent: &[LineView]) {}

    /// Names the music whenever a cue changes it.
    fn set_music(&mut self, _name: Option<&str>) {}

    /// Names pictures that the coming cues will show, so that decoding can start.
    fn prepare(&mut self, _pictures: &[String]) {}

    /// Shows a choice. With a countdown, this is called again as each second passes.
    fn show_choice(&mut self, choice: &ChoiceView, remaining: Option<Duration>);

    /// Removes the choice.
    fn hide_choice(&mut self) {}

    /// Shows a screen over the story, replacing the one before.
    fn show_screen(&mut self, screen: &Screen);

    /// Removes the screen, uncovering the line or choice beneath.
    fn hide_screen(&mut self) {}

    /// Tells the reader something in passing.
    fn notice(&mut self, _notice: &Notice) {}

    /// Hides or shows everything but the stage.
    fn set_ui_hidden(&mut self, _hidden: bool) {}

    /// Applies the settings: at the start and after each change.
    fn apply_settings(&mut self, _settings: &Settings) {}

    /// The story was reloaded, with these bindings.
    fn rebind(&mut self, _bindings: &Bindings) {}

    /// Reports the player's state whenever it changes.
    fn update(&mut self, _view: &PlayerView) {}

    /// A small PNG of the stage, if it has pictures.
    fn capture(&mut self) -> Pending<Option<Vec<u8>>> {
        ready(None)
    }

    /// Stops drawing and reading so that another program can use the terminal.
    /// Finishes when the terminal is free.
    fn lend_terminal(&mut self) -> Pending {
        ready(())
    }

    /// Takes the terminal back.
    fn reclaim_terminal(&mut self) {}
}

/// Whether an effect plays out or snaps to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Normal,
    Skip,
}

/// Who decides when a line is over.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LinePacing {
    /// Advance reveals a typing line and releases a shown one; auto mode runs a timer.
    #[default]
    Director,
    /// The line is over when [`Presenter::show_line`] finishes.
    Presenter,
}

/// How a presenter wants to be driven.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PresenterStyle {
    pub line_pacing: LinePacing,
    /// An advance during typing is kept as the release, instead of revealing the line.
    pub confirms_lines: bool,
    /// The presenter has only words and no sense of time: staging delays are not waited
    /// out, sounds are captioned, and timed choices wait unless the settings say otherwise.
    pub words_only: bool,
}

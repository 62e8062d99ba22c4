//! Where a key or a click goes: to the screen on top, else to the action table.

use std::time::Instant;

use terminput::Event;

use super::Ui;
use crate::player::{Action, Command, Screen};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::pages::{Page, is_opened_by_reader};
use crate::tui::widgets::{MenuList, Prompt};

impl Ui {
    /// Handles what the reader did at the time `at`, and returns the action that it asks for.
    pub fn handle(&mut self, gesture: &Gesture, at: Instant, now: Instant) -> Option<Action> {
        if let Gesture::Click(position) = gesture
            && let Some(key) = self.key_bar.key_at(*position)
        {
            return self.handle(
                &Gesture::of(Event::Key(key.event()), &self.keymap)?,
                at,
                now,
            );
        }
        self.messages.clear();
        self.guard.observe(gesture, at);
        self.run_story(now);
        let answer = self.yes_or_no(gesture);
        let response = match (self.pages.top_mut(), &mut self.choice) {
            _ if self.view.ui_hidden => Response::Act(Action::ToggleUi),
            (Some(_), _) if let Some(yes) = answer => Response::Act(Action::Confirm(yes)),
            (Some(page), _) => page.handle(gesture),
            (None, Some((_, prompt))) => prompt.handle(gesture),
            (None, None) => Response::Ignored,
        };
        let action = match response {
            Response::Ignored => self.command(gesture.command()?),
            Response::Handled => None,
            Response::Pick(pick) if self.can_surprise() => {
                let opened = self.prompt().and_then(Prompt::menu).map(MenuList::opened);
                self.guard.admit(pick, opened, at)
            }
            Response::Act(action) | Response::Pick(action) => Some(action),
        };
        action.inspect(|action| self.echo(action))
    }

    /// A pick that was held back in case its key was being held down, once it is due.
    pub fn due_action(&mut self, now: Instant) -> Option<Action> {
        self.guard.release(now).inspect(|action| self.echo(action))
    }

    /// What the reader is being asked, if anything.
    pub(super) fn prompt(&self) -> Option<&Prompt> {
        match self.pages.top() {
            Some((_, page)) => page.prompt(),
            None => self.choice.as_ref().map(|(_, prompt)| prompt),
        }
    }

    /// Whether the screen on top closes when the reader backs out of it.
    pub(super) fn can_close(&self) -> bool {
        match self.pages.top() {
            Some((Screen::Question(question), _)) => question.optional,
            Some((screen, _)) => is_opened_by_reader(screen) || self.view.paused,
            None => false,
        }
    }

    /// Y or N, pressed at a confirmation.
    fn yes_or_no(&self, gesture: &Gesture) -> Option<bool> {
        match (self.pages.top()?, gesture.key()?.character()?) {
            ((Screen::Confirm(_), _), letter @ ('y' | 'n')) => Some(letter == 'y'),
            _ => None,
        }
    }

    /// Whether the menu on top can appear under a finger that was meant for what came before.
    fn can_surprise(&self) -> bool {
        !matches!(
            self.pages.top(),
            Some((Screen::Title(_) | Screen::GameMenu(_), _))
        )
    }

    fn command(&mut self, command: Command) -> Option<Action> {
        let top = self.pages.top().map(|(screen, _)| screen);
        self.searching = command == Command::Search;
        match (command, top) {
            (Command::Advance, None) if self.story.advance() => None,
            (Command::Menu, _) if self.can_close() => Some(Action::Close),
            // The key that opened a screen closes it again.
            (Command::Help, Some(Screen::Help))
            | (Command::History, Some(Screen::Backlog(_)))
            | (Command::Journal, Some(Screen::Journal(_)))
            | (Command::Settings, Some(Screen::Settings(_))) => Some(Action::Close),
            _ => command.action(),
        }
    }

    /// Writes a pick among the story's lines.
    fn echo(&mut self, action: &Action) {
        let is_in_story = matches!(
            self.pages.top(),
            None | Some((Screen::Idle(_), Page::Prompt(_)))
        );
        let menu = self.prompt().and_then(Prompt::menu).filter(|_| is_in_story);
        if let Some(label) = menu
            .and_then(|menu| menu.label_of(action))
            .map(str::to_owned)
        {
            self.story.answer(&label);
        }
    }
}

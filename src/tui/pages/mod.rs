//! Every screen but the dialogue, and the order that the reader opened them in.

mod backlog;
mod cover;
mod dialog;
mod failure;
mod help;
mod inspector;
mod journal;
mod saves;
mod settings;

use std::mem::discriminant;
use std::time::Instant;

use ratatui::layout::Rect;

pub use cover::Cover;
use dialog::Dialog;

use super::gesture::{Gesture, Response};
use super::keys::Keymap;
use super::widgets::{Canvas, Hint, Prompt};
use crate::player::{Menu, Screen};

/// How a screen shares the terminal with the story.
pub enum Page {
    /// The title or an ending, with its picture.
    Cover(Cover),
    /// A question under the story's text.
    Prompt(Prompt),
    /// A box over whatever was there.
    Dialog(Dialog),
    /// In place of the story, under a heading.
    Sheet(Box<dyn Sheet>),
}

/// A screen that takes all the room between the heading and the key bar.
pub trait Sheet: Send {
    fn title(&self) -> &str;
    fn draw(&mut self, canvas: &mut Canvas, area: Rect);
    fn handle(&mut self, gesture: &Gesture) -> Response;
    fn hints(&self, keymap: &Keymap) -> Vec<Hint>;

    /// Takes the new contents of the same screen and keeps the reader's place, if it can.
    fn refresh(&mut self, _screen: &Screen) -> bool {
        false
    }

    /// Its question, if it asks one.
    fn prompt(&self) -> Option<&Prompt> {
        None
    }
}

/// What a page needs besides its screen's model.
pub struct Opening<'a> {
    pub keymap: &'a Keymap,
    /// The reader asked to search, not only to see the history.
    pub searching: bool,
    pub now: Instant,
}

impl Page {
    fn new(
        screen: &Screen,
        &Opening {
            keymap,
            searching,
            now,
        }: &Opening,
    ) -> Self {
        match screen {
            Screen::Title(title) => Self::Cover(Cover::new(&title.menu, now)),
            Screen::Ending(ending) => Self::Cover(Cover::new(&ending.menu, now)),
            Screen::Idle(menu) => Self::Prompt(Prompt::titled(menu, now)),
            Screen::Question(question) => Self::Prompt(Prompt::question(question, now)),
            Screen::GameMenu(menu) | Screen::Confirm(menu) => Self::Dialog(Dialog::new(menu, now)),
            Screen::Loading(progress) => {
                let text = format!("{} of {} files", progress.loaded, progress.total);
                Self::Dialog(Dialog::new(&Menu::new("Loading", &text, Vec::new()), now))
            }
            Screen::Error(menu) => Self::Sheet(Box::new(failure::Failure::new(menu, now))),
            Screen::Backlog(lines) => {
                Self::Sheet(Box::new(backlog::Backlog::new(lines, searching)))
            }
            Screen::Journal(journal) => Self::Sheet(Box::new(journal::JournalSheet::new(journal))),
            Screen::Saves(saves) => Self::Sheet(Box::new(saves::Saves::new(saves))),
            Screen::Settings(rows) => Self::Sheet(Box::new(settings::SettingsSheet::new(rows))),
            Screen::Help => Self::Sheet(Box::new(help::Help::new(keymap))),
            Screen::Inspector(exchanges) => {
                Self::Sheet(Box::new(inspector::Inspector::new(exchanges)))
            }
        }
    }

    pub fn prompt(&self) -> Option<&Prompt> {
        match self {
            Self::Cover(Cover { prompt, .. })
            | Self::Dialog(Dialog { prompt, .. })
            | Self::Prompt(prompt) => Some(prompt),
            Self::Sheet(sheet) => sheet.prompt(),
        }
    }

    pub fn handle(&mut self, gesture: &Gesture) -> Response {
        match self {
            Self::Cover(Cover { prompt, .. })
            | Self::Dialog(Dialog { prompt, .. })
            | Self::Prompt(prompt) => prompt.handle(gesture),
            Self::Sheet(sheet) => sheet.handle(gesture),
        }
    }

    pub fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        match self {
            Self::Sheet(sheet) => sheet.hints(keymap),
            _ => self
                .prompt()
                .map(|prompt| prompt.hints(keymap))
                .unwrap_or_default(),
        }
    }
}

/// The screen on show, over those it was opened from, which keep their selections.
#[derive(Default)]
pub struct Pages(Vec<(Screen, Page)>);

impl Pages {
    pub fn show(&mut self, screen: &Screen, opening: &Opening) {
        let same_kind = self
            .0
            .iter()
            .position(|(open, _)| discriminant(open) == discriminant(screen));
        match same_kind {
            Some(index) => self.0.truncate(index + 1),
            None if is_opened_by_reader(screen) => {}
            None => self.0.clear(),
        }
        let kept = same_kind
            .and_then(|_| self.0.pop())
            .and_then(|(old, mut page)| {
                let still_fits = match &mut page {
                    _ if old == *screen => true,
                    Page::Sheet(sheet) => sheet.refresh(screen),
                    _ => false,
                };
                still_fits.then_some(page)
            });
        self.0.push((
            screen.clone(),
            kept.unwrap_or_else(|| Page::new(screen, opening)),
        ));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn top(&self) -> Option<&(Screen, Page)> {
        self.0.last()
    }

    pub fn top_mut(&mut self) -> Option<&mut Page> {
        self.0.last_mut().map(|(_, page)| page)
    }

    /// The picture of the title or ending that is open.
    pub fn poster(&self) -> Option<&str> {
        match &self.0.first()?.0 {
            Screen::Title(title) => title.background.as_deref(),
            Screen::Ending(ending) => ending.background.as_deref(),
            _ => None,
        }
    }

    /// The highest page that is not a dialog: what a dialog is drawn over.
    pub fn backdrop(&mut self) -> Option<&mut (Screen, Page)> {
        self.0
            .iter_mut()
            .rfind(|(_, page)| !matches!(page, Page::Dialog(_)))
    }
}

/// Whether closing `screen` returns to what was there before.
pub fn is_opened_by_reader(screen: &Screen) -> bool {
    use Screen::{Ending, Error, Idle, Loading, Question, Title};

    !matches!(
        screen,
        Title(_) | Loading(_) | Idle(_) | Question(_) | Ending(_) | Error(_)
    )
}

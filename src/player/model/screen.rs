//! The contents of every screen other than the dialogue itself.

use std::sync::Arc;

use crate::intake::{printable, printable_line};
use crate::player::{Action, LineView, Progress, SettingRow, Slot};

/// A screen. Those the reader opened close on [`Action::Close`].
#[derive(Debug, Clone, PartialEq)]
pub enum Screen {
    Title(TitleScreen),
    /// Assets are taking a while to load.
    Loading(Progress),
    /// What to do next, between scenes. Shown like a choice, with the stage behind it.
    Idle(Menu),
    /// One question of a form: a bridge call, a payload or a host token.
    Question(Question),
    Ending(EndingScreen),
    /// What went wrong, in the menu's text, and the ways on.
    Error(Menu),
    GameMenu(Menu),
    /// Its items are yes, then no: [`Action::Confirm`].
    Confirm(Menu),
    /// Oldest first. [`Action::ReplayVoice`] takes a line's voice key.
    Backlog(Vec<LineView>),
    Journal(Journal),
    Saves(SavesScreen),
    Settings(Vec<SettingRow>),
    /// The presenter lists [`Command::ALL`](crate::player::Command::ALL) with its own keys or words.
    Help,
    /// The author's console: its exchanges so far, oldest first, as (typed, reply).
    /// [`Action::Inspect`] runs a line.
    Inspector(Vec<(String, String)>),
}

impl Screen {
    /// The list that the reader picks from, on screens that have one.
    pub fn menu(&self) -> Option<&Menu> {
        match self {
            Self::Idle(menu) | Self::Error(menu) | Self::GameMenu(menu) | Self::Confirm(menu) => {
                Some(menu)
            }
            Self::Title(TitleScreen { menu, .. }) | Self::Ending(EndingScreen { menu, .. }) => {
                Some(menu)
            }
            Self::Question(question) if !question.menu.items.is_empty() => Some(&question.menu),
            _ => None,
        }
    }
}

/// A heading, some text and a list to pick from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Menu {
    pub title: String,
    /// May be empty, or hold several lines.
    pub text: String,
    pub items: Vec<MenuItem>,
    /// The item to start on.
    pub selected: usize,
}

impl Menu {
    pub(crate) fn new(title: &str, text: &str, items: Vec<MenuItem>) -> Self {
        Self {
            title: printable_line(title).into_owned(),
            text: printable(text).into_owned(),
            items,
            selected: 0,
        }
    }
}

/// One thing to pick.
#[derive(Debug, Clone, PartialEq)]
pub struct MenuItem {
    pub label: String,
    pub action: Action,
}

impl MenuItem {
    pub(crate) fn new(label: &str, action: Action) -> Self {
        Self {
            label: printable_line(label).into_owned(),
            action,
        }
    }
}

/// The first screen. The menu's title is the story's name.
#[derive(Debug, Clone, PartialEq)]
pub struct TitleScreen {
    pub menu: Menu,
    pub background: Option<String>,
}

/// The last screen. The menu's title and text are the ending's.
#[derive(Debug, Clone, PartialEq)]
pub struct EndingScreen {
    pub menu: Menu,
    pub background: Option<String>,
}

/// One question, answered by a menu item or, when there are none, by [`Action::Answer`].
#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    /// The form's title and text, and the possible answers if they are few.
    pub menu: Menu,
    /// What is asked, with the kind of answer wanted: "Score (a whole number)".
    pub prompt: String,
    /// Whether any words are an answer, as opposed to a number or a menu item.
    pub is_free_text: bool,
    /// Why the last answer was not taken.
    pub problem: Option<String>,
    /// Whether this is the form's first question, so that its title and text are new.
    pub first: bool,
    /// Whether [`Action::Close`] abandons the form; otherwise that opens the game menu.
    pub optional: bool,
}

/// The quests that have started and the lore that was read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Journal {
    /// Active quests first.
    pub quests: Vec<JournalQuest>,
    pub lore: Vec<JournalEntry>,
}

/// A quest and its visible objectives.
#[derive(Debug, Clone, PartialEq)]
pub struct JournalQuest {
    pub title: String,
    pub standing: Standing,
    pub objectives: Vec<JournalObjective>,
}

/// One objective.
#[derive(Debug, Clone, PartialEq)]
pub struct JournalObjective {
    pub title: String,
    pub standing: Standing,
    pub optional: bool,
}

/// A lore entry that the reader has read.
#[derive(Debug, Clone, PartialEq)]
pub struct JournalEntry {
    pub title: String,
    pub lines: Vec<String>,
}

/// How far a quest or objective has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Open,
    Done,
    Failed,
}

impl Standing {
    /// "open", "done" or "failed".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

/// The slots to save in, or the saves to load.
#[derive(Debug, Clone, PartialEq)]
pub struct SavesScreen {
    pub purpose: SavesPurpose,
    pub rows: Vec<SlotRow>,
    /// The row to start on: the first empty slot, or the newest save.
    pub selected: usize,
}

/// What picking a slot does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SavesPurpose {
    Save,
    Load,
}

/// One slot. [`Action::DeleteSlot`] empties it.
#[derive(Debug, Clone, PartialEq)]
pub struct SlotRow {
    pub slot: Slot,
    pub save: Option<SaveSummary>,
    pub action: Action,
}

/// What a save holds, in brief.
#[derive(Debug, Clone, PartialEq)]
pub struct SaveSummary {
    pub label: String,
    /// In the reader's time zone: "2027-01-02 20:15".
    pub saved_at: String,
    pub last_line: String,
    pub place: String,
    /// A PNG.
    pub thumbnail: Option<Arc<[u8]>>,
    /// It was made on another version of the story, and can only be carried over.
    pub outdated: bool,
}

impl SaveSummary {
    /// The label and the place, without one that is empty or that the other repeats.
    pub fn whereabouts(&self) -> Vec<&str> {
        let place_says_both = self.place.split([',', ';']).next() == Some(&self.label);
        let label = if place_says_both { "" } else { &self.label };
        [label, &self.place]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect()
    }

    /// What to say of a save that is outdated.
    pub fn caveat(&self) -> Option<&'static str> {
        self.outdated
            .then_some("From an earlier version of the story")
    }
}

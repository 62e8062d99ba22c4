//! What the machine is told, what it orders and the screens that it keeps open.

use crate::player::{SavesPurpose, Setting, Slot};
use crate::runtime::Input;

/// A screen that the reader opened over the story.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::player) enum Overlay {
    Menu,
    Backlog,
    Journal,
    Saves(SavesPurpose),
    Settings,
    Help,
    Inspector,
    Confirm(Confirmation),
    /// A message to read and close: its title and text.
    Report(String, String),
}

/// Something that is done only after a yes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::player) enum Confirmation {
    NewGame,
    StartAfresh,
    ToTitle,
    Overwrite(Slot),
    Delete(Slot),
    CarryOver(Slot),
}

/// What the director is to do.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::player) enum Order {
    RevealLine,
    ReleaseLine,
    /// Snap the staging that the reader is waiting through.
    Hurry,
    StepBack,
    Rollback,
    Choose(String),
    TimeOut,
    PickIdle(usize),
    Answer(String),
    /// Leave the sub-menu or form that is open at idle.
    Retreat,
    RetryBridge,
    AskBridge,
    ListSaves,
    Save {
        slot: Slot,
        overwrite: bool,
    },
    Load {
        slot: Slot,
        carry_over: bool,
    },
    Delete(Slot),
    ReplayVoice(Option<String>),
    Set(Setting, String),
    Inspect(String),
    NewGame,
    StartAfresh,
    ToTitle,
    Quit,
    Send(Box<Input>),
}

/// What the machine needs to know of the rest of the player.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::player) struct Facts {
    /// The save that Continue loads.
    pub continue_from: Option<Slot>,
    /// A new game would replace an unfinished run's autosave.
    pub run_in_progress: bool,
    pub can_step_back: bool,
    pub can_roll_back: bool,
    pub can_retreat: bool,
    pub has_voice: bool,
    pub has_inspector: bool,
}

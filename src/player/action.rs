//! Everything a reader can do, from any device.

use super::{Setting, Slot};
use crate::runtime::Input;

/// Something the reader does. An action that does not apply now is ignored.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Reveals a typing line, releases a shown one, or cuts a staging wait short.
    Advance,
    /// Returns to the line or choice before this one.
    StepBack,
    /// Returns to the reader's last input.
    Rollback,
    ToggleAuto,
    ToggleSkip,
    /// Skips while a key is held.
    HoldSkip(bool),
    ToggleUi,
    /// Picks the option with this id.
    Choose(String),
    /// Lets a timed choice run out.
    TimeOut,
    /// Picks an item of the idle menu, counting from 0.
    PickIdle(usize),
    /// Answers the question on screen.
    Answer(String),
    /// Answers a confirmation.
    Confirm(bool),
    /// Calls the bridge handler that failed once more.
    RetryBridge,
    /// Asks the reader for the answer that a failed bridge handler did not give.
    AnswerBridgeByHand,
    OpenMenu,
    OpenBacklog,
    OpenJournal,
    OpenSave,
    OpenLoad,
    OpenSettings,
    OpenHelp,
    OpenInspector,
    /// Closes the screen on top; with none open, opens the game menu.
    Close,
    QuickSave,
    QuickLoad,
    /// Saves, asking first if a numbered slot is in use.
    SaveSlot(Slot),
    LoadSlot(Slot),
    /// Deletes a save, asking first.
    DeleteSlot(Slot),
    /// Plays the voice with this key, or the current line's.
    ReplayVoice(Option<String>),
    /// Gives a setting a value, as [`Settings::set`](super::Settings::set) reads it.
    Set(Setting, String),
    /// Runs a line in the inspector.
    Inspect(String),
    /// Starts a run, asking first if one is in progress. It remembers earlier runs.
    NewGame,
    /// Starts a first run again, after asking whether to forget the earlier ones.
    StartAfresh,
    Continue,
    ToTitle,
    /// Keeps the place and closes the player.
    Quit,
    /// Hands the runtime an input at idle or the ending. A refusal becomes a notice.
    Send(Box<Input>),
}

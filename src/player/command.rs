//! The action table: the one list behind the keymap, the key bar, help and typed commands.

use super::{Action, Setting};

/// A row of the action table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommandInfo {
    /// The word typed in plain mode, and the name in the `keys` configuration.
    pub name: &'static str,
    /// A word or two for a key bar.
    pub label: &'static str,
    /// A sentence for help.
    pub help: &'static str,
    /// Default keys, the main one first. Letters match in either case.
    pub keys: &'static [&'static str],
}

macro_rules! commands {
    ($($variant:ident $name:literal $label:literal $keys:tt $help:literal => $action:expr;)*) => {
        /// A named action that a key or a typed word can trigger.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Command {
            $(#[doc = $help] $variant,)*
        }

        impl Command {
            /// Every command, the most used first.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The command's row in the table.
            pub fn info(self) -> CommandInfo {
                match self {
                    $(Self::$variant => CommandInfo { name: $name, label: $label, help: $help, keys: &$keys },)*
                }
            }

            /// What to send to the player. `None` for the commands that only show
            /// again what the presenter already has.
            pub fn action(self) -> Option<Action> {
                match self {
                    $(Self::$variant => $action,)*
                }
            }
        }
    };
}

commands! {
    Advance "next" "Next" ["enter", "space", "right"] "Go on to the next line." => Some(Action::Advance);
    StepBack "back" "Back" ["left"] "Go back one line." => Some(Action::StepBack);
    Rollback "rollback" "Undo" ["backspace"] "Go back to your last choice." => Some(Action::Rollback);
    Auto "auto" "Auto" ["a"] "Let the lines go on by themselves, or stop that." => Some(Action::ToggleAuto);
    Skip "skip" "Skip" ["s", "tab"] "Skip lines you have read, or stop skipping." => Some(Action::ToggleSkip);
    History "history" "History" ["pageup", "b"] "Show the lines so far." => Some(Action::OpenBacklog);
    Menu "menu" "Menu" ["esc", "m"] "Open the game menu." => Some(Action::OpenMenu);
    Help "help" "Help" ["?", "f1"] "List what you can do." => Some(Action::OpenHelp);
    Search "search" "Search" ["/"] "Find words in the lines so far." => Some(Action::OpenBacklog);
    Journal "journal" "Journal" ["n"] "Show your quests and the lore you have read." => Some(Action::OpenJournal);
    Voice "voice" "Voice" ["v"] "Play this line's voice." => Some(Action::ReplayVoice(None));
    Save "save" "Save" ["w"] "Save in a slot." => Some(Action::OpenSave);
    Load "load" "Load" ["l"] "Load a save." => Some(Action::OpenLoad);
    QuickSave "quicksave" "Quick save" ["f5", "c"] "Save in the quick slot." => Some(Action::QuickSave);
    QuickLoad "quickload" "Quick load" ["f9", "r"] "Load the quick slot." => Some(Action::QuickLoad);
    Saves "saves" "Saves" [] "List your saves." => Some(Action::OpenLoad);
    Settings "settings" "Settings" ["o"] "Show or change the settings." => Some(Action::OpenSettings);
    Language "language" "Language" [] "Change the story's language." => Some(Action::OpenSettings);
    HideUi "hide" "Hide" ["h"] "Hide the text to see the picture." => Some(Action::ToggleUi);
    Repeat "repeat" "Repeat" [] "Say the last line or question again." => None;
    Look "look" "Look" [] "Say where you are and who is there." => None;
    Inspect "inspect" "Inspect" ["i"] "Open the author's inspector." => Some(Action::OpenInspector);
    Plain "plain" "Plain mode" ["p"] "Switch to plain mode, for screen readers."
        => Some(Action::Set(Setting::Plain, "on".to_owned()));
    Title "title" "Title" ["t"] "Return to the title screen." => Some(Action::ToTitle);
    Quit "quit" "Quit" ["q"] "Quit. Your place is kept." => Some(Action::Quit);
}

impl Command {
    /// The command with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|command| command.info().name.eq_ignore_ascii_case(name))
    }
}

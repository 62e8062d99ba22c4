//! The reader's settings.

mod table;

use serde::{Deserialize, Serialize};

pub use table::{Setting, SettingChoices, SettingRow};

use super::Volumes;

/// Everything the reader can set. Fields that a stored copy lacks take their defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Characters a second; 0 shows a line at once.
    pub text_speed: u32,
    /// Seconds that auto mode waits after a line and its voice.
    pub auto_delay: f64,
    pub skip_mode: SkipMode,
    pub volumes: Volumes,
    /// The story's language; empty for its source language.
    pub locale: String,
    pub theme: String,
    pub reduced_motion: bool,
    pub captions: Captions,
    pub pictures: Pictures,
    pub timed_choices: TimedChoices,
    pub voice: VoiceActing,
    /// Reorder right-to-left text, for terminals that do not.
    pub reorder_rtl: bool,
    /// Start in plain mode.
    pub plain: bool,
    pub plain_pace: PlainPace,
    pub verbosity: Verbosity,
    /// How many of the reader's inputs can be undone.
    pub rollback_depth: usize,
    /// How many lines the backlog keeps.
    pub backlog_limit: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            text_speed: 60,
            auto_delay: 1.5,
            skip_mode: SkipMode::Read,
            volumes: Volumes::default(),
            locale: String::new(),
            theme: "default".to_owned(),
            reduced_motion: false,
            captions: Captions::Auto,
            pictures: Pictures::Auto,
            timed_choices: TimedChoices::Auto,
            voice: VoiceActing::On,
            reorder_rtl: false,
            plain: false,
            plain_pace: PlainPace::Auto,
            verbosity: Verbosity::Normal,
            rollback_depth: 100,
            backlog_limit: 200,
        }
    }
}

/// An enum whose variants are set and stored by name.
trait Named: Sized + Copy + PartialEq + 'static {
    const NAMES: &[(&str, Self)];
}

impl Named for bool {
    const NAMES: &[(&str, Self)] = &[("off", false), ("on", true)];
}

macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)*
        }

        impl Named for $name {
            const NAMES: &[(&str, Self)] = &[$(($word, Self::$variant),)*];
        }
    };
}

named! {
    /// Which lines skip mode passes.
    SkipMode { Read = "read", All = "all", }
}

named! {
    /// When music and sounds are put into words.
    Captions {
        /// When they cannot be heard, and in plain mode.
        Auto = "auto",
        On = "on",
        Off = "off",
    }
}

named! {
    /// How pictures are drawn.
    Pictures {
        /// The best way that the terminal has.
        Auto = "auto",
        /// With half-block characters.
        Blocks = "blocks",
        Off = "off",
    }
}

named! {
    /// How long a timed choice allows.
    TimedChoices {
        /// As written, except that plain mode waits.
        Auto = "auto",
        Timed = "timed",
        Double = "double",
        Wait = "wait",
    }
}

named! {
    /// When recorded voices play.
    VoiceActing { On = "on", OnRequest = "request", Off = "off", }
}

named! {
    /// Where plain mode stops for the reader.
    PlainPace {
        /// At each line on a terminal, and at each choice when input is piped.
        Auto = "auto",
        Line = "line",
        Choice = "choice",
    }
}

named! {
    /// How much plain mode says of what is seen and heard.
    Verbosity { Brief = "brief", Normal = "normal", Full = "full", }
}

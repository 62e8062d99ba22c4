//! Settings by name: reading, changing and listing them as text.

use std::ops::RangeInclusive;

use super::{Named, Settings};
use crate::intake::{did_you_mean, printable_line};

macro_rules! settings {
    ($($variant:ident $name:literal $label:literal $help:literal;)*) => {
        /// A setting that the reader can change by name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Setting {
            $(#[doc = $help] $variant,)*
        }

        impl Setting {
            /// Every setting, in the order shown.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The word that `set NAME VALUE` takes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The name on the settings screen.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            /// What the setting does, in a sentence.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

settings! {
    TextSpeed "speed" "Text speed" "Characters typed each second, or instant.";
    AutoDelay "delay" "Auto delay" "Seconds that auto mode waits after a line and its voice.";
    SkipMode "skip" "Skip" "Whether skipping passes only the lines you have read, or all.";
    MasterVolume "volume" "Master volume" "The loudness of all sound, from 0 to 100.";
    MusicVolume "music" "Music volume" "The loudness of music, from 0 to 100.";
    SfxVolume "sfx" "Effects volume" "The loudness of sound effects, from 0 to 100.";
    VoiceVolume "voice-volume" "Voice volume" "The loudness of voices, from 0 to 100.";
    Voice "voice" "Voice acting" "Whether voices play with each line, on request, or never.";
    Language "language" "Language" "The language of the story.";
    Theme "theme" "Theme" "The colours and borders of the full screen.";
    ReducedMotion "reduced-motion" "Reduced motion" "Snaps fades, flashes and shakes to their end.";
    Captions "captions" "Captions" "Puts music and sounds into words; auto does so when they cannot be heard.";
    Pictures "pictures" "Pictures" "Draws pictures as well as the terminal can, in blocks, or not at all.";
    TimedChoices "timed-choices" "Timed choices" "Gives the written time, double, or waits; auto waits only in plain mode.";
    ReorderRtl "rtl" "Reorder right-to-left" "Reorders Arabic and Hebrew, for terminals that do not.";
    Plain "plain" "Plain mode" "Plain lines of text, for screen readers.";
    PlainPace "pace" "Plain mode pace" "Stops at each line or each choice; auto runs on only when input is piped.";
    Verbosity "verbosity" "Plain mode detail" "How much is said of what is seen and heard.";
}

impl Setting {
    /// The setting with this name, or a message for the reader.
    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL
            .iter()
            .find(|setting| setting.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let hint = did_you_mean(name, Self::ALL.iter().map(|setting| setting.name()));
            format!("There is no setting called {}{hint}", printable_line(name))
        })
    }
}

/// The values of the settings that depend on the story and the presenter.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SettingChoices {
    /// The source locale, then the compiled ones.
    pub locales: Vec<String>,
    pub themes: Vec<String>,
}

/// One setting as the settings screen shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct SettingRow {
    pub setting: Setting,
    pub value: String,
    /// The values to step through. A number may also be set between them.
    pub choices: Vec<String>,
}

impl SettingRow {
    /// The value one step on or back. Numbers stop at their ends; words go round.
    pub fn stepped(&self, forward: bool) -> &str {
        let number = |text: &str| {
            if text == INSTANT {
                Some(f64::INFINITY)
            } else {
                text.parse().ok()
            }
        };
        let mut onward: Vec<&String> = self.choices.iter().collect();
        if !forward {
            onward.reverse();
        }
        let next = match number(&self.value) {
            Some(now) => {
                let beyond = |other: f64| if forward { other > now } else { other < now };
                onward
                    .iter()
                    .find(|choice| number(choice).is_some_and(beyond))
            }
            None => onward
                .iter()
                .skip_while(|choice| ***choice != self.value)
                .nth(1)
                .or(onward.first()),
        };
        next.map_or(&self.value, |choice| choice)
    }
}

const INSTANT: &str = "instant";

/// A setting's storage, seen as text.
trait Field {
    fn get(&self) -> String;
    fn choices(&self) -> Vec<String>;
    fn set(&mut self, value: &str) -> Result<(), String>;
}

fn position(value: &str, choices: &[String]) -> Result<usize, String> {
    let found = choices
        .iter()
        .position(|choice| choice.eq_ignore_ascii_case(value));
    found.ok_or_else(|| format!("one of: {}", choices.join(", ")))
}

fn number(value: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = value
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|number| range.contains(number));
    number.ok_or_else(|| format!("a number from {} to {}", range.start(), range.end()))
}

fn words(words: &str) -> Vec<String> {
    words.split(' ').map(str::to_owned).collect()
}

impl<T: Named> Field for &mut T {
    fn get(&self) -> String {
        T::NAMES
            .iter()
            .filter(|(_, value)| *value == **self)
            .map(|(name, _)| *name)
            .collect()
    }

    fn choices(&self) -> Vec<String> {
        T::NAMES
            .iter()
            .map(|(name, _)| (*name).to_owned())
            .collect()
    }

    fn set(&mut self, value: &str) -> Result<(), String> {
        if let Some((_, value)) = T::NAMES.get(position(value, &self.choices())?) {
            **self = *value;
        }
        Ok(())
    }
}

struct Speed<'a>(&'a mut u32);

impl Field for Speed<'_> {
    fn get(&self) -> String {
        if *self.0 == 0 {
            INSTANT.to_owned()
        } else {
            self.0.to_string()
        }
    }

    fn choices(&self) -> Vec<String> {
        words("15 30 45 60 90 120 200 instant")
    }

    fn set(&mut self, value: &str) -> Result<(), String> {
        let value = if value.eq_ignore_ascii_case(INSTANT) {
            "0"
        } else {
            value
        };
        *self.0 = number(value, 0.0..=1000.0)
            .map_err(|wanted| format!("{wanted}, or {INSTANT}"))?
            .ceil() as u32;
        Ok(())
    }
}

struct Delay<'a>(&'a mut f64);

impl Field for Delay<'_> {
    fn get(&self) -> String {
        self.0.to_string()
    }

    fn choices(&self) -> Vec<String> {
        words("0.5 1 1.5 2 3 4 6 10")
    }

    fn set(&mut self, value: &str) -> Result<(), String> {
        *self.0 = number(value, 0.0..=60.0)?;
        Ok(())
    }
}

struct Percent<'a>(&'a mut f32);

impl Field for Percent<'_> {
    fn get(&self) -> String {
        (*self.0 * 100.0).round().to_string()
    }

    fn choices(&self) -> Vec<String> {
        words("0 10 20 30 40 50 60 70 80 90 100")
    }

    fn set(&mut self, value: &str) -> Result<(), String> {
        *self.0 = number(value, 0.0..=100.0)? as f32 / 100.0;
        Ok(())
    }
}

/// A name from a list. One that is not on the list reads as the first.
struct Listed<'a>(&'a mut String, &'a [String]);

impl Field for Listed<'_> {
    fn get(&self) -> String {
        self.1
            .iter()
            .find(|name| *name == self.0)
            .or(self.1.first())
            .unwrap_or(self.0)
            .clone()
    }

    fn choices(&self) -> Vec<String> {
        self.1.to_vec()
    }

    fn set(&mut self, value: &str) -> Result<(), String> {
        self.0.clone_from(
            self.1
                .get(position(value, self.1)?)
                .unwrap_or(&String::new()),
        );
        Ok(())
    }
}

impl Settings {
    fn field<'a>(
        &'a mut self,
        setting: Setting,
        choices: &'a SettingChoices,
    ) -> Box<dyn Field + 'a> {
        match setting {
            Setting::TextSpeed => Box::new(Speed(&mut self.text_speed)),
            Setting::AutoDelay => Box::new(Delay(&mut self.auto_delay)),
            Setting::SkipMode => Box::new(&mut self.skip_mode),
            Setting::MasterVolume => Box::new(Percent(&mut self.volumes.master)),
            Setting::MusicVolume => Box::new(Percent(&mut self.volumes.music)),
            Setting::SfxVolume => Box::new(Percent(&mut self.volumes.sfx)),
            Setting::VoiceVolume => Box::new(Percent(&mut self.volumes.voice)),
            Setting::Voice => Box::new(&mut self.voice),
            Setting::Language => Box::new(Listed(&mut self.locale, &choices.locales)),
            Setting::Theme => Box::new(Listed(&mut self.theme, &choices.themes)),
            Setting::ReducedMotion => Box::new(&mut self.reduced_motion),
            Setting::Captions => Box::new(&mut self.captions),
            Setting::Pictures => Box::new(&mut self.pictures),
            Setting::TimedChoices => Box::new(&mut self.timed_choices),
            Setting::ReorderRtl => Box::new(&mut self.reorder_rtl),
            Setting::Plain => Box::new(&mut self.plain),
            Setting::PlainPace => Box::new(&mut self.plain_pace),
            Setting::Verbosity => Box::new(&mut self.verbosity),
        }
    }

    /// Sets one setting from text, or says what it takes.
    ///
    /// ```
    /// use lute_tui::player::{Setting, SettingChoices, Settings};
    ///
    /// let mut settings = Settings::default();
    /// let choices = SettingChoices::default();
    /// assert_eq!(settings.set(Setting::MusicVolume, "50", &choices), Ok(()));
    /// assert_eq!(settings.volumes.music, 0.5);
    /// assert!(settings.set(Setting::SkipMode, "some", &choices).is_err());
    /// ```
    pub fn set(
        &mut self,
        setting: Setting,
        value: &str,
        choices: &SettingChoices,
    ) -> Result<(), String> {
        let outcome = self.field(setting, choices).set(value.trim());
        outcome.map_err(|wanted| format!("{} takes {wanted}.", setting.label()))
    }

    /// One setting's value and choices.
    pub fn row(&self, setting: Setting, choices: &SettingChoices) -> SettingRow {
        let mut settings = self.clone();
        let field = settings.field(setting, choices);
        let safe = |text: &String| printable_line(text).into_owned();
        SettingRow {
            setting,
            value: safe(&field.get()),
            choices: field.choices().iter().map(safe).collect(),
        }
    }
}

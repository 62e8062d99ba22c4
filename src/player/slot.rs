//! The places a save can be kept.

use std::fmt;
use std::str::FromStr;

/// A save slot.
///
/// ```
/// use lute_tui::player::Slot;
///
/// assert_eq!("3".parse(), Ok(Slot::Numbered(3)));
/// assert!("25".parse::<Slot>().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// Written as the story is read, and on quitting.
    Auto,
    Quick,
    /// From 1 to [`Slot::COUNT`].
    Numbered(u8),
    /// An autosave of an earlier version of the story, kept when a newer one replaced it.
    Earlier(u8),
}

impl Slot {
    /// How many numbered slots there are.
    pub const COUNT: u8 = 24;

    /// The slot's name in a list: "Autosave", "Slot 3".
    pub fn label(self) -> String {
        match self {
            Self::Auto => "Autosave".to_owned(),
            Self::Quick => "Quick save".to_owned(),
            Self::Numbered(number) => format!("Slot {number}"),
            Self::Earlier(number) => format!("Earlier autosave {number}"),
        }
    }

    pub(crate) fn key(self) -> String {
        format!("save:{self}")
    }

    pub(crate) fn from_key(key: &str) -> Option<Self> {
        key.strip_prefix("save:")?.parse().ok()
    }

    /// Whether the reader may save here.
    pub(crate) fn is_writable(self) -> bool {
        matches!(self, Self::Quick | Self::Numbered(1..=Self::COUNT))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => out.write_str("auto"),
            Self::Quick => out.write_str("quick"),
            Self::Numbered(number) => write!(out, "{number}"),
            Self::Earlier(number) => write!(out, "earlier-{number}"),
        }
    }
}

/// A name that is no slot's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a slot is quick, auto, or a number from 1 to {}", Slot::COUNT)]
pub struct UnknownSlot;

impl FromStr for Slot {
    type Err = UnknownSlot;

    fn from_str(name: &str) -> Result<Self, UnknownSlot> {
        let name = name.to_ascii_lowercase();
        match (name.as_str(), name.parse(), name.strip_prefix("earlier-")) {
            ("auto", ..) => Ok(Self::Auto),
            ("quick", ..) => Ok(Self::Quick),
            (_, Ok(number @ 1..=Self::COUNT), _) => Ok(Self::Numbered(number)),
            (.., Some(number)) => number.parse().map(Self::Earlier).map_err(|_| UnknownSlot),
            _ => Err(UnknownSlot),
        }
    }
}

//! A key with its modifiers, as it is pressed, written in a file and shown.

use std::str::FromStr;

use serde::Deserialize;
use terminput::{KeyCode, KeyEvent, KeyModifiers};

use crate::intake::did_you_mean;
use crate::tui::theme::Symbols;

/// Each named key as it is written and shown. The arrows come first, in the order of their symbols.
const NAMED: [(KeyCode, &str, &str); 15] = [
    (KeyCode::Up, "up", ""),
    (KeyCode::Down, "down", ""),
    (KeyCode::Left, "left", ""),
    (KeyCode::Right, "right", ""),
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Char(' '), "space", "Space"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::Backspace, "backspace", "Backspace"),
    (KeyCode::Delete, "delete", "Del"),
    (KeyCode::Insert, "insert", "Ins"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
    (KeyCode::PageUp, "pageup", "PgUp"),
    (KeyCode::PageDown, "pagedown", "PgDn"),
];

const MODIFIERS: [(KeyModifiers, &str); 3] = [
    (KeyModifiers::CTRL, "Ctrl-"),
    (KeyModifiers::ALT, "Alt-"),
    (KeyModifiers::SHIFT, "Shift-"),
];

/// Letters match in either case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Key {
    pub const ENTER: Self = Self::plain(KeyCode::Enter);
    pub const ESC: Self = Self::plain(KeyCode::Esc);
    pub const QUIT: Self = Self::control('c');
    pub const SUSPEND: Self = Self::control('z');
    pub const REDRAW: Self = Self::control('l');

    pub const fn plain(code: KeyCode) -> Self {
        Self {
            code,
            modifiers: KeyModifiers::NONE,
        }
    }

    const fn control(letter: char) -> Self {
        Self {
            code: KeyCode::Char(letter),
            modifiers: KeyModifiers::CTRL,
        }
    }

    fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        match code {
            KeyCode::Char(typed) => Self {
                code: KeyCode::Char(typed.to_lowercase().next().unwrap_or(typed)),
                modifiers: modifiers - KeyModifiers::SHIFT,
            },
            code => Self { code, modifiers },
        }
    }

    /// The event that pressing this key gives.
    pub fn event(self) -> KeyEvent {
        KeyEvent::new(self.code).modifiers(self.modifiers)
    }

    /// The character, if this is a character key with no modifier.
    pub fn character(self) -> Option<char> {
        match self.code {
            KeyCode::Char(typed) if self.modifiers.is_empty() => Some(typed),
            _ => None,
        }
    }

    /// The key's name on screen: `Ctrl-S`, `F5`, `←`.
    pub fn label(self, symbols: &Symbols) -> String {
        let held = MODIFIERS
            .iter()
            .filter(|(modifier, _)| self.modifiers.contains(*modifier));
        let mut label: String = held.map(|(_, prefix)| *prefix).collect();
        let named = NAMED
            .iter()
            .enumerate()
            .find(|(_, named)| named.0 == self.code);
        match (named, self.code) {
            (Some((at, named)), _) => label.push_str(symbols.arrows.get(at).unwrap_or(&named.2)),
            (None, KeyCode::Char(typed)) => label.extend(typed.to_uppercase()),
            (None, KeyCode::F(number)) => label.push_str(&format!("F{number}")),
            (None, _) => {}
        }
        label
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        Self::new(event.code, event.modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let lowered = written.to_lowercase();
        let (mut name, mut modifiers) = (lowered.as_str(), KeyModifiers::NONE);
        while let Some((prefix, rest)) = name.split_once(['-', '+'])
            && let Some((modifier, _)) = (MODIFIERS.iter())
                .find(|(_, known)| known.trim_end_matches('-').eq_ignore_ascii_case(prefix))
        {
            (name, modifiers) = (rest, modifiers | *modifier);
        }
        let named = NAMED.iter().find(|named| {
            named.1 == name || (!name.is_empty() && named.2.eq_ignore_ascii_case(name))
        });
        let function = name
            .strip_prefix('f')
            .and_then(|number| number.parse().ok());
        let code = match (named, function, name.parse()) {
            (Some(named), ..) => named.0,
            (_, Some(number @ 1..=20), _) => KeyCode::F(number),
            (.., Ok(character)) => KeyCode::Char(character),
            _ => {
                let hint = did_you_mean(name, NAMED.map(|named| named.1));
                return Err(format!(
                    "`{written}` is not a key such as x, f5, pageup or ctrl-s{hint}"
                ));
            }
        };
        match Self::new(code, modifiers) {
            Self::QUIT | Self::SUSPEND | Self::REDRAW => {
                Err(format!("`{written}` cannot be remapped"))
            }
            key => Ok(key),
        }
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

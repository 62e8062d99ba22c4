//! What the reader did, in the terms that screens care about, and what a screen makes of it.

use std::time::{Duration, Instant};

use ratatui::layout::Position;
use terminput::{Event, KeyEvent, KeyEventKind, MouseButton, MouseEventKind, ScrollDirection};

use super::keys::{Key, Keymap, Move};
use crate::player::{Action, Command};

/// A second press this soon after the last is a slip, or the key repeating.
const DOUBLE_PRESS: Duration = Duration::from_millis(300);
/// Nobody has read a menu this soon after it appeared.
const UNREAD: Duration = Duration::from_millis(250);
/// A held key starts to repeat within this time.
const REPEAT_DELAY: Duration = Duration::from_secs(1);
/// And then repeats at least this often.
const REPEAT_INTERVAL: Duration = Duration::from_millis(130);

pub enum Gesture {
    Key(Press),
    Click(Position),
    /// [`Move::Up`] or [`Move::Down`].
    Wheel(Move),
    /// Another mouse button.
    Button(Command),
    Paste(String),
}

/// A key, with what the keymap says of it.
pub struct Press {
    pub event: KeyEvent,
    step: Option<Move>,
    command: Option<Command>,
}

impl Gesture {
    pub fn of(event: Event, keymap: &Keymap) -> Option<Self> {
        match event {
            Event::Key(event) if event.kind != KeyEventKind::Release => Some(Self::Key(Press {
                step: keymap.moves().meaning(event.into()),
                command: keymap.commands().meaning(event.into()),
                event,
            })),
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => {
                    Some(Self::Click(Position::new(mouse.column, mouse.row)))
                }
                MouseEventKind::Down(MouseButton::Right) => Some(Self::Button(Command::Menu)),
                MouseEventKind::Down(MouseButton::Middle) => Some(Self::Button(Command::HideUi)),
                MouseEventKind::Scroll(ScrollDirection::Up) => Some(Self::Wheel(Move::Up)),
                MouseEventKind::Scroll(ScrollDirection::Down) => Some(Self::Wheel(Move::Down)),
                _ => None,
            },
            Event::Paste(text) => Some(Self::Paste(text)),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Key(press) => Some(press.event.into()),
            _ => None,
        }
    }

    /// What it means in a list.
    pub fn step(&self) -> Option<Move> {
        match self {
            Self::Key(press) => press.step,
            Self::Wheel(step) => Some(*step),
            _ => None,
        }
    }

    /// What it means when no list wants it.
    pub fn command(&self) -> Option<Command> {
        match self {
            Self::Key(press) => press.command,
            Self::Click(_) => Some(Command::Advance),
            Self::Wheel(Move::Up) => Some(Command::History),
            Self::Button(command) => Some(*command),
            Self::Wheel(_) | Self::Paste(_) => None,
        }
    }
}

pub enum Response {
    /// It means nothing here, so its command applies.
    Ignored,
    Handled,
    Act(Action),
    /// An action made with the same key or button that moves the story on, perhaps by accident.
    Pick(Action),
}

impl Response {
    pub fn handled_if(handled: bool) -> Self {
        if handled {
            Self::Handled
        } else {
            Self::Ignored
        }
    }
}

/// Keeps a held or doubled Enter, or a double click, from picking in a menu that just appeared.
///
/// Terminals do not say when a key is released, so this goes by the rhythm of presses.
#[derive(Default)]
pub struct PickGuard {
    /// When Enter was last pressed, unless another key has been since.
    last_press: Option<Instant>,
    /// The time between the last two such presses.
    gap: Option<Duration>,
    /// A pick that stands if no repeat has followed by this time.
    held_back: Option<(Instant, Action)>,
}

impl PickGuard {
    /// Notes every gesture, before it is handled.
    pub fn observe(&mut self, gesture: &Gesture, now: Instant) {
        let picks = matches!(gesture, Gesture::Click(_)) || gesture.step() == Some(Move::Pick);
        let before = std::mem::replace(&mut self.last_press, picks.then_some(now));
        self.gap = before.map(|before| now.saturating_duration_since(before));
        self.held_back = None;
    }

    /// Lets `pick` through if it is surely meant. `opened` is when its menu appeared.
    pub fn admit(&mut self, pick: Action, opened: Option<Instant>, now: Instant) -> Option<Action> {
        match self.gap {
            None => Some(pick),
            Some(gap)
                if gap < DOUBLE_PRESS || opened.is_some_and(|opened| now < opened + UNREAD) =>
            {
                None
            }
            Some(gap) if gap < REPEAT_DELAY => {
                self.held_back = Some((now + REPEAT_INTERVAL, pick));
                None
            }
            Some(_) => Some(pick),
        }
    }

    /// Forgets a pick whose menu has gone.
    pub fn cancel(&mut self) {
        self.held_back = None;
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.held_back.as_ref().map(|(deadline, _)| *deadline)
    }

    /// The pick that was held back, once it is clear that the key was not held.
    pub fn release(&mut self, now: Instant) -> Option<Action> {
        self.held_back
            .take_if(|(deadline, _)| *deadline <= now)
            .map(|(_, pick)| pick)
    }
}

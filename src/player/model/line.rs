//! One line of the story, ready to show.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::player::bindings::TextStyle;

/// A line in the reader's language, with host tokens filled in.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LineView {
    pub line_id: String,
    pub voice_key: String,
    pub role: Role,
    /// The speaker's cast id; empty for narration.
    pub speaker: String,
    /// The name to show; empty for narration.
    pub speaker_name: String,
    /// The bound colour of the name, as CSS.
    pub name_color: Option<String>,
    pub emotion: Option<String>,
    pub variant: Option<i64>,
    pub text: String,
    /// `text` cut into styled runs and pauses. Empty when the line has no modifiers.
    pub spans: Vec<Span>,
    /// Whether the reader had seen this line before.
    pub read: bool,
    pub has_voice: bool,
}

/// How a line is delivered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    #[default]
    Narration,
    Dialogue,
    Thought,
    OffScreen,
    VoiceOver,
}

impl Role {
    /// The words that set this role apart from plain speech and narration.
    pub fn in_words(self) -> Option<&'static str> {
        match self {
            Self::Narration | Self::Dialogue => None,
            Self::Thought => Some("thinking"),
            Self::OffScreen => Some("off-screen"),
            Self::VoiceOver => Some("voice-over"),
        }
    }
}

/// A part of a line.
#[derive(Debug, Clone, PartialEq)]
pub enum Span {
    Text {
        text: String,
        /// The run's bound styles, merged from the outermost in.
        style: TextStyle,
        /// The `textStyle` members themselves, for a presenter that styles unbound ones.
        names: Vec<String>,
        /// Multiplies the typing speed.
        rate: f32,
    },
    Pause(Duration),
}

impl LineView {
    /// The line as one sentence of plain text: `Name (thinking): text`.
    pub fn transcript(&self) -> String {
        match (self.speaker_name.as_str(), self.role.in_words()) {
            ("", None) => self.text.clone(),
            ("", Some(role)) => format!("({role}) {}", self.text),
            (name, None) => format!("{name}: {}", self.text),
            (name, Some(role)) => format!("{name} ({role}): {}", self.text),
        }
    }

    /// Whether the text or the speaker's name holds `query`, in any letter case.
    pub fn matches(&self, query: &str) -> bool {
        self.transcript()
            .to_lowercase()
            .contains(&query.to_lowercase())
    }
}

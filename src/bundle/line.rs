//! Spoken and narrated lines, and the markers inside any text.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Cel, Map, Text};

/// A line of the story.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub role: Role,
    pub speaker: Text,
    /// Plain text in the source language, with its `{{…}}` markers.
    pub text: Text,
    pub line_id: Text,
    pub voice_key: Text,
    /// Boxed, since most lines have none; read it through [`Line::details`].
    #[serde(flatten)]
    pub details: Option<Box<LineDetails>>,
}

impl Line {
    /// The optional fields, all empty when the line has none.
    pub fn details(&self) -> &LineDetails {
        static NONE: LineDetails = LineDetails {
            emotion: None,
            variant: None,
            action: None,
            dialog_motion: None,
            shown_as: None,
            placeholders: Vec::new(),
            texts: Map::new(),
            segments: Vec::new(),
            locale_segments: Map::new(),
        };
        self.details.as_deref().unwrap_or(&NONE)
    }
}

/// The optional fields of a [`Line`].
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LineDetails {
    pub emotion: Option<Text>,
    pub variant: Option<i64>,
    pub action: Option<Text>,
    pub dialog_motion: Option<Text>,
    /// The name to show in place of the speaker's.
    #[serde(rename = "as")]
    pub shown_as: Option<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub placeholders: Vec<Placeholder>,
    /// Translations by locale.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub texts: Map<Text>,
    /// Present when the line uses an inline modifier.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Segment>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub locale_segments: Map<Vec<Segment>>,
}

/// How a line is delivered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Dialogue,
    Narration,
    /// Inner monologue.
    Mono,
    /// Off screen.
    Os,
    /// Voice-over.
    Vo,
}

/// A part of a line with inline modifiers.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Segment {
    Run {
        text: Text,
        /// Text styles, outermost first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        styles: Vec<Text>,
        /// A multiple of the reading speed.
        rate: Option<f64>,
    },
    /// A pause in seconds.
    Pause { pause: f64 },
}

/// What one `{{…}}` marker stands for. A text lists them left to right.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placeholder {
    #[serde(flatten)]
    pub value: PlaceholderValue,
    pub format: Option<Format>,
    /// Singular and plural, for [`Format::Plural`].
    pub forms: Option<Box<[Text; 2]>>,
}

/// Where a placeholder's value comes from.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum PlaceholderValue {
    Path {
        path: Text,
    },
    /// A def, named with its `@`, and its body.
    Ref {
        #[serde(rename = "ref")]
        name: Text,
        expr: Option<Box<Cel>>,
    },
    /// A token that the host supplies, such as `userName`.
    Reserved {
        token: Text,
    },
    /// The member that the beat runs for.
    OccasionTarget {
        entity_kind: Text,
    },
}

/// How a placeholder's value is worded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Ordinal,
    OrdinalWord,
    CardinalWord,
    Plural,
    Capitalize,
    Start,
    Indefinite,
}

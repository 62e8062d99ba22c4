//! A line that has been said, in every language that the story has.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::bundle::{self, Map, Segment, Text};
use crate::player::bindings::Bindings;
use crate::player::words::as_name;
use crate::player::{AssetLoader, Role};
use crate::runtime::{Runtime, Spoken};

/// A line as saves keep it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BacklogEntry {
    pub line_id: Text,
    pub voice_key: Text,
    pub role: Role,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub speaker: Text,
    pub speaker_name: Text,
    pub emotion: Option<Text>,
    pub variant: Option<i64>,
    /// In the source language.
    pub text: Text,
    pub has_voice: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Segment>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub texts: Map<Text>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub locale_segments: Map<Vec<Segment>>,
}

impl BacklogEntry {
    pub(crate) fn of(spoken: Spoken, runtime: &Runtime) -> Self {
        let (line, details) = (spoken.line, spoken.line.details());
        let role = match line.role {
            bundle::Role::Dialogue => Role::Dialogue,
            bundle::Role::Narration => Role::Narration,
            bundle::Role::Mono => Role::Thought,
            bundle::Role::Os => Role::OffScreen,
            bundle::Role::Vo => Role::VoiceOver,
        };
        let speaker = (role != Role::Narration).then_some(&line.speaker);
        let speaker_name = details
            .shown_as
            .clone()
            .or_else(|| Some(cast_name(runtime, speaker?)));
        Self {
            line_id: line.line_id.clone(),
            voice_key: line.voice_key.clone(),
            role,
            speaker: speaker.cloned().unwrap_or_default(),
            speaker_name: speaker_name.unwrap_or_default(),
            emotion: details.emotion.clone(),
            variant: details.variant,
            text: spoken.text.into(),
            has_voice: false,
            segments: spoken.segments.to_vec(),
            texts: spoken.texts.clone(),
            locale_segments: spoken.locale_segments.clone(),
        }
    }
}

/// A cast member's display name, else their id as a name.
pub(crate) fn cast_name(runtime: &Runtime, id: &str) -> Text {
    runtime
        .bundle()
        .index
        .cast
        .get(id)
        .cloned()
        .unwrap_or_else(|| as_name(id).into())
}

/// Knows which lines have a recorded voice.
#[derive(Clone)]
pub(crate) struct Voices {
    pub bindings: Arc<Bindings>,
    pub assets: Arc<dyn AssetLoader>,
}

impl Voices {
    pub fn file(&self, voice_key: &str) -> Option<String> {
        self.bindings
            .voice_file(voice_key)
            .filter(|file| self.assets.has(file))
    }
}

//! Words a line for the reader: their language, their host tokens, and safe to print.

use std::borrow::Cow;

use super::CueContext;
use crate::bundle::{Map, Segment, Text};
use crate::intake::{printable, printable_line};
use crate::player::bindings::TextStyle;
use crate::player::clock::seconds;
use crate::player::words::capitalise;
use crate::player::{BacklogEntry, LineView, Span};

impl CueContext<'_> {
    pub(crate) fn line_view(&self, entry: &BacklogEntry) -> LineView {
        let segments = match entry.locale_segments.get(self.locale) {
            None if !entry.texts.contains_key(self.locale) => Some(&entry.segments),
            translated => translated,
        };
        let character = self.bindings.characters.get(entry.speaker.as_str());
        LineView {
            line_id: entry.line_id.to_string(),
            voice_key: entry.voice_key.to_string(),
            role: entry.role,
            speaker: entry.speaker.to_string(),
            speaker_name: printable_line(&self.with_tokens(&entry.speaker_name)).into_owned(),
            name_color: character.and_then(|character| character.name_color.clone()),
            emotion: entry
                .emotion
                .as_deref()
                .map(|emotion| printable_line(emotion).into_owned()),
            variant: entry.variant,
            text: self.worded(self.translated(&entry.text, &entry.texts)),
            spans: segments
                .into_iter()
                .flatten()
                .map(|segment| self.span(segment))
                .collect(),
            read: self.read_lines.contains(&entry.line_id),
            has_voice: self.voices.file(&entry.voice_key).is_some(),
        }
    }

    pub(super) fn translated<'t>(&self, source: &'t str, texts: &'t Map<Text>) -> &'t str {
        texts.get(self.locale).map_or(source, Text::as_str)
    }

    pub(crate) fn worded(&self, text: &str) -> String {
        printable(&self.with_tokens(text)).into_owned()
    }

    /// Replaces the markers of the host tokens that have a value.
    pub(super) fn with_tokens<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.tokens.is_empty() || !text.contains("{{") {
            return Cow::Borrowed(text);
        }
        let mut pieces = text.split("{{");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece
                .split_once("}}")
                .and_then(|(marker, rest)| Some((self.token(marker)?, rest)))
            {
                Some((value, rest)) => filled.extend([&value, rest]),
                None => filled.extend(["{{", piece]),
            }
        }
        Cow::Owned(filled)
    }

    fn token(&self, marker: &str) -> Option<String> {
        let (name, format) = marker.split_once(':').unwrap_or((marker, ""));
        let value = self.tokens.get(name.trim())?;
        Some(match format.trim() {
            "capitalize" | "start" => capitalise(value),
            "indefinite" if value.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) => {
                format!("an {value}")
            }
            "indefinite" => format!("a {value}"),
            _ => value.clone(),
        })
    }

    fn span(&self, segment: &Segment) -> Span {
        match segment {
            Segment::Pause { pause } => Span::Pause(seconds(Some(*pause))),
            Segment::Run { text, styles, rate } => {
                let bound = styles
                    .iter()
                    .filter_map(|name| self.bindings.text_styles.get(name.as_str()));
                Span::Text {
                    text: self.worded(text),
                    style: bound.fold(TextStyle::default(), nested),
                    names: styles.iter().map(Text::to_string).collect(),
                    rate: rate
                        .filter(|rate| *rate > 0.0)
                        .unwrap_or(1.0)
                        .clamp(0.01, 100.0) as f32,
                }
            }
        }
    }
}

fn nested(outer: TextStyle, inner: &TextStyle) -> TextStyle {
    TextStyle {
        font_weight: inner.font_weight.clone().or(outer.font_weight),
        font_style: inner.font_style.clone().or(outer.font_style),
        color: inner.color.clone().or(outer.color),
        alpha: inner.alpha.or(outer.alpha),
        scale: inner.scale.or(outer.scale),
        letter_spacing: inner.letter_spacing.or(outer.letter_spacing),
    }
}

//! Merges a locale bundle's translations into an artifact.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::files::Files;
use super::limits::MAX_SOURCE_BYTES;
use super::problem::{At, Place, Result, Unplaced};
use super::syntax::markup::{parse_line, replace_markers};
use crate::bundle::{Artifact, ChoiceOption, CommandKind, Line, Map, Text};
use crate::intake::read_text;

/// Translations by line id and locale.
pub struct Translations {
    entries: FxHashMap<Text, Map<Text>>,
    file: At,
}

impl Translations {
    pub fn read(path: &Path, files: &mut Files) -> Result<Self> {
        #[derive(Deserialize)]
        struct LocaleBundle {
            entries: FxHashMap<Text, Map<Text>>,
        }
        let (file, text) = (files.list(path), read_text(path, MAX_SOURCE_BYTES)?);
        let LocaleBundle { entries } = serde_json::from_str(&text).map_err(|error| {
            let at = At {
                file,
                line: error.line() as u32,
                column: error.column().saturating_sub(1) as u32,
            };
            at.problem(format!(
                "not a locale bundle as `lute loc import` writes one: {error}"
            ))
        })?;
        Ok(Self {
            entries,
            file: At::start(file),
        })
    }

    pub fn merge_into(&self, artifact: &mut Artifact) -> Result<()> {
        for command in &mut artifact.commands {
            match &mut command.kind {
                CommandKind::Line(line) => self.line(line)?,
                CommandKind::Choice(menu) => {
                    menu.prompt_texts = self.menu(
                        &mut menu.options,
                        menu.prompt_line_id.as_ref().zip(menu.prompt.as_ref()),
                    )?
                }
                CommandKind::Hub(menu) => {
                    menu.prompt_texts = self.menu(
                        &mut menu.options,
                        menu.prompt_line_id.as_ref().zip(menu.prompt.as_ref()),
                    )?
                }
                CommandKind::Plugin(call) => {
                    for (name, text) in &mut call.localized {
                        let source = call.fields.get(name).and_then(|source| source.as_str());
                        text.texts = self.texts(&text.line_id, source.unwrap_or_default())?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn line(&self, line: &mut Line) -> Result<()> {
        for (locale, text) in self.texts(&line.line_id, &line.text)? {
            let (text, segments) = parse_line(&text, &|value| Some(value.written().into()))
                .near(self.file, &line.line_id)?;
            let details = line.details.get_or_insert_default();
            if !details.segments.is_empty() && !segments.is_empty() {
                details.locale_segments.insert(locale.clone(), segments);
            }
            details.texts.insert(locale, text);
        }
        Ok(())
    }

    /// Translates a menu's options, and returns the translations of its prompt.
    fn menu(
        &self,
        options: &mut [ChoiceOption],
        prompt: Option<(&Text, &Text)>,
    ) -> Result<Map<Text>> {
        for option in options {
            option.texts = self.texts(&option.line_id, &option.text)?;
        }
        prompt.map_or(Ok(Map::new()), |(id, source)| self.texts(id, source))
    }

    fn texts(&self, id: &str, source: &str) -> Result<Map<Text>> {
        let Some(texts) = self.entries.get(id) else {
            return Ok(Map::new());
        };
        for (locale, text) in texts {
            check_markers(text, source)
                .map_err(|error| format!("the `{locale}` text of `{id}`: {error}"))
                .near(self.file, id)?;
        }
        Ok(texts.clone())
    }
}

/// Refuses a marker that the source lacks, since nothing would give it a value.
fn check_markers(translation: &str, source: &str) -> Unplaced<()> {
    let mut markers = rustc_hash::FxHashSet::default();
    replace_markers(source, |marker| {
        markers.insert(Text::from(marker));
        Ok(None)
    })?;
    let known = |marker: &str| {
        markers
            .contains(marker)
            .then_some(None)
            .ok_or_else(|| format!("its source has no `{{{{{marker}}}}}` (E-L10N-MARKERS)"))
    };
    replace_markers(translation, known).map(drop)
}

//! The profile: what outlives a run. Read marks, settings, host tokens and the lineage.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_with::{DefaultOnError, serde_as};

use super::format::FORMAT_VERSION;
use super::read_lines::{Marked, ReadLines};
use crate::bundle::Text;
use crate::player::{Setting, SettingChoices, Settings};
use crate::runtime::Snapshot;

#[serde_as]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Profile<Lines = ReadLines> {
    profile_version: Text,
    project: Text,
    pub read_lines: Lines,
    // Settings that another release wrote must not cost the reader their read marks.
    #[serde_as(deserialize_as = "DefaultOnError")]
    #[serde(default)]
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tokens: BTreeMap<Text, String>,
    /// The world at the last ending.
    #[serde_as(deserialize_as = "DefaultOnError")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<Arc<Snapshot>>,
}

impl<'a, Lines: Deserialize<'a>> Profile<Lines> {
    pub(super) fn read(json: &'a [u8]) -> serde_json::Result<Self> {
        let mut profile: Self = serde_json::from_slice(json)?;
        profile
            .lineage
            .take_if(|_| profile.profile_version != FORMAT_VERSION);
        Ok(profile)
    }
}

impl<Lines> Profile<Lines> {
    fn with_lines<Other>(self, lines: impl FnOnce(Lines) -> Other) -> Profile<Other> {
        Profile {
            profile_version: self.profile_version,
            project: self.project,
            read_lines: lines(self.read_lines),
            settings: self.settings,
            tokens: self.tokens,
            lineage: self.lineage,
        }
    }

    /// Takes in all but the read marks of a profile that was used more recently.
    fn absorb(&mut self, newer: &Profile) {
        self.tokens.extend(newer.tokens.clone());
        self.settings = newer.settings.clone();
        self.lineage = newer.lineage.clone().or(self.lineage.take());
    }
}

/// What has changed since the profile was last written. Changes are laid over the stored
/// profile, not in place of it, so that two players at once lose nothing.
#[derive(Debug, Default)]
pub(crate) struct ProfileChanges {
    /// Each line with whether it is now read, in order.
    pub marks: Vec<(Text, bool)>,
    pub settings: Vec<(Setting, String)>,
    pub tokens: BTreeMap<Text, String>,
    /// `Some(None)` drops the lineage.
    pub lineage: Option<Option<Arc<Snapshot>>>,
}

impl ProfileChanges {
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
            && self.settings.is_empty()
            && self.tokens.is_empty()
            && self.lineage.is_none()
    }

    pub(super) fn append(&mut self, later: Self) {
        self.marks.extend(later.marks);
        self.settings.extend(later.settings);
        self.tokens.extend(later.tokens);
        self.lineage = later.lineage.or(self.lineage.take());
    }

    /// The `stored` profile of `project` with these changes, after those of a profile that was
    /// used more recently, on another version of the story.
    pub(super) fn write_over(
        &self,
        stored: Option<&[u8]>,
        newer: Option<&Profile>,
        project: &str,
    ) -> serde_json::Result<Vec<u8>> {
        let inherited = newer.iter().flat_map(|newer| newer.read_lines.ids());
        let own = self.marks.iter().map(|(id, read)| (id.as_str(), *read));
        let marks = inherited.map(|id| (id, true)).chain(own).collect();
        let mut profile = match stored {
            Some(json) => Profile::<&RawValue>::read(json)?.with_lines(Some),
            None => Profile::default(),
        }
        .with_lines(|stored| Marked::new(stored, marks));
        if let Some(newer) = newer {
            profile.absorb(newer);
        }
        self.apply_settings(&mut profile.settings);
        profile.tokens.extend(self.tokens.clone());
        if let Some(lineage) = &self.lineage {
            profile.lineage.clone_from(lineage);
        }
        (profile.profile_version, profile.project) = (FORMAT_VERSION.into(), project.into());
        let size = stored.map_or(0, <[u8]>::len) + profile.read_lines.added_bytes();
        let mut json = Vec::with_capacity(size + size / 4);
        serde_json::to_writer(&mut json, &profile)?;
        Ok(json)
    }

    pub(super) fn apply_settings(&self, settings: &mut Settings) {
        for (setting, value) in &self.settings {
            // Each value was checked when the reader set it.
            let choices = SettingChoices {
                locales: vec![value.clone()],
                themes: vec![value.clone()],
            };
            settings.set(*setting, value, &choices).ok();
        }
    }
}

//! The profile: what outlives a run. Read marks, settings, host tokens and the lineage.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize, Serializer};
use serde_with::{DefaultOnError, serde_as};

use super::format::FORMAT_VERSION;
use crate::bundle::Text;
use crate::player::{Setting, SettingChoices, Settings};
use crate::runtime::Snapshot;

#[serde_as]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Profile {
    profile_version: Text,
    project: Text,
    #[serde(serialize_with = "sorted")]
    pub read_lines: FxHashSet<Text>,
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

fn sorted<S: Serializer>(ids: &FxHashSet<Text>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut ids: Vec<&Text> = ids.iter().collect();
    ids.sort_unstable();
    ids.serialize(serializer)
}

impl Profile {
    pub(super) fn read(json: &[u8]) -> serde_json::Result<Self> {
        let mut profile: Self = serde_json::from_slice(json)?;
        profile
            .lineage
            .take_if(|_| profile.profile_version != FORMAT_VERSION);
        Ok(profile)
    }

    pub(super) fn write(mut self, project: &str) -> serde_json::Result<Vec<u8>> {
        self.profile_version = FORMAT_VERSION.into();
        self.project = project.into();
        serde_json::to_vec(&self)
    }

    /// Takes in a profile that was used more recently, on another version of the story.
    pub(super) fn absorb(&mut self, newer: Self) {
        self.read_lines.extend(newer.read_lines);
        self.tokens.extend(newer.tokens);
        self.settings = newer.settings;
        self.lineage = newer.lineage.or(self.lineage.take());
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

    pub(super) fn apply(&self, profile: &mut Profile) {
        for (line, read) in &self.marks {
            if *read {
                profile.read_lines.insert(line.clone());
            } else {
                profile.read_lines.remove(line);
            }
        }
        self.apply_settings(&mut profile.settings);
        profile.tokens.extend(self.tokens.clone());
        if let Some(lineage) = &self.lineage {
            profile.lineage.clone_from(lineage);
        }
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

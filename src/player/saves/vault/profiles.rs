//! The vault's care of a story's profile, and of the settings that all stories share.

use std::io;

use super::Vault;
use crate::player::saves::{Profile, ProfileChanges};
use crate::player::{KeyValueStore, SaveError, Settings};
use crate::runtime::Runtime;

/// Names the profile written last, which may be that of an earlier version of the story.
const LATEST_PROFILE: &str = "latest-profile";
const READER_SETTINGS: &str = "settings";

impl Vault {
    /// The profile used last, whichever version of the story it belongs to. Finding it
    /// needs no fingerprint, which a large story takes a while to work out.
    pub fn profile(&mut self) -> Profile {
        let mut profile = self.latest_profile().unwrap_or_else(|error| {
            self.warnings
                .push(format!("Could not read the profile: {error}"));
            Profile::default()
        });
        if let Some(shared) = self.reader_store.as_deref().and_then(stored_settings) {
            profile.settings = Settings {
                locale: profile.settings.locale,
                ..shared
            };
        }
        profile
    }

    fn latest_profile(&mut self) -> io::Result<Profile> {
        let named = self
            .store
            .get(LATEST_PROFILE)?
            .and_then(|json| serde_json::from_slice::<String>(&json).ok());
        let mut keys: Vec<String> = self
            .store
            .keys()?
            .into_iter()
            .filter(|key| key.starts_with("profile:"))
            .collect();
        keys.sort_by_key(|key| Some(key) != named.as_ref());
        for key in keys {
            if let Some(profile) = self.read_profile(&key)? {
                self.profile_key = Some(key);
                return Ok(profile);
            }
        }
        Ok(Profile::default())
    }

    fn read_profile(&mut self, key: &str) -> io::Result<Option<Profile>> {
        match self
            .store
            .get(key)?
            .map(|json| Profile::read(&json))
            .transpose()
        {
            Ok(profile) => Ok(profile),
            Err(why) => {
                let kept = self.store.set_aside(key)?;
                self.warnings.push(format!(
                    "The profile is damaged: {why}. It was set aside as {kept}"
                ));
                Ok(None)
            }
        }
    }

    pub fn write_profile(
        &mut self,
        changes: ProfileChanges,
        runtime: &Runtime,
    ) -> Result<(), SaveError> {
        if self.unwritten.is_empty() {
            self.unwritten = changes;
        } else {
            self.unwritten.append(changes);
        }
        if self.unwritten.is_empty() {
            return Ok(());
        }
        self.write_reader_settings()?;
        if self.outlasts_the_sitting {
            self.write_story_profile(runtime)?;
        }
        self.unwritten = ProfileChanges::default();
        Ok(())
    }

    fn write_story_profile(&mut self, runtime: &Runtime) -> Result<(), SaveError> {
        let key = format!("profile:{}", runtime.fingerprint());
        let earlier = match self.profile_key.clone() {
            Some(earlier) if earlier != key => self.read_profile(&earlier)?,
            _ => None,
        };
        let merge = |vault: &Self| {
            vault.store.update(&key, &mut |json| {
                Ok(vault
                    .unwritten
                    .write_over(json, earlier.as_ref(), runtime.fingerprint())?)
            })
        };
        if merge(self).is_err() {
            // Reading sets a damaged profile aside, which clears the way.
            self.read_profile(&key)?;
            merge(self)?;
        }
        if self.profile_key.as_ref() != Some(&key) {
            self.store.set(
                LATEST_PROFILE,
                &serde_json::to_vec(&key).map_err(io::Error::from)?,
            )?;
            self.profile_key = Some(key);
        }
        Ok(())
    }

    fn write_reader_settings(&mut self) -> io::Result<()> {
        let Some(store) = self
            .reader_store
            .as_deref()
            .filter(|_| !self.unwritten.settings.is_empty())
        else {
            return Ok(());
        };
        if store.get(READER_SETTINGS)?.is_some() && stored_settings(store).is_none() {
            let kept = store.set_aside(READER_SETTINGS)?;
            self.warnings.push(format!(
                "The settings were damaged, and were set aside as {kept}"
            ));
        }
        store.update(READER_SETTINGS, &mut |json| {
            let mut settings: Settings = json
                .map(serde_json::from_slice)
                .transpose()?
                .unwrap_or_default();
            self.unwritten.apply_settings(&mut settings);
            settings.locale.clear();
            Ok(serde_json::to_vec_pretty(&settings)?)
        })
    }
}

fn stored_settings(store: &dyn KeyValueStore) -> Option<Settings> {
    serde_json::from_slice(&store.get(READER_SETTINGS).ok()??).ok()
}

impl Settings {
    /// The settings in a [reader's store](crate::player::PlayerBuilder::reader_store), for
    /// a host that needs them before it has a player.
    pub fn stored(reader_store: &dyn KeyValueStore) -> Self {
        stored_settings(reader_store).unwrap_or_default()
    }
}

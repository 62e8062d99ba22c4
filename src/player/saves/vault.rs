//! Reads and writes saves and the profile in a store. Every call may block.

use std::io;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::format::{FORMAT_VERSION, SaveFile, read_heading, read_runtime};
use super::{Profile, ProfileChanges, SaveError, SaveHeading, SaveRuntime};
use crate::intake::printable_line;
use crate::player::session::{History, Limits, Voices};
use crate::player::{KeyValueStore, SaveSummary, Settings, Slot};
use crate::runtime::Runtime;

/// Names the profile written last, which may be that of an earlier version of the story.
const LATEST_PROFILE: &str = "latest-profile";
const READER_SETTINGS: &str = "settings";
const PNG_URL: &str = "data:image/png;base64,";

/// A save that is yet to be written.
pub(crate) struct Draft {
    pub history: History,
    pub heading: SaveHeading,
    pub voices: Voices,
}

pub(crate) enum Written {
    Saved,
    /// The slot is in use, and was left alone.
    Occupied,
}

pub(crate) enum Loaded {
    Whole(Box<History>),
    /// It was made on another version of the story.
    Outdated(Box<SaveRuntime>),
}

/// A save in the list of saves.
#[derive(Debug, Clone)]
pub(crate) struct Listed {
    pub slot: Slot,
    pub heading: SaveHeading,
}

impl Listed {
    pub fn summary(&self, fingerprint: &str) -> SaveSummary {
        let heading = &self.heading;
        let png = heading
            .thumbnail
            .as_ref()
            .and_then(|url| BASE64.decode(url.strip_prefix(PNG_URL)?).ok());
        SaveSummary {
            label: printable_line(&heading.label).into_owned(),
            saved_at: heading
                .saved_at
                .to_zoned_datetime(jiff::tz::TimeZone::system())
                .strftime("%Y-%m-%d %H:%M")
                .to_string(),
            last_line: printable_line(&heading.last_line).into_owned(),
            place: printable_line(&heading.place).into_owned(),
            thumbnail: png.map(Arc::from),
            outdated: heading.project != fingerprint,
        }
    }
}

pub(crate) struct Vault {
    store: Arc<dyn KeyValueStore>,
    reader_store: Option<Arc<dyn KeyValueStore>>,
    /// Changes that a failed write left over, for the next one.
    unwritten: ProfileChanges,
    /// The key of the profile that was read at the start.
    profile_key: Option<String>,
    /// What the reader should be told of damaged files.
    pub(super) warnings: Vec<String>,
}

impl Vault {
    pub(super) fn new(
        store: Arc<dyn KeyValueStore>,
        reader_store: Option<Arc<dyn KeyValueStore>>,
    ) -> Self {
        Self {
            store,
            reader_store,
            unwritten: ProfileChanges::default(),
            profile_key: None,
            warnings: Vec::new(),
        }
    }

    /// Every readable save, the newest first.
    pub fn list(&mut self) -> Vec<Listed> {
        let keys = self.store.keys().unwrap_or_else(|error| {
            self.warnings
                .push(format!("Could not read the saves: {error}"));
            Vec::new()
        });
        let slots = keys.iter().filter_map(|key| Slot::from_key(key));
        let mut saves = Vec::new();
        for slot in slots {
            match self.read(slot, read_heading) {
                Ok(heading) => saves.push(Listed { slot, heading }),
                Err(SaveError::Empty) => {}
                Err(error) => self.warnings.push(format!("{}: {error}", slot.label())),
            }
        }
        saves.sort_by_key(|save| (std::cmp::Reverse(save.heading.saved_at), save.slot));
        saves
    }

    pub fn load(
        &mut self,
        slot: Slot,
        runtime: &Arc<Runtime>,
        limits: Limits,
    ) -> Result<Loaded, SaveError> {
        let save = self.read(slot, read_runtime)?;
        if save.snapshot.project != runtime.fingerprint() {
            return Ok(Loaded::Outdated(Box::new(save)));
        }
        Ok(Loaded::Whole(Box::new(History::restore(
            runtime, save, limits,
        )?)))
    }

    /// Reads a slot. A damaged one is set aside, so that nothing overwrites it.
    fn read<T>(
        &self,
        slot: Slot,
        parse: fn(&[u8]) -> Result<T, SaveError>,
    ) -> Result<T, SaveError> {
        match parse(&self.store.get(&slot.key())?.ok_or(SaveError::Empty)?) {
            Err(SaveError::SaveCorrupt(why)) => {
                let kept = self.store.set_aside(&slot.key())?;
                Err(SaveError::SaveCorrupt(format!(
                    "{why}. It was set aside as {kept}"
                )))
            }
            outcome => outcome,
        }
    }

    pub fn save(
        &mut self,
        slot: Slot,
        draft: Draft,
        png: Option<Vec<u8>>,
        overwrite: bool,
    ) -> Result<Written, SaveError> {
        let Draft {
            history,
            mut heading,
            voices,
        } = draft;
        let runtime = history.save(&voices);
        heading.save_version = FORMAT_VERSION.into();
        heading.project = runtime.snapshot.project.clone();
        heading.thumbnail = png.map(|png| format!("{PNG_URL}{}", BASE64.encode(png)));
        let is_foreign = match self.read(slot, read_heading) {
            Err(SaveError::Empty) => false,
            Err(error @ SaveError::SaveCorrupt(_)) => {
                self.warnings.push(format!("{}: {error}", slot.label()));
                false
            }
            Err(error @ SaveError::Store(_)) => return Err(error),
            _ if !overwrite => return Ok(Written::Occupied),
            Ok(old) => old.project != heading.project || old.save_version != FORMAT_VERSION,
            Err(SaveError::SaveIncompatible(_)) => true,
        };
        if is_foreign && slot == Slot::Auto {
            self.keep_earlier_autosave()?;
        }
        let json = serde_json::to_vec(&SaveFile {
            heading: &heading,
            runtime: &runtime,
        })
        .map_err(io::Error::from)?;
        self.store.set(&slot.key(), &json)?;
        Ok(Written::Saved)
    }

    /// Nobody chose to replace the autosave of another version of the story, so it stays.
    fn keep_earlier_autosave(&self) -> io::Result<()> {
        let keys = self.store.keys()?;
        let free = (1..=u8::MAX)
            .map(|number| Slot::Earlier(number).key())
            .find(|key| !keys.contains(key));
        match (free, self.store.get(&Slot::Auto.key())?) {
            (Some(free), Some(json)) => self.store.set(&free, &json),
            (None, Some(_)) => self.store.set_aside(&Slot::Auto.key()).map(drop),
            (_, None) => Ok(()),
        }
    }

    pub fn delete(&self, slot: Slot) -> Result<(), SaveError> {
        Ok(self.store.remove(&slot.key())?)
    }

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
        self.unwritten.append(changes);
        if self.unwritten.is_empty() {
            return Ok(());
        }
        self.write_reader_settings()?;
        let key = format!("profile:{}", runtime.fingerprint());
        let earlier = match self.profile_key.clone() {
            Some(earlier) if earlier != key => self.read_profile(&earlier)?,
            _ => None,
        };
        let merge = |vault: &Self| {
            vault.store.update(&key, &mut |json| {
                let mut profile = json.map(Profile::read).transpose()?.unwrap_or_default();
                if let Some(earlier) = earlier.clone() {
                    profile.absorb(earlier);
                }
                vault.unwritten.apply(&mut profile);
                Ok(profile.write(runtime.fingerprint())?)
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
        self.unwritten = ProfileChanges::default();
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

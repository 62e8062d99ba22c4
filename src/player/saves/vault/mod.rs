//! Reads and writes saves and the profile in a store. Every call may block.

mod profiles;

use std::io;
use std::sync::{Arc, OnceLock};
use std::thread;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::format::{FORMAT_VERSION, SaveFile, read_heading, read_log, read_runtime};
use super::{ProfileChanges, SaveError, SaveHeading, SaveRuntime};
use crate::intake::printable_line;
use crate::player::session::{History, Limits, Voices};
use crate::player::{KeyValueStore, MemoryStore, SaveSummary, Slot};
use crate::runtime::Runtime;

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
    /// Only a later sitting reads the profile, so a store that ends with this one gets none.
    outlasts_the_sitting: bool,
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
        store: Option<Arc<dyn KeyValueStore>>,
        reader_store: Option<Arc<dyn KeyValueStore>>,
    ) -> Self {
        Self {
            outlasts_the_sitting: store.is_some(),
            store: store.unwrap_or_else(|| Arc::new(MemoryStore::default())),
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
        self.read(slot, |json| {
            let save = read_runtime(json)?;
            if save.snapshot.project != runtime.fingerprint() {
                let log = read_log(save.log)?;
                return Ok(Ok(Loaded::Outdated(Box::new(save.map_log(|_| log)))));
            }
            // In a long run, reading the log takes half as long as replaying the snapshot.
            let (unread, log) = (save.log, OnceLock::new());
            let log = || log.get_or_init(|| read_log(unread)).clone();
            let history = thread::scope(|scope| {
                scope.spawn(log);
                History::restore(runtime, save.map_log(|_| log), limits)
            });
            // A save that is well formed stays where it is, even if it does not fit.
            log().map(|_| history.map(|history| Loaded::Whole(Box::new(history))))
        })?
    }

    /// Reads a slot. A damaged one is set aside, so that nothing overwrites it.
    fn read<T>(
        &self,
        slot: Slot,
        parse: impl FnOnce(&[u8]) -> Result<T, SaveError>,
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
}

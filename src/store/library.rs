//! Finds which folder holds a story's saves.
//!
//! A Lute project has no id, its fingerprint changes with every edit, and its path changes
//! with a move. So each story's folder has a record of all three clues, and no damaged file
//! can hide the saves of more than one story.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::disk::LockedFolder;
use crate::intake::read_text;

const STORIES_FOLDER: &str = "stories";
/// No key of the store has a file name with two dots.
const RECORD_FILE: &str = "story.id.json";
const RECORD_LIMIT: u64 = 4 << 20;
const NAME_LENGTH: usize = 32;

/// How many line ids a record keeps, spread evenly over the story.
const SAMPLE_SIZE: usize = 64;
/// The percentage of them that a story at a known path must have, to be taken for an edit.
const EDITED_OVERLAP: usize = 25;
/// The percentage that a story at another path must have, for the reader to be asked.
const MOVED_OVERLAP: usize = 50;

/// The clues to which story this is.
pub struct Identity<'a> {
    /// The story's canonical path.
    pub path: &'a Path,
    /// Walks the ids afresh at each call, as a large story has too many to list.
    pub line_ids: &'a dyn Fn() -> Box<dyn Iterator<Item = &'a str> + 'a>,
    /// Slow for a large story, so a look-up calls it only when the path is not enough.
    pub fingerprint: &'a dyn Fn() -> String,
}

/// Where a story's saves are.
#[derive(Debug, PartialEq, Eq)]
pub struct Found {
    /// The story's own folder, which may not exist yet.
    pub folder: PathBuf,
    /// Saves that may be this story's, to be used instead if the reader says they are.
    pub lookalike: Option<Lookalike>,
}

/// The saves of a story much like this one.
#[derive(Debug, PartialEq, Eq)]
pub struct Lookalike {
    pub folder: PathBuf,
    /// Where that story was last played from.
    pub played_from: String,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    /// Where the story has been played from, the latest last.
    paths: Vec<String>,
    fingerprint: String,
    line_ids: Vec<String>,
}

struct Entry {
    folder: PathBuf,
    record: Record,
}

/// Every story that has been played with one data folder.
pub struct Library {
    stories: PathBuf,
}

impl Library {
    pub fn new(data_folder: &Path) -> Self {
        Self {
            stories: data_folder.join(STORIES_FOLDER),
        }
    }

    /// The folder of a story that has a fixed name, as the built-in demo does.
    pub fn folder_named(&self, name: &str) -> PathBuf {
        self.stories.join(name)
    }

    /// Matches by path, else by fingerprint when the old path is gone, else by line ids.
    /// Writes nothing.
    pub fn find(&self, story: &Identity) -> Found {
        let entries = self.entries();
        let path = story.path.to_string_lossy();
        let (here, elsewhere): (Vec<_>, Vec<_>) = entries
            .iter()
            .partition(|entry| entry.record.paths.iter().any(|known| *known == path));
        let sure = most_alike(&here, story, EDITED_OVERLAP).or_else(|| moved(&elsewhere, story));
        if let Some(entry) = sure {
            return Found {
                folder: entry.folder.clone(),
                lookalike: None,
            };
        }
        let likely = most_alike(&elsewhere, story, MOVED_OVERLAP).or_else(|| here.last().copied());
        Found {
            folder: self.unused_folder(story.path, &entries),
            lookalike: likely.map(|entry| Lookalike {
                folder: entry.folder.clone(),
                played_from: entry.record.paths.last().cloned().unwrap_or_default(),
            }),
        }
    }

    /// Records that `folder` holds the saves of `story` as it is now.
    pub fn remember(folder: &Path, story: &Identity) -> io::Result<()> {
        let fingerprint = (story.fingerprint)();
        let locked = LockedFolder::lock(folder)?;
        let file = folder.join(RECORD_FILE);
        let old = read_record(folder);
        if old.is_none() && file.exists() {
            locked.set_aside(&file)?;
        }
        let old = old.unwrap_or_default();
        let path = story.path.to_string_lossy().into_owned();
        let others = old
            .paths
            .iter()
            .filter(|known| **known != path && Path::new(known).exists());
        let stride = (story.line_ids)().count().div_ceil(SAMPLE_SIZE).max(1);
        let record = Record {
            paths: others.chain([&path]).cloned().collect(),
            fingerprint,
            line_ids: (story.line_ids)()
                .step_by(stride)
                .map(str::to_owned)
                .collect(),
        };
        if record == old {
            return Ok(());
        }
        locked.replace(&file, &serde_json::to_vec_pretty(&record)?)
    }

    fn entries(&self) -> Vec<Entry> {
        let folders = fs::read_dir(&self.stories).into_iter().flatten().flatten();
        let mut entries: Vec<_> = folders
            .filter_map(|folder| {
                let folder = folder.path();
                read_record(&folder).map(|record| Entry { folder, record })
            })
            .collect();
        entries.sort_by(|a, b| a.folder.cmp(&b.folder));
        entries
    }

    /// Depends only on the path, so that two players starting at once agree,
    /// and saves whose record was lost are found again.
    fn unused_folder(&self, story: &Path, entries: &[Entry]) -> PathBuf {
        let stem = story.file_stem().unwrap_or_default().to_string_lossy();
        let name: String = stem
            .chars()
            .take(NAME_LENGTH)
            .map(|c| if c.is_alphanumeric() { c } else { '-' })
            .collect();
        let mut digest = Sha256::digest(story.as_os_str().as_encoded_bytes());
        loop {
            let suffix: String = digest
                .iter()
                .take(6)
                .map(|byte| format!("{byte:02x}"))
                .collect();
            let folder = self.stories.join(format!("{name}-{suffix}"));
            if entries.iter().all(|entry| entry.folder != folder) {
                return folder;
            }
            digest = Sha256::digest(digest);
        }
    }
}

fn read_record(folder: &Path) -> Option<Record> {
    serde_json::from_str(&read_text(&folder.join(RECORD_FILE), RECORD_LIMIT).ok()?).ok()
}

/// The entry with this story's fingerprint and a path that is gone.
fn moved<'a>(entries: &[&'a Entry], story: &Identity) -> Option<&'a Entry> {
    let is_gone = |path: &String| !Path::new(path).exists();
    let mut gone = entries
        .iter()
        .filter(|entry| entry.record.paths.iter().any(is_gone))
        .peekable();
    gone.peek()?;
    let fingerprint = (story.fingerprint)();
    gone.find(|entry| entry.record.fingerprint == fingerprint)
        .copied()
}

/// The entry with the most of its sampled line ids in `story`, if that is at least `percent`.
fn most_alike<'a>(entries: &[&'a Entry], story: &Identity, percent: usize) -> Option<&'a Entry> {
    let ids_of = |entry: &'a Entry| entry.record.line_ids.iter().map(String::as_str);
    let sampled: FxHashSet<&str> = entries.iter().flat_map(|entry| ids_of(entry)).collect();
    let shared: FxHashSet<&str> = (story.line_ids)()
        .filter(|id| sampled.contains(id))
        .collect();
    let overlap = |entry: &'a Entry| {
        let count = ids_of(entry).filter(|id| shared.contains(id)).count();
        let both_empty = if (story.line_ids)().next().is_none() {
            100
        } else {
            0
        };
        (count * 100)
            .checked_div(entry.record.line_ids.len())
            .unwrap_or(both_empty)
    };
    let scored = entries.iter().map(|&entry| (overlap(entry), entry));
    scored
        .filter(|(overlap, _)| *overlap >= percent)
        .max_by_key(|(overlap, _)| *overlap)
        .map(|(_, entry)| entry)
}

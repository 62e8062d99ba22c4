//! Which folders are watched, and which of their events concern the story.
//!
//! Folders are watched rather than files, since many editors save by renaming a new file
//! over the old one; and one by one, so that `.git` and `node_modules` cost nothing.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::{DirEntry, WalkDir};

use super::Place;
use crate::author::suite::Kind;

/// How many folders of one tree are watched.
const MAX_FOLDERS: usize = 4096;
/// The files that a story is made of. A log written beside them must not cause a reload.
const EXTENSIONS: [&str; 18] = [
    "lute", "yaml", "yml", "json", "png", "jpg", "jpeg", "webp", "gif", "ogg", "oga", "opus",
    "mp3", "wav", "flac", "aac", "m4a", "mp4",
];

/// What an event changed, the lesser first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Files,
    Folders,
}

/// The watches on some places.
pub struct Coverage {
    backend: RecommendedWatcher,
    places: Vec<Place>,
    /// The folders in which any file of a story counts.
    folders: BTreeSet<PathBuf>,
    /// The folders in which a new folder counts too.
    growing: BTreeSet<PathBuf>,
    /// The places themselves, each seen from the folder above it.
    named: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
}

impl Coverage {
    pub fn new(backend: RecommendedWatcher, places: Vec<Place>) -> Result<Self, notify::Error> {
        let (folders, growing, named, watched) = Default::default();
        let mut coverage = Self {
            backend,
            places,
            folders,
            growing,
            named,
            watched,
        };
        coverage.renew()?;
        Ok(coverage)
    }

    /// Watches other places.
    pub fn move_to(&mut self, places: Vec<Place>) -> Result<(), notify::Error> {
        if places == self.places {
            return Ok(());
        }
        self.places = places;
        self.renew()
    }

    /// Watches each folder that is there now.
    pub fn renew(&mut self) -> Result<(), notify::Error> {
        self.survey();
        let above = self
            .named
            .iter()
            .filter_map(|path| path.parent().map(Path::to_owned));
        let wanted: BTreeSet<_> = above.chain(self.folders.iter().cloned()).collect();
        for gone in self.watched.difference(&wanted) {
            self.backend.unwatch(gone).ok();
        }
        self.watched = wanted;
        // A folder that was deleted and made again has lost its watch, so each is renewed.
        for folder in &self.watched {
            if let Err(error) = self.backend.watch(folder, RecursiveMode::NonRecursive)
                && matches!(error.kind, notify::ErrorKind::MaxFilesWatch)
            {
                return Err(error);
            }
        }
        Ok(())
    }

    /// What an event means for the story, if anything.
    pub fn change(&self, event: &Event) -> Option<Change> {
        let changes = event.paths.iter().filter_map(|path| self.change_at(path));
        changes
            .chain(event.need_rescan().then_some(Change::Folders))
            .max()
    }

    fn change_at(&self, path: &Path) -> Option<Change> {
        let is_named = self.named.contains(path);
        let folder = path
            .parent()
            .filter(|_| !path.file_name().is_some_and(is_clutter));
        let lies_in =
            |folders: &BTreeSet<PathBuf>| folder.is_some_and(|folder| folders.contains(folder));
        if self.watched.contains(path) || ((is_named || lies_in(&self.growing)) && path.is_dir()) {
            Some(Change::Folders)
        } else {
            (is_named || (lies_in(&self.folders) && is_story_file(path))).then_some(Change::Files)
        }
    }

    /// Finds where the places really are, since that is where their changes are reported.
    fn survey(&mut self) {
        (self.folders, self.growing, self.named) = Default::default();
        for place in &self.places {
            let (Place::File(path) | Place::Folder(path) | Place::Tree(path)) = place;
            // A build may have removed the place for now.
            let Some(real) = real_path(path) else {
                continue;
            };
            match place {
                Place::File(_) => {}
                Place::Folder(_) => self.folders.extend([real.clone()]),
                Place::Tree(_) => self.growing.extend(folders_under(&real)),
            }
            self.named.insert(real);
        }
        self.folders.extend(self.growing.iter().cloned());
    }
}

fn real_path(path: &Path) -> Option<PathBuf> {
    let in_real_folder = || {
        Some(
            std::path::absolute(path)
                .ok()?
                .parent()?
                .canonicalize()
                .ok()?
                .join(path.file_name()?),
        )
    };
    path.canonicalize().ok().or_else(in_real_folder)
}

fn folders_under(top: &Path) -> impl Iterator<Item = PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        entry.file_type().is_dir() && (entry.depth() == 0 || !is_clutter(entry.file_name()))
    };
    let entries = WalkDir::new(top)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_wanted);
    entries
        .flatten()
        .take(MAX_FOLDERS)
        .filter_map(|entry| entry.path().canonicalize().ok())
}

/// Whether a file or folder belongs to an editor or a tool, and so to no story.
fn is_clutter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules"
}

fn is_story_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        && Kind::of(path).is_none()
}

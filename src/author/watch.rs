//! Notices when a story's files change.
//!
//! It watches folders rather than files, since many editors save by renaming a new file
//! over the old one, and reports a burst of changes once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::WalkDir;

use super::is_clutter;
use super::suite::Kind;

/// A burst of changes is over after this much quiet.
const QUIET: Duration = Duration::from_millis(20);
/// A burst that goes on is reported after this long anyway.
const LONGEST_BURST: Duration = Duration::from_millis(500);
/// How many folders are watched under each place.
const MAX_FOLDERS: usize = 4096;
/// The files that a story is made of. A log written beside them must not cause a reload.
const EXTENSIONS: [&str; 18] = [
    "lute", "yaml", "yml", "json", "png", "jpg", "jpeg", "webp", "gif", "ogg", "oga", "opus",
    "mp3", "wav", "flac", "aac", "m4a", "mp4",
];

/// A file or folder to watch.
#[derive(Debug, Clone)]
pub struct Place {
    pub path: PathBuf,
    /// How many levels of folders inside it are watched too.
    pub depth: usize,
}

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

enum Signal {
    Changed,
    Stop,
}

impl Watcher {
    /// Calls `on_change`, on a thread of its own, after each burst of changes to `places`.
    pub fn start(
        places: &[Place],
        mut on_change: impl FnMut() + Send + 'static,
    ) -> Result<Self, notify::Error> {
        let real = |place: &Place| {
            Some(Place {
                path: place.path.canonicalize().ok()?,
                depth: place.depth,
            })
        };
        let places: Vec<_> = places.iter().filter_map(real).collect();
        let (sender, signals) = mpsc::channel();
        let (changes, roots) = (sender.clone(), places.clone());
        let backend = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| matters(&event, &roots)) {
                changes.send(Signal::Changed).ok();
            }
        })?;
        let mut folders = Folders {
            backend,
            places,
            watched: BTreeSet::new(),
        };
        folders.scan()?;
        std::thread::Builder::new()
            .name("watch".to_owned())
            .spawn(move || {
                while burst_ended(&signals) {
                    // The folders that are already watched still are.
                    folders.scan().ok();
                    on_change();
                }
            })?;
        Ok(Self(sender))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.send(Signal::Stop).ok();
    }
}

/// Waits for a change and then for quiet. False when it is time to stop.
fn burst_ended(signals: &Receiver<Signal>) -> bool {
    let Ok(Signal::Changed) = signals.recv() else {
        return false;
    };
    let start = Instant::now();
    while start.elapsed() < LONGEST_BURST {
        match signals.recv_timeout(QUIET) {
            Ok(Signal::Changed) => {}
            Err(RecvTimeoutError::Timeout) => break,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
        }
    }
    true
}

fn matters(event: &Event, places: &[Place]) -> bool {
    let may_be_folder = match event.kind {
        EventKind::Access(_) => return false,
        EventKind::Create(CreateKind::Folder)
        | EventKind::Remove(RemoveKind::Folder)
        | EventKind::Modify(ModifyKind::Name(_)) => true,
        _ => false,
    };
    let is_story_file = |path: &Path| match path.extension() {
        Some(extension) => {
            EXTENSIONS
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
                && Kind::of(path).is_none()
        }
        None => may_be_folder,
    };
    let is_inside = |path: &Path| {
        let mut inside = places
            .iter()
            .filter_map(|place| path.strip_prefix(&place.path).ok());
        inside.any(|rest| !rest.iter().any(is_clutter))
    };
    event.need_rescan()
        || event
            .paths
            .iter()
            .any(|path| is_story_file(path) && is_inside(path))
}

/// The watches, one for each folder, so that `.git` and `node_modules` cost nothing.
struct Folders {
    backend: RecommendedWatcher,
    places: Vec<Place>,
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    /// Watches each folder that is there now.
    fn scan(&mut self) -> Result<(), notify::Error> {
        let found: BTreeSet<_> = self.places.iter().flat_map(folders_of).collect();
        for gone in self.watched.difference(&found) {
            self.backend.unwatch(gone).ok();
        }
        self.watched = found;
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
}

/// A place's folders, and the one above it, which sees the place itself replaced.
fn folders_of(place: &Place) -> Vec<PathBuf> {
    let walk = WalkDir::new(&place.path)
        .follow_links(true)
        .max_depth(place.depth)
        .into_iter();
    let entries = walk.filter_entry(|entry| {
        entry.file_type().is_dir() && (entry.depth() == 0 || !is_clutter(entry.file_name()))
    });
    let inside = entries
        .flatten()
        .take(MAX_FOLDERS)
        .map(walkdir::DirEntry::into_path);
    inside
        .chain(place.path.parent().map(Path::to_owned))
        .collect()
}

//! The key-value store as a folder with one `.json` file for each key.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::LockedFolder;
use crate::intake::{FileProblem, read_bytes};
use crate::player::{Change, KeyValueStore};

/// The largest value that is read or written.
const VALUE_LIMIT: u64 = 256 << 20;

/// Keeps `save:1` in `save-1.json`. Writes are atomic and durable, and several processes
/// may share the folder, which is made on the first write.
///
/// ```
/// use lute_tui::player::KeyValueStore;
/// use lute_tui::store::FileStore;
///
/// let folder = tempfile::tempdir()?;
/// FileStore::new(folder.path()).set("save:1", b"{}")?;
/// assert!(folder.path().join("save-1.json").exists());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct FileStore {
    folder: PathBuf,
}

impl FileStore {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    fn file(&self, key: &str) -> PathBuf {
        self.folder.join(file_name(key))
    }

    /// Runs `change` on the file of `key` with the folder locked.
    fn locked<T>(
        &self,
        key: &str,
        change: impl FnOnce(&LockedFolder, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        let outcome =
            LockedFolder::lock(&self.folder).and_then(|folder| change(&folder, &self.file(key)));
        outcome.map_err(|error| explained(&error, &self.folder))
    }
}

impl KeyValueStore for FileStore {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        let file = self.file(key);
        read(&file).map_err(|error| explained(&error, &file))
    }

    fn update(&self, key: &str, change: Change) -> io::Result<()> {
        self.locked(key, |folder, file| {
            write(folder, file, &change(read(file)?.as_deref())?)
        })
    }

    fn set(&self, key: &str, value: &[u8]) -> io::Result<()> {
        self.locked(key, |folder, file| write(folder, file, value))
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.locked(key, |folder, file| folder.remove(file))
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| explained(&error, &self.folder))?,
        };
        let mut keys: Vec<_> = entries
            .flatten()
            .filter_map(|entry| key_of(entry.file_name().to_str()?))
            .collect();
        keys.sort();
        Ok(keys)
    }

    fn set_aside(&self, key: &str) -> io::Result<String> {
        let aside = self.locked(key, |folder, file| folder.set_aside(file))?;
        Ok(aside.display().to_string())
    }
}

fn read(file: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_bytes(file, VALUE_LIMIT).map_err(|error| error.problem) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(FileProblem::Missing) => Ok(None),
        Err(FileProblem::Io(error)) => Err(error),
        Err(problem) => Err(io::Error::other(problem)),
    }
}

fn write(folder: &LockedFolder, file: &Path, value: &[u8]) -> io::Result<()> {
    if value.len() as u64 > VALUE_LIMIT {
        return Err(io::Error::other(FileProblem::TooLarge {
            limit: VALUE_LIMIT,
        }));
    }
    folder.replace(file, value)
}

/// The error as a reader would say it, with where it happened.
fn explained(error: &io::Error, place: &Path) -> io::Error {
    use io::ErrorKind::{
        FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    let cause = match error.kind() {
        StorageFull => "the disk is full".to_owned(),
        QuotaExceeded | FileTooLarge => "your share of the disk is full".to_owned(),
        ReadOnlyFilesystem => "the disk is read-only".to_owned(),
        PermissionDenied => "permission denied".to_owned(),
        _ => error.to_string(),
    };
    io::Error::new(error.kind(), format!("{cause} ({})", place.display()))
}

/// No two keys share a name, even where letter case is ignored, and no name is a path.
fn file_name(key: &str) -> String {
    let mut name = String::new();
    for byte in key.bytes() {
        match byte {
            b':' => name.push('-'),
            b'-' => name.push('_'),
            b'a'..=b'z' | b'0'..=b'9' => name.push(char::from(byte)),
            _ => name.push_str(&format!("%{byte:02x}")),
        }
    }
    name + ".json"
}

/// The key that [`file_name`] gives `name` for, if any does.
fn key_of(name: &str) -> Option<String> {
    let stem = name
        .strip_suffix(".json")?
        .replace('-', ":")
        .replace('_', "-");
    let mut parts = stem.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes)
        .ok()
        .filter(|key| file_name(key) == name)
}

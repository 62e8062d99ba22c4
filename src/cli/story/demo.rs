//! The demo that is built into the binary. It is unpacked into the cache folder,
//! so that it loads as any other story does.

use std::fs;
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};
use tempfile::{NamedTempFile, TempDir};

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/demo");

/// The demo's files on disk.
#[derive(Debug)]
pub enum Unpacked {
    Cached(PathBuf),
    /// Where there is no cache folder to write to. Removed when dropped.
    Temporary(TempDir),
}

impl Unpacked {
    pub fn new() -> io::Result<Self> {
        let files = files_of(&DEMO);
        if let Some(cache) = dirs::cache_dir() {
            let folder = cache.join(env!("CARGO_PKG_NAME")).join(edition(&files));
            if unpack(&files, &folder).is_ok() {
                return Ok(Self::Cached(folder));
            }
        }
        let folder = TempDir::with_prefix("lute-tui-demo-")?;
        unpack(&files, folder.path())?;
        Ok(Self::Temporary(folder))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Cached(folder) => folder,
            Self::Temporary(folder) => folder.path(),
        }
    }
}

fn files_of(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder
        .files()
        .chain(folder.dirs().flat_map(files_of))
        .collect()
}

/// A folder name that differs between builds whose demos differ.
fn edition(files: &[&File]) -> String {
    let mut hasher = rustc_hash::FxHasher::default();
    for file in files {
        (file.path(), file.contents()).hash(&mut hasher);
    }
    format!("demo-{:016x}", hasher.finish())
}

/// Writes the files that are missing or cut short, each in one step, since another
/// player may be reading them.
fn unpack(files: &[&File], folder: &Path) -> io::Result<()> {
    for file in files {
        let path = folder.join(file.path());
        if fs::metadata(&path).is_ok_and(|found| found.len() == file.contents().len() as u64) {
            continue;
        }
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)?;
        let mut draft = NamedTempFile::new_in(parent)?;
        draft.write_all(file.contents())?;
        draft.persist(path)?;
    }
    Ok(())
}

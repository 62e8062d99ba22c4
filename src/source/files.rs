//! The files of one load, by number.

use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::limits::{MAX_SOURCE_BYTES, MAX_SOURCE_LINES, MAX_YAML_BYTES};
use super::problem::{Problem, Result};
use crate::intake::read_text;

/// A file's number in [`Files`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

#[derive(Default)]
pub struct Files {
    pub paths: Vec<PathBuf>,
    texts: Vec<String>,
    /// How much has been read, on all threads.
    bytes: AtomicUsize,
    lines: AtomicUsize,
}

impl Files {
    /// Gives a number to a file whose text is kept elsewhere.
    pub fn list(&mut self, path: &Path) -> FileId {
        self.add(path, String::new())
    }

    fn add(&mut self, path: &Path, text: String) -> FileId {
        self.paths
            .push(path.strip_prefix(".").unwrap_or(path).to_owned());
        self.texts.push(text);
        FileId(self.texts.len() as u32 - 1)
    }

    /// Reads and keeps a schema, manifest, component or plugin file.
    pub fn read(&mut self, path: &Path) -> Result<FileId> {
        Ok(self.add(path, self.read_counted(path, MAX_YAML_BYTES)?))
    }

    /// Reads a file of at most `limit` bytes, unless the project has grown past its own limits.
    pub fn read_counted(&self, path: &Path, limit: u64) -> Result<String> {
        self.check_size()?;
        let text = read_text(path, limit)?;
        self.bytes.fetch_add(text.len(), Ordering::Relaxed);
        self.lines.fetch_add(
            memchr::memchr_iter(b'\n', text.as_bytes()).count(),
            Ordering::Relaxed,
        );
        self.check_size().map(|()| text)
    }

    fn check_size(&self) -> Result<()> {
        if self.bytes() as u64 <= MAX_SOURCE_BYTES
            && self.lines.load(Ordering::Relaxed) <= MAX_SOURCE_LINES
        {
            return Ok(());
        }
        let megabytes = MAX_SOURCE_BYTES >> 20;
        Err(Problem::general(format!(
            "the story is larger than the limit of {megabytes} MB or {MAX_SOURCE_LINES} lines"
        )))
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.paths[file.0 as usize]
    }

    /// The folder that a file's imports are relative to.
    pub fn folder(&self, file: FileId) -> &Path {
        self.path(file).parent().unwrap_or(Path::new(""))
    }

    /// The size of all that has been read.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.texts[file.0 as usize]
    }
}

/// Whether `path` ends in one of `extensions`, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}

/// Whether a path, as it is written, leads to somewhere inside the folder that it starts from.
pub fn stays_inside(relative: &Path) -> bool {
    let depth = relative
        .components()
        .try_fold(0usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
    depth.is_some()
}

/// `path` without any `./` or `folder/..`.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

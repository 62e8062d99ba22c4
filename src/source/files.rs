//! The files of one load, by number.

use std::path::{Component, Path, PathBuf};

use super::limits::MAX_YAML_BYTES;
use crate::intake::{FileError, read_text};

/// A file's number in [`Files`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

#[derive(Default)]
pub struct Files {
    pub paths: Vec<PathBuf>,
    texts: Vec<String>,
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

    /// Reads a schema, manifest, component or plugin file.
    pub fn read(&mut self, path: &Path) -> Result<FileId, FileError> {
        Ok(self.add(path, read_text(path, MAX_YAML_BYTES)?))
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.paths[file.0 as usize]
    }

    /// The folder that a file's imports are relative to.
    pub fn folder(&self, file: FileId) -> &Path {
        self.path(file).parent().unwrap_or(Path::new(""))
    }

    /// The size of all that [`Self::read`] has read.
    pub fn bytes(&self) -> usize {
        self.texts.iter().map(String::len).sum()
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

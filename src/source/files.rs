//! The files that a load has read, kept so that errors can quote them.

use std::path::{Path, PathBuf};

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
    pub fn add(&mut self, path: &Path, text: String) -> FileId {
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

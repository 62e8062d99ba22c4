//! Reads regular files up to a size limit, and keeps story paths inside their folder.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::printable_line;

/// A file that could not be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", printable_line(&path.to_string_lossy()))]
pub struct FileError {
    pub path: PathBuf,
    pub problem: FileProblem,
}

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
pub enum FileProblem {
    #[error("no such file")]
    Missing,
    #[error("not a regular file")]
    NotRegular,
    #[error("larger than the limit of {} MB", limit >> 20)]
    TooLarge { limit: u64 },
    #[error("line {line} is not valid UTF-8; save the file as UTF-8")]
    NotText { line: usize },
    #[error("leads outside the story's folder")]
    Outside,
    #[error("{0}")]
    Io(io::Error),
}

impl FileProblem {
    fn at(self, path: &Path) -> FileError {
        FileError {
            path: path.to_owned(),
            problem: self,
        }
    }
}

impl From<io::Error> for FileProblem {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Io(error),
        }
    }
}

/// Opens a regular file of at most `limit` bytes.
pub fn open_file(path: &Path, limit: u64) -> Result<File, FileError> {
    let open = || {
        // Checked before opening, because opening a pipe blocks.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(FileProblem::NotRegular);
        }
        if metadata.len() > limit {
            return Err(FileProblem::TooLarge { limit });
        }
        Ok(File::open(path)?)
    };
    open().map_err(|problem| problem.at(path))
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let file = open_file(path, limit)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or(0));
    match file.take(limit).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(FileProblem::from(error).at(path)),
    }
}

/// Reads a text file of at most `limit` bytes, without its byte order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    with_text(path, limit, |text| text.into_owned())
}

/// Like [`read_text`], but lends the text, which spares a copy of it.
pub fn with_text<T>(
    path: &Path,
    limit: u64,
    use_text: impl FnOnce(Cow<str>) -> T,
) -> Result<T, FileError> {
    let bytes = read_bytes(path, limit)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let before = text
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        return Err(FileProblem::NotText { line }.at(path));
    }
    Ok(use_text(text))
}

/// Joins a path that a story supplied to `folder`, refusing one that leaves it,
/// by `..` or by a link. The file need not exist.
pub fn file_inside(folder: &Path, relative: &str) -> Result<PathBuf, FileError> {
    let path = folder.join(relative);
    let (mut depth, mut reached, mut has_link) = (0usize, folder.to_owned(), false);
    for component in Path::new(relative).components() {
        depth = match component {
            Component::Normal(_) => depth + 1,
            Component::CurDir => depth,
            Component::ParentDir if depth > 0 => depth - 1,
            _ => return Err(FileProblem::Outside.at(&path)),
        };
        reached.push(component);
        has_link |= reached.is_symlink();
    }
    if has_link
        && let Ok(real_folder) = folder.canonicalize()
        && let Some(real) = path.ancestors().find_map(|part| part.canonicalize().ok())
        && !real.starts_with(&real_folder)
    {
        return Err(FileProblem::Outside.at(&path));
    }
    Ok(path)
}

/// The folder that a file is in, which for a bare name is the current one.
pub fn folder_of(file: &Path) -> &Path {
    let parent = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem_reading(bytes: &[u8], limit: u64) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.lute");
        fs::write(&path, bytes).unwrap();
        read_text(&path, limit).map_err(|error| error.problem.to_string())
    }

    #[test]
    fn a_byte_order_mark_is_dropped() {
        assert_eq!(problem_reading(b"\xef\xbb\xbfhi", 99).unwrap(), "hi");
        assert_eq!(problem_reading(b"\xff\xfeh\0i\0", 99).unwrap(), "hi");
    }

    #[test]
    fn a_legacy_encoding_is_named_with_its_line() {
        assert!(
            problem_reading(b"a\ncaf\xe9\n", 99)
                .unwrap_err()
                .starts_with("line 2 ")
        );
    }

    #[test]
    fn a_file_over_the_limit_is_refused() {
        assert!(problem_reading(b"12345", 4).unwrap_err().contains("limit"));
    }

    #[test]
    fn a_path_cannot_climb_out_of_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        assert!(file_inside(folder.path(), "a/../b.png").is_ok());
        assert!(file_inside(folder.path(), "a/../../b.png").is_err());
        assert!(file_inside(folder.path(), "/b.png").is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_cannot_lead_out_of_its_folder() {
        let (folder, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(other.path(), folder.path().join("link")).unwrap();
        for path in ["link/new.json", "link/", "link/.", "link/../beside.json"] {
            assert!(file_inside(folder.path(), path).is_err(), "{path}");
        }
    }
}

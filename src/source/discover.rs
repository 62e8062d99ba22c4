//! Finds a project's files.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::PROJECT_FILE;
use super::limits::MAX_FOLDER_ENTRIES;
use super::problem::{Problem, Result};

use crate::intake::{FileError, FileProblem};

/// The files under `root` that `wanted` accepts, relative to it and in path order.
///
/// Hidden files, packages, build output and other projects are passed over. Links are
/// followed last, so a file that is also reached directly is listed once, by its own path.
pub fn files_under(root: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut linked_files = Vec::new();
    let mut seen = FxHashSet::default();
    let mut folders = VecDeque::from([PathBuf::new()]);
    let mut entries_left = MAX_FOLDER_ENTRIES;
    while let Some(folder) = folders.pop_front() {
        let full = Path::new(".").join(root).join(&folder);
        let unreadable = |error| FileError {
            path: root.join(&folder),
            problem: FileProblem::from(error),
        };
        if !seen.insert(full.canonicalize().map_err(unreadable)?) {
            continue;
        }
        let mut entries = fs::read_dir(&full)
            .and_then(Iterator::collect::<std::io::Result<Vec<_>>>)
            .map_err(unreadable)?;
        entries_left = entries_left
            .checked_sub(entries.len())
            .ok_or_else(|| too_many(root))?;
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries
            .iter()
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let path = folder.join(entry.file_name());
            let kind = entry.file_type().map_err(unreadable)?;
            let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            match (is_folder, kind.is_symlink()) {
                (true, _) if is_foreign(&path, &entry.path()) => {}
                (true, false) => folders.push_front(path),
                (true, true) => folders.push_back(path),
                (false, _) if !wanted(&path) => {}
                (false, false) => found.push(path),
                (false, true) => linked_files.push(path),
            }
        }
    }
    found.extend(linked_files.into_iter().filter(|link| {
        let real = root.join(link).canonicalize().unwrap_or_default();
        !(wanted(&real) && real.parent().is_some_and(|folder| seen.contains(folder)))
    }));
    found.sort_by_cached_key(|path| with_slashes(path));
    Ok(found)
}

fn is_foreign(relative: &Path, folder: &Path) -> bool {
    relative == Path::new("dist")
        || relative.ends_with("node_modules")
        || folder.join(PROJECT_FILE).exists()
}

fn too_many(root: &Path) -> Problem {
    Problem::general(format!(
        "{}: holds more than the limit of {MAX_FOLDER_ENTRIES} files and folders",
        root.display()
    ))
}

/// A relative path as a bundle writes it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

/// The files that `pattern` names, relative to `root`, where `*` is any part of a name and `**` any folders.
pub fn glob(root: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let parts: Vec<_> = pattern.split('/').collect();
    let (fixed, wild) = parts.split_at(parts.iter().take_while(|part| !part.contains('*')).count());
    let base = PathBuf::from(fixed.join("/"));
    if wild.is_empty() {
        return Ok(vec![base]);
    }
    if !Path::new(".").join(root).join(&base).is_dir() {
        return Ok(Vec::new());
    }
    let name_matches = |pattern: &&str, name: &&str| {
        matches(pattern.as_bytes(), name.as_bytes(), &b'*', |a, b| a == b)
    };
    let found = files_under(&root.join(&base), |path| {
        matches(
            wild,
            &with_slashes(path).split('/').collect::<Vec<_>>(),
            &"**",
            name_matches,
        )
    })?;
    Ok(found.iter().map(|path| base.join(path)).collect())
}

/// Whether `items` fit `pattern`, in which `star` stands for any run of them.
fn matches<T: PartialEq>(
    pattern: &[T],
    items: &[T],
    star: &T,
    fits: impl Fn(&T, &T) -> bool,
) -> bool {
    let mut reached = vec![false; items.len() + 1];
    reached[0] = true;
    for part in pattern {
        reached = if part == star {
            reached
                .iter()
                .scan(false, |any, &here| {
                    *any |= here;
                    Some(*any)
                })
                .collect()
        } else {
            let after = items
                .iter()
                .zip(&reached)
                .map(|(item, &here)| here && fits(part, item));
            std::iter::once(false).chain(after).collect()
        };
    }
    reached.last() == Some(&true)
}

//! The port that makes bound files ready before they are needed.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Pending, ready};
use crate::intake::file_inside;

/// Loads a story's files. Names are relative to the bindings' `assetsBase`.
pub trait AssetLoader: Send + Sync {
    /// Makes `files` ready, and keeps them so until the next call. The director waits for
    /// this before a batch or a restored stage, and plays on without the missing ones.
    fn ensure(
        &self,
        files: Vec<String>,
        progress: ProgressSink,
    ) -> Pending<Result<(), AssetMissing>>;

    /// Whether a file exists. Asked of voice files, which most lines may lack.
    fn has(&self, file: &str) -> bool;
}

/// Takes the progress of an [`AssetLoader::ensure`] call.
pub type ProgressSink = Arc<dyn Fn(Progress) + Send + Sync>;

/// How many files are ready.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub loaded: usize,
    pub total: usize,
}

/// Files that a story binds but does not have.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("missing {}", files.join(", "))]
pub struct AssetMissing {
    pub files: Vec<String>,
}

/// The [`AssetLoader`] for a host that shows and plays no files.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoAssets;

impl AssetLoader for NoAssets {
    fn ensure(&self, _: Vec<String>, _: ProgressSink) -> Pending<Result<(), AssetMissing>> {
        ready(Ok(()))
    }

    fn has(&self, _: &str) -> bool {
        false
    }
}

/// The [`AssetLoader`] for files on disk, which their users read when they need them.
#[derive(Debug, Clone)]
pub struct FolderAssets {
    folder: PathBuf,
}

impl FolderAssets {
    /// Looks for files in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }
}

impl AssetLoader for FolderAssets {
    fn ensure(
        &self,
        mut files: Vec<String>,
        progress: ProgressSink,
    ) -> Pending<Result<(), AssetMissing>> {
        let assets = self.clone();
        let search = tokio::task::spawn_blocking(move || {
            let mut done = Progress {
                loaded: 0,
                total: files.len(),
            };
            files.retain(|file| {
                let missing = !assets.has(file);
                done.loaded += 1;
                progress(done);
                missing
            });
            files
        });
        Box::pin(async {
            match search.await {
                Ok(files) if !files.is_empty() => Err(AssetMissing { files }),
                _ => Ok(()),
            }
        })
    }

    fn has(&self, file: &str) -> bool {
        self.folder.join(file).is_file() && file_inside(&self.folder, file).is_ok()
    }
}

//! Changes files so that a kill, a power cut or a full disk leaves the old contents whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

const LOCK_FILE: &str = ".lock";
/// One name serves every write, since only the lock's holder writes; so kills leave no litter.
const DRAFT_FILE: &str = ".draft";

/// A player suspended in the middle of a write must not hang the others.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
const LOCK_RETRY: Duration = Duration::from_millis(2);

/// The sole right to change a folder's files. The system releases it if the process dies.
pub struct LockedFolder<'a> {
    folder: &'a Path,
    _lock: File,
}

impl<'a> LockedFolder<'a> {
    /// Waits for the lock on `folder`, creating the folder if need be.
    pub fn lock(folder: &'a Path) -> io::Result<Self> {
        create_durably(folder)?;
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(folder.join(LOCK_FILE))?;
        let deadline = Instant::now() + LOCK_PATIENCE;
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Self {
                        folder,
                        _lock: lock,
                    });
                }
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                    thread::sleep(LOCK_RETRY)
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::new(
                        io::ErrorKind::TimedOut,
                        "another player is holding the folder",
                    ));
                }
            }
        }
    }

    /// Replaces `file` in one step, and returns once the new contents are on disk.
    pub fn replace(&self, file: &Path, contents: &[u8]) -> io::Result<()> {
        let draft = self.folder.join(DRAFT_FILE);
        let write = || {
            remove_if_present(&draft)?;
            let mut output = File::create_new(&draft)?;
            output.write_all(contents)?;
            output.sync_all()?;
            fs::rename(&draft, file)
        };
        write().inspect_err(|_| {
            // Gives back the space that a partial write took.
            let _ = fs::remove_file(&draft);
        })?;
        sync_folder(self.folder)
    }

    pub fn remove(&self, file: &Path) -> io::Result<()> {
        remove_if_present(file)?;
        sync_folder(self.folder)
    }

    /// Renames `x.json` to the first free `x.corrupt-N.json`, and returns that path.
    pub fn set_aside(&self, file: &Path) -> io::Result<PathBuf> {
        let aside = (1..=u32::MAX)
            .map(|number| file.with_extension(format!("corrupt-{number}.json")))
            .find(|name| name.symlink_metadata().is_err())
            .ok_or(io::ErrorKind::AlreadyExists)?;
        fs::rename(file, &aside)?;
        sync_folder(self.folder)?;
        Ok(aside)
    }
}

fn remove_if_present(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

fn create_durably(folder: &Path) -> io::Result<()> {
    let missing = folder.ancestors().take_while(|part| !part.exists()).count();
    if missing == 0 {
        return Ok(());
    }
    let mut builder = fs::DirBuilder::new();
    // Saves hold what the reader typed, and servers have other users.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let parents = folder.ancestors().skip(1).take(missing);
    parents
        .filter(|parent| parent.is_dir())
        .try_for_each(sync_folder)
}

/// Makes a rename or a new entry in `folder` survive a power cut, where the system can.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        // Some network file systems cannot sync a folder.
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported
            ) =>
        {
            Ok(())
        }
        outcome => outcome,
    }
}

//! Keeps what was played as a play script on disk.

use std::fs;
use std::path::{Path, PathBuf};

use super::problem::MAX_SCRIPT_BYTES;
use super::{Claim, ScriptError, write_script};
use crate::intake::{FileProblem, folder_of, read_text};
use crate::player::{LogStart, RuntimeSession};

/// The first line of a recording, which marks a file that may be replaced.
const HEADING: &str =
    "# Recorded by lute-tui. With this line removed, --record will not replace the file.\n";

/// A file to record to.
pub struct Recording(PathBuf);

impl Recording {
    /// Checks, before any play, that the file can be made and would replace only a recording.
    pub fn to(path: &Path) -> Result<Self, ScriptError> {
        let recording = Self(path.to_owned());
        match read_text(path, MAX_SCRIPT_BYTES) {
            Ok(text) if text.is_empty() || text.starts_with(HEADING.trim_end()) => {}
            Ok(_) => return Err(recording.error("is not a recording, so it will not be replaced")),
            Err(error) if matches!(error.problem, FileProblem::Missing) => {}
            Err(error) => return Err(recording.error(error.problem)),
        }
        let folder = folder_of(path);
        let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        writable.map_err(|error| recording.error(error))?;
        Ok(recording)
    }

    /// Writes the session's inputs, and says whether it had any. With none, an earlier recording stays.
    pub fn write(&self, session: &RuntimeSession) -> Result<bool, ScriptError> {
        let LogStart::Seed(seed) = session.log().start() else {
            return Err(self.error("a game that began from a snapshot cannot be recorded"));
        };
        let inputs: Vec<_> = session
            .log()
            .inputs()
            .into_iter()
            .map(|logged| logged.input.clone())
            .collect();
        if inputs.is_empty() {
            return Ok(false);
        }
        let script = write_script(session.runtime(), seed, &inputs, Claim::AsPlayed);
        fs::write(&self.0, format!("{HEADING}{script}")).map_err(|error| self.error(error))?;
        Ok(true)
    }

    fn error(&self, why: impl std::fmt::Display) -> ScriptError {
        ScriptError(format!("{}: {why}", self.0.display()))
    }
}

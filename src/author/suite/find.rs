//! Finds the play scripts and scenario tests under a path.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::author::script::ScriptError;
use crate::intake::FileProblem;
use crate::source::files_under;

/// The two kinds of test file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `*.play.yaml`.
    Play,
    /// `*.test.yaml`.
    Scenario,
}

impl Kind {
    /// The kind that a file's name says it is.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"))?;
        match stem.rsplit_once('.')?.1 {
            "play" => Some(Self::Play),
            "test" => Some(Self::Scenario),
            _ => None,
        }
    }
}

/// A file to run.
#[derive(Debug)]
pub struct Case {
    pub path: PathBuf,
    pub kind: Kind,
    /// It was asked for by name, rather than found in a folder.
    pub is_named: bool,
}

/// Each file named, and every test in each folder in order of name. Finding none is an error.
pub fn find_cases(places: &[PathBuf]) -> Result<Vec<Case>, ScriptError> {
    let found = places.iter().map(|place| cases_at(place)).flatten_ok();
    let cases: Vec<_> =
        found.process_results(|cases| cases.unique_by(|case| case.path.clone()).collect())?;
    if cases.is_empty() {
        let places = places
            .iter()
            .map(|place| format!("`{}`", place.display()))
            .join(" or ");
        return Err(ScriptError(format!(
            "nothing to run: there is no *.play.yaml or *.test.yaml in {places}"
        )));
    }
    Ok(cases)
}

fn cases_at(path: &Path) -> Result<Vec<Case>, ScriptError> {
    let metadata = path.metadata().map_err(|error| {
        ScriptError(format!("{}: {}", path.display(), FileProblem::from(error)))
    })?;
    if !metadata.is_dir() {
        let kind = Kind::of(path).ok_or_else(|| {
            ScriptError(format!(
                "`{}` is not a folder, a *.play.yaml or a *.test.yaml",
                path.display()
            ))
        })?;
        return Ok(vec![Case {
            path: path.to_owned(),
            kind,
            is_named: true,
        }]);
    }
    let found = files_under(path, |file| Kind::of(file).is_some()).map_err(ScriptError)?;
    let cases = found.into_iter().filter_map(|file| {
        let path = if path == Path::new(".") {
            file
        } else {
            path.join(file)
        };
        Some(Case {
            kind: Kind::of(&path)?,
            path,
            is_named: false,
        })
    });
    Ok(cases.collect())
}

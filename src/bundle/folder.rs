//! Reads and writes a bundle's folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::repeats::Repeats;
use super::{Artifact, Bundle, GateError, ProjectIndex, Text, gate};
use crate::intake::{FileError, FileProblem, file_inside, printable_line, with_text};

/// The file that marks a folder as a bundle.
pub const INDEX_FILE: &str = "project.index.json";

/// The most that an index, or all of its artifacts together, may hold.
const MAX_JSON_BYTES: u64 = 1 << 30;

/// Why a bundle could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {}", shown(path), printable_line(problem))]
    Malformed { path: PathBuf, problem: String },
    #[error("{}: {problem}", shown(path))]
    Gate { path: PathBuf, problem: GateError },
}

fn shown(path: &Path) -> String {
    printable_line(&path.to_string_lossy()).into_owned()
}

impl Bundle {
    /// Reads a folder in the form that `lute compile --project` writes.
    pub fn read(folder: &Path) -> Result<Self, BundleError> {
        let path = folder.join(INDEX_FILE);
        let parse = |json: &str| serde_json::from_str(json);
        let index = read_gated(&path, parse, |index: &ProjectIndex| {
            gate::check(&index.ir_version, &index.required_semantics)
        })?;
        let mut listed = FxHashSet::default();
        if let Some(twice) = index
            .documents
            .iter()
            .find(|row| !listed.insert(Path::new(&row.artifact)))
        {
            let problem = format!("lists the artifact `{}` twice", twice.artifact);
            return Err(BundleError::Malformed { path, problem });
        }
        let files = index
            .documents
            .par_iter()
            .map(|row| file_inside(folder, &row.artifact));
        let files = files
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let size = |file: &PathBuf| fs::metadata(file).map_or(0, |metadata| metadata.len());
        if files.iter().map(size).fold(0, u64::saturating_add) > MAX_JSON_BYTES {
            let problem = format!(
                "its artifacts are larger than the limit of {} MB",
                MAX_JSON_BYTES >> 20
            );
            return Err(BundleError::Malformed { path, problem });
        }
        let read = files
            .par_iter()
            .map_init(Repeats::default, |repeats, file| {
                Artifact::read_after(repeats, file)
            });
        let artifacts = read
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<_, _>>()?;
        Ok(Self { index, artifacts })
    }

    /// Writes the artifacts and then the index into `folder`, creating it if need be.
    pub fn write(&self, folder: &Path) -> Result<(), BundleError> {
        (self.index.documents.par_iter().zip(&self.artifacts))
            .try_for_each(|(row, artifact)| write_json(folder, &row.artifact, artifact))?;
        Ok(write_json(folder, INDEX_FILE, &self.index)?)
    }
}

impl Artifact {
    /// Reads one compiled document.
    pub fn read(path: &Path) -> Result<Self, BundleError> {
        Self::read_after(&mut Repeats::default(), path)
    }

    fn read_after(earlier: &mut Repeats, path: &Path) -> Result<Self, BundleError> {
        let parse = |json: &str| earlier.parse(json);
        let mut artifact = read_gated(path, parse, |artifact| {
            gate::check(&artifact.ir_version, &artifact.required_semantics)
        })?;
        artifact.commands.shrink_to_fit();
        Ok(artifact)
    }
}

/// What the gates need from a file whose shape may be that of another version.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    ir_version: Text,
    #[serde(default)]
    required_semantics: Vec<Text>,
}

fn read_gated<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> serde_json::Result<T>,
    check: fn(&T) -> Result<(), GateError>,
) -> Result<T, BundleError> {
    let refused = |problem| BundleError::Gate {
        path: path.to_owned(),
        problem,
    };
    with_text(path, MAX_JSON_BYTES, |text| match parse(&text) {
        Ok(value) => check(&value).map(|()| value).map_err(refused),
        Err(error) => {
            if let Ok(envelope) = serde_json::from_str::<Envelope>(&text) {
                gate::check(&envelope.ir_version, &envelope.required_semantics).map_err(refused)?;
            }
            let problem = format!("{error}; compile the story again");
            Err(BundleError::Malformed {
                path: path.to_owned(),
                problem,
            })
        }
    })?
}

fn write_json(folder: &Path, name: &str, value: &impl Serialize) -> Result<(), FileError> {
    let path = file_inside(folder, name)?;
    let write = || -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = BufWriter::new(File::create(&path)?);
        serde_json::to_writer(&mut file, value)?;
        writeln!(file)?;
        file.flush()
    };
    write().map_err(|error| FileError {
        path: path.clone(),
        problem: FileProblem::Io(error),
    })
}

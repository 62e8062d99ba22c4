//! Reads the schemas and components that documents import, each file once.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{FileId, Files, has_extension, stays_inside, tidied};
use super::header::{DECLARATION_KEYS, Header};
use super::limits::deeper;
use super::problem::{At, Place, Problem, Result, Unplaced, unknown};
use super::yaml::{self, names};
use crate::bundle::Text;

/// A file's number in [`Imports`].
pub type ImportId = usize;

/// What an imported file is wanted as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Schema,
    Component,
}

/// An imported file.
pub struct Import {
    pub file: FileId,
    pub header: Header,
    pub role: Role,
    /// The files of the same role that it imports, lowest precedence first.
    imports: Vec<ImportId>,
}

pub struct Imports {
    /// The story's folder.
    root: PathBuf,
    pub list: Vec<Import>,
    /// By written and by real path. `None` while a file's own imports are being read.
    by_path: FxHashMap<(PathBuf, Role), Option<ImportId>>,
}

impl Imports {
    pub fn new(root: &Path) -> Self {
        Self {
            root: tidied(root),
            list: Vec::new(),
            by_path: FxHashMap::default(),
        }
    }

    /// Lute lets projects share files, but a story must not make us read, and quote, just any YAML file.
    fn check_importable(&self, path: &Path) -> Unplaced<()> {
        if has_extension(path, &["lute"]) {
            return Ok(());
        }
        if !has_extension(path, &["yaml", "yml"]) {
            return Err("only a .yaml or .lute file can be imported".into());
        }
        let is_schema = path
            .file_stem()
            .is_some_and(|stem| stem.to_string_lossy().to_lowercase().ends_with("schema"));
        if is_schema
            || tidied(path)
                .strip_prefix(&self.root)
                .is_ok_and(stays_inside)
        {
            return Ok(());
        }
        Err(
            "a schema outside the story's folder is read only if it is named `*.schema.yaml`"
                .into(),
        )
    }

    /// Reads the files that one key of a file's header names.
    pub fn named_by(
        &mut self,
        files: &mut Files,
        file: FileId,
        paths: &[Text],
        role: Role,
        depth: usize,
    ) -> Result<Vec<ImportId>> {
        let import = |written: &Text| {
            let path = files.folder(file).join(written.as_str());
            self.read(files, &path, role, depth)
                .map_err(|problem| match problem.at {
                    Some(_) => problem,
                    None => At::start(file).problem(problem.message).near(written),
                })
        };
        paths.iter().map(import).collect()
    }

    fn read(
        &mut self,
        files: &mut Files,
        path: &Path,
        role: Role,
        depth: usize,
    ) -> Result<ImportId> {
        let general = Problem::general;
        let written = (path.to_owned(), role);
        if let Some(Some(id)) = self.by_path.get(&written) {
            return Ok(*id);
        }
        self.check_importable(path).map_err(general)?;
        let real = (
            path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            role,
        );
        let id = match self.by_path.get(&real) {
            Some(Some(id)) => *id,
            Some(None) => {
                return Err(general(format!(
                    "the imports of `{}` lead back to it",
                    path.display()
                )));
            }
            None => {
                // Messages show the tidier path, unless a link makes that another file.
                let tidy = tidied(path);
                let shown =
                    if tidy == path || tidy.canonicalize().is_ok_and(|found| found == real.0) {
                        &tidy
                    } else {
                        path
                    };
                self.by_path.insert(real.clone(), None);
                let import = deeper(depth, "imports")
                    .map_err(general)
                    .and_then(|depth| self.parse(files, shown, role, depth));
                self.by_path.remove(&real);
                self.list.push(import?);
                self.list.len() - 1
            }
        };
        self.by_path.extend([(written, Some(id)), (real, Some(id))]);
        Ok(id)
    }

    fn parse(
        &mut self,
        files: &mut Files,
        path: &Path,
        role: Role,
        depth: usize,
    ) -> Result<Import> {
        let file = files.read(path)?;
        let header = if has_extension(path, &["lute"]) {
            Header::of_document(file, files.text(file))?
        } else {
            let header: Header = yaml::parse(file, files.text(file))?;
            let known = ["uses", "extends", "luteVersion", "title", "components"];
            if let Some(key) = header
                .keys
                .keys()
                .find(|key| !known.contains(&key.as_str()))
            {
                return Err(unknown(
                    "schema key",
                    key,
                    known.iter().chain(DECLARATION_KEYS),
                ))
                .near(At::start(file), key);
            }
            header
        };
        let paths: Vec<_> = role
            .keys()
            .iter()
            .filter_map(|key| header.keys.get(*key))
            .flat_map(names)
            .collect();
        let imports = self.named_by(files, file, &paths, role, depth)?;
        Ok(Import {
            file,
            header,
            role,
            imports,
        })
    }

    /// `roots` and all that they import, lowest precedence first, each with its distance.
    pub fn closure(&self, roots: &[ImportId]) -> Vec<(ImportId, usize)> {
        let mut order = Vec::new();
        self.visit(roots, 1, &mut FxHashSet::default(), &mut order);
        let roots: FxHashSet<_> = roots.iter().collect();
        for (_, distance) in order.iter_mut().filter(|(id, _)| roots.contains(id)) {
            *distance = 1;
        }
        order
    }

    fn visit(
        &self,
        ids: &[ImportId],
        distance: usize,
        seen: &mut FxHashSet<ImportId>,
        order: &mut Vec<(ImportId, usize)>,
    ) {
        for &id in ids {
            if seen.insert(id) {
                self.visit(&self.list[id].imports, distance + 1, seen, order);
                order.push((id, distance));
            }
        }
    }
}

impl Role {
    /// The keys that import files in this role, lowest precedence first.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Schema => &["extends", "uses"],
            Self::Component => &["components"],
        }
    }
}

//! Lowers a `.lute` project to the [`Bundle`] that `lute compile` would write.
//!
//! Loading reads every document's frontmatter, resolves what each imports (`imports`,
//! `plugin`, `world`), then parses and lowers the bodies in parallel (`syntax`, `lower`).
//! It refuses what it cannot lower and leaves deeper analysis to `lute check`.

mod build;
mod cel;
mod conflicts;
mod cursor;
mod datalog;
mod declarations;
mod diagnostics;
mod discover;
mod files;
mod header;
mod imports;
mod index;
mod limits;
mod locale;
mod lower;
mod manifest;
mod map;
mod plugin;
mod problem;
mod project;
mod references;
mod renamed;
mod settings;
mod syntax;
mod world;
mod yaml;

use std::path::{Path, PathBuf};

pub use diagnostics::{Diagnostic, Diagnostics};
pub use manifest::PROJECT_FILE;
pub use map::{Location, SourceMap};

use crate::bundle::{Bundle, Cel};

/// How to load a project.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Translations to merge in, as `lute loc import` writes them.
    pub locale_bundle: Option<PathBuf>,
}

/// A lowered project.
#[derive(Debug, Clone)]
pub struct Project {
    pub bundle: Bundle,
    pub map: SourceMap,
    /// The folder that the bundle's document paths start from.
    pub root: PathBuf,
}

/// Lowers a project folder, or one `.lute` file under the nearest project above it, if any.
pub fn load(path: &Path, options: &Options) -> Result<Project, Diagnostics> {
    let mut files = files::Files::default();
    project::load(path, options, &mut files)
        .map_err(|problems| Diagnostics::new(&problems, &files.paths))
}

/// The files under `root` that `wanted` accepts, relative to it and in order, found as a project's documents are.
pub(crate) fn files_under(
    root: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, String> {
    discover::files_under(root, wanted).map_err(|problem| problem.message)
}

/// Lowers one CEL expression, which may use the defs in the bundle's index.
pub fn expression(text: &str, bundle: &Bundle) -> Result<Cel, String> {
    let defs = (bundle.index.defs.iter())
        .map(|(name, def)| {
            (
                name.clone(),
                cel::Def {
                    body: def.cel.clone(),
                    params: def.params.clone(),
                    host: def.host,
                },
            )
        })
        .collect();
    cel::Macros::new(&defs, &limits::Budget::for_source(text.len())).lower(text)
}

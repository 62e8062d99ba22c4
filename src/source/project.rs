//! Takes a whole project from its files to a bundle.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::build::{Build, Built, Source};
use super::conflicts::{repeated_ids, retyped_paths};
use super::discover::{files_under, with_slashes};
use super::files::{Files, has_extension};
use super::header::Header;
use super::limits::{Budget, MAX_SOURCE_BYTES};
use super::locale::Translations;
use super::lower::Chapters;
use super::manifest::Manifest;
use super::problem::{At, Problem, Step, all};
use super::references::{Reference, Referent, dangling};
use super::settings::Settings;
use super::{Options, PROJECT_FILE, Project};

pub fn load(path: &Path, options: &Options, files: &mut Files) -> Step<Project> {
    let is_whole = path.is_dir();
    let (root, paths) = if is_whole {
        (path.to_owned(), files_under(path, is_document)?)
    } else {
        project_of(path)
    };
    let (manifest, manifest_file) = Manifest::read(&root, files)?;
    let start = At::start(manifest_file);
    let sources = read_sources(&root, &paths, files)?;
    if sources.is_empty() {
        return Err(Problem::general(format!(
            "{}: holds no scene, quest or lore document",
            path.display()
        ))
        .into());
    }
    let mut settings = Settings::new(&manifest, manifest_file, &root, files)?;
    let chosen = sources
        .iter()
        .map(|source| settings.resolve(source.file, &source.header, files));
    let chosen = all(chosen.collect())?;
    let translations = options
        .locale_bundle
        .as_deref()
        .map(|path| Translations::read(path, files));
    let build = Build {
        translations: translations.transpose()?,
        files,
        manifest: &manifest,
        chapters: &Chapters::new(&manifest, start)?,
        settings: &settings,
        budget: Budget::for_source(files.bytes()),
    };
    let Built {
        bundle,
        map,
        mut references,
    } = build.bundle(sources, &chosen)?;
    let mut problems = repeated_ids(&bundle, &map);
    problems.extend(retyped_paths(&bundle, &map));
    // One file on its own may name what the rest of its project declares.
    if is_whole {
        let chapters = manifest.chapters.iter().flat_map(|chain| &chain.scenes);
        references.extend(chapters.map(|scene| Reference {
            to: Referent::Scene,
            name: scene.clone(),
            at: start,
        }));
        problems.extend(dangling(&references, &bundle));
    }
    if problems.is_empty() {
        Ok(Project { bundle, map, root })
    } else {
        Err(problems)
    }
}

fn is_document(path: &Path) -> bool {
    has_extension(path, &["lute"])
        && !has_extension(&path.with_extension(""), &["component", "schema"])
}

/// The folder of the nearest project above `file`, or else its own, and the file's path from there.
fn project_of(file: &Path) -> (PathBuf, Vec<PathBuf>) {
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let name = Path::new(file.file_name().unwrap_or_default());
    let real = folder.canonicalize().unwrap_or_default();
    let Some((root, inside)) = (real
        .ancestors()
        .find(|above| above.join(PROJECT_FILE).is_file()))
    .and_then(|root| Some((root, real.strip_prefix(root).ok()?))) else {
        return (folder.to_owned(), vec![name.to_owned()]);
    };
    // Errors read better with the path as it was typed.
    let mut typed = folder.ancestors().map(|above| {
        if above.as_os_str().is_empty() {
            Path::new(".")
        } else {
            above
        }
    });
    let typed = typed.find(|above| above.canonicalize().is_ok_and(|above| above == root));
    (typed.unwrap_or(root).to_owned(), vec![inside.join(name)])
}

/// Reads the documents and their frontmatter, passing over components.
fn read_sources(root: &Path, paths: &[PathBuf], files: &mut Files) -> Step<Vec<Source>> {
    let ids: Vec<_> = paths
        .iter()
        .map(|path| files.list(&root.join(path)))
        .collect();
    let sources = ids.into_par_iter().zip(paths).map(|(file, path)| {
        let text = files.read_counted(&root.join(path), MAX_SOURCE_BYTES)?;
        Ok(Source {
            file,
            path: with_slashes(path).into(),
            header: Header::of_document(file, &text)?,
            text,
        })
    });
    let mut sources = all(sources.collect())?;
    sources.retain(|source| !source.header.keys.contains_key("component"));
    Ok(sources)
}

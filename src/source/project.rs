//! Takes a whole project from its files to a bundle.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::discover::{files_under, with_slashes};
use super::files::{FileId, Files, has_extension};
use super::header::Header;
use super::imports::Role;
use super::limits::{Budget, MAX_FILE_BYTES};
use super::locale::Translations;
use super::lower::{Chapters, Component, Document, Lowered, lower};
use super::manifest::Manifest;
use super::problem::{At, Problem, Result, unknown};
use super::settings::{Setting, Settings};
use super::world::{Layer, World};
use super::{Options, PROJECT_FILE, Project, SourceMap, index, yaml};
use crate::bundle::{Bundle, Map, Text};
use crate::intake::read_text;

/// Every problem of one step, or what it made.
type Step<T> = std::result::Result<T, Vec<Problem>>;

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

fn all<T>(results: Vec<Result<T>>) -> Step<Vec<T>> {
    let mut problems = Vec::new();
    let made = results
        .into_iter()
        .filter_map(|result| result.map_err(|problem| problems.push(problem)).ok())
        .collect();
    if problems.is_empty() {
        Ok(made)
    } else {
        Err(problems)
    }
}

/// A document whose frontmatter has been read.
struct Source {
    file: FileId,
    /// From the project's root.
    path: Text,
    header: Header,
}

pub fn load(path: &Path, options: &Options, files: &mut Files) -> Step<Project> {
    let is_whole = path.is_dir();
    let (root, paths) = if is_whole {
        (path.to_owned(), files_under(path, is_document)?)
    } else {
        project_of(path)
    };
    let manifest_path = root.join(PROJECT_FILE);
    let manifest_file = if manifest_path.exists() {
        files.read(&manifest_path).map_err(Problem::from)?
    } else {
        files.add(&manifest_path, String::new())
    };
    let (manifest, manifest_start): (Manifest, _) = (
        yaml::parse(manifest_file, files.text(manifest_file))?,
        At::start(manifest_file),
    );
    let sources = read_sources(&root, &paths, files)?;
    if sources.is_empty() {
        return Err(Problem::general(format!(
            "{}: holds no scene, quest or lore document",
            path.display()
        ))
        .into());
    }
    let mut settings = Settings::new(&manifest, manifest_file, &root, files)?;
    let chosen = sources.iter().map(|source| {
        settings.resolve(
            (&manifest, manifest_start),
            source.file,
            &source.header,
            files,
        )
    });
    let chosen = all(chosen.collect())?;
    let translations = options
        .locale_bundle
        .as_deref()
        .map(|path| Translations::read(path, files))
        .transpose()?;
    let chapters = Chapters::new(&manifest, manifest_start)?;
    let build = Build {
        files,
        manifest: &manifest,
        chapters: &chapters,
        settings: &settings,
        translations,
        budget: Budget::default(),
    };
    let (bundle, map) = build.bundle(&sources, &chosen)?;
    let mut problems = index::conflicts(&bundle, &map);
    if is_whole {
        let ids: rustc_hash::FxHashSet<_> =
            bundle.index.documents.iter().map(|row| &row.key).collect();
        let missing = chapters
            .0
            .keys()
            .filter(|scene| !ids.contains(scene))
            .take(1);
        problems.extend(missing.map(|scene| {
            manifest_start
                .problem(unknown("scene", scene, ids.iter().copied()))
                .near(scene)
        }));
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
    let texts = all(paths
        .par_iter()
        .map(|path| Ok(read_text(&root.join(path), MAX_FILE_BYTES)?))
        .collect())?;
    let ids: Vec<_> = paths
        .iter()
        .zip(texts)
        .map(|(path, text)| files.add(&root.join(path), text))
        .collect();
    let sources = ids.into_par_iter().zip(paths).map(|(file, path)| {
        Ok(Source {
            file,
            path: with_slashes(path).into(),
            header: Header::of_document(file, files.text(file))?,
        })
    });
    let mut sources = all(sources.collect())?;
    sources.retain(|source| !source.header.keys.contains_key("component"));
    Ok(sources)
}

/// Everything that lowering needs, once all files are read.
struct Build<'a> {
    files: &'a Files,
    manifest: &'a Manifest,
    chapters: &'a Chapters<'a>,
    settings: &'a Settings,
    translations: Option<Translations>,
    budget: Budget,
}

impl Build<'_> {
    fn bundle(&self, sources: &[Source], chosen: &[usize]) -> Step<(Bundle, SourceMap)> {
        let imports = &self.settings.imports;
        let parsed = imports.list.par_iter().map(|import| {
            let parse =
                || Component::parse(import.file, self.files.text(import.file), &import.header);
            (import.role == Role::Component).then(parse).transpose()
        });
        let parsed = all(parsed.collect())?;
        let settings: Vec<_> = self.settings.list.iter().collect();
        let shared: Vec<_> = (settings.par_iter())
            .map(|setting| {
                let components = imports
                    .closure(&setting.components)
                    .into_iter()
                    .filter_map(|(id, _)| parsed[id].as_ref());
                (
                    self.world(setting, None),
                    components
                        .map(|component| (component.name.clone(), component))
                        .collect::<Map<_>>(),
                )
            })
            .collect();
        let lowered = sources.par_iter().zip(chosen).map(|(source, &setting)| {
            let (world, components) = &shared[setting];
            // Inline state and defs lie on top of the shared world; anything else changes it.
            let world = match world {
                Ok(world) if !source.header.declarations.has_vocabulary => Arc::clone(world),
                _ => self.world(settings[setting], Some(source))?,
            };
            Ok((self.lower(source, &world, components)?, world))
        });
        Ok(self.assemble(sources, all(lowered.collect())?))
    }

    fn world(&self, setting: &Setting, inline: Option<&Source>) -> Result<Arc<World>> {
        let imports = &self.settings.imports;
        let imported = imports
            .closure(&setting.schemas)
            .into_iter()
            .map(|(id, distance)| {
                let import = &imports.list[id];
                Layer {
                    declarations: &import.header.declarations,
                    file: At::start(import.file),
                    rank: (distance, self.files.path(import.file)),
                }
            });
        let layers: Vec<_> =
            imported
                .chain(inline.map(|source| {
                    Layer::inline(&source.header.declarations, At::start(source.file))
                }))
                .collect();
        let mut world = World::new(
            Arc::clone(&self.settings.plugins[setting.plugins]),
            &layers,
            &self.budget,
        )?;
        world.shared.capability_snapshot = index::capability_snapshot(&world.plugins.versions);
        Ok(Arc::new(world))
    }

    fn lower(
        &self,
        source: &Source,
        world: &World,
        components: &Map<&Component<'_>>,
    ) -> Result<Lowered> {
        let Source { file, path, header } = source;
        let Self {
            files,
            manifest,
            chapters,
            budget,
            ..
        } = self;
        let mut lowered = lower(&Document {
            file: *file,
            text: files.text(*file),
            path,
            header,
            manifest,
            chapters,
            world,
            components,
            budget,
        })?;
        if let Some(translations) = &self.translations {
            translations.merge_into(&mut lowered.artifact)?;
        }
        Ok(lowered)
    }

    fn assemble(
        &self,
        sources: &[Source],
        lowered: Vec<(Lowered, Arc<World>)>,
    ) -> (Bundle, SourceMap) {
        let mut map = SourceMap {
            files: self.files.paths.clone(),
            documents: Vec::new(),
        };
        let (mut documents, mut domains, mut worlds) =
            (Vec::new(), Map::new(), indexmap::IndexMap::new());
        for (source, (lowered, world)) in sources.iter().zip(lowered) {
            documents.push((source.path.clone(), lowered.artifact));
            map.documents.push((At::start(source.file), lowered.places));
            domains.extend(lowered.domains);
            worlds.insert(Arc::as_ptr(&world), world);
        }
        let mut bundle = Bundle::from_artifacts(documents);
        bundle.index.state_domains = domains;
        bundle.index.content_lang = self.manifest.defaults.get("contentLang").map(yaml::text_of);
        index::describe(
            &mut bundle.index,
            &worlds.values().map(Arc::as_ref).collect::<Vec<_>>(),
            &self.budget,
        );
        (bundle, map)
    }
}

//! Lowers all of a project's documents in parallel, and gathers them into a bundle.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::files::{FileId, Files};
use super::header::Header;
use super::imports::Role;
use super::limits::Budget;
use super::locale::Translations;
use super::lower::{Chapters, Component, Document, Lowered, lower};
use super::manifest::Manifest;
use super::problem::{At, Result, Step, all};
use super::references::Reference;
use super::settings::{Setting, Settings};
use super::world::{Layer, World};
use super::{SourceMap, index, yaml};
use crate::bundle::{Bundle, Map, Text};

/// A document whose frontmatter has been read.
pub struct Source {
    pub file: FileId,
    /// From the project's root.
    pub path: Text,
    pub text: String,
    pub header: Header,
}

/// A project's bundle, before the checks across its documents.
pub struct Built {
    pub bundle: Bundle,
    pub map: SourceMap,
    pub references: Vec<Reference>,
}

/// Everything that lowering needs, once all files are read.
pub struct Build<'a> {
    pub files: &'a Files,
    pub manifest: &'a Manifest,
    pub chapters: &'a Chapters<'a>,
    pub settings: &'a Settings,
    pub translations: Option<Translations>,
    pub budget: Budget,
}

impl Build<'_> {
    /// `chosen` holds the index of each source's setting.
    pub fn bundle(&self, sources: Vec<Source>, chosen: &[usize]) -> Step<Built> {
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
        // Each text is freed once it is lowered, so a story is never in memory twice.
        let lowered = sources
            .into_par_iter()
            .zip(chosen)
            .map(|(source, &setting)| {
                let (world, components) = &shared[setting];
                // Inline state and defs lie on top of the shared world; anything else changes it.
                let world = match world {
                    Ok(world) if !source.header.declarations.has_vocabulary => Arc::clone(world),
                    _ => self.world(settings[setting], Some(&source))?,
                };
                Ok((
                    self.lower(&source, &world, components)?,
                    world,
                    source.file,
                    source.path,
                ))
            });
        Ok(self.assemble(all(lowered.collect())?))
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
        let Source {
            file,
            path,
            text,
            header,
        } = source;
        let Self {
            manifest,
            chapters,
            budget,
            ..
        } = self;
        let mut lowered = lower(&Document {
            file: *file,
            text,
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

    fn assemble(&self, lowered: Vec<(Lowered, Arc<World>, FileId, Text)>) -> Built {
        let mut map = SourceMap {
            files: self.files.paths.clone(),
            documents: Vec::new(),
        };
        let (mut documents, mut domains, mut worlds) = (Vec::new(), Map::new(), IndexMap::new());
        let mut references = Vec::new();
        for (lowered, world, file, path) in lowered {
            documents.push((path, lowered.artifact));
            map.documents.push((At::start(file), lowered.places));
            domains.extend(lowered.domains);
            references.extend(lowered.references);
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
        Built {
            bundle,
            map,
            references,
        }
    }
}

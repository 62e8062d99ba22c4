//! Lowers all of a project's documents in parallel, and gathers them into a bundle.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::files::{FileId, Files};
use super::header::Header;
use super::imports::{ImportId, Role};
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
    pub settings: &'a Settings<'a>,
    pub translations: Option<Translations>,
    pub budget: Budget,
}

impl Build<'_> {
    /// `chosen` holds the setting of each source.
    pub fn bundle(&self, sources: Vec<Source>, chosen: &[Setting]) -> Step<Built> {
        let (parsed, rules) = (self.parse_components()?, self.written_rules(&sources));
        let by_name = |roots: &Vec<ImportId>| -> Map<_> {
            let components = self
                .settings
                .imports
                .closure(roots)
                .into_iter()
                .filter_map(|(id, _)| parsed[id].as_ref());
            components
                .map(|component| (component.name.clone(), component))
                .collect()
        };
        let components: Vec<_> = self.settings.components.all.iter().map(by_name).collect();
        let worlds: Vec<_> = (0..self.settings.worlds.len())
            .into_par_iter()
            .map(|index| self.world(index, None, None))
            .collect();
        // Each text is freed once it is lowered, so a story is never in memory twice.
        let lowered = sources
            .into_par_iter()
            .zip(chosen)
            .map(|(source, setting)| {
                let own = &source.header.declarations;
                let world = match &worlds[setting.world] {
                    // Inline state and defs lie on top of the shared world; anything else changes it.
                    Ok(world) if !own.has_vocabulary => Arc::clone(world),
                    // What a schema lacks may be what the document declares.
                    Err(problem) if !own.has_vocabulary && own.defs.is_empty() => {
                        return Err(problem.clone());
                    }
                    shared => self.world(setting.world, Some(&source), shared.as_deref().ok())?,
                };
                Ok((
                    self.lower(&source, &world, &components[setting.components])?,
                    world,
                    source.file,
                    source.path,
                ))
            });
        Ok(self.assemble(all(lowered.collect())?, rules))
    }

    fn written_rules(&self, sources: &[Source]) -> Vec<(Text, At)> {
        let imports = self
            .settings
            .imports
            .list
            .iter()
            .map(|import| (import.file, &import.header));
        let headers = imports.chain(sources.iter().map(|source| (source.file, &source.header)));
        headers
            .flat_map(|(file, header)| {
                header
                    .declarations
                    .rules
                    .iter()
                    .map(move |rule| (rule.clone(), At::start(file)))
            })
            .collect()
    }

    /// For each import, its component if it is one.
    fn parse_components(&self) -> Step<Vec<Option<Component<'_>>>> {
        let parsed = self.settings.imports.list.par_iter().map(|import| {
            let parse =
                || Component::parse(import.file, self.files.text(import.file), &import.header);
            (import.role == Role::Component).then(parse).transpose()
        });
        all(parsed.collect())
    }

    /// The world with this index, or the one that a document's `inline` declarations make of the `shared` one.
    fn world(
        &self,
        index: usize,
        inline: Option<&Source>,
        shared: Option<&World>,
    ) -> Result<Arc<World>> {
        let Settings {
            worlds,
            plugins,
            schemas,
            imports,
            ..
        } = self.settings;
        let (active, imported) = worlds[index];
        let imported = imports
            .closure(&schemas.all[imported])
            .into_iter()
            .map(|(id, distance)| {
                let import = &imports.list[id];
                Layer {
                    declarations: &import.header.declarations,
                    file: At::start(import.file),
                    rank: (distance, self.files.path(import.file)),
                }
            });
        let inline =
            inline.map(|source| Layer::inline(&source.header.declarations, At::start(source.file)));
        let layers: Vec<_> = imported.chain(inline).collect();
        World::new(Arc::clone(&plugins[active]), &layers, shared, &self.budget).map(Arc::new)
    }

    fn lower(
        &self,
        source: &Source,
        world: &World,
        components: &Map<&Component<'_>>,
    ) -> Result<Lowered> {
        let mut lowered = lower(&Document {
            file: source.file,
            text: &source.text,
            path: &source.path,
            header: &source.header,
            manifest: self.manifest,
            chapters: self.chapters,
            world,
            components,
            budget: &self.budget,
        })?;
        if let Some(translations) = &self.translations {
            translations.merge_into(&mut lowered.artifact)?;
        }
        Ok(lowered)
    }

    fn assemble(
        &self,
        lowered: Vec<(Lowered, Arc<World>, FileId, Text)>,
        rules: Vec<(Text, At)>,
    ) -> Built {
        let mut map = SourceMap {
            files: self.files.paths.clone(),
            documents: Vec::new(),
            rules,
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
        references.extend(worlds.values().flat_map(|world| world.references.clone()));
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

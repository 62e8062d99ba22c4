//! The story under test, with the names that a script may use for its parts.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::answers::Bridges;
use super::problem::list;
use crate::bundle::{Artifact, BeatKind, Bundle, CommandKind, DocumentKind, IndexBeat, Text};
use crate::intake::did_you_mean;
use crate::runtime::{Input, Runtime, Scalar, Seed, Site};
use crate::source::SourceMap;

/// A loaded story, ready for any number of scripts and scenario tests.
pub struct Subject<'a> {
    pub(in crate::author) runtime: &'a Runtime,
    pub(in crate::author) root: &'a Path,
    map: Option<&'a SourceMap>,
    /// By id; an entry also by `<document id>.<entry id>`.
    parts: FxHashMap<Text, Part<'a>>,
    /// By file name, the documents' indices.
    documents: FxHashMap<&'a OsStr, Vec<usize>>,
    /// By directive, the result fields that its calls take.
    bridge_fields: FxHashMap<&'a str, BTreeSet<&'a str>>,
}

/// A scene, bundle beat or entry.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub id: &'a Text,
    pub kind: BeatKind,
    pub document: usize,
    /// Present when it answers an occasion.
    pub beat: Option<&'a IndexBeat>,
}

impl<'a> Subject<'a> {
    /// `root` is the project's folder. A compiled story has no `map`.
    pub fn new(runtime: &'a Runtime, map: Option<&'a SourceMap>, root: &'a Path) -> Self {
        let bundle = runtime.bundle();
        Self {
            runtime,
            root,
            map,
            parts: parts_of(bundle),
            documents: documents_of(bundle),
            bridge_fields: bridge_fields_of(runtime),
        }
    }

    /// The scene, bundle beat or entry with this name.
    pub(in crate::author) fn part(&self, name: &str) -> Result<Part<'a>, String> {
        self.parts.get(name).copied().ok_or_else(|| {
            let hint = did_you_mean(name, self.parts.keys().map(Text::as_str));
            format!("the story has no scene, beat or entry `{name}`{hint}")
        })
    }

    /// The document in a file, and its index.
    pub(in crate::author) fn document(&self, file: &Path) -> Option<(usize, &'a Artifact)> {
        let (real, bundle) = (file.canonicalize().ok()?, self.runtime.bundle());
        let namesakes = self.documents.get(file.file_name()?)?;
        let fitting = namesakes.iter().filter_map(|&index| {
            let path = &bundle.index.documents.get(index)?.path;
            // A compiled story holds no source, so there the end of the path has to do.
            let fits = (self.root.join(path).canonicalize())
                .map_or_else(|_| real.ends_with(path), |source| source == real);
            fits.then_some((path.len(), index))
        });
        let (_, index) = fitting.max()?;
        Some((index, bundle.artifacts.get(index)?))
    }

    /// The input that plays a scene, bundle beat or entry, eligible or not.
    pub fn present(&self, name: &str) -> Result<Input, String> {
        Ok(Input::PresentScene {
            scene: self.part(name)?.id.clone(),
        })
    }

    /// `<beat>` or `<beat> for <member>`, with the beat under its own id.
    pub(super) fn presentation_name(&self, name: &str) -> Result<Text, String> {
        let Some((beat, member)) = name.split_once(" for ") else {
            return Ok(self.part(name)?.id.clone());
        };
        let part = self.part(beat)?;
        let kind = part.beat.and_then(|beat| beat.for_kind.as_ref());
        let members = || {
            kind.into_iter()
                .flat_map(|kind| &kind.members)
                .map(Text::as_str)
        };
        if !members().any(|known| known == member) {
            return Err(format!(
                "`{beat}` is not presented for `{member}`{}",
                did_you_mean(member, members())
            ));
        }
        Ok(format!("{} for {member}", part.id).into())
    }

    /// Puts the entries of a seed under their own ids.
    pub(in crate::author) fn resolve_seed(&self, mut seed: Seed) -> Result<Seed, String> {
        let read = &mut seed.save.entries_read;
        for name in read.run.iter_mut().chain(&mut read.user) {
            *name = self
                .part(name)
                .map_err(|why| format!("`entriesRead`: {why}"))?
                .id
                .clone();
        }
        Ok(seed)
    }

    /// Checks that each answer is for a call that the story makes, and gives fields that it takes.
    pub(in crate::author) fn check_bridges(&self, bridges: &Bridges) -> Result<(), String> {
        for (tag, answers) in bridges {
            let known = self.bridge_fields.get(tag.as_str()).ok_or_else(|| {
                let hint = did_you_mean(tag, self.bridge_fields.keys().copied());
                format!("`bridges`: no call of `::{tag}` reads a result{hint}")
            })?;
            for (field, value) in answers.iter().flat_map(|answer| answer.parts().0) {
                if matches!(value, Scalar::Map(_)) {
                    let forms = "`{ field: value }` or `{ fields, writes: { state, facts, retract, accept } }`";
                    return Err(format!("`bridges.{tag}`: an answer is {forms}"));
                }
                if !known.contains(field.as_str()) {
                    return Err(format!(
                        "`bridges.{tag}`: `{field}` is not one of its results, {}",
                        list(known)
                    ));
                }
            }
        }
        Ok(())
    }

    /// Where a command was written: `file:line:column`, or its document in a compiled story.
    pub(in crate::author) fn place(&self, site: Site) -> Option<String> {
        let written = self
            .map
            .and_then(|map| map.command(site.document, site.command));
        let document = || self.runtime.bundle().index.documents.get(site.document);
        written
            .map(|at| at.to_string())
            .or_else(|| Some(document()?.path.to_string()))
    }
}

fn parts_of(bundle: &Bundle) -> FxHashMap<Text, Part<'_>> {
    let beats: FxHashMap<_, _> = bundle
        .index
        .beats
        .iter()
        .map(|beat| (&beat.id, beat))
        .collect();
    let mut parts = FxHashMap::default();
    for (document, artifact) in bundle.artifacts.iter().enumerate() {
        let scene = artifact
            .meta
            .id
            .as_ref()
            .filter(|_| artifact.kind == DocumentKind::Scene);
        let declared = artifact
            .commands
            .iter()
            .filter_map(|command| match &command.kind {
                CommandKind::Entry(entry) => Some((&entry.id, BeatKind::Entry)),
                CommandKind::Beat(beat) => Some((&beat.id, BeatKind::Bundle)),
                _ => None,
            });
        for (id, kind) in scene
            .map(|id| (id, BeatKind::Scene))
            .into_iter()
            .chain(declared)
        {
            let part = Part {
                id,
                kind,
                document,
                beat: beats.get(id).copied(),
            };
            parts.insert(id.clone(), part);
            if let (BeatKind::Entry, Some(owner)) = (kind, &artifact.meta.id) {
                parts.entry(format!("{owner}.{id}").into()).or_insert(part);
            }
        }
    }
    parts
}

fn documents_of(bundle: &Bundle) -> FxHashMap<&OsStr, Vec<usize>> {
    let mut documents = FxHashMap::<_, Vec<_>>::default();
    for (index, document) in bundle.index.documents.iter().enumerate() {
        documents
            .entry(Path::new(&document.path).file_name().unwrap_or_default())
            .or_default()
            .push(index);
    }
    documents
}

fn bridge_fields_of(runtime: &Runtime) -> FxHashMap<&str, BTreeSet<&str>> {
    let mut fields = FxHashMap::<_, BTreeSet<_>>::default();
    for call in runtime.plugin_calls() {
        for (field, _) in call.results() {
            fields
                .entry(call.tag.as_str())
                .or_default()
                .insert(field.as_str());
        }
    }
    fields
}

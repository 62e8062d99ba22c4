//! Finds the installed plugins, and activates those of a profile.

use std::fs;
use std::path::{Path, PathBuf};

use super::decl::{Export, PluginManifest};
use super::{Capabilities, validate};
use crate::bundle::{Literal, Map, Text};
use crate::source::discover::files_under;
use crate::source::files::{FileId, Files, has_extension, stays_inside};
use crate::source::limits::deeper;
use crate::source::manifest::Manifest;
use crate::source::problem::{At, Place, Result, unknown};
use crate::source::yaml;

const CORE: &str = "lute.core";

/// The exports that lowering reads.
const READ: [&str; 12] = [
    "directives",
    "state",
    "bridge",
    "defs",
    "stampAttrs",
    "enums",
    "frontmatter",
    "events",
    "occasions",
    "rewardKinds",
    "cast",
    "hostTokens",
];
/// The exports that only Lute's checker and editor read.
const UNREAD: [&str; 4] = ["providers", "assetKinds", "lints", "docs"];

/// The plugins in a project's plugin folder, by id.
pub struct Installed(Map<(FileId, PluginManifest)>);

/// A request to activate a plugin.
struct Request {
    id: Text,
    options: Literal,
    file: At,
}

impl Installed {
    pub fn find(folder: &Path, files: &mut Files) -> Result<Self> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries
            .map(|entry| entry.path().join("plugin.yaml"))
            .filter(|path| path.exists())
            .collect();
        paths.sort();
        let mut installed = Map::new();
        for path in paths {
            let file = files.read(&path)?;
            let plugin: PluginManifest = yaml::parse(file, files.text(file))?;
            if let Some((first, _)) = installed.get(&plugin.id) {
                let message = format!(
                    "`{}` has the id `{}` too",
                    files.path(*first).display(),
                    plugin.id
                );
                return Err(message).near(At::start(file), &plugin.id);
            }
            installed.insert(plugin.id.clone(), (file, plugin));
        }
        Ok(Self(installed))
    }

    /// The capabilities of a document with these frontmatter keys.
    pub fn activate(
        &self,
        project: (&Manifest, At),
        document: (&Map<Literal>, At),
        files: &mut Files,
    ) -> Result<Capabilities> {
        let mut requests = requests(project, document)?;
        let mut all = Capabilities::core();
        let mut directives = Vec::new();
        // The last request is the most specific, so the first value of an option stands.
        while let Some(Request { id, options, file }) = requests.pop() {
            match options {
                Literal::Map(options) => options
                    .into_iter()
                    .for_each(|(name, value)| _ = all.options.entry(name).or_insert(value)),
                Literal::Bool(true) => {}
                _ => {
                    return Err(format!("the plugin `{id}` takes `true` or its options"))
                        .near(file, &id);
                }
            }
            if id == CORE || all.versions.contains_key(&id) {
                continue;
            }
            let (file, plugin) = self
                .0
                .get(&id)
                .ok_or_else(|| unknown("plugin", &id, self.0.keys()))
                .near(file, &id)?;
            all.versions.insert(id.clone(), plugin.version.clone());
            let needed = plugin.depends.iter().map(|other| Request {
                id: other.id.clone(),
                options: Literal::Bool(true),
                file: At::start(*file),
            });
            requests.extend(needed);
            for path in exported_files(*file, plugin, files)? {
                let file = files.read(&path)?;
                let export: Export = yaml::parse(file, files.text(file))?;
                directives.extend(
                    export
                        .directives
                        .iter()
                        .map(|directive| (directive.name.clone(), At::start(file))),
                );
                all.add(&id, export, At::start(file))?;
            }
        }
        for option in all
            .versions
            .keys()
            .filter_map(|id| self.0.get(id))
            .flat_map(|(_, plugin)| &plugin.options)
        {
            if let Some(default) = &option.default {
                all.options
                    .entry(option.name.clone())
                    .or_insert_with(|| default.clone());
            }
        }
        for (name, file) in directives {
            all.directives.get(&name).map_or(Ok(()), |directive| {
                validate::check_directive(directive, &all, file)
            })?;
        }
        Ok(all)
    }
}

/// What `global`, the document's profile and the document itself ask for, in that order.
fn requests(
    (manifest, project): (&Manifest, At),
    (keys, document): (&Map<Literal>, At),
) -> Result<Vec<Request>> {
    let mut layers = Vec::new();
    match keys.get("plugins") {
        Some(Literal::Map(plugins)) => layers.push((plugins, document)),
        Some(_) => {
            return Err("`plugins:` maps each plugin's id to `true` or its options")
                .near(document, "plugins");
        }
        None => {}
    }
    let chosen = keys
        .get("profile")
        .and_then(Literal::as_str)
        .map(|name| (name, document));
    let mut next = chosen.or(manifest
        .default_profile
        .as_deref()
        .map(|name| (name, project)));
    while let Some((name, file)) = next.filter(|_| !manifest.profiles.is_empty()) {
        deeper(layers.len(), "profiles").near(file, name)?;
        let profile = manifest
            .profiles
            .get(name)
            .ok_or_else(|| unknown("profile", name, manifest.profiles.keys()))
            .near(file, name)?;
        let Some(profile) = profile else { break };
        layers.push((&profile.plugins, project));
        next = profile.extends.as_deref().map(|name| (name, project));
    }
    layers.extend(
        manifest
            .profiles
            .get("global")
            .into_iter()
            .flatten()
            .map(|global| (&global.plugins, project)),
    );
    let in_order = layers
        .into_iter()
        .rev()
        .flat_map(|(plugins, file)| plugins.iter().map(move |plugin| (plugin, file)));
    Ok(in_order
        .map(|((id, options), file)| Request {
            id: id.clone(),
            options: options.clone(),
            file,
        })
        .collect())
}

fn exported_files(file: FileId, plugin: &PluginManifest, files: &Files) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (export, place) in &plugin.exports {
        let among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(export));
        if among(&UNREAD) {
            continue;
        }
        if !among(&READ) {
            return Err(unknown("export", export, READ.iter().chain(&UNREAD)))
                .near(At::start(file), export);
        }
        if !stays_inside(Path::new(place)) {
            return Err("an export lies inside its plugin's folder").near(At::start(file), place);
        }
        let place = files.folder(file).join(place.as_str());
        let is_yaml = |path: &Path| has_extension(path, &["yaml", "yml"]);
        if is_yaml(&place) {
            paths.push(place);
        } else {
            let found = files_under(&place, is_yaml)
                .map_err(|problem| problem.message)
                .near(At::start(file), export)?;
            paths.extend(found.iter().map(|path| place.join(path)));
        }
    }
    // Several exports may share a folder.
    paths.sort();
    paths.dedup();
    Ok(paths)
}

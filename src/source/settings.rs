//! Resolves each document's plugins and imports, once for all the documents that write the same.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::discover::glob;
use super::files::{FileId, Files};
use super::header::Header;
use super::imports::{ImportId, Imports, Role};
use super::manifest::Manifest;
use super::plugin::{Capabilities, Installed};
use super::problem::{At, Result};
use super::yaml::names;
use crate::bundle::{Map, Text};

/// What a document is lowered against, as indices into the lists of [`Settings`].
pub struct Setting {
    pub world: usize,
    pub components: usize,
}

/// What the documents of a project are lowered against.
pub struct Settings<'a> {
    /// Each distinct pair of indices into `plugins` and `schemas`.
    pub worlds: IndexSet<(usize, usize)>,
    pub plugins: Vec<Arc<Capabilities>>,
    pub schemas: Lists,
    pub components: Lists,
    pub imports: Imports,
    manifest: &'a Manifest,
    manifest_file: FileId,
    installed: Installed,
    /// By a document's `profile` and `plugins`, as text.
    activations: FxHashMap<String, Result<usize>>,
}

/// The distinct lists of files that documents import in one role. The first is the project's default.
pub struct Lists {
    pub all: IndexSet<Vec<ImportId>>,
    role: Role,
    /// What `defaults:` imports, by key.
    defaults: Map<Vec<ImportId>>,
}

impl<'a> Settings<'a> {
    /// Reads what the manifest names. It is `manifest_file` in the folder `root`.
    pub fn new(
        manifest: &'a Manifest,
        manifest_file: FileId,
        root: &Path,
        files: &mut Files,
    ) -> Result<Self> {
        let installed = Installed::find(
            &root.join(manifest.plugins_dir.as_deref().unwrap_or("plugins")),
            files,
        )?;
        let mut imports = Imports::new(root);
        let mut lists = |role: Role| -> Result<Lists> {
            let (mut defaults, mut first) = (Map::new(), Vec::new());
            for (key, patterns) in role
                .keys()
                .iter()
                .filter_map(|key| manifest.defaults.get_key_value(*key))
            {
                let mut paths = Vec::new();
                for pattern in names(patterns) {
                    paths.extend(
                        glob(root, &pattern)?
                            .iter()
                            .map(|path| Text::from(path.to_string_lossy())),
                    );
                }
                let ids = imports.named_by(files, manifest_file, &paths, role, 0)?;
                first.extend(&ids);
                defaults.insert(key.clone(), ids);
            }
            Ok(Lists {
                all: IndexSet::from([first]),
                role,
                defaults,
            })
        };
        Ok(Self {
            schemas: lists(Role::Schema)?,
            components: lists(Role::Component)?,
            worlds: IndexSet::new(),
            plugins: Vec::new(),
            activations: FxHashMap::default(),
            imports,
            manifest,
            manifest_file,
            installed,
        })
    }

    /// The setting of the document `file`.
    pub fn resolve(&mut self, file: FileId, header: &Header, files: &mut Files) -> Result<Setting> {
        let asked = format!(
            "{:?}",
            ["profile", "plugins"].map(|key| header.keys.get(key))
        );
        let plugins = self.activations.entry(asked).or_insert_with(|| {
            let (project, document) = (At::start(self.manifest_file), At::start(file));
            let active = self.installed.activate(
                (self.manifest, project),
                (&header.keys, document),
                files,
            )?;
            self.plugins.push(Arc::new(active));
            Ok(self.plugins.len() - 1)
        });
        let plugins = plugins.clone()?;
        let schemas = self
            .schemas
            .resolve(file, header, &mut self.imports, files)?;
        Ok(Setting {
            world: self.worlds.insert_full((plugins, schemas)).0,
            components: self
                .components
                .resolve(file, header, &mut self.imports, files)?,
        })
    }
}

impl Lists {
    /// The index of the list that a document imports. A key that it writes replaces that key's default.
    fn resolve(
        &mut self,
        file: FileId,
        header: &Header,
        imports: &mut Imports,
        files: &mut Files,
    ) -> Result<usize> {
        if self
            .role
            .keys()
            .iter()
            .all(|key| !header.keys.contains_key(*key))
        {
            return Ok(0);
        }
        let mut ids = Vec::new();
        for &key in self.role.keys() {
            match header.keys.get(key) {
                Some(paths) => {
                    ids.extend(imports.named_by(files, file, &names(paths), self.role, 0)?)
                }
                None => ids.extend(self.defaults.get(key).into_iter().flatten()),
            }
        }
        Ok(self.all.insert_full(ids).0)
    }
}

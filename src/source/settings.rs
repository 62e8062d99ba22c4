//! Resolves each document's plugins and imports, once for all the documents that share them.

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

/// What a document is lowered against: an index into [`Settings::plugins`], and its direct imports.
#[derive(PartialEq, Eq, Hash)]
pub struct Setting {
    pub plugins: usize,
    pub schemas: Vec<ImportId>,
    pub components: Vec<ImportId>,
}

/// The distinct settings of a project's documents.
pub struct Settings {
    pub list: IndexSet<Setting>,
    pub plugins: Vec<Arc<Capabilities>>,
    pub imports: Imports,
    installed: Installed,
    /// By a document's `profile` and `plugins`, as text.
    activations: FxHashMap<String, Result<usize>>,
    /// What `defaults:` imports, by key.
    defaults: Map<Vec<ImportId>>,
}

impl Settings {
    /// Reads what the manifest names. It is `file` in the folder `root`.
    pub fn new(manifest: &Manifest, file: FileId, root: &Path, files: &mut Files) -> Result<Self> {
        let folder = root.join(manifest.plugins_dir.as_deref().unwrap_or("plugins"));
        let mut settings = Self {
            installed: Installed::find(&folder, files)?,
            imports: Imports::new(root),
            list: IndexSet::new(),
            plugins: Vec::new(),
            activations: FxHashMap::default(),
            defaults: Map::new(),
        };
        for role in [Role::Schema, Role::Component] {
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
                settings.defaults.insert(
                    key.clone(),
                    settings.imports.named_by(files, file, &paths, role, 0)?,
                );
            }
        }
        Ok(settings)
    }

    /// The index in `list` of the setting of the document `file`.
    pub fn resolve(
        &mut self,
        project: (&Manifest, At),
        file: FileId,
        header: &Header,
        files: &mut Files,
    ) -> Result<usize> {
        let asked = format!(
            "{:?}",
            ["profile", "plugins"].map(|key| header.keys.get(key))
        );
        let plugins = self.activations.entry(asked).or_insert_with(|| {
            self.plugins.push(Arc::new(self.installed.activate(
                project,
                (&header.keys, At::start(file)),
                files,
            )?));
            Ok(self.plugins.len() - 1)
        });
        let plugins = plugins.clone()?;
        let mut imported = |role: Role| -> Result<Vec<ImportId>> {
            let mut ids = Vec::new();
            for &key in role.keys() {
                match header.keys.get(key) {
                    Some(paths) => {
                        ids.extend(self.imports.named_by(files, file, &names(paths), role, 0)?)
                    }
                    None => ids.extend(self.defaults.get(key).into_iter().flatten()),
                }
            }
            Ok(ids)
        };
        let setting = Setting {
            plugins,
            schemas: imported(Role::Schema)?,
            components: imported(Role::Component)?,
        };
        Ok(self.list.insert_full(setting).0)
    }
}

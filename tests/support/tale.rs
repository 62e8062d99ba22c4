//! Small projects that a test writes for itself, a document at a time.

use super::Folder;

const MANIFEST: &str = "
defaultProfile: game
defaults: { uses: [world.schema.yaml] }
";

const PLUGIN: &str = "
id: game
version: 0.1.0
kind: capability
depends: [{ id: lute.core, range: '^0.0.1' }]
";

/// A project in the folder `tale`, with room beside it.
pub struct Tale {
    pub home: Folder,
    exports: Vec<&'static str>,
    manifest: String,
}

impl Tale {
    pub fn new(schema: &str) -> Self {
        let tale = Self {
            home: Folder::empty(),
            exports: Vec::new(),
            manifest: MANIFEST.to_owned(),
        };
        tale.file(
            "world.schema.yaml",
            if schema.is_empty() {
                "state: {}"
            } else {
                schema
            },
        )
        .manifest("")
    }

    /// Adds keys to `lute.project.yaml`.
    pub fn manifest(mut self, keys: &str) -> Self {
        self.manifest += &format!("{keys}\n");
        let plugins = match self.exports[..] {
            [] => "profiles: { game: { plugins: {} } }",
            _ => "pluginsDir: plugins/\nprofiles: { game: { plugins: { game: true } } }",
        };
        let text = format!("{}{plugins}", self.manifest);
        self.file("lute.project.yaml", &text)
    }

    /// Has the project's plugin export `yaml` as its occasions, directives and so on.
    pub fn plugin(mut self, export: &'static str, yaml: &str) -> Self {
        self.exports.push(export);
        let exports: Vec<_> = self
            .exports
            .iter()
            .map(|export| format!("{export}: {export}/"))
            .collect();
        self.file(
            "plugins/game/plugin.yaml",
            &format!("{PLUGIN}exports: {{ {} }}", exports.join(", ")),
        )
        .file(&format!("plugins/game/{export}/all.yaml"), yaml)
        .manifest("")
    }

    /// Declares occasions, given as the inside of a YAML flow mapping.
    pub fn occasions(self, declared: &str) -> Self {
        self.plugin("occasions", &format!("occasions: {{ {declared} }}"))
    }

    /// A scene whose frontmatter has `keys`, parted by `;`. Its body starts on line 7.
    pub fn scene(self, id: &str, keys: &str, body: &str) -> Self {
        let front = format!("{{ kind: scene, id: {id}, {} }}", keys.replace(';', ","));
        self.file(
            &format!("{id}.lute"),
            &format!("---\n{front}\n---\n\n## Scene\n\n{body}\n"),
        )
    }

    /// A scene that says its id.
    pub fn line(self, id: &str, keys: &str) -> Self {
        self.scene(id, keys, &format!("@narrator: {id}"))
    }

    /// A `quest` or `lore` document.
    pub fn document(self, kind: &str, body: &str) -> Self {
        self.file(
            &format!("{kind}.lute"),
            &format!("---\nkind: {kind}\nid: {kind}\n---\n{body}\n"),
        )
    }

    pub fn bindings(self, yaml: &str) -> Self {
        self.file("player.bindings.yaml", yaml)
    }

    pub fn file(self, name: &str, text: &str) -> Self {
        self.home.write(&format!("tale/{name}"), text);
        self
    }
}

//! Writes the files of a generated Lute project.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

const MANIFEST: &str = "\
defaultProfile: core
profiles:
  core:
    plugins: {}
defaults:
  uses: [world.schema.yaml]
";

/// A project folder being filled.
pub struct Project(PathBuf);

impl Project {
    /// Empties `folder`, then writes the manifest, with `more` keys, and the schema.
    pub fn create(folder: &Path, more: &str, schema: &str) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        let project = Self(folder.to_owned());
        project.file("lute.project.yaml", &format!("{MANIFEST}{more}"))?;
        project.file("world.schema.yaml", schema)?;
        Ok(project)
    }

    /// Writes `<id>.lute`, with `keys` added to its frontmatter.
    pub fn document(&self, id: &str, kind: &str, keys: &str, body: &str) -> Result<()> {
        let text = format!("---\nkind: {kind}\nid: {id}\n{keys}---\n{body}");
        self.file(&format!("{id}.lute"), &text)
    }

    pub fn file(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.0.join(name), text)?)
    }
}

/// A sentence of about sixty characters, always the same for one `number`.
pub fn prose(number: usize) -> String {
    const WORDS: &str = "river lantern and quiet of market a stone letter under morning \
        window bread to harbour slowly";
    let mut random = fastrand::Rng::with_seed(number as u64);
    let words: Vec<_> = WORDS.split(' ').collect();
    let picked: Vec<_> = (0..9).filter_map(|_| random.choice(&words).copied()).collect();
    format!("The {}.", picked.join(" "))
}

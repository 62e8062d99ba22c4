//! Writes the files of a generated Lute project.

use std::fs;
use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};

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
    /// Writes the manifest, with `more` keys, and the schema.
    pub fn create(folder: &Path, more: &str, schema: &str) -> Result<Self> {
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

    /// Binds `place0` and so on to 16:9 pictures of about that many pixels.
    pub fn backgrounds(&self, count: usize, pixels: usize) -> Result<()> {
        let height = (pixels * 9 / 16).isqrt() as u32;
        fs::create_dir(self.0.join("assets"))?;
        let mut bindings = String::from("backgrounds:\n");
        for place in 0..count {
            let mut random = fastrand::Rng::with_seed(place as u64);
            let pixel = |x, y| {
                Rgb([
                    red_of(place),
                    (x * 100 / height) as u8 + random.u8(..8),
                    (y * 200 / height) as u8,
                ])
            };
            RgbImage::from_fn(height * 16 / 9, height, pixel)
                .save(self.0.join(format!("assets/{place}.png")))?;
            bindings += &format!("  place{place}: {{ image: {place}.png }}\n");
        }
        self.file("player.bindings.yaml", &bindings)
    }

    fn file(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.0.join(name), text)?)
    }
}

/// How red a place's picture is all over, by which it is told on the screen.
pub fn red_of(place: usize) -> u8 {
    (30 + place * 20) as u8
}

/// A sentence of about sixty characters, always the same for one `number`.
pub fn prose(number: usize) -> String {
    const WORDS: &str = "river lantern and quiet of market a stone letter under morning \
        window bread to harbour slowly";
    let mut random = fastrand::Rng::with_seed(number as u64);
    let words: Vec<_> = WORDS.split(' ').collect();
    let picked: Vec<_> = (0..9)
        .filter_map(|_| random.choice(&words).copied())
        .collect();
    format!("The {}.", picked.join(" "))
}

//! `lute.project.yaml`.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{FileId, Files};
use super::limits::check_id;
use super::problem::{At, Place, Result, Unplaced, unknown};
use super::yaml;
use crate::bundle::{Literal, Map, Text};

/// The file that marks a folder as a project.
pub const PROJECT_FILE: &str = "lute.project.yaml";

/// The frontmatter keys that `defaults:` may give every document.
const DEFAULT_KEYS: &[&str] = &[
    "kind",
    "character",
    "season",
    "episode",
    "pov",
    "monoSpeakers",
    "luteVersion",
    "contentLang",
    "uses",
    "extends",
    "components",
    "extra",
    "questTier",
];

/// A project's settings. Those that only `lute check` reads are accepted and not kept.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Manifest {
    pub plugins_dir: Option<Text>,
    pub default_profile: Option<Text>,
    pub profiles: Map<Option<Profile>>,
    pub identity: Identity,
    pub defaults: Map<Literal>,
    pub chapters: Vec<Chain>,
    #[serde(rename = "catalogDir")]
    _catalog_dir: IgnoredAny,
    #[serde(rename = "permissions")]
    _permissions: IgnoredAny,
    #[serde(rename = "diagnostics")]
    _diagnostics: IgnoredAny,
    #[serde(rename = "constraints")]
    _constraints: IgnoredAny,
}

impl Manifest {
    /// Reads the manifest in `root`. A folder with none has the default settings.
    pub fn read(root: &Path, files: &mut Files) -> Result<(Self, FileId)> {
        let path = root.join(PROJECT_FILE);
        let file = if path.exists() {
            files.read(&path)?
        } else {
            files.list(&path)
        };
        let manifest: Self = yaml::parse(file, files.text(file))?;
        match manifest
            .defaults
            .keys()
            .find(|key| !DEFAULT_KEYS.contains(&key.as_str()))
        {
            Some(key) => {
                Err(unknown("key of `defaults:`", key, DEFAULT_KEYS)).near(At::start(file), key)
            }
            None => Ok((manifest, file)),
        }
    }
}

/// A set of active plugins, each with its options or `true`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Profile {
    pub extends: Option<Text>,
    pub plugins: Map<Literal>,
    #[serde(rename = "permissions")]
    _permissions: IgnoredAny,
    #[serde(rename = "lint")]
    _lint: IgnoredAny,
}

/// Scenes that answer one occasion, in playing order.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chain {
    pub on: Text,
    pub scenes: Vec<Text>,
}

/// How lines are named, and what was renamed.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Identity {
    pub line_id: Template,
    pub voice_key: Template,
    pub renames: IndexMap<Text, Text>,
    #[serde(rename = "requireStable")]
    _require_stable: IgnoredAny,
}

impl Default for Identity {
    fn default() -> Self {
        let joined_by = |joint: &str| {
            Template(vec![
                Part::Prefix,
                Part::Fixed(".".into()),
                Part::Speaker,
                Part::Fixed(joint.into()),
                Part::Code,
            ])
        };
        Self {
            line_id: joined_by("_"),
            voice_key: joined_by("-"),
            renames: IndexMap::new(),
            _require_stable: IgnoredAny,
        }
    }
}

/// The shape of an id, such as `{prefix}.{speaker}_{code}`.
#[derive(Deserialize)]
#[serde(try_from = "Text")]
pub struct Template(Vec<Part>);

enum Part {
    Fixed(Text),
    Prefix,
    Speaker,
    Code,
}

impl Template {
    pub fn fill(&self, prefix: &str, speaker: &str, code: &str) -> Text {
        let parts = self.0.iter().map(|part| match part {
            Part::Fixed(text) => text,
            Part::Prefix => prefix,
            Part::Speaker => speaker,
            Part::Code => code,
        });
        let mut id = Text::with_capacity(parts.clone().map(str::len).sum());
        id.extend(parts);
        id
    }
}

impl TryFrom<Text> for Template {
    type Error = String;

    fn try_from(text: Text) -> Unplaced<Self> {
        check_id(&text)?;
        let mut pieces = text.split('{');
        let mut parts = vec![Part::Fixed(pieces.next().unwrap_or_default().into())];
        for piece in pieces {
            let (token, fixed) = piece
                .split_once('}')
                .ok_or("a `{` in an identity template is not closed")?;
            parts.push(match token {
                "prefix" => Part::Prefix,
                "speaker" => Part::Speaker,
                "code" => Part::Code,
                _ => {
                    return Err(unknown(
                        "identity token",
                        token,
                        ["prefix", "speaker", "code"],
                    ));
                }
            });
            parts.push(Part::Fixed(fixed.into()));
        }
        Ok(Self(parts))
    }
}

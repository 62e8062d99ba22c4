//! A document's frontmatter, with the project's defaults and chapters behind it.

use std::path::Path;

use compact_str::format_compact;

use super::Document;
use super::beat::BEAT_KEYS;
use crate::bundle::{DocumentKind, Literal, Map, Meta, Select, Text, from_name};
use crate::source::header::DECLARATION_KEYS;
use crate::source::limits::check_id;
use crate::source::manifest::Manifest;
use crate::source::plugin::Capabilities;
use crate::source::problem::{At, Place, Result, unknown};
use crate::source::syntax::{Attr, Node, Value, is_name_char};
use crate::source::yaml::text_of;

/// The keys of every kind of document, beside its declarations.
const COMMON_KEYS: [&str; 15] = [
    "kind",
    "id",
    "title",
    "luteVersion",
    "contentLang",
    "profile",
    "plugins",
    "uses",
    "extends",
    "components",
    "codesLocked",
    "mode",
    "extra",
    "pov",
    "monoSpeakers",
];
const SCENE_KEYS: [&str; 5] = ["character", "season", "episode", "episodeId", "after"];

/// Each scene that `chapters:` lists, with its place in its chain.
pub struct Chapters<'a>(Map<Chapter<'a>>);

struct Chapter<'a> {
    on: &'a Text,
    priority: usize,
    previous: Option<&'a Text>,
}

impl<'a> Chapters<'a> {
    pub fn new(manifest: &'a Manifest, file: At) -> Result<Self> {
        let mut chapters = Map::new();
        for chain in &manifest.chapters {
            let previous = std::iter::once(None).chain(chain.scenes.iter().map(Some));
            for ((scene, previous), left) in chain
                .scenes
                .iter()
                .zip(previous)
                .zip((1..=chain.scenes.len()).rev())
            {
                if chapters
                    .insert(
                        scene.clone(),
                        Chapter {
                            on: &chain.on,
                            priority: left * 10,
                            previous,
                        },
                    )
                    .is_some()
                {
                    return Err(format!("`chapters:` lists `{scene}` twice")).near(file, scene);
                }
            }
        }
        Ok(Self(chapters))
    }
}

impl Document<'_> {
    fn key(&self, key: &str) -> Option<&Literal> {
        self.header
            .keys
            .get(key)
            .filter(|value| **value != Literal::Null)
    }

    fn key_or_default(&self, key: &str) -> Option<&Literal> {
        self.key(key).or_else(|| self.manifest.defaults.get(key))
    }

    /// The kind that is written, or else the one that the body shows.
    pub(super) fn kind(&self, body: &[Node<'_>]) -> Result<DocumentKind> {
        let Some(kind) = self.key_or_default("kind").map(text_of) else {
            return Ok(match body.first().and_then(Node::tag) {
                Some("quest") => DocumentKind::Quest,
                Some("entry" | "beat") => DocumentKind::Lore,
                _ => DocumentKind::Scene,
            });
        };
        from_name(&kind)
            .ok_or_else(|| unknown("kind", &kind, ["scene", "quest", "lore"]))
            .near(self.start(), &kind)
    }

    pub(super) fn meta(&self, kind: DocumentKind, plugins: &Capabilities) -> Result<Meta> {
        let own: &[&[&str]] = match kind {
            DocumentKind::Scene => &[&SCENE_KEYS, &BEAT_KEYS],
            DocumentKind::Lore => &[&["series"]],
            DocumentKind::Quest => &[],
        };
        let known = || {
            own.iter()
                .copied()
                .flatten()
                .chain(&COMMON_KEYS)
                .chain(DECLARATION_KEYS)
                .copied()
        };
        let text = |key: &str| self.key(key).map(text_of);
        let mut meta = Meta {
            id: text("id"),
            title: text("title"),
            series: text("series"),
            ..Meta::default()
        };
        for (key, value) in self
            .header
            .keys
            .iter()
            .filter(|(key, _)| known().all(|known| known != *key))
        {
            if !plugins.frontmatter.contains(key) {
                let all = known().chain(plugins.frontmatter.iter().map(Text::as_str));
                return Err(unknown("frontmatter key", key, all)).near(self.start(), key);
            }
            meta.plugin.insert(key.clone(), value.clone());
        }
        match self.key_or_default("extra") {
            Some(Literal::Map(extra)) => meta.extra = extra.clone(),
            Some(_) => return Err("`extra:` holds keys with values").near(self.start(), "extra"),
            None => {}
        }
        if kind == DocumentKind::Scene {
            self.identify_scene(&mut meta)?;
        } else {
            meta.content_lang = self.key_or_default("contentLang").map(text_of);
        }
        check_id(meta.id.as_deref().unwrap_or_default()).near(self.start(), "id")?;
        Ok(meta)
    }

    /// A scene's id is its `id`, else `{character}.{episodeId}`, else its file's name.
    fn identify_scene(&self, meta: &mut Meta) -> Result<()> {
        let key = |key: &str| {
            if meta.id.is_some() {
                self.key(key)
            } else {
                self.key_or_default(key)
            }
        };
        let number = |name: &str| {
            key(name)
                .map(|value| {
                    text_of(value)
                        .parse::<i64>()
                        .map_err(|_| format!("`{name}` is a whole number"))
                })
                .transpose()
                .near(self.start(), name)
        };
        let (character, season, episode) = (
            key("character").map(text_of),
            number("season")?,
            number("episode")?,
        );
        let numbered = season
            .zip(episode)
            .filter(|_| meta.id.is_none())
            .map(|(season, episode)| format_compact!("s{season:02}ep{episode:02}"));
        let episode_id = key("episodeId").map(text_of).or(numbered);
        let derived = character
            .as_ref()
            .zip(episode_id.as_ref())
            .map(|(character, episode)| format_compact!("{character}.{episode}"));
        *meta = Meta {
            character,
            season,
            episode,
            episode_id,
            ..std::mem::take(meta)
        };
        meta.id = Some(meta.id.take().or(derived).unwrap_or_else(|| self.name()));
        Ok(())
    }

    /// The file's name as an id.
    pub(super) fn name(&self) -> Text {
        let stem = Path::new(self.path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        stem.chars()
            .map(|c| if is_name_char(c) { c } else { '-' })
            .collect()
    }

    /// A scene's beat keys as attributes, so that they are read as a `<beat>`'s are.
    pub(super) fn beat_attrs(&self, id: &str, plugins: &Capabilities) -> Vec<Attr<'static>> {
        let chapter = self.chapters.0.get(id);
        let from_chapter = |key: &str| {
            let Chapter {
                on,
                priority,
                previous,
            } = chapter?;
            let plays_all = plugins
                .occasions
                .get(*on)
                .is_some_and(|occasion| occasion.select == Select::Sequence);
            match key {
                "on" => Some(on.to_string()),
                "priority" => Some(priority.to_string()),
                "after" => previous
                    .filter(|_| !plays_all)
                    .map(|scene| format!("visited(\"{scene}\")")),
                _ => None,
            }
        };
        let attr = |name: &'static str| {
            let (value, at) = match self.key(name) {
                Some(value) => (value.to_string(), self.place_of(name)),
                None => (from_chapter(name)?, self.start()),
            };
            Some(Attr {
                name,
                value: Value::Text(value.into()),
                at,
            })
        };
        BEAT_KEYS
            .into_iter()
            .chain(["after"])
            .filter_map(attr)
            .collect()
    }

    fn place_of(&self, key: &str) -> At {
        let declares = |line: &str| {
            line.strip_prefix(key)
                .is_some_and(|rest| rest.starts_with(':'))
        };
        let mut front = self
            .text
            .lines()
            .skip(1)
            .take_while(|line| !line.starts_with("---"));
        At {
            line: front.position(declares).map_or(1, |index| index as u32 + 2),
            ..self.start()
        }
    }
}

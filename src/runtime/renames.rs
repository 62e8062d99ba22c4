//! The project's ledger of renamed identities, for reading what older saves call things.

use compact_str::format_compact;
use rustc_hash::FxHashMap;

use super::program::Program;
use crate::bundle::Text;

/// The new name of each old one, by kind and old name.
#[derive(Default)]
pub struct Renames<'a>(FxHashMap<(&'a str, &'a str), &'a str>);

impl<'a> Renames<'a> {
    pub fn of(program: &'a Program) -> Self {
        let ledger = program.bundle.index.identity_renames.iter();
        Self(
            ledger
                .filter_map(|rename| {
                    Some((rename.from.split_once(':')?, rename.to.split_once(':')?.1))
                })
                .collect(),
        )
    }

    fn find(&self, kinds: &[&str], name: &str) -> Option<Text> {
        kinds
            .iter()
            .find_map(|kind| self.0.get(&(*kind, name)).map(|&renamed| renamed.into()))
    }

    pub fn named(&self, kind: &str, name: &str) -> Text {
        self.find(&[kind], name).unwrap_or_else(|| name.into())
    }

    pub fn quest(&self, name: &str) -> Text {
        self.named("quest", name)
    }

    /// A scene, a bundle beat or an entry.
    pub fn unit(&self, name: &str) -> Text {
        self.find(&["scene", "beat", "entry"], name)
            .unwrap_or_else(|| name.into())
    }

    /// An objective, written `quest.objective`.
    pub fn objective(&self, name: &str) -> Text {
        let with_quest = || {
            name.split_once('.')
                .map(|(quest, objective)| format_compact!("{}.{objective}", self.quest(quest)))
        };
        self.find(&["objective"], name)
            .or_else(with_quest)
            .unwrap_or_else(|| name.into())
    }

    /// A state path, which follows the quest, objective or entry that it belongs to.
    pub fn path(&self, name: &str) -> Text {
        if self.0.is_empty() {
            return name.into();
        }
        self.find(&["state"], name).unwrap_or_else(|| {
            match name.split('.').collect::<Vec<_>>().as_slice() {
                ["prev", rest @ ..] if rest.first() != Some(&"prev") => {
                    format_compact!("prev.{}", self.path(&rest.join(".")))
                }
                ["quest", quest, "objectives", objective, flag] => {
                    format_compact!(
                        "quest.{}.{flag}",
                        self.objective(&format!("{quest}.{objective}")).replacen(
                            '.',
                            ".objectives.",
                            1
                        )
                    )
                }
                ["quest", quest, rest @ ..] => {
                    format_compact!("quest.{}.{}", self.quest(quest), rest.join("."))
                }
                ["entry", entry, flag] => format_compact!("entry.{}.{flag}", self.unit(entry)),
                _ => name.into(),
            }
        })
    }
}

//! The kinds of call that a story makes, which are what programs are named for.

use std::collections::BTreeSet;
use std::fmt;

use crate::runtime::Runtime;

/// Whether a call waits for an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Bridge,
    Plugin,
}

impl Role {
    /// The option that names a program for such calls.
    pub fn option(self) -> &'static str {
        match self {
            Self::Bridge => "--bridge",
            Self::Plugin => "--plugin",
        }
    }

    /// The roles whose programs take such a call, in order. A bridge whose result
    /// the story never reads is a plugin record, and is still its program's to run.
    pub(super) fn served_by(self) -> &'static [Self] {
        match self {
            Self::Bridge => &[Self::Bridge],
            Self::Plugin => &[Self::Plugin, Self::Bridge],
        }
    }

    /// What becomes of such a call without a program.
    pub fn by_default(self) -> &'static str {
        match self {
            Self::Bridge => "is put to the reader as a form",
            Self::Plugin => "is shown as a caption if it has text",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Bridge => "bridge",
            Self::Plugin => "plugin record",
        })
    }
}

/// A plugin's directive, as a story calls it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call<'a> {
    pub role: Role,
    pub plugin: Option<&'a str>,
    pub tag: &'a str,
}

impl<'a> Call<'a> {
    /// Each directive that a story calls, bridges first.
    pub fn all_in(story: &'a Runtime) -> BTreeSet<Self> {
        let calls = story.plugin_calls().map(|call| {
            let role = if call.results().next().is_some() {
                Role::Bridge
            } else {
                Role::Plugin
            };
            Self {
                role,
                plugin: call.plugin.as_deref(),
                tag: &call.tag,
            }
        });
        calls.collect()
    }

    /// The names that a program for this call may be given under, the more exact first.
    pub(super) fn keys(self) -> impl Iterator<Item = String> {
        let owned = self.plugin.map(|plugin| format!("{plugin}/{}", self.tag));
        owned.into_iter().chain([self.tag.to_owned()])
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "the {} `{}`",
            self.role,
            self.keys().next().unwrap_or_default()
        )
    }
}

//! The story that a command line names: finding its files and loading them.

mod demo;
mod load;
mod location;

use std::path::{Path, PathBuf};

use super::Outcome;
pub use load::Story;
pub use location::{Form, Location};

/// The arguments that name a story, shared by every command.
#[derive(Clone, clap::Args)]
pub struct StoryArgs {
    /// A project folder, a compiled bundle folder or one .lute file [default: .]
    #[arg(value_name = "STORY")]
    story: Option<PathBuf>,
    /// Use the demo story that is built in
    #[arg(long, conflicts_with = "story")]
    demo: bool,
    /// The bindings to use [default: the story's player.bindings.yaml]
    #[arg(long, value_name = "FILE")]
    bindings: Option<PathBuf>,
    /// The translations to merge into source [default: the story's locales/bundle.json]
    #[arg(long, value_name = "FILE")]
    locale_bundle: Option<PathBuf>,
}

impl StoryArgs {
    /// Whether a story was named, rather than left to be the current folder.
    pub fn is_given(&self) -> bool {
        self.story.is_some() || self.demo
    }

    /// Finds the story's files without reading them.
    pub fn locate(&self) -> Outcome<Location> {
        let mut location = if self.demo {
            Location::of_demo()?
        } else {
            Location::find(self.story.as_deref().unwrap_or(Path::new(".")))?
        };
        location.bindings = self.bindings.clone().or(location.bindings);
        location.locale_bundle = self.locale_bundle.clone().or(location.locale_bundle);
        Ok(location)
    }

    /// If what was named lies inside a project, names that project instead and gives the path.
    pub fn widen_to_project(&mut self) -> Option<PathBuf> {
        let project = location::project_around(self.story.as_deref().unwrap_or(Path::new(".")))?;
        Some(self.story.replace(project).unwrap_or_else(|| ".".into()))
    }

    pub fn load(&self) -> Outcome<Story> {
        self.locate()?.load()
    }
}

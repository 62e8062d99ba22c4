//! Reads a located story: its bundle, from source or compiled, and its bindings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Form, Location};
use crate::author::script::Subject;
use crate::bundle::Bundle;
use crate::cli::{Failure, Outcome};
use crate::intake::{file_inside, read_text};
use crate::player::bindings::Bindings;
use crate::runtime::Runtime;
use crate::source::{self, SourceMap};

const BINDINGS_LIMIT: u64 = 16 << 20;

/// A story that is ready to run.
pub struct Story {
    pub location: Location,
    pub runtime: Arc<Runtime>,
    /// Where each command was written. A compiled bundle has none.
    pub map: Option<SourceMap>,
    pub bindings: Bindings,
    /// The folder that bound files are in.
    pub assets: PathBuf,
    /// What is wrong with the story but does not stop it.
    pub warnings: Vec<String>,
}

impl Story {
    /// The story as play scripts and scenario tests see it.
    pub fn subject(&self) -> Subject<'_> {
        Subject::new(&self.runtime, self.map.as_ref(), &self.location.root)
    }
}

impl Location {
    /// The story's bundle, and its source map if it came from source.
    fn bundle(&self) -> Outcome<(Bundle, Option<SourceMap>)> {
        if self.form != Form::Compiled {
            let project = source::load(
                &self.path,
                &source::Options {
                    locale_bundle: self.locale_bundle.clone(),
                },
            )?;
            return Ok((project.bundle, Some(project.map)));
        }
        if self.locale_bundle.is_some() {
            return Err(Failure::input(
                "--locale-bundle is for source; a compiled bundle has its translations in it",
            ));
        }
        Ok((Bundle::read(&self.root)?, None))
    }

    /// The story linked, without its bindings.
    pub fn link(&self) -> Outcome<(Runtime, Option<SourceMap>)> {
        let (bundle, map) = self.bundle()?;
        let runtime = Runtime::load(bundle).map_err(|error| {
            let in_source = map
                .as_ref()
                .zip(error.fault.as_ref())
                .and_then(|(map, (part, problem))| map.blame(part, problem));
            in_source.map_or_else(|| error.into(), Failure::from)
        })?;
        Ok((runtime, map))
    }

    pub fn load(&self) -> Outcome<Story> {
        let (runtime, map) = self.link()?;
        let runtime = Arc::new(runtime);
        let bindings = self
            .bindings
            .as_deref()
            .map(read_bindings)
            .transpose()?
            .unwrap_or_default();
        let mut warnings = Vec::new();
        // `assetsBase` is a URL on the web, where a leading slash is the site's root.
        let base = bindings.assets_base().trim_start_matches('/');
        let assets = file_inside(self.bindings_folder(), base).unwrap_or_else(|error| {
            warnings.push(format!("assetsBase is ignored: {error}"));
            self.bindings_folder().to_owned()
        });
        Ok(Story {
            location: self.clone(),
            runtime,
            map,
            bindings,
            assets,
            warnings,
        })
    }
}

fn read_bindings(file: &Path) -> Outcome<Bindings> {
    Bindings::parse(&read_text(file, BINDINGS_LIMIT)?)
        .map_err(|error| Failure::in_yaml(file, &error))
}

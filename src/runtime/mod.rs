//! Lute's event contract: a story as a pure function from a state and an input to the next state.
//!
//! [`Runtime::load`] links a bundle once (`program`). A [`State`] holds the `world`, which
//! the `machine` changes as it works through an input. Nothing here reads a file, a clock or
//! a random number.

mod contract;
mod host;
mod machine;
mod program;
mod query;
mod renames;
mod restore;
mod save;
mod seed;
mod selection;
mod stage;
mod state;
mod step;
mod wire;
mod world;

use std::sync::OnceLock;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

pub use contract::*;
pub use program::LoadError;
pub use stage::*;
pub use state::State;

use self::program::Program;
use self::world::World;
use crate::bundle::{Bundle, Command, CommandKind, IR_VERSION};

/// A story, linked and ready to play. Any number of states, on any threads, can share it.
pub struct Runtime {
    program: Program,
    /// The world before any seed.
    initial: World,
    fingerprint: OnceLock<String>,
}

impl Runtime {
    /// Links a bundle, refusing one that could not run or might never stop.
    pub fn load(bundle: Bundle) -> Result<Self, LoadError> {
        let program = Program::link(bundle)?;
        Ok(Self {
            initial: World::new(&program),
            program,
            fingerprint: OnceLock::new(),
        })
    }

    /// The bundle it was loaded from.
    pub fn bundle(&self) -> &Bundle {
        &self.program.bundle
    }

    /// A hash of the whole bundle, which ties a snapshot to one version of one story.
    /// It is worked out on first use.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let artifacts: Vec<_> = self.bundle().artifacts.par_iter().map(hash).collect();
            format!(
                "{IR_VERSION}:{}:{}",
                hash(&self.bundle().index),
                hash(&artifacts)
            )
        })
    }

    /// The command at an address.
    pub fn command(&self, site: Site) -> Option<&Command> {
        self.program.command(site)
    }

    /// The line that a record says, if it is one.
    pub fn spoken<'a>(&'a self, record: &'a Record) -> Option<Spoken<'a>> {
        let RecordKind::Line(rendered) = &record.kind else {
            return None;
        };
        let CommandKind::Line(line) = &self.command(record.site)?.kind else {
            return None;
        };
        let details = line.details();
        Some(match rendered.as_deref() {
            Some(Rendered {
                text,
                segments,
                texts,
                locale_segments,
                unresolved,
            }) => Spoken {
                line,
                text,
                segments,
                texts,
                locale_segments,
                unresolved: *unresolved,
            },
            None => Spoken {
                line,
                text: &line.text,
                segments: &details.segments,
                texts: &details.texts,
                locale_segments: &details.locale_segments,
                unresolved: false,
            },
        })
    }
}

/// The SHA-256 of a value's JSON, in hexadecimal.
fn hash(value: &impl serde::Serialize) -> String {
    let digest = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    itertools::join(digest.iter().map(|byte| format!("{byte:02x}")), "")
}

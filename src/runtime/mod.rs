//! Lute's event contract: a story as a pure function from a state and an input to the next state.
//!
//! [`Runtime::load`] links a bundle once. [`Runtime::begin`] gives the first [`State`], and
//! [`Runtime::step`] runs one [`Input`] until the story must wait again. Nothing here reads a
//! file, a clock or a random number.
//!
//! ```
//! use lute_tui::runtime::{Await, Input, Runtime, Seed};
//! use lute_tui::source;
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("door.lute");
//! std::fs::write(&file, r#"---
//! kind: scene
//! id: door
//! on: knock
//! ---
//! ### The door
//! <branch id="answer">
//!   <choice id="open" text="Open it">
//!     @narrator: Nobody is there.
//!   </choice>
//! </branch>
//! "#)?;
//! let runtime = Runtime::load(source::load(&file, &Default::default())?.bundle)?;
//! let (mut state, _) = runtime.begin(&Seed::default())?;
//!
//! let output = runtime.step(&mut state, &Input::raise("knock", None))?;
//! let Await::Choice { request, menu } = output.waiting else { panic!("no menu") };
//! assert_eq!(menu.options[0].text, "Open it");
//!
//! // A snapshot goes on from the very same place.
//! let mut state = runtime.restore(&runtime.snapshot(&state))?;
//! let output = runtime.step(&mut state, &Input::Choose { request, option: "open".into() })?;
//! let said = output.records().find_map(|record| runtime.spoken(record));
//! assert_eq!(said.map(|line| line.text), Some("Nobody is there."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | module | job |
//! |---|---|
//! | `contract`, `wire` | the data that crosses the edge, and its JSON |
//! | `program` | the bundle with every name resolved to an index |
//! | `world` | everything that play changes, and expressions over it |
//! | `host`, `step` | check an input, and lay it out as tasks |
//! | `machine` | runs the tasks |
//! | `query`, `snapshot` | read a state; save and restore it |

mod contract;
mod host;
mod machine;
mod program;
mod query;
mod renames;
mod snapshot;
mod stage;
mod state;
mod step;
mod wire;
mod world;

use std::sync::OnceLock;

pub use contract::*;
pub use program::LoadError;
pub use stage::*;
pub use state::{Observation, State};

use self::program::Program;
use self::world::World;
use crate::bundle::{Bundle, Command, CommandKind, PluginCall};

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

    /// The command at an address.
    pub fn command(&self, site: Site) -> Option<&Command> {
        self.program.command(site)
    }

    /// Links now what is otherwise linked on entry, where threads would wait for each other.
    pub(crate) fn link_every_document(&self) {
        self.program.keep_all_code();
    }

    /// Whether an expression or a marker of the story reads a state path.
    pub(crate) fn reads_path(&self, path: &str) -> bool {
        self.program.reads_path(path)
    }

    /// Whether an expression or a rule of the story reads a relation.
    pub(crate) fn reads_relation(&self, name: &str) -> bool {
        self.program.reads_relation(name)
    }

    /// Every call of a plugin's directive, in order.
    pub(crate) fn plugin_calls(&self) -> impl Iterator<Item = &PluginCall> {
        self.program.plugin_calls()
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

//! Lute's play scripts (`*.play.yaml`): reading, playing, judging and writing them.
//!
//! Scenario tests share the answers, the walk and the expectations.

pub(super) mod answers;
pub(super) mod expect;
pub(super) mod format;
mod needle;
mod plan;
mod play;
pub(super) mod problem;
mod recording;
mod selection;
pub(super) mod step;
pub(super) mod subject;
mod transcript;
pub(super) mod walk;
mod world;
mod writer;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use answers::Given;
use expect::{END_KEYS, Expect, WORLD_KEYS};
use format::ScriptKeys;
use plan::{Planner, Steps};
use play::Play;
pub use problem::ScriptError;
use problem::YamlFile;
pub use recording::Recording;
pub use subject::Subject;
use walk::End;
pub use writer::{Claim, write_script};

use crate::player::RuntimeSession;
use crate::runtime::{Runtime, Seed};

/// A play script whose every name the story has.
pub struct PlayScript {
    file: Rc<YamlFile>,
    seed: Seed,
    given: Given,
    steps: Steps,
    expect: Expect,
}

impl PlayScript {
    /// Reads a script and the files that it includes.
    pub fn read(path: &Path, subject: &Subject) -> Result<Self, ScriptError> {
        let file = Rc::new(YamlFile::read(path)?);
        let keys: ScriptKeys = file.parse()?;
        if keys.steps.is_empty() {
            return Err(file.error("`steps` is empty"));
        }
        let refuse = |why| file.error(why);
        let seed = subject.resolve_seed(keys.seed()).map_err(refuse)?;
        let given = Given {
            choose: keys.choose.unwrap_or_default(),
            bridges: keys.bridges.unwrap_or_default(),
            timeout: false,
        };
        subject.check_bridges(&given.bridges).map_err(refuse)?;
        let mut expect = keys.expect.unwrap_or_default();
        expect
            .resolve(subject, "at the top level", &[END_KEYS, WORLD_KEYS])
            .map_err(refuse)?;
        let steps = Planner::new(subject, &file).plan(&file, keys.steps)?;
        Ok(Self {
            file,
            seed,
            given,
            steps,
            expect,
        })
    }

    /// Whether it expects anything, and so is a test.
    pub fn has_expectations(&self) -> bool {
        self.expect.keys().next().is_some() || self.steps.has_expectations
    }

    /// Plays it, and gives a line for each expectation that it missed.
    pub fn run(&self, subject: &Subject) -> Result<Vec<String>, ScriptError> {
        Ok(Play::through(self, subject, None)?.misses())
    }

    /// Plays it without judging it, and gives the playthrough to go on from. That may be at a question.
    pub fn session(
        &self,
        subject: &Subject,
        runtime: Arc<Runtime>,
    ) -> Result<RuntimeSession, ScriptError> {
        let mut inputs = Vec::new();
        let play = Play::through(self, subject, Some(&mut inputs))?;
        if let Some(stop) = play.stop.filter(|stop| stop.end == End::Error) {
            return Err(ScriptError(stop.message));
        }
        RuntimeSession::after(runtime, self.seed.clone(), inputs)
            .map_err(|rejected| self.file.error(rejected))
    }
}

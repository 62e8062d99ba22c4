//! Lays a script's steps out in the order they play, with each `include` spliced in.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::Subject;
use super::format::{StepKeys, StepsKeys};
use super::problem::{ScriptError, YamlFile};
use super::step::{Action, Step};

/// How many steps a script may play, with every `include` and `repeat` counted out.
pub const MAX_STEPS: usize = 1_000_000;
/// How deeply includes may nest.
pub const MAX_INCLUDE_DEPTH: usize = 32;

/// A step, and where it was written.
pub struct Written {
    pub step: Step,
    file: Rc<YamlFile>,
    index: usize,
}

impl Written {
    /// Its `file:line`.
    pub fn place(&self) -> String {
        self.file.place_of_step(self.index)
    }
}

/// One move of a script.
#[derive(Clone)]
pub enum Move {
    /// Plays a step; `round` counts its repetitions from 0.
    Play {
        written: Rc<Written>,
        round: usize,
    },
    /// Starts one repetition of an include.
    Enter(Rc<Written>),
    Leave,
}

/// Reads included files, each of them once.
pub struct Planner<'a> {
    subject: &'a Subject<'a>,
    /// An included file lies under one of these: the story's folder or the script's.
    folders: Vec<PathBuf>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    planned: FxHashMap<PathBuf, Rc<[Move]>>,
}

impl<'a> Planner<'a> {
    pub fn new(subject: &'a Subject<'a>, script: &YamlFile) -> Self {
        let real = |path: &Path| path.canonicalize().ok();
        Self {
            subject,
            folders: [subject.root, script.folder()]
                .into_iter()
                .filter_map(real)
                .collect(),
            open: real(&script.path).into_iter().collect(),
            planned: FxHashMap::default(),
        }
    }

    /// The moves of a file's steps.
    pub fn plan(
        &mut self,
        file: &Rc<YamlFile>,
        steps: Vec<StepKeys>,
    ) -> Result<Vec<Move>, ScriptError> {
        let mut moves = Vec::new();
        for (index, keys) in steps.into_iter().enumerate() {
            let here = |why: String| ScriptError(format!("{}: {why}", file.place_of_step(index)));
            let step = Step::resolve(keys, self.subject).map_err(here)?;
            let included = match &step.action {
                Action::Include(name) => Some(
                    self.include(file, name)
                        .map_err(|error| here(format!("`include`: {error}")))?,
                ),
                _ => None,
            };
            let size = included.as_ref().map_or(1, |moves| moves.len() + 2);
            if size.saturating_mul(step.repeat) > MAX_STEPS - moves.len() {
                return Err(here(format!("the script has more than {MAX_STEPS} steps")));
            }
            let written = Rc::new(Written {
                step,
                file: Rc::clone(file),
                index,
            });
            for round in 0..written.step.repeat {
                let written = Rc::clone(&written);
                match &included {
                    None => moves.push(Move::Play { written, round }),
                    Some(inner) => moves.extend(
                        [Move::Enter(written)]
                            .iter()
                            .chain(&**inner)
                            .chain(&[Move::Leave])
                            .cloned(),
                    ),
                }
            }
        }
        Ok(moves)
    }

    fn include(&mut self, from: &YamlFile, name: &str) -> Result<Rc<[Move]>, ScriptError> {
        let path = from.folder().join(name);
        let refuse =
            |why: &dyn std::fmt::Display| ScriptError(format!("{}: {why}", path.display()));
        let real = path
            .canonicalize()
            .map_err(|error| refuse(&crate::intake::FileProblem::from(error)))?;
        if !self.folders.iter().any(|folder| real.starts_with(folder)) {
            return Err(refuse(&"lies outside the story's folder and the script's"));
        }
        if self.open.contains(&real) {
            return Err(refuse(&"is already being included, which makes a cycle"));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(refuse(&format_args!(
                "includes nest more than {MAX_INCLUDE_DEPTH} deep"
            )));
        }
        if let Some(moves) = self.planned.get(&real) {
            return Ok(Rc::clone(moves));
        }
        let file = Rc::new(YamlFile::read(&path)?);
        let steps = match file.parse::<Vec<IgnoredAny>>() {
            Ok(_) => file.parse()?,
            Err(_) => file.parse::<StepsKeys>()?.steps,
        };
        self.open.push(real.clone());
        let moves: Rc<[Move]> = self.plan(&file, steps)?.into();
        self.open.pop();
        self.planned.insert(real, Rc::clone(&moves));
        Ok(moves)
    }
}

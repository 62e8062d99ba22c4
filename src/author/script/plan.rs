//! Resolves a script's steps, and reads the files that they include.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use super::Subject;
use super::format::{StepKeys, StepsKeys};
use super::problem::{ScriptError, YamlFile};
use super::step::{Action, Step};
use crate::intake::FileProblem;

/// How many steps a script may play, with every `include` and `repeat` counted out.
const MAX_STEPS: usize = 1_000_000;
/// How deeply includes may nest.
const MAX_INCLUDE_DEPTH: usize = 32;

/// The steps of one file.
#[derive(Default)]
pub struct Steps {
    pub written: Vec<Written>,
    /// How many they come to, with every `include` and `repeat` counted out.
    count: usize,
    pub has_expectations: bool,
}

/// A step, and where it was written.
pub struct Written {
    pub step: Step,
    /// What an `include` stands for.
    pub included: Option<Rc<Steps>>,
    file: Rc<YamlFile>,
    index: usize,
}

impl Written {
    /// Its `file:line`.
    pub fn place(&self) -> String {
        self.file.place_of_step(self.index)
    }
}

/// Reads included files, each of them once.
pub struct Planner<'a> {
    subject: &'a Subject<'a>,
    /// An included file lies under one of these: the story's folder or the script's.
    folders: Vec<PathBuf>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    planned: FxHashMap<PathBuf, Rc<Steps>>,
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

    /// Resolves the steps of a file.
    pub fn plan(&mut self, file: &Rc<YamlFile>, keys: Vec<StepKeys>) -> Result<Steps, ScriptError> {
        let mut steps = Steps::default();
        for (index, keys) in keys.into_iter().enumerate() {
            let here = |why: String| ScriptError(format!("{}: {why}", file.place_of_step(index)));
            let step = Step::resolve(keys, self.subject).map_err(here)?;
            let included = match &step.action {
                Action::Include(name) => Some(self.include(file, name)),
                _ => None,
            };
            let included = included
                .transpose()
                .map_err(|error| here(format!("`include`: {error}")))?;
            let size = 1 + included.as_ref().map_or(0, |inner| inner.count);
            steps.count = steps.count.saturating_add(size.saturating_mul(step.repeat));
            if steps.count > MAX_STEPS {
                return Err(here(format!("the script has more than {MAX_STEPS} steps")));
            }
            steps.has_expectations |= step.expect.is_some()
                || included
                    .as_ref()
                    .is_some_and(|inner| inner.has_expectations);
            steps.written.push(Written {
                step,
                included,
                file: Rc::clone(file),
                index,
            });
        }
        Ok(steps)
    }

    fn include(&mut self, from: &YamlFile, name: &str) -> Result<Rc<Steps>, ScriptError> {
        let path = from.folder().join(name);
        let refuse =
            |why: &dyn std::fmt::Display| ScriptError(format!("{}: {why}", path.display()));
        let real = path
            .canonicalize()
            .map_err(|error| refuse(&FileProblem::from(error)))?;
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
        if let Some(steps) = self.planned.get(&real) {
            return Ok(Rc::clone(steps));
        }
        let file = Rc::new(YamlFile::read(&path)?);
        let steps = match file.parse::<Vec<IgnoredAny>>() {
            Ok(_) => file.parse()?,
            Err(_) => file.parse::<StepsKeys>()?.steps,
        };
        self.open.push(real.clone());
        let steps = Rc::new(self.plan(&file, steps)?);
        self.open.pop();
        self.planned.insert(real, Rc::clone(&steps));
        Ok(steps)
    }
}

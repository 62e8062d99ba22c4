//! Links each document's commands to operations.

mod menu;
mod text;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::code::{Arm, MatchCode, Op, PluginCode, SetCode};
use super::compiler::Reads;
use super::paths::default_of;
use super::{Compiler, LoadError, PathId, Program, canonical, json_size, targets};
use crate::bundle::{
    Artifact, BinaryOp, Command, CommandKind, Expr, Family, Line, Match, Part, PluginCall, Set,
    SetOp, StateEntry,
};
use crate::runtime::{Site, Value};

/// What loading learns from one document's commands.
pub(super) struct Checked {
    pub code: Option<Box<[Op]>>,
    pub reads: Reads,
    pub scene_defaults: Vec<(PathId, Value)>,
    pub call_sites: Vec<Site>,
}

pub(super) struct Linker<'a> {
    program: &'a Program,
    document: usize,
    artifact: &'a Artifact,
    compiler: Compiler<'a>,
    /// The paths that each document declares its own way, sorted.
    own_paths: Vec<(PathId, &'a Arc<StateEntry>)>,
    loops: Vec<Range<usize>>,
}

impl<'a> Linker<'a> {
    pub fn new(program: &'a Program, document: usize) -> Self {
        let artifact = &program.bundle.artifacts[document];
        let own = artifact
            .state
            .under("occasion.")
            .chain(artifact.state.under("scene."));
        let mut own_paths: Vec<_> = own
            .filter_map(|entry| Some((program.path(&canonical(&entry.path))?, entry)))
            .collect();
        own_paths.sort_unstable_by_key(|(path, _)| *path);
        Self {
            program,
            document,
            artifact,
            compiler: Compiler::new(program, &[]),
            own_paths,
            loops: Vec::new(),
        }
    }

    pub fn link(&mut self) -> Result<Box<[Op]>, LoadError> {
        let commands = self.artifact.commands.iter().enumerate();
        all(commands.map(|(at, command)| self.placed_op(at, command))).map(Box::from)
    }

    pub fn check(mut self, keeps_code: bool) -> Result<Checked, LoadError> {
        let (program, document, commands) = (self.program, self.document, &self.artifact.commands);
        if let Some(position) = targets::first_out_of_order(commands) {
            let path = program.document_path(document);
            return Err(LoadError::at(path, position, "it is out of order"));
        }
        let code = if keeps_code {
            Some(self.link()?)
        } else {
            self.link_and_forget()?;
            None
        };
        let in_scene = (self.own_paths.iter()).filter(|(path, _)| program.paths[*path].in_scene);
        let calls =
            (commands.iter()).positions(|command| matches!(command.kind, CommandKind::Plugin(_)));
        let mut reads = self.compiler.reads;
        reads.sources = Vec::from_iter(FxHashSet::from_iter(reads.sources));
        Ok(Checked {
            code,
            reads,
            scene_defaults: in_scene
                .filter_map(|(path, entry)| Some((*path, default_of(entry)?)))
                .collect(),
            call_sites: calls.map(|command| Site { document, command }).collect(),
        })
    }

    /// Passes over lines with no details, which read nothing and can have no faults.
    fn link_and_forget(&mut self) -> Result<(), LoadError> {
        for (at, command) in self.artifact.commands.iter().enumerate() {
            if !matches!(&command.kind, CommandKind::Line(line) if line.details.is_none()) {
                self.placed_op(at, command)?;
            }
        }
        Ok(())
    }

    fn placed_op(&mut self, at: usize, command: &Command) -> Result<Op, LoadError> {
        self.op(at, command).map_err(|problem| {
            let part = Part::Command {
                document: self.document,
                command: at,
            };
            let path = self.program.document_path(self.document);
            LoadError::at(path, command.position, &problem).of(part, &problem)
        })
    }

    fn op(&mut self, at: usize, command: &Command) -> Result<Op, String> {
        Ok(match &command.kind {
            CommandKind::Line(line) if is_plain(line) => Op::Line(line.text.len()),
            CommandKind::Line(line) => {
                let details = line.details();
                let has_other_forms = !(details.texts.is_empty()
                    && details.segments.is_empty()
                    && details.locale_segments.is_empty());
                Op::Template(Box::new(self.template(
                    &line.text,
                    &details.placeholders,
                    has_other_forms,
                )?))
            }
            CommandKind::Set(set) => Op::Set(Box::new(self.set(set)?)),
            CommandKind::Choice(branch) => {
                Op::Menu(Box::new(self.branch(at, command.position, branch)?))
            }
            CommandKind::Hub(hub) => Op::Menu(Box::new(self.hub(at, command.position, hub)?)),
            CommandKind::Match(command) => Op::Match(self.arms(at, command)?),
            CommandKind::Jump(jump) => {
                let target = targets::jump(self.artifact, at, jump, &mut self.loops)?;
                match (jump.max, jump.leaves) {
                    (Some(max), _) => Op::Loop { target, max },
                    (None, Some(visits)) => Op::Leave { target, visits },
                    (None, None) => Op::Jump(target),
                }
            }
            CommandKind::Plugin(call) => Op::Plugin(Box::new(self.call(call)?)),
            staging if staging.family() == Family::Staging => Op::Staging(json_size(staging)),
            _ => Op::Unlinked,
        })
    }

    fn set(&mut self, set: &Set) -> Result<SetCode, String> {
        Ok(SetCode {
            path: self
                .program
                .path(&canonical(&set.path))
                .ok_or_else(|| set.path.clone()),
            op: match set.op {
                SetOp::Assign => None,
                SetOp::Add => Some(BinaryOp::Add),
                SetOp::Sub => Some(BinaryOp::Sub),
                SetOp::Mul => Some(BinaryOp::Mul),
            },
            value: self.compiler.compile(&set.value.expr)?,
        })
    }

    fn call(&mut self, call: &PluginCall) -> Result<PluginCode, String> {
        let mut texts = Vec::new();
        for (name, localized) in &call.localized {
            if let Some(text) = call.fields.get(name).and_then(|field| field.as_str()) {
                texts.push((
                    name.clone(),
                    self.template(text, &localized.placeholders, !localized.texts.is_empty())?,
                ));
            }
        }
        Ok(PluginCode {
            texts,
            size: json_size(call),
        })
    }

    fn arms(&mut self, at: usize, command: &Match) -> Result<Box<MatchCode>, String> {
        let converge = targets::ahead(self.artifact, at, command.converge)?;
        let subject = command.subject.as_ref().map(|subject| &subject.expr);
        let subject = subject.filter(|expr| matches!(expr, Expr::Path(_) | Expr::Index(..)));
        let arms = command.arms.iter().map(|arm| {
            Ok(Arm {
                test: self.compiler.compile(&arm.test.expr)?,
                takes_unset: arm.is.as_deref() == Some("unset")
                    && !matches!(arm.test.expr, Expr::Binary(BinaryOp::And, ..)),
                target: targets::ahead(self.artifact, at, arm.target)?,
            })
        });
        Ok(Box::new(MatchCode {
            arms: all::<_, String>(arms)?,
            subject: subject
                .map(|expr| self.compiler.compile(expr))
                .transpose()?,
            otherwise: command.otherwise.map_or(Ok(converge), |target| {
                targets::ahead(self.artifact, at, target)
            })?,
        }))
    }
}

fn is_plain(line: &Line) -> bool {
    let mut texts = line.details().texts.values().chain([&line.text]);
    texts.all(|text| memchr::memchr(b'{', text.as_bytes()).is_none())
}

/// Collects without the spare room that a `Result` would leave, since a story has very many small lists.
fn all<T, E>(items: impl ExactSizeIterator<Item = Result<T, E>>) -> Result<Vec<T>, E> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item?);
    }
    Ok(all)
}

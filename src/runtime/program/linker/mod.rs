//! Links each document's commands to operations.

mod menu;
mod text;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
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

/// The code of a longer document is kept from loading, since linking it again would hold up a frame.
const MOST_COMMANDS_LINKED_ON_ENTRY: usize = 4096;

/// What loading learns from one document's commands.
struct Checked {
    code: Option<Box<[Op]>>,
    reads: Reads,
    scene_defaults: Vec<(PathId, Value)>,
    call_sites: Vec<Site>,
}

impl Program {
    /// A document's code. A sitting enters few of a large story's documents, so it is linked on entry.
    pub fn code(&self, document: usize) -> &[Op] {
        self.documents[document].code.get_or_init(|| {
            let code = Linker::new(self, document).link();
            code.expect("loading linked the same commands against the same names")
        })
    }

    /// Links every document to find its faults and what it reads. No name may be added after this.
    pub(super) fn check_documents(&mut self) -> Result<(), LoadError> {
        let documents = (0..self.documents.len()).into_par_iter();
        let checked: Vec<_> = documents.map(|document| self.check(document)).collect();
        for (index, checked) in checked.into_iter().enumerate() {
            let checked = checked?;
            self.note_reads(checked.reads);
            self.call_sites.extend(checked.call_sites);
            self.size += self.bundle.artifacts[index].commands.len();
            let document = &mut self.documents[index];
            document.scene_defaults = checked.scene_defaults;
            document.code = checked.code.map(OnceLock::from).unwrap_or_default();
        }
        Ok(())
    }

    fn check(&self, document: usize) -> Result<Checked, LoadError> {
        let mut linker = Linker::new(self, document);
        if let Some(position) = targets::first_out_of_order(&linker.artifact.commands) {
            let path = self.document_path(document);
            return Err(LoadError::at(path, position, "it is out of order"));
        }
        let code = if linker.artifact.commands.len() > MOST_COMMANDS_LINKED_ON_ENTRY {
            Some(linker.link()?)
        } else {
            linker.check()?;
            None
        };
        let in_scene = (linker.own_paths.iter()).filter(|(path, _)| self.paths[*path].in_scene);
        let calls = (linker.artifact.commands.iter())
            .positions(|command| matches!(command.kind, CommandKind::Plugin(_)));
        let mut reads = linker.compiler.reads;
        reads.sources = Vec::from_iter(FxHashSet::from_iter(reads.sources));
        Ok(Checked {
            reads,
            scene_defaults: in_scene
                .filter_map(|(path, entry)| Some((*path, default_of(entry)?)))
                .collect(),
            call_sites: calls.map(|command| Site { document, command }).collect(),
            code,
        })
    }
}

struct Linker<'a> {
    program: &'a Program,
    document: usize,
    artifact: &'a Artifact,
    compiler: Compiler<'a>,
    /// The paths that each document declares its own way, sorted.
    own_paths: Vec<(PathId, &'a Arc<StateEntry>)>,
    loops: Vec<Range<usize>>,
}

impl<'a> Linker<'a> {
    fn new(program: &'a Program, document: usize) -> Self {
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

    fn link(&mut self) -> Result<Box<[Op]>, LoadError> {
        let commands = self.artifact.commands.iter().enumerate();
        all(commands.map(|(at, command)| self.placed_op(at, command))).map(Box::from)
    }

    /// Links without keeping anything. A line with no details reads nothing and has no faults.
    fn check(&mut self) -> Result<(), LoadError> {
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

//! Links each document's commands to operations.

use std::ops::Range;
use std::sync::Arc;

use super::code::{Arm, Document, Marker, MatchCode, MenuCode, Op, OptionCode, PluginCode};
use super::paths::{default_of, visited_path};
use super::{Compiler, LoadError, Node, PathId, Program, canonical, json_size, targets};
use crate::bundle::{
    Artifact, BinaryOp, Bundle, ChoiceOption, CommandKind, Expr, Family, Hub, Line, Match,
    Placeholder, PlaceholderValue, Position, StateEntry,
};

impl Program {
    pub(super) fn link_documents(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        for (row, artifact) in bundle.documents() {
            if let Some(position) = targets::first_out_of_order(&artifact.commands) {
                return Err(LoadError::at(&row.path, position, "it is out of order"));
            }
            let mut linker = Linker::new(self, artifact);
            let mut ops = Vec::with_capacity(artifact.commands.len());
            for (index, command) in artifact.commands.iter().enumerate() {
                let op = linker.op(index, &command.kind);
                ops.push(
                    op.map_err(|problem| LoadError::at(&row.path, command.position, &problem))?,
                );
            }
            let defaults = linker
                .own_paths
                .iter()
                .filter(|(path, _)| self.paths[*path].in_scene);
            let scene_defaults = defaults
                .filter_map(|(path, entry)| Some((*path, default_of(entry)?)))
                .collect();
            let reads = linker.compiler.reads;
            self.note_reads(&reads)?;
            self.size += ops.len();
            self.documents.push(Document {
                ops,
                scene_defaults,
                quests: 0..0,
            });
        }
        Ok(())
    }
}

struct Linker<'a> {
    program: &'a Program,
    artifact: &'a Artifact,
    compiler: Compiler<'a>,
    /// The paths that each document declares its own way, sorted.
    own_paths: Vec<(PathId, &'a Arc<StateEntry>)>,
    loops: Vec<Range<usize>>,
}

impl<'a> Linker<'a> {
    fn new(program: &'a Program, artifact: &'a Artifact) -> Self {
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
            artifact,
            compiler: Compiler::new(program, &[]),
            own_paths,
            loops: Vec::new(),
        }
    }

    fn op(&mut self, at: usize, command: &CommandKind) -> Result<Op, String> {
        Ok(match command {
            CommandKind::Line(line) if is_plain(line) => Op::Line,
            CommandKind::Line(line) => Op::Template(self.markers(&line.details().placeholders)?),
            CommandKind::Set(set) => Op::Set {
                path: self.program.path(&canonical(&set.path)),
                value: Box::new(self.compiler.compile(&set.value.expr)?),
            },
            CommandKind::Choice(choice) => Op::Menu(self.menu(
                at,
                &choice.selection_key,
                &choice.prompt_placeholders,
                &choice.options,
                choice.converge,
            )?),
            CommandKind::Hub(hub) => Op::Menu(self.hub(at, hub)?),
            CommandKind::Match(command) => Op::Match(self.arms(at, command)?),
            CommandKind::Jump(jump) => {
                let target = targets::jump(self.artifact, at, jump, &mut self.loops)?;
                match (jump.max, jump.leaves) {
                    (Some(max), _) => Op::Loop { target, max },
                    (None, Some(visits)) => Op::Leave { target, visits },
                    (None, None) => Op::Jump(target),
                }
            }
            CommandKind::Plugin(call) => Op::Plugin(Box::new(PluginCode {
                markers: call
                    .localized
                    .values()
                    .map(|text| self.markers(&text.placeholders))
                    .collect::<Result<_, _>>()?,
                size: json_size(call),
            })),
            other if other.family() == Family::Staging => Op::Staging,
            _ => Op::Unlinked,
        })
    }

    fn written(&self, name: &str) -> Result<PathId, String> {
        self.program
            .path(&canonical(name))
            .ok_or_else(|| format!("it cannot write `{name}`"))
    }

    fn menu(
        &mut self,
        at: usize,
        selection: &str,
        prompt: &[Placeholder],
        options: &[ChoiceOption],
        converge: Position,
    ) -> Result<Box<MenuCode>, String> {
        let converge = targets::ahead(self.artifact, at, converge)?;
        let options = options.iter().map(|option| {
            Ok(OptionCode {
                when: option
                    .when
                    .as_ref()
                    .map(|when| self.compiler.compile(&when.expr))
                    .transpose()?,
                markers: self.markers(&option.placeholders)?,
                body: targets::ahead(self.artifact, at, option.target)?..converge,
                visited: None,
            })
        });
        let options = options.collect::<Result<_, String>>()?;
        Ok(Box::new(MenuCode {
            selection: self.written(selection)?,
            prompt: self.markers(prompt)?,
            options,
            on_return: None,
            converge,
        }))
    }

    /// A hub's bodies have no closing jump: each ends where the next one starts.
    fn hub(&mut self, at: usize, hub: &Hub) -> Result<Box<MenuCode>, String> {
        let mut menu = self.menu(
            at,
            &hub.selection_key,
            &hub.prompt_placeholders,
            &hub.options,
            hub.converge,
        )?;
        for (code, option) in menu.options.iter_mut().zip(&hub.options) {
            code.visited = Some(self.written(&visited_path(hub, &option.id))?);
        }
        let on_return = hub
            .on_return
            .map(|start| targets::ahead(self.artifact, at, start))
            .transpose()?;
        menu.on_return = on_return.map(|start| start..menu.converge);
        let mut bodies: Vec<_> = menu
            .options
            .iter_mut()
            .map(|option| &mut option.body)
            .chain(&mut menu.on_return)
            .collect();
        bodies.sort_by_key(|body| body.start);
        let mut next = menu.converge;
        for body in bodies.into_iter().rev() {
            body.end = next;
            next = body.start;
        }
        Ok(menu)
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
            arms: arms.collect::<Result<_, String>>()?,
            subject: subject
                .map(|expr| self.compiler.compile(expr))
                .transpose()?,
            otherwise: command.otherwise.map_or(Ok(converge), |target| {
                targets::ahead(self.artifact, at, target)
            })?,
        }))
    }

    fn markers(&mut self, placeholders: &[Placeholder]) -> Result<Box<[Marker]>, String> {
        placeholders
            .iter()
            .map(|placeholder| self.marker(&placeholder.value))
            .collect()
    }

    fn marker(&mut self, placeholder: &PlaceholderValue) -> Result<Marker, String> {
        let value = match placeholder {
            PlaceholderValue::Path { path } => Some(self.compiler.path(path)),
            PlaceholderValue::Ref {
                expr: Some(cel), ..
            } => Some(self.compiler.compile(&cel.expr)?),
            PlaceholderValue::OccasionTarget { .. } => Some(Node::Target),
            PlaceholderValue::Ref { expr: None, .. } | PlaceholderValue::Reserved { .. } => None,
        };
        let labelled = match (placeholder, &value) {
            (PlaceholderValue::Path { .. }, Some(Node::Path(path))) => Some(*path),
            (PlaceholderValue::Path { .. }, Some(Node::Member(family, _))) => {
                self.program.paths_under(family).next()
            }
            _ => None,
        };
        Ok(Marker {
            value,
            labels: labelled.and_then(|path| self.declaration(path)).cloned(),
        })
    }

    fn declaration(&self, path: PathId) -> Option<&'a Arc<StateEntry>> {
        match self
            .own_paths
            .binary_search_by_key(&path, |(path, _)| *path)
        {
            Ok(index) => Some(self.own_paths[index].1),
            Err(_) => self.program.paths[path].declared.as_ref(),
        }
    }
}

fn is_plain(line: &Line) -> bool {
    let mut texts = line.details().texts.values().chain([&line.text]);
    texts.all(|text| memchr::memchr(b'{', text.as_bytes()).is_none())
}

//! Names the ways in which a run ends, and lists those that the story declares.

use indexmap::IndexSet;
use itertools::Itertools;

use super::marks::declared_id;
use super::story::commands;
use crate::bundle::{CommandKind, DocumentKind, Expr, SetOp, Text};
use crate::player::bindings::Bindings;
use crate::player::flow::Flow;
use crate::runtime::{Runtime, Scalar, Seed, State, StateWrite};

pub(super) struct Endings {
    /// The state paths whose values name endings.
    paths: IndexSet<Text>,
    /// Such values, and the ids of the beats that end a run.
    pub declared: IndexSet<Text>,
}

impl Endings {
    /// The bound ending screens; else what makes `terminal` hold, and the beats that close a run.
    pub fn new(runtime: &Runtime, bindings: &Bindings, flow: &Flow) -> Self {
        if let Some(ended) = &bindings.ui.ended {
            return Self {
                paths: [ended.by.as_str().into()].into(),
                declared: ended.screens.keys().map(Text::from).collect(),
            };
        }
        let mut endings = Self {
            paths: IndexSet::new(),
            declared: flow.closing_beats().cloned().collect(),
        };
        for (write, beat) in final_writes(runtime) {
            if let Some(Scalar::Text(value)) = write.value {
                endings.paths.insert(write.path);
                endings.declared.insert(value);
            } else {
                endings.declared.extend(beat.map(Text::from));
            }
        }
        endings
    }

    /// The declared ending that a state's values name.
    pub fn named_by(&self, runtime: &Runtime, state: &State) -> Option<Text> {
        let mut values = self
            .paths
            .iter()
            .filter_map(|path| runtime.value(state, path));
        values.find_map(|value| self.declared.get(value.as_str()?).cloned())
    }
}

/// Each write of a constant that alone makes `terminal` hold, with the beat that it is in.
fn final_writes(runtime: &Runtime) -> Vec<(StateWrite, Option<&str>)> {
    let bundle = runtime.bundle();
    let Some(terminal) = &bundle.index.terminal else {
        return Vec::new();
    };
    let mut read = Vec::new();
    terminal.expr.walk(&mut |node| {
        if let Expr::Path(path) | Expr::Has(path) = node {
            read.push(path);
        }
    });
    let (mut writes, mut beat) = (Vec::new(), None);
    for (site, kind) in commands(bundle) {
        if site.command == 0 {
            let scene = bundle
                .index
                .documents
                .get(site.document)
                .filter(|row| row.kind == DocumentKind::Scene);
            beat = scene.map(|row| row.key.as_str());
        }
        beat = declared_id(kind).or(beat);
        if let CommandKind::Set(set) = kind
            && set.op == SetOp::Assign
            && read.iter().contains(&&set.path)
            && let Some(value) = super::values::constant(&set.value.expr)
        {
            writes.push((StateWrite::set(&set.path, value), beat));
        }
    }
    writes.retain(|(write, _)| {
        let seed = Seed {
            state: vec![write.clone()],
            ..Seed::default()
        };
        runtime
            .begin(&seed)
            .is_ok_and(|(state, _)| runtime.terminal(&state))
    });
    writes
}

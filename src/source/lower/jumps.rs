//! `::label` and `::jump`, and which bodies a jump may cross.

use rustc_hash::FxHashMap;

use super::attrs::Attrs;
use super::stream::{Item, Label};
use super::{Env, Lowerer};
use crate::bundle::{Command, CommandKind, Jump, Text};
use crate::source::problem::{At, Place, Result, Unplaced, unknown};
use crate::source::syntax::Node;

/// A body that runs on its own, such as a hub's option; `None` is the document's top level.
pub type RangeId = Option<usize>;

/// A label's scope and name.
type Name = (Text, Text);

#[derive(Default)]
pub struct Jumps {
    /// Of each range, the one around it if a jump may leave for there.
    exits: Vec<Option<RangeId>>,
    labels: FxHashMap<Name, Destination>,
    pending: Vec<Pending>,
}

#[derive(Clone, Copy)]
struct Destination {
    label: Label,
    range: RangeId,
    /// Its index in the stream.
    item: usize,
}

struct Pending {
    name: Name,
    range: RangeId,
    item: usize,
    at: At,
}

impl Lowerer {
    /// `env` inside a new range. A jump may leave it only if it is part of a hub.
    pub(super) fn range<'a>(&mut self, env: &Env<'a>, of_hub: bool) -> Env<'a> {
        self.jumps.exits.push(of_hub.then_some(env.range));
        Env {
            range: Some(self.jumps.exits.len() - 1),
            ..*env
        }
    }

    pub(super) fn named_label(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let mut attrs = Attrs::of(node, env);
        let name = attrs.required("name")?;
        let destination = Destination {
            label: self.new_label(),
            range: env.range,
            item: self.items.len(),
        };
        self.items.push(Item::Label(destination.label));
        if self
            .jumps
            .labels
            .insert((env.label_scope.into(), name.clone()), destination)
            .is_some()
        {
            return Err(node
                .at
                .problem(format!("there is a label `{name}` already")));
        }
        attrs.finish()
    }

    pub(super) fn named_jump(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let mut attrs = Attrs::of(node, env);
        let name = (env.label_scope.into(), attrs.required("to")?);
        let max = attrs.parsed("max")?;
        if max.is_some_and(|max| !(1..=99).contains(&max)) {
            return Err("a jump's `max` is from 1 to 99").near(node.at, "max");
        }
        self.jumps.pending.push(Pending {
            name,
            range: env.range,
            item: self.items.len(),
            at: node.at,
        });
        self.emit_bare(
            node.at,
            CommandKind::Jump(Jump {
                max,
                ..Jump::default()
            }),
        );
        attrs.finish()
    }

    /// Points each `::jump` at its label, now that all labels are known.
    pub(super) fn resolve_jumps(&mut self) -> Result<()> {
        for pending in &self.jumps.pending {
            if let Some(Item::Command(
                Command {
                    kind: CommandKind::Jump(jump),
                    ..
                },
                _,
            )) = self.items.get_mut(pending.item)
            {
                *jump = self
                    .jumps
                    .resolve(pending, jump.max)
                    .near(pending.at, &pending.name.1)?;
            }
        }
        Ok(())
    }
}

impl Jumps {
    fn resolve(&self, jump: &Pending, max: Option<u32>) -> Unplaced<Jump> {
        let (scope, name) = &jump.name;
        let in_scope = self
            .labels
            .keys()
            .filter(|(other, _)| other == scope)
            .map(|(_, name)| name);
        let destination = self
            .labels
            .get(&jump.name)
            .ok_or_else(|| unknown("label", name, in_scope))?;
        let mut outward =
            std::iter::successors(Some(jump.range), |range| *self.exits.get((*range)?)?);
        let leaves = outward.position(|range| range == destination.range);
        let leaves = leaves.ok_or_else(|| {
            format!("`{name}` is inside a body that runs on its own, which a jump cannot enter")
        })?;
        match (destination.item < jump.item, max) {
            (true, None) => Err(format!(
                "`{name}` is above this jump; a jump goes back only with `max=\"N\"`"
            )),
            (false, Some(_)) => Err(format!(
                "`{name}` is below this jump, so `max` means nothing"
            )),
            (true, _) if leaves > 0 => {
                Err("a loop cannot leave the hub option that it is in".into())
            }
            _ => Ok(Jump {
                target: destination.label,
                max,
                leaves: (leaves > 0).then_some(leaves as u32),
            }),
        }
    }
}

//! What scenes, entries and bundle beats share: the header that answers an occasion, and `after`.

use super::attrs::Attrs;
use super::{Env, Lowerer};
use crate::bundle::{
    Advances, BinaryOp, Expr, ForKind, OccasionTarget, Once, Prereq, PrereqEdge, SceneBeat,
    TargetKind, Text, from_name,
};
use crate::source::cel;
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::syntax::Node;
use crate::source::yaml::text_of;

/// The keys of a beat's header.
pub const BEAT_KEYS: [&str; 10] = [
    "on", "target", "when", "priority", "once", "also", "share", "spentBy", "for", "advances",
];

const AFTER_GRAMMAR: &str =
    r#"`after` joins `visited("…")`, `completed("…")` and `active("…")` with `&&` and `||`"#;

impl Env<'_> {
    /// Reads a header. Its `on` is empty if none is written.
    pub(super) fn beat_header(&self, attrs: &mut Attrs<'_>) -> Result<SceneBeat> {
        let on = self.occasion(attrs, "on")?.unwrap_or_default();
        if let Some(problem) = self.world.broken_gates.get(&on) {
            return Err(problem.clone());
        }
        let once = attrs.read("once", |once| match text_of(&once).as_str() {
            "false" => Ok(Once::None),
            period => period
                .parse()
                .map_err(|_| "`once` is run, user, day, slot, week, season:<name> or false".into()),
        })?;
        let advances = attrs.read("advances", |by| {
            let by = text_of(&by);
            let slots = by
                .parse()
                .ok()
                .filter(|&slots| slots > 0)
                .map(Advances::Slots);
            slots
                .or_else(|| from_name(&by))
                .ok_or_else(|| "`advances` is slot, day or a number of slots".into())
        })?;
        Ok(SceneBeat {
            target: attrs.text("target")?,
            target_kind: attrs
                .read("target", |target| self.target_kind(&on, &text_of(&target)))?
                .flatten(),
            for_kind: attrs.read("for", |kind| self.kind(&text_of(&kind)))?,
            when: attrs.cel("when")?,
            priority: attrs.parsed("priority")?.unwrap_or(0),
            once: once.unwrap_or(Once::Run),
            also: attrs.flag("also")?,
            share: attrs.text("share")?,
            spent_by: attrs.cel("spentBy")?,
            advances,
            on,
        })
    }

    /// An attribute that names an occasion; any name is one until a plugin declares some.
    pub(super) fn occasion<'a>(
        &self,
        attrs: &mut Attrs<'a>,
        name: &'a str,
    ) -> Result<Option<Text>> {
        let occasions = &self.world.plugins.occasions;
        attrs.read(name, |occasion| match text_of(&occasion) {
            occasion if occasions.is_empty() || occasions.contains_key(&occasion) => Ok(occasion),
            occasion => Err(unknown("occasion", &occasion, occasions.keys())),
        })
    }

    /// The closed kind that `kind:<name>` names.
    fn kind(&self, written: &str) -> Unplaced<ForKind> {
        let name = written
            .strip_prefix("kind:")
            .ok_or("a kind is written `kind:<name>`")?;
        let members = self.world.kind(name).and_then(|kind| kind.members.clone());
        let members = members.ok_or_else(|| {
            unknown(
                "closed entity kind",
                name,
                self.world.template.entities.iter().map(|kind| &kind.name),
            )
        })?;
        self.macros.budget.spend(size_of_val(members.as_slice()))?;
        Ok(ForKind {
            kind: name.into(),
            members,
        })
    }

    /// Resolves a target that names a kind, and checks one that names a member.
    fn target_kind(&self, on: &str, target: &str) -> Unplaced<Option<TargetKind>> {
        let domain = self
            .world
            .plugins
            .occasions
            .get(on)
            .map(|occasion| &occasion.target);
        match (target.starts_with("kind:"), domain) {
            (
                true,
                Some(OccasionTarget::Domain {
                    prefix,
                    members: raised,
                    ..
                }),
            ) => {
                let ForKind { kind, mut members } = self.kind(target)?;
                members
                    .retain(|member| raised.as_ref().is_none_or(|raised| raised.contains(member)));
                Ok(Some(TargetKind {
                    kind,
                    prefix: prefix.clone(),
                    members,
                }))
            }
            (true, _) => Err(format!(
                "`{target}` needs an occasion whose target is `{{ prefix, entity }}`"
            )),
            (false, Some(OccasionTarget::Domain { prefix, entity, .. })) => {
                let member = target
                    .strip_prefix(prefix.as_str())
                    .and_then(|rest| rest.strip_prefix('.'));
                let member =
                    member.ok_or_else(|| format!("a target of `{on}` is `{prefix}.<{entity}>`"))?;
                self.world.check_member(entity, member).map(|()| None)
            }
            (false, _) => Ok(None),
        }
    }
}

/// Refuses any of these attributes on a node that names no occasion.
pub fn refuse_without_on(node: &Node<'_>, names: &[&str]) -> Result<()> {
    match node.attrs.iter().find(|attr| names.contains(&attr.name)) {
        Some(attr) => Err(format!("`{}=` needs `on=`, an occasion", attr.name)).at(attr.at),
        None => Ok(()),
    }
}

/// The members that `occasion.target` ranges over in a beat.
pub fn members_of(beat: &SceneBeat) -> Option<ForKind> {
    let targeted = beat.target_kind.as_ref().map(|targets| ForKind {
        kind: targets.kind.clone(),
        members: targets.members.clone(),
    });
    targeted.or_else(|| beat.for_kind.clone())
}

impl Lowerer {
    /// Reads `after`, and records it as an edge into `node`.
    pub(super) fn after(&mut self, attrs: &mut Attrs<'_>, node: &Text) -> Result<Option<Text>> {
        let Some(attr) = attrs
            .find("after")
            .filter(|attr| !attr.value.written().is_empty())
        else {
            return Ok(None);
        };
        let after = Text::from(attr.value.written());
        let formula = cel::parse(&after, &[]).ok().and_then(prerequisite);
        let formula = formula.ok_or(AFTER_GRAMMAR).at(attr.at)?;
        self.edges.push(PrereqEdge {
            node: node.clone(),
            after: Some(after.clone()),
            follows: None,
            formula: Some(formula),
        });
        Ok(Some(after))
    }
}

fn prerequisite(expr: Expr) -> Option<Prereq> {
    let side = |expr: Box<Expr>| prerequisite(*expr).map(Box::new);
    match expr {
        Expr::Binary(BinaryOp::And, left, right) => Some(Prereq::And(side(left)?, side(right)?)),
        Expr::Binary(BinaryOp::Or, left, right) => Some(Prereq::Or(side(left)?, side(right)?)),
        Expr::Call(name, args) => match (name.as_str(), &*args) {
            ("visited", [Expr::String(id)]) => Some(Prereq::Visited(id.clone())),
            ("completed", [Expr::String(id)]) => Some(Prereq::Completed(id.clone())),
            ("active", [Expr::String(id)]) => Some(Prereq::Active(id.clone())),
            _ => None,
        },
        _ => None,
    }
}

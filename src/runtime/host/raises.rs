//! A host's raises and moves of the clock: their targets, payloads and picks.

use compact_str::format_compact;

use super::Checked;
use crate::bundle::{Map, OccasionTarget, Select, Text};
use crate::intake::closest;
use crate::runtime::machine::Call;
use crate::runtime::program::{OccasionId, Program};
use crate::runtime::{AdvanceBy, ClockAt, Pick, Raising};

impl Program {
    /// Resolves a raise. That of a trace needs no target and no payload.
    pub fn call(&self, raise: &Raising, tracing: bool) -> Checked<Call> {
        let occasion = self.occasion_named(&raise.occasion)?;
        if raise.target.is_some() || !tracing {
            self.check_target(occasion, raise.target.as_deref())?;
        }
        self.check_pick(Some(occasion), raise.pick.as_ref())?;
        let no_fields = Map::new();
        let fields = self.occasions[occasion]
            .declared
            .as_ref()
            .map_or(&no_fields, |declared| &declared.payload);
        if let Some(missing) = fields
            .keys()
            .find(|field| !tracing && !raise.payload.contains_key(*field))
        {
            return Err(format!(
                "the raise of `{}` lacks its payload field `{missing}`",
                raise.occasion
            ));
        }
        let payload = raise.payload.iter().map(|(field, scalar)| {
            let slot = fields
                .get(field)
                .zip(self.path(&format_compact!("occasion.payload.{field}")));
            let (ty, path) =
                slot.ok_or_else(|| format!("`{}` has no payload field `{field}`", raise.occasion))?;
            Ok((
                path,
                self.literal(scalar, ty)
                    .map_err(|problem| format!("the payload field `{field}` {problem}"))?,
            ))
        });
        Ok(Call {
            occasion,
            target: raise.target.clone(),
            payload: payload.collect::<Checked<_>>()?,
            pick: raise.pick.clone(),
            by_clock: false,
        })
    }

    fn check_target(&self, occasion: OccasionId, target: Option<&str>) -> Checked<()> {
        let (name, occasion) = (&self.occasions[occasion].name, &self.occasions[occasion]);
        match (
            occasion.declared.as_ref().map(|declared| &declared.target),
            target,
        ) {
            (None, _)
            | (Some(OccasionTarget::Any(false)), None)
            | (Some(OccasionTarget::Any(true)), Some(_)) => Ok(()),
            (Some(OccasionTarget::Any(false)), Some(_)) => {
                Err(format!("`{name}` is not raised for a target"))
            }
            (Some(_), None) => Err(format!(
                "`{name}` is raised for a target, and none is given"
            )),
            (
                Some(OccasionTarget::Domain {
                    prefix,
                    entity,
                    members,
                }),
                Some(target),
            ) => {
                let member = occasion.member(target);
                let listed = members
                    .as_ref()
                    .is_none_or(|members| members.iter().any(|listed| listed == member));
                if member != target && listed && self.admits(entity, member) {
                    return Ok(());
                }
                let known = self.members.get(entity).into_iter().flatten();
                let near = closest(member, known.map(Text::as_str))
                    .map_or_else(String::new, |near| {
                        format!("; did you mean `{prefix}.{near}`?")
                    });
                Err(format!(
                    "`{target}` is outside the domain `{prefix}.<{entity}>` of `{name}`{near}"
                ))
            }
        }
    }

    fn check_pick(&self, occasion: Option<OccasionId>, pick: Option<&Pick>) -> Checked<()> {
        let Some(pick) = pick else { return Ok(()) };
        let occasion =
            occasion.filter(|&occasion| self.occasions[occasion].select() == Select::All);
        let occasion = occasion.ok_or("a pick answers only a `select: all` occasion")?;
        match pick {
            Pick::Beat(id)
                if self.units[self.unit_named(id)?]
                    .beat
                    .is_none_or(|(_, own)| own != occasion) =>
            {
                Err(format!(
                    "`{id}` does not answer `{}`",
                    self.occasions[occasion].name
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn check_advance(&self, by: &AdvanceBy, pick: Option<&Pick>) -> Checked<()> {
        let clock = self.clock.as_ref().ok_or("the story has no clock")?;
        clock.destination(ClockAt { day: 1, slot: 0 }, by)?;
        self.check_pick(clock.slot_raise, pick)
    }
}

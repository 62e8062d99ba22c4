//! `<reward>`, with the effects that its kind declares.

use super::Env;
use super::attrs::Attrs;
use super::call::bind;
use crate::bundle::{Literal, Reward};
use crate::source::problem::{Place, Result, unknown};
use crate::source::syntax::Node;
use crate::source::yaml::text_of;

impl Env<'_> {
    pub(super) fn reward(&self, node: &Node<'_>) -> Result<Reward> {
        if let Some(child) = node.children().first() {
            return Err(child.at.problem("a `<reward/>` holds nothing"));
        }
        let mut attrs = Attrs::of(node, self);
        let amounts = attrs.read("amount", |amount| {
            amounts(&text_of(&amount))
                .ok_or_else(|| "`amount` is a whole number or a range, `1..3`".into())
        })?;
        let [amount, amount_min, amount_max] = amounts.unwrap_or([Some(1), None, None]);
        let mut reward = Reward {
            id: attrs.text("id")?,
            kind: attrs.required("kind")?,
            target: attrs.text("target")?,
            amount,
            amount_min,
            amount_max,
            when: attrs.cel("when")?,
            outcome: attrs.one_of("outcome")?,
            ..Reward::default()
        };
        let kinds = &self.world.plugins.reward_kinds;
        if !kinds.is_empty() {
            let kind = kinds
                .get(&reward.kind)
                .ok_or_else(|| unknown("reward kind", &reward.kind, kinds.keys()))
                .near(node.at, &reward.kind)?;
            reward.attrs = attrs.fields(&kind.attrs)?;
            let mut fields = reward.attrs.clone();
            fields.extend(
                reward
                    .target
                    .clone()
                    .map(|target| ("target".into(), Literal::Text(target))),
            );
            reward.credits = kind.credits.clone();
            reward.retracts = self
                .bound_facts(&kind.effects.retracts, &fields)
                .at(node.at)?;
            reward.asserts = self
                .bound_facts(&kind.effects.asserts, &fields)
                .at(node.at)?;
            reward.accepts = kind
                .effects
                .accepts
                .iter()
                .filter_map(|quest| bind(quest, &fields))
                .collect();
            reward.raises = self
                .bound_raises(&kind.effects.raises, &fields)
                .at(node.at)?;
        }
        attrs.finish().map(|()| reward)
    }
}

/// An exact amount, or the least and the most.
fn amounts(written: &str) -> Option<[Option<i64>; 3]> {
    let number = |text: &str| text.trim().parse::<i64>().ok();
    match written.split_once("..") {
        Some((least, most)) => number(least)
            .zip(number(most))
            .filter(|(least, most)| least <= most)
            .map(|(least, most)| [None, Some(least), Some(most)]),
        None => Some([Some(number(written)?), None, None]),
    }
}

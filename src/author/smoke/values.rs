//! Answers for bridges, payloads and other forms, drawn from the constants that the story
//! compares those values with.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::{expressions, outer_conditions};
use super::story::commands;
use crate::bundle::{BinaryOp, Bundle, CommandKind, Expr, Text};
use crate::player::form::{Answers, Field, FieldKind};
use crate::runtime::Scalar;

/// How often an answer is one of the story's constants, when there is one.
const CONSTANT_SHARE: f32 = 0.75;
const OTHER_NUMBERS: [i64; 8] = [0, 1, 1, 2, 3, 5, 10, 100];
const OTHER_TEXT: &str = "other";
/// How many writes a value is followed through.
const MAX_COPIES: usize = 3;

/// Values go by the last part of their path, which a result or payload field usually shares.
#[derive(Default)]
pub(super) struct Values {
    compared_with: FxHashMap<Text, Vec<Scalar>>,
    copied_to: FxHashMap<Text, Vec<Text>>,
}

impl Values {
    pub fn new(bundle: &Bundle) -> Self {
        let mut values = Self::default();
        let (mut known, mut copies) = (FxHashSet::default(), FxHashSet::default());
        let mut learn = |expr: &Expr| {
            for (name, value) in comparisons(expr) {
                if known.insert((name.clone(), value.to_string())) {
                    values.compared_with.entry(name).or_default().push(value);
                }
            }
        };
        outer_conditions(bundle).for_each(|cel| learn(&cel.expr));
        for (_, kind) in commands(bundle) {
            expressions(kind, &mut |cel| learn(&cel.expr));
            match kind {
                CommandKind::Set(set) => copies.extend(
                    names(&set.value.expr)
                        .into_iter()
                        .map(|from| (from, name_of(&set.path))),
                ),
                CommandKind::Plugin(call) => {
                    copies.extend(
                        call.results()
                            .map(|(field, effect)| (field.as_str(), name_of(&effect.path))),
                    );
                }
                _ => {}
            }
        }
        for (from, to) in itertools::sorted(copies).filter(|(from, to)| from != to) {
            values
                .copied_to
                .entry(from.into())
                .or_default()
                .push(to.into());
        }
        values
    }

    pub fn answers(&self, fields: &[Field], rng: &mut Rng) -> Answers {
        fields
            .iter()
            .map(|field| (field.name.clone(), self.answer(field, rng)))
            .collect()
    }

    fn answer(&self, field: &Field, rng: &mut Rng) -> Scalar {
        let known = self
            .constant_for(&field.name, rng)
            .filter(|_| rng.f32() < CONSTANT_SHARE);
        let other = rng.choice(OTHER_NUMBERS).unwrap_or_default();
        // The neighbours of a constant lie on both sides of any comparison with it.
        let near = known
            .and_then(Scalar::as_f64)
            .map(|number| number + f64::from(rng.i8(-1..=1)));
        let text = known
            .and_then(Scalar::as_str)
            .filter(|text| !text.is_empty() || field.kind == FieldKind::Text);
        match &field.kind {
            FieldKind::Bool => Scalar::Bool(rng.bool()),
            FieldKind::Int => Scalar::Int(near.map_or(other, |near| near as i64)),
            FieldKind::Double => Scalar::Double(near.unwrap_or(other as f64 * rng.f64())),
            FieldKind::Text | FieldKind::Name => Scalar::Text(text.unwrap_or(OTHER_TEXT).into()),
            FieldKind::OneOf(members) => {
                let member = members.iter().find(|member| Some(member.as_str()) == text);
                Scalar::Text(
                    member
                        .or_else(|| rng.choice(members))
                        .cloned()
                        .unwrap_or_default(),
                )
            }
        }
    }

    /// A constant that a field's value, or a copy of it, is compared with.
    fn constant_for(&self, field: &str, rng: &mut Rng) -> Option<&Scalar> {
        let mut names = vec![field, name_of(field)];
        for _ in 0..MAX_COPIES {
            let copies = names.last().and_then(|name| self.copied_to.get(*name));
            names.extend(
                copies
                    .and_then(|copies| rng.choice(copies))
                    .map(Text::as_str),
            );
        }
        let lists: Vec<_> = names
            .into_iter()
            .filter_map(|name| self.compared_with.get(name))
            .collect();
        let list = rng.choice(lists)?;
        rng.choice(list)
    }
}

fn name_of(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

fn names(expr: &Expr) -> Vec<&str> {
    let mut names = Vec::new();
    expr.walk(&mut |node| {
        if let Expr::Path(path) = node {
            names.push(name_of(path));
        }
    });
    names
}

pub(super) fn constant(expr: &Expr) -> Option<Scalar> {
    match expr {
        Expr::Bool(value) => Some(Scalar::Bool(*value)),
        Expr::Int(number) => Some(Scalar::Int(*number)),
        Expr::Double(number) => Some(Scalar::Double(*number)),
        Expr::String(text) => Some(Scalar::Text(text.clone())),
        Expr::Negate(operand) => match **operand {
            Expr::Int(number) => number.checked_neg().map(Scalar::Int),
            Expr::Double(number) => Some(Scalar::Double(-number)),
            _ => None,
        },
        _ => None,
    }
}

/// Each name with each constant that it meets in a comparison. The argument of a relation is
/// named as the flow's form names it: `relation.position`.
fn comparisons(expr: &Expr) -> Vec<(Text, Scalar)> {
    use BinaryOp::{Eq, Ge, Gt, In, Le, Lt, Ne};
    let mut pairs = Vec::new();
    expr.walk(&mut |node| match node {
        Expr::Binary(Eq | Ne | Lt | Le | Gt | Ge | In, ..) => {
            let mut constants = Vec::new();
            node.walk(&mut |part| constants.extend(constant(part)));
            pairs.extend(itertools::iproduct!(
                names(node).into_iter().map(Text::from),
                constants
            ));
        }
        Expr::Call(_, args) if let [Expr::String(relation), Expr::List(args), ..] = &**args => {
            let given = args
                .iter()
                .enumerate()
                .filter_map(|(position, arg)| Some((position, constant(arg)?)));
            let named = given.filter(|(_, arg)| arg.as_str() != Some("_"));
            pairs.extend(
                named.map(|(position, arg)| (format!("{relation}.{position}").into(), arg)),
            );
        }
        _ => {}
    });
    pairs
}

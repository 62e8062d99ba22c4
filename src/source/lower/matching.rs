//! `<match>`, and the `when=` guard that is short for one.

use compact_str::format_compact;

use super::attrs::Attrs;

use super::pattern::Subject;
use super::stream::Item;
use super::{Env, Lowerer, misplaced};
use crate::bundle::{BinaryOp, Cel, CommandKind, Literal, Marks, Match, MatchArm, Text};
use crate::source::cel::{self, Macros, as_unit, fold};
use crate::source::problem::{Place, Result};
use crate::source::syntax::{Attr, Node};
use crate::source::yaml::text_of;

impl Lowerer {
    pub(super) fn guarded(
        &mut self,
        node: &Node<'_>,
        guard: &Attr<'_>,
        env: &Env<'_>,
    ) -> Result<()> {
        let subject = env.macros.lower(guard.value.written()).at(guard.at)?;
        if let Some(holds) = env.decided(&subject) {
            return if holds { self.leaf(node, env) } else { Ok(()) };
        }
        let [target, otherwise, converge] = [(); 3].map(|()| self.new_label());
        let test = Cel {
            cel: as_unit(&subject.cel),
            expr: subject.expr.clone(),
            authored: Some("$".into()),
        };
        let arms = vec![MatchArm {
            is: None,
            test,
            target,
        }];
        let command = Match {
            subject: Some(subject),
            arms,
            otherwise: Some(otherwise),
            converge,
        };
        self.emit(
            node.at,
            env,
            CommandKind::Match(Box::new(command)),
            Marks::default(),
        );
        self.items.push(Item::Label(target));
        self.leaf(node, env)?;
        for next in [otherwise, converge] {
            self.emit_jump(node.at, converge);
            self.items.push(Item::Label(next));
        }
        Ok(())
    }

    pub(super) fn matching(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let mut attrs = Attrs::of(node, env);
        let written = attrs.cel("subject")?;
        attrs.finish()?;
        let subject = written
            .as_ref()
            .map(|cel| Subject::new(cel, self.slots(env.world), env.world));
        let macros = Macros {
            subject: subject.as_ref().map(Subject::text),
            ..env.macros
        };
        let env = &Env { macros, ..*env };
        let mut command = Match {
            subject: written,
            converge: self.new_label(),
            ..Match::default()
        };
        let mut bodies = Vec::new();
        for child in node.children() {
            let target = self.new_label();
            match child.tag() {
                _ if command.otherwise.is_some() => {
                    return Err(child
                        .at
                        .problem("nothing may follow `<otherwise>` in its `<match>`"));
                }
                Some("when") => {
                    let (is, test) = arm_test(child, subject.as_ref(), env)?;
                    command.arms.push(MatchArm { is, test, target });
                }
                Some("otherwise") => {
                    Attrs::of(child, env).finish()?;
                    command.otherwise = Some(target);
                }
                _ => {
                    return Err(misplaced(
                        child,
                        "directly in a `<match>`",
                        &["when", "otherwise"],
                    ));
                }
            }
            bodies.push((target, child));
        }
        if let Some(taken) = env.decided_arm(&command.arms) {
            return bodies
                .get(taken)
                .map_or(Ok(()), |(_, arm)| self.body(arm.children(), env));
        }
        let converge = command.converge;
        command.arms.shrink_to_fit();
        self.emit(
            node.at,
            env,
            CommandKind::Match(Box::new(command)),
            Marks::default(),
        );
        for (label, arm) in bodies {
            self.items.push(Item::Label(label));
            self.body(arm.children(), env)?;
            self.emit_jump(arm.at, converge);
        }
        self.items.push(Item::Label(converge));
        Ok(())
    }
}

/// The pattern and the whole test of a `<when>`.
fn arm_test(
    node: &Node<'_>,
    subject: Option<&Subject<'_>>,
    env: &Env<'_>,
) -> Result<(Option<Text>, Cel)> {
    let mut attrs = Attrs::of(node, env);
    let pattern = attrs.read("is", |is| {
        let subject =
            subject.ok_or("`is` needs a `<match subject>`; without one, write `test=\"…\"`")?;
        let is = text_of(&is);
        // The test repeats the subject for each alternative.
        env.macros
            .spend_on_text(subject.text().len().saturating_mul(is.split('|').count()))?;
        subject.test(&is).map(|test| (is, test))
    })?;
    let guard = attrs.cel("test")?;
    attrs.finish()?;
    match (pattern, guard) {
        (Some((is, pattern)), Some(guard)) => {
            let cel = format_compact!("{} && {}", pattern.cel, as_unit(&guard.cel));
            let expr = cel::join(BinaryOp::And, vec![pattern.expr, guard.expr]);
            Ok((
                Some(is),
                Cel {
                    cel,
                    expr,
                    ..pattern
                },
            ))
        }
        (Some((is, pattern)), None) => Ok((Some(is), pattern)),
        (None, Some(guard)) => Ok((None, guard)),
        (None, None) => Err(node.at.problem("`<when>` needs `is=\"…\"` or `test=\"…\"`")),
    }
}

impl Env<'_> {
    /// The index of the arm that a component's arguments select, or one past the last if they rule out all.
    fn decided_arm(&self, arms: &[MatchArm]) -> Option<usize> {
        self.component?;
        for (index, arm) in arms.iter().enumerate() {
            if self.decided(&arm.test)? {
                return Some(index);
            }
        }
        Some(arms.len())
    }

    /// What a condition comes to, where a component's arguments settle it.
    fn decided(&self, condition: &Cel) -> Option<bool> {
        self.component?;
        fold(&condition.expr).map(|value| value == Literal::Bool(true))
    }
}

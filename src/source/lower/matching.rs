//! `<match>`, and the `when=` guard that is short for one.

use compact_str::format_compact;

use super::attrs::Attrs;
use super::menu::type_of;
use super::stream::Item;
use super::{Env, Lowerer, misplaced};
use crate::bundle::{
    BinaryOp, Cel, CommandKind, Expr, FieldType, Literal, Marks, Match, MatchArm, Text,
};
use crate::source::cel::{self, Macros, as_unit, fold};
use crate::source::problem::{Place, Result, Unplaced, expect_member};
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
        let subject = attrs.cel("subject")?;
        attrs.finish()?;
        let text = subject.as_ref().map(|subject| subject.cel.clone());
        let env = &Env {
            macros: Macros {
                subject: text.as_deref(),
                ..env.macros
            },
            ..*env
        };
        let mut command = Match {
            subject,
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
                    let (is, test) = self.arm_test(child, command.subject.as_ref(), env)?;
                    command.arms.push(MatchArm { is, test, target });
                }
                Some("otherwise") => {
                    command.otherwise = Attrs::of(child, env).finish().map(|()| Some(target))?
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
        let open = command
            .arms
            .iter()
            .map(|arm| env.decided(&arm.test))
            .enumerate()
            .find(|(_, holds)| *holds != Some(false));
        if let (true, (taken, Some(true))) = (
            env.component.is_some(),
            open.unwrap_or((command.arms.len(), Some(true))),
        ) {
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

    fn arm_test(
        &self,
        node: &Node<'_>,
        subject: Option<&Cel>,
        env: &Env<'_>,
    ) -> Result<(Option<Text>, Cel)> {
        let mut attrs = Attrs::of(node, env);
        let pattern = attrs.read("is", |is| {
            let subject =
                subject.ok_or("`is` needs a `<match subject>`; without one, write `test=\"…\"`")?;
            let is = text_of(&is);
            Pattern {
                subject,
                ty: self.infer(&subject.expr, env),
            }
            .test(&is)
            .map(|test| (is, test))
        })?;
        let guard = attrs.cel("test")?;
        attrs.finish()?;
        match (pattern, guard) {
            (Some((is, pattern)), Some(guard)) => {
                let cel = format_compact!("{} && {}", pattern.cel, as_unit(&guard.cel));
                Ok((
                    Some(is),
                    Cel {
                        cel,
                        expr: cel::join(BinaryOp::And, vec![pattern.expr, guard.expr]),
                        ..pattern
                    },
                ))
            }
            (Some((is, pattern)), None) => Ok((Some(is), pattern)),
            (None, Some(guard)) => Ok((None, guard)),
            (None, None) => Err(node.at.problem("`<when>` needs `is=\"…\"` or `test=\"…\"`")),
        }
    }

    /// The type of an expression, as far as a pattern needs it.
    fn infer(&self, expr: &Expr, env: &Env<'_>) -> Option<FieldType> {
        match expr {
            Expr::Double(_) => Some(FieldType::Double),
            Expr::String(_) => Some(FieldType::String),
            Expr::Call(name, _) if name == "double" => Some(FieldType::Double),
            Expr::Path(path) => self
                .slot(path.strip_prefix("prev.").unwrap_or(path), env.world)
                .map(type_of),
            Expr::Negate(operand)
            | Expr::Binary(
                BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div,
                operand,
                _,
            ) => self.infer(operand, env),
            Expr::Conditional(_, then, _) => self.infer(then, env).map(|ty| {
                if let FieldType::Enum(_) = ty {
                    FieldType::String
                } else {
                    ty
                }
            }),
            _ => None,
        }
    }
}

impl Env<'_> {
    /// What a condition comes to, where a component's arguments settle it.
    fn decided(&self, condition: &Cel) -> Option<bool> {
        self.component?;
        fold(&condition.expr).map(|value| value == Literal::Bool(true))
    }
}

/// Makes the test that an `is=` pattern stands for.
struct Pattern<'a> {
    subject: &'a Cel,
    ty: Option<FieldType>,
}

impl Pattern<'_> {
    fn test(&self, is: &str) -> Unplaced<Cel> {
        let alternatives = is
            .split('|')
            .map(|alternative| self.alternative(alternative.trim()));
        let (texts, exprs): (Vec<_>, Vec<_>) = alternatives.collect::<Unplaced<_>>()?;
        Ok(Cel {
            cel: format_compact!("({})", texts.join(" || ")),
            expr: cel::join(BinaryOp::Or, exprs),
            authored: Some(format_compact!("is={is}")),
        })
    }

    fn alternative(&self, written: &str) -> Unplaced<(Text, Expr)> {
        if let Some((low, high)) = written.split_once("..") {
            let bounds = [(">=", low.trim()), ("<=", high.trim())]
                .into_iter()
                .filter(|(_, bound)| !bound.is_empty());
            let tests: Option<Vec<_>> = bounds
                .map(|(op, bound)| Some(self.compare(op, &self.number(bound)?)))
                .collect();
            let tests = tests
                .filter(|tests| !tests.is_empty())
                .ok_or_else(|| format!("`{written}` is no range of numbers"))?;
            return parsed(tests.join(" && ").into());
        }
        // These paths hold the word `unset`; any other is unset by having no value.
        let holds_the_word = |path: &str| {
            path.starts_with("scene.choices.")
                || path.starts_with("quest.")
                    && (path.ends_with(".state") || path.ends_with(".failedBy"))
        };
        let value = match (written, &self.subject.expr, &self.ty) {
            ("unset", Expr::Path(path), _) if !holds_the_word(path) => {
                return Ok((
                    format_compact!("!has({})", cel::path_text(path)),
                    Expr::Not(Box::new(Expr::Has(path.clone()))),
                ));
            }
            ("unset", Expr::Index(..), _) => {
                return parsed(format_compact!("!has({})", self.subject.cel));
            }
            (_, _, Some(FieldType::Enum(members))) => {
                expect_member("member", written, members).map(|()| None)?
            }
            (_, _, Some(FieldType::String)) => None,
            ("true" | "false", ..) => Some(written.into()),
            _ => self.number(written),
        };
        parsed(self.compare(
            "==",
            &value.unwrap_or_else(|| format_compact!("{}", serde_json::Value::from(written))),
        ))
    }

    /// A number as CEL text, of the subject's own type.
    fn number(&self, written: &str) -> Option<Text> {
        let whole = written
            .parse()
            .ok()
            .filter(|_| self.ty != Some(FieldType::Double))
            .map(Literal::Int);
        let number = whole.or_else(|| {
            written
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(Literal::Double)
        })?;
        Some(cel::literal(&number))
    }

    fn compare(&self, op: &str, value: &str) -> Text {
        format_compact!("{} {op} {value}", as_unit(&self.subject.cel))
    }
}

fn parsed(text: Text) -> Unplaced<(Text, Expr)> {
    cel::parse(&text, &[]).map(|expr| (text, expr))
}

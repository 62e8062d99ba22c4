//! Turns the `is=` pattern of a `<when>` into the test that it stands for.

use compact_str::format_compact;

use super::slots::Slots;
use crate::bundle::{BinaryOp, Cel, Expr, FieldType, Literal, Text};
use crate::source::cel::{self, as_unit};
use crate::source::problem::Unplaced;
use crate::source::world::{World, typed};

/// The subject of a `<match>`, which gives its patterns their meaning.
pub struct Subject<'a> {
    cel: Cel,
    ty: Option<FieldType>,
    world: &'a World,
}

/// The type of an expression, as far as a pattern needs it.
fn infer(expr: &Expr, slots: Slots<'_>) -> Option<FieldType> {
    match expr {
        Expr::Double(_) => Some(FieldType::Double),
        Expr::String(_) => Some(FieldType::String),
        Expr::Call(name, _) if name == "double" => Some(FieldType::Double),
        Expr::Path(_) | Expr::Index(..) => {
            let path = cel::path_of(expr)?;
            (slots.type_of(path.strip_prefix("prev.").unwrap_or(&path)))
                .or_else(|| holds_a_name(&path).then_some(FieldType::String))
        }
        Expr::Negate(operand)
        | Expr::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, operand, _) => {
            infer(operand, slots)
        }
        // The other side may have members that this one lacks.
        Expr::Conditional(_, then, _) => infer(then, slots).map(|ty| match ty {
            FieldType::Enum(_) | FieldType::Domain(_) => FieldType::String,
            ty => ty,
        }),
        _ => None,
    }
}

/// Whether a path that may have no slot here holds a name, even one like `001`.
fn holds_a_name(path: &str) -> bool {
    [cel::OCCASION_TARGET, "clock.slot", "clock.weekdayLabel"].contains(&path)
        || path.starts_with("scene.choices.")
}

impl<'a> Subject<'a> {
    pub fn new(cel: &Cel, slots: Slots<'_>, world: &'a World) -> Self {
        // A component may match on more names than the def that it is given can hold.
        let ty = infer(&cel.expr, slots).map(|ty| match ty {
            FieldType::Enum(_) | FieldType::Domain(_) if cel.authored.is_some() => {
                FieldType::String
            }
            ty => ty,
        });
        Self {
            cel: cel.clone(),
            ty,
            world,
        }
    }

    pub fn text(&self) -> &str {
        &self.cel.cel
    }

    pub fn test(&self, is: &str) -> Unplaced<Cel> {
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
            let descends = (low.trim().parse::<f64>().ok())
                .zip(high.trim().parse::<f64>().ok())
                .is_some_and(|(low, high)| low > high);
            let tests = tests
                .filter(|tests| !tests.is_empty() && !descends)
                .ok_or_else(|| format!("`{written}` is no range of numbers"))?;
            return parsed(tests.join(" && ").into());
        }
        // These paths hold the word `unset`; any other is unset by having no value.
        let holds_the_word = |path: &str| {
            path.starts_with("scene.choices.")
                || path.starts_with("quest.")
                    && (path.ends_with(".state") || path.ends_with(".failedBy"))
        };
        let value = match (written, &self.cel.expr, &self.ty) {
            ("unset", Expr::Path(path), _) if !holds_the_word(path) => {
                return Ok((
                    format_compact!("!has({})", cel::path_text(path)),
                    Expr::Not(Box::new(Expr::Has(path.clone()))),
                ));
            }
            ("unset", Expr::Index(..), _) => {
                return parsed(format_compact!("!has({})", self.cel.cel));
            }
            (_, _, Some(ty @ (FieldType::Enum(_) | FieldType::Domain(_)))) => {
                typed(&Literal::Text(written.into()), ty, self.world).map(|_| None)?
            }
            (_, _, Some(FieldType::String)) => None,
            ("true" | "false", ..) => Some(written.into()),
            (_, _, Some(FieldType::Int | FieldType::Double)) if written != "unset" => {
                Some(self.number(written).ok_or_else(|| {
                    format!("`{written}` is no number; a range is written `2..`, `..2` or `1..3`")
                })?)
            }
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
        format_compact!("{} {op} {value}", as_unit(&self.cel.cel))
    }
}

fn parsed(text: Text) -> Unplaced<(Text, Expr)> {
    cel::parse(&text, &[]).map(|expr| (text, expr))
}

//! Reads a host's plain values as the types that the story declares.

use compact_str::ToCompactString;

use super::Checked;
use crate::bundle::{Effect, FieldType};
use crate::runtime::program::{PathId, Program};
use crate::runtime::{Scalar, Value};

/// The largest whole number that JSON carries exactly.
const MAX_EXACT_INT: u64 = 1 << 53;

impl Program {
    /// The type of a declared or reserved path, when it is a scalar.
    pub fn path_type(&self, id: PathId) -> Option<FieldType> {
        let path = &self.paths[id];
        let Some(entry) = &path.declared else {
            return path.fallback.as_ref().map(|value| {
                if value.as_str().is_some() {
                    FieldType::String
                } else {
                    FieldType::Bool
                }
            });
        };
        let members = entry
            .domain
            .as_ref()
            .or_else(|| Some(&self.bundle.index.state_domains.get(&entry.path)?.members));
        match (entry.ty.as_str(), members) {
            (_, Some(members)) if !members.is_empty() && !path.name.starts_with("occasion.") => {
                Some(FieldType::Enum(members.clone()))
            }
            ("bool", _) => Some(FieldType::Bool),
            ("int" | "narrativeTime", _) => Some(FieldType::Int),
            ("double", _) => Some(FieldType::Double),
            ("string" | "enum", _) => Some(FieldType::String),
            _ => None,
        }
    }

    /// A value of a type, read as a play script's literal is: by its spelling, when it is not already one.
    pub(super) fn literal(&self, scalar: &Scalar, ty: &FieldType) -> Checked<Value> {
        self.typed(scalar, ty).or_else(|problem| {
            let spelt = Value::from_scalar(scalar)
                .ok_or_else(|| problem.clone())?
                .to_compact_string();
            let reread = match ty {
                FieldType::Bool => spelt.parse().ok().map(Scalar::Bool),
                FieldType::Int => spelt.parse().ok().map(Scalar::Int),
                FieldType::Double => spelt.parse().ok().map(Scalar::Double),
                _ => Some(Scalar::Text(spelt)),
            };
            reread
                .and_then(|scalar| self.typed(&scalar, ty).ok())
                .ok_or(problem)
        })
    }

    /// A value that must already be of its type.
    pub fn typed(&self, scalar: &Scalar, ty: &FieldType) -> Checked<Value> {
        let text = scalar.as_str();
        let (value, wanted) = match ty {
            FieldType::Bool => (
                matches!(scalar, Scalar::Bool(_))
                    .then(|| Value::from_scalar(scalar))
                    .flatten(),
                "true or false".into(),
            ),
            FieldType::Int | FieldType::NarrativeTime => match scalar {
                Scalar::Int(number) if number.unsigned_abs() <= MAX_EXACT_INT => {
                    return Ok(Value::Int(*number));
                }
                _ => (None, "a whole number within ±2^53".into()),
            },
            FieldType::Double => (
                scalar
                    .as_f64()
                    .filter(|number| number.is_finite())
                    .map(Value::Double),
                "a number".into(),
            ),
            FieldType::Enum(members) => {
                match members.iter().find(|member| Some(member.as_str()) == text) {
                    Some(member) => return Ok(Value::Str(member.clone())),
                    None => (None, format!("one of {}", members.join(", "))),
                }
            }
            FieldType::Domain(kind) | FieldType::Entity(kind) => (
                text.filter(|text| self.admits(kind, text))
                    .map(|text| Value::Str(text.into())),
                format!("a member of `{kind}`"),
            ),
            _ => (text.map(|text| Value::Str(text.into())), "text".to_owned()),
        };
        value.ok_or_else(|| format!("takes {wanted}, not `{scalar}`"))
    }

    /// Whether a name is a member of a kind or enum. An open kind admits any.
    pub(super) fn admits(&self, kind: &str, name: &str) -> bool {
        self.members
            .get(kind)
            .is_none_or(|members| members.contains(name))
    }

    /// The type of a result field: the bridge's own, else that of the path it lands on.
    pub fn result_type(&self, tag: &str, field: &str, effect: &Effect) -> FieldType {
        let declared = self
            .bundle
            .index
            .bridge_results
            .get(tag)
            .and_then(|fields| fields.get(field))
            .cloned();
        declared
            .or_else(|| self.path_type(self.path(&effect.path)?))
            .unwrap_or(FieldType::String)
    }
}

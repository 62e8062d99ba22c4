//! Typed questions for the reader: bridge results, payloads, engine state and host tokens.

use std::collections::BTreeMap;

use super::{Action, Menu, MenuItem, Question, humanise};
use crate::bundle::{FieldType, ProjectIndex, Text};
use crate::intake::printable_line;
use crate::runtime::Scalar;

/// The largest whole number that Lute's state holds.
const MAX_INT: i64 = 1 << 53;

/// The most characters taken as a text answer.
const MAX_TEXT: usize = 1000;

/// A form's answers, by field name.
pub type Answers = BTreeMap<Text, Scalar>;

/// Some questions, asked one at a time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Form {
    pub title: String,
    /// What the questions are about. May be empty.
    pub text: String,
    pub fields: Vec<Field>,
}

/// One question of a [`Form`].
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// The key of its answer.
    pub name: Text,
    pub label: String,
    pub kind: FieldKind,
}

impl Field {
    /// A field labelled with its name in words.
    pub fn new(name: &str, kind: FieldKind) -> Self {
        Self {
            name: name.into(),
            label: humanise(name),
            kind,
        }
    }
}

/// The kind of answer that a field takes.
#[derive(Debug, Clone, PartialEq)]
pub enum FieldKind {
    Bool,
    Int,
    Double,
    Text,
    /// Text that is not empty.
    Name,
    OneOf(Vec<Text>),
}

impl FieldKind {
    /// How to ask for a value of a declared type.
    pub fn of(declared: &FieldType, index: &ProjectIndex) -> Self {
        match declared {
            FieldType::Bool => Self::Bool,
            FieldType::Int => Self::Int,
            FieldType::Double => Self::Double,
            FieldType::Enum(members) if !members.is_empty() => Self::OneOf(members.clone()),
            FieldType::Domain(name) | FieldType::Entity(name) => {
                let enums = index
                    .enums
                    .iter()
                    .filter(|known| known.name == *name)
                    .map(|known| &known.members);
                let kinds = index.entities.iter().filter(|kind| kind.name == *name);
                let mut domains = enums.chain(kinds.filter_map(|kind| kind.members.as_ref()));
                domains
                    .find(|members| !members.is_empty())
                    .map_or(Self::Name, |members| Self::OneOf(members.clone()))
            }
            _ => Self::Text,
        }
    }

    /// Reads what was typed, or says what is wanted.
    ///
    /// ```
    /// use lute_tui::player::form::FieldKind;
    /// use lute_tui::runtime::Scalar;
    ///
    /// assert_eq!(FieldKind::Int.parse(" 42 "), Ok(Scalar::Int(42)));
    /// assert!(FieldKind::Int.parse("4.2").is_err());
    /// ```
    pub fn parse(&self, typed: &str) -> Result<Scalar, String> {
        let typed = typed.trim();
        let value = match self {
            Self::Bool => match typed.to_lowercase().as_str() {
                "y" | "yes" | "true" => Some(Scalar::Bool(true)),
                "n" | "no" | "false" => Some(Scalar::Bool(false)),
                _ => None,
            },
            Self::Int => typed
                .parse::<i64>()
                .ok()
                .filter(|n| (-MAX_INT..=MAX_INT).contains(n))
                .map(Scalar::Int),
            Self::Double => typed
                .parse::<f64>()
                .ok()
                .filter(|n| n.is_finite())
                .map(Scalar::Double),
            Self::Text | Self::Name if typed.chars().count() > MAX_TEXT => {
                return Err(format!("Please keep it to {MAX_TEXT} characters."));
            }
            Self::Name if typed.is_empty() => None,
            Self::Text | Self::Name => Some(Scalar::Text(printable_line(typed).into())),
            Self::OneOf(members) => members
                .iter()
                .find(|member| *member == typed)
                .cloned()
                .map(Scalar::Text),
        };
        value.ok_or_else(|| format!("Please answer with {}.", self.wanted()))
    }

    fn wanted(&self) -> &'static str {
        match self {
            Self::Bool => "yes or no",
            Self::Int => "a whole number",
            Self::Double => "a number",
            Self::Text | Self::Name => "some text",
            Self::OneOf(_) => "one of those listed",
        }
    }

    fn items(&self) -> Vec<MenuItem> {
        let item =
            |answer: &str| MenuItem::new(&humanise(answer), Action::Answer(answer.to_owned()));
        match self {
            Self::Bool => vec![item("yes"), item("no")],
            Self::OneOf(members) => members.iter().map(|member| item(member)).collect(),
            _ => Vec::new(),
        }
    }
}

/// A form that is being filled in.
#[derive(Debug, Clone)]
pub(super) struct Filling {
    form: Form,
    answers: Answers,
    next: usize,
    problem: Option<String>,
}

impl Filling {
    pub(super) fn new(form: Form) -> Self {
        Self {
            form,
            answers: Answers::new(),
            next: 0,
            problem: None,
        }
    }

    /// The question to ask, until there is none left.
    pub(super) fn question(&self, optional: bool) -> Option<Question> {
        let field = self.form.fields.get(self.next)?;
        let prompt = match field.kind {
            FieldKind::Int | FieldKind::Double => {
                format!("{} ({})", field.label, field.kind.wanted())
            }
            _ => field.label.clone(),
        };
        Some(Question {
            menu: Menu::new(&self.form.title, &self.form.text, field.kind.items()),
            prompt: printable_line(&prompt).into_owned(),
            is_free_text: matches!(field.kind, FieldKind::Text | FieldKind::Name),
            problem: self.problem.clone(),
            first: self.next == 0 && self.problem.is_none(),
            optional,
        })
    }

    pub(super) fn answer(&mut self, typed: &str) {
        let Some(field) = self.form.fields.get(self.next) else {
            return;
        };
        match field.kind.parse(typed) {
            Ok(value) => {
                self.answers.insert(field.name.clone(), value);
                self.next += 1;
                self.problem = None;
            }
            Err(problem) => self.problem = Some(problem),
        }
    }

    /// The answers, once every question has one.
    pub(super) fn finished(&self) -> Option<Answers> {
        (self.next >= self.form.fields.len()).then(|| self.answers.clone())
    }

    /// Starts again, because the answers were refused.
    pub(super) fn refuse(&mut self, why: &str) {
        self.next = 0;
        self.problem = Some(printable_line(why).into_owned());
    }
}

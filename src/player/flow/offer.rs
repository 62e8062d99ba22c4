//! What the flow answers: a step to take, a menu of offers, or the end.

use std::sync::Arc;

use crate::bundle::Text;
use crate::intake::printable_line;
use crate::player::form::{Answers, Form};
use crate::runtime::{Input, Raising, StateWrite, Writes};

/// The name of the field that asks for an open target. No payload field can have it.
pub(super) const TARGET_FIELD: &str = "occasion.target";

/// What happens at an idle.
#[derive(Debug, Clone, PartialEq)]
pub enum Idle {
    /// These inputs are sent without asking, each at the next idle. There is at least one.
    Unasked(Arc<[Input]>),
    /// The reader picks one of these. The first is the natural one.
    Menu(Vec<Offer>),
    /// The story is over.
    End,
}

/// One thing that the reader can do next.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    /// Safe to print.
    pub label: Arc<str>,
    pub kind: OfferKind,
    pub effect: Effect,
    /// The row, in the index's `beats`, of the beat that it is expected to present.
    pub beat: Option<usize>,
}

impl Offer {
    pub(super) fn new(label: &str, kind: OfferKind, effect: Effect) -> Self {
        Self {
            label: printable_line(label).into(),
            kind,
            effect,
            beat: None,
        }
    }

    pub(super) fn end() -> Self {
        Self::new("End the story", OfferKind::End, Effect::End)
    }
}

/// What sort of thing an [`Offer`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum OfferKind {
    /// The next chapter or scene.
    Continue,
    /// An occasion, or one of its picks.
    Occasion,
    /// Taking up a quest.
    Quest,
    /// Letting time pass.
    Time,
    /// Ending the story here.
    End,
    /// Supplying what only a game engine would.
    Engine,
}

/// What picking an [`Offer`] does.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Sends these inputs, each at the next idle. There is at least one.
    Send(Arc<[Input]>),
    /// Opens a further menu.
    Menu(Arc<[Offer]>),
    /// Asks some questions, whose answers make the input.
    Ask(Arc<Ask>),
    /// Ends the story, with no input.
    End,
}

impl Effect {
    pub(super) fn send(input: Input) -> Self {
        Self::Send(Arc::new([input]))
    }

    pub(super) fn ask(form: Form, purpose: Purpose) -> Self {
        Self::Ask(Arc::new(Ask { form, purpose }))
    }
}

/// A form whose answers make an input.
#[derive(Debug, Clone, PartialEq)]
pub struct Ask {
    pub form: Form,
    purpose: Purpose,
}

/// What an [`Ask`]'s answers are for.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Purpose {
    /// The raise's payload. A [`TARGET_FIELD`] is appended to its target.
    Raise(Raising),
    /// The values of the state paths that name the fields.
    Write,
    /// The arguments of a fact of this relation, in the form's order.
    Assert(Text),
    Retract(Text),
}

impl Ask {
    /// The input that a completed form stands for.
    pub fn input(&self, answers: &Answers) -> Input {
        let mut writes = Writes::default();
        match &self.purpose {
            Purpose::Raise(raising) => return raise(raising.clone(), answers.clone()),
            Purpose::Write => writes.state.extend(
                answers
                    .iter()
                    .map(|(path, value)| StateWrite::set(path, value.clone())),
            ),
            Purpose::Assert(relation) => writes.facts.push(self.fact(relation, answers)),
            Purpose::Retract(relation) => writes.retract.push(self.fact(relation, answers)),
        }
        Input::HostWrite { writes }
    }

    fn fact(&self, relation: &str, answers: &Answers) -> Text {
        let args = self
            .form
            .fields
            .iter()
            .filter_map(|field| answers.get(&field.name));
        let args: Vec<_> = args.map(ToString::to_string).collect();
        format!("{relation}({})", args.join(", ")).into()
    }
}

fn raise(mut raising: Raising, mut answers: Answers) -> Input {
    if let Some(member) = answers.remove(TARGET_FIELD) {
        raising
            .target
            .get_or_insert_default()
            .push_str(&member.to_string());
    }
    Input::RaiseOccasion(Raising {
        payload: answers,
        ..raising
    })
}

//! Lists what a command reads.

use crate::bundle::{Cel, ChoiceOption, CommandKind, Expr, Placeholder, PlaceholderValue};

/// A node of an expression, or a path that a text shows.
#[derive(Clone, Copy)]
pub enum Read<'a> {
    Node(&'a Expr),
    Shown(&'a str),
}

impl<'a> Read<'a> {
    /// The state path whose value is read.
    pub fn path(self) -> Option<&'a str> {
        match self {
            Self::Node(Expr::Path(path)) => Some(path),
            Self::Shown(path) => Some(path),
            Self::Node(_) => None,
        }
    }
}

/// Collects reads.
#[derive(Default)]
pub struct Reads<'a>(pub Vec<Read<'a>>);

impl<'a> Reads<'a> {
    pub fn slots(&mut self, slots: impl IntoIterator<Item = &'a Cel>) {
        slots
            .into_iter()
            .for_each(|slot| slot.expr.walk(&mut |node| self.0.push(Read::Node(node))));
    }

    fn text(&mut self, placeholders: &'a [Placeholder]) {
        for placeholder in placeholders {
            match &placeholder.value {
                PlaceholderValue::Path { path } => self.0.push(Read::Shown(path)),
                PlaceholderValue::Ref { expr, .. } => self.slots(expr.as_deref()),
                PlaceholderValue::Reserved { .. } | PlaceholderValue::OccasionTarget { .. } => {}
            }
        }
    }

    fn menu(&mut self, prompt: &'a [Placeholder], options: &'a [ChoiceOption]) {
        self.text(prompt);
        for option in options {
            self.slots(option.when.as_deref());
            self.text(&option.placeholders);
        }
    }

    pub fn command(&mut self, kind: &'a CommandKind) {
        match kind {
            CommandKind::Line(line) => self.text(&line.details().placeholders),
            CommandKind::Set(set) => self.slots([&set.value]),
            CommandKind::Choice(choice) => self.menu(&choice.prompt_placeholders, &choice.options),
            CommandKind::Hub(hub) => self.menu(&hub.prompt_placeholders, &hub.options),
            CommandKind::Match(choice) => self.slots(
                choice
                    .subject
                    .iter()
                    .chain(choice.arms.iter().map(|arm| &arm.test)),
            ),
            CommandKind::On(handler) => self.slots(&handler.when),
            CommandKind::Entry(entry) => self.slots(entry.when.iter().chain(&entry.spent_by)),
            CommandKind::Beat(beat) => self.slots(beat.when.iter().chain(&beat.spent_by)),
            CommandKind::Plugin(call) => call
                .localized
                .values()
                .for_each(|text| self.text(&text.placeholders)),
            CommandKind::Quest(quest) => {
                self.slots(
                    [&quest.start, &quest.fail, &quest.rearm]
                        .into_iter()
                        .flatten(),
                );
                self.slots(quest.all_rewards().flat_map(|reward| &reward.when));
                for objective in &quest.objectives {
                    self.slots(
                        [&objective.visible_when, &objective.by, &objective.until]
                            .into_iter()
                            .flatten()
                            .chain([&objective.done]),
                    );
                }
            }
            _ => {}
        }
    }
}

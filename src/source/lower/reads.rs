//! Lists what a command reads.

use crate::bundle::{Cel, ChoiceOption, CommandKind, Expr, Placeholder, PlaceholderValue};

/// A node of an expression, a path that a text shows, or a whole condition, which follows its nodes.
#[derive(Clone, Copy)]
pub enum Read<'a> {
    Node(&'a Expr),
    Shown(&'a str),
    Condition(&'a Cel),
}

impl<'a> Read<'a> {
    /// The state path whose value is read.
    pub fn path(self) -> Option<&'a str> {
        match self {
            Self::Node(Expr::Path(path)) => Some(path),
            Self::Shown(path) => Some(path),
            Self::Node(_) | Self::Condition(_) => None,
        }
    }
}

/// Collects reads.
#[derive(Default)]
pub struct Reads<'a>(pub Vec<Read<'a>>);

impl<'a> Reads<'a> {
    pub fn conditions(&mut self, conditions: impl IntoIterator<Item = &'a Cel>) {
        for condition in conditions {
            self.values([condition]);
            self.0.push(Read::Condition(condition));
        }
    }

    fn values(&mut self, slots: impl IntoIterator<Item = &'a Cel>) {
        slots
            .into_iter()
            .for_each(|slot| slot.expr.walk(&mut |node| self.0.push(Read::Node(node))));
    }

    fn text(&mut self, placeholders: &'a [Placeholder]) {
        for placeholder in placeholders {
            match &placeholder.value {
                PlaceholderValue::Path { path } => self.0.push(Read::Shown(path)),
                PlaceholderValue::Ref { expr, .. } => self.values(expr.as_deref()),
                PlaceholderValue::Reserved { .. } | PlaceholderValue::OccasionTarget { .. } => {}
            }
        }
    }

    fn menu(&mut self, prompt: &'a [Placeholder], options: &'a [ChoiceOption]) {
        self.text(prompt);
        for option in options {
            self.conditions(option.when.as_deref());
            self.text(&option.placeholders);
        }
    }

    pub fn command(&mut self, kind: &'a CommandKind) {
        match kind {
            CommandKind::Line(line) => self.text(&line.details().placeholders),
            CommandKind::Set(set) => self.values([&set.value]),
            CommandKind::Choice(choice) => self.menu(&choice.prompt_placeholders, &choice.options),
            CommandKind::Hub(hub) => self.menu(&hub.prompt_placeholders, &hub.options),
            CommandKind::Match(choice) => {
                self.values(&choice.subject);
                // A guard is an arm that tests `$`, and what its author wrote is the subject.
                self.conditions(choice.arms.iter().map(|arm| match &choice.subject {
                    Some(subject) if arm.test.authored.as_deref() == Some("$") => subject,
                    _ => &arm.test,
                }));
            }
            CommandKind::On(handler) => self.conditions(&handler.when),
            CommandKind::Entry(entry) => self.conditions(entry.when.iter().chain(&entry.spent_by)),
            CommandKind::Beat(beat) => self.conditions(beat.when.iter().chain(&beat.spent_by)),
            CommandKind::Plugin(call) => call
                .localized
                .values()
                .for_each(|text| self.text(&text.placeholders)),
            CommandKind::Quest(quest) => {
                self.conditions(
                    [&quest.start, &quest.fail, &quest.rearm]
                        .into_iter()
                        .flatten(),
                );
                self.conditions(quest.all_rewards().flat_map(|reward| &reward.when));
                for objective in &quest.objectives {
                    self.conditions(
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

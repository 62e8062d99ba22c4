//! The command stream while its targets are labels, and the step that gives it positions.

use super::{Env, Lowerer};
use crate::bundle::{Command, CommandKind, ComponentSource, Jump, Marks, Position};
use crate::source::problem::At;

/// A place in the stream. Until [`address`], targets hold one of these, numbered by its `offset`.
pub type Label = Position;

pub enum Item {
    Command(Command, At),
    Label(Label),
    /// The runtime continues at the label with no jump, as after a hub's option.
    Flow(Label),
    /// `::clear`, which becomes one exit for each character on stage.
    Clear(At, Option<Box<Marks>>),
    /// The next section or declaration begins.
    Section,
    /// A body begins that does not follow from what stands before it.
    FreshStage,
}

impl Lowerer {
    pub(super) fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label {
            offset: self.labels - 1,
            ..Label::default()
        }
    }

    pub(super) fn emit(&mut self, at: At, env: &Env<'_>, kind: CommandKind, marks: Marks) {
        self.items.push(Item::Command(
            Command {
                position: Position::default(),
                kind,
                marks: env.marks(marks),
            },
            at,
        ));
    }

    /// Emits a command that never carries marks.
    pub(super) fn emit_bare(&mut self, at: At, kind: CommandKind) {
        self.items.push(Item::Command(
            Command {
                position: Position::default(),
                kind,
                marks: None,
            },
            at,
        ));
    }

    pub(super) fn emit_jump(&mut self, at: At, target: Label) {
        self.emit_bare(
            at,
            CommandKind::Jump(Jump {
                target,
                ..Jump::default()
            }),
        );
    }
}

impl Env<'_> {
    /// `marks` with the component that is being expanded, unless that leaves nothing.
    pub(super) fn marks(&self, mut marks: Marks) -> Option<Box<Marks>> {
        marks.source = self.component.map(|component| ComponentSource {
            component: component.into(),
        });
        marks.timing = marks.timing.filter(|timing| *timing != Default::default());
        (marks.source.is_some() || marks.timing.is_some() || !marks.stamps.is_empty())
            .then(|| Box::new(marks))
    }
}

/// The commands with their positions and targets, and the place of each.
pub fn address(items: Vec<Item>, labels: u32) -> (Vec<Command>, Vec<At>) {
    let mut targets = vec![Position::default(); labels as usize];
    let mut places = Vec::with_capacity(items.len());
    let mut next = Position::default();
    let mut highest = 0;
    let mut commands: Vec<_> = items
        .into_iter()
        .filter_map(|item| {
            match item {
                Item::Section => (next.section, next.offset) = (next.section + 1, 100),
                Item::Label(label) => {
                    targets[label.offset as usize] = next;
                    highest = highest.max(next.offset);
                }
                Item::Command(command, at) => {
                    let position = next;
                    places.push(at);
                    highest = highest.max(next.offset);
                    next.offset = next.offset.saturating_add(100);
                    return Some(Command {
                        position,
                        ..command
                    });
                }
                Item::Flow(_) | Item::Clear(..) | Item::FreshStage => {}
            }
            None
        })
        .collect();
    let digits =
        |number: u32, least: u32| (number.checked_ilog10().unwrap_or(0) + 1).max(least) as u8;
    let widths = [digits(next.section, 3), digits(highest, 4)];
    for command in &mut commands {
        command.position.widths = widths;
        for_each_target(&mut command.kind, |target| {
            *target = Position {
                widths,
                ..targets[target.offset as usize]
            }
        });
    }
    commands.shrink_to_fit();
    places.shrink_to_fit();
    (commands, places)
}

fn for_each_target(kind: &mut CommandKind, mut each: impl FnMut(&mut Position)) {
    match kind {
        CommandKind::Jump(jump) => each(&mut jump.target),
        CommandKind::Choice(choice) => choice
            .options
            .iter_mut()
            .map(|option| &mut option.target)
            .chain([&mut choice.converge])
            .for_each(each),
        CommandKind::Hub(hub) => {
            hub.options
                .iter_mut()
                .map(|option| &mut option.target)
                .chain(&mut hub.on_return)
                .chain([&mut hub.converge])
                .for_each(each);
        }
        CommandKind::Match(choice) => {
            choice
                .arms
                .iter_mut()
                .map(|arm| &mut arm.target)
                .chain(&mut choice.otherwise)
                .chain([&mut choice.converge])
                .for_each(each);
        }
        CommandKind::Quest(quest) => quest
            .objectives
            .iter_mut()
            .flat_map(|objective| &mut objective.body)
            .for_each(each),
        CommandKind::On(handler) => each(&mut handler.body),
        CommandKind::Entry(entry) => each(&mut entry.body),
        CommandKind::Beat(beat) => each(&mut beat.body),
        _ => {}
    }
}

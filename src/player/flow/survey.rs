//! One pass over a bundle, noting what the story reads, raises and waits for.

use rustc_hash::FxHashSet;

use crate::bundle::{
    Bundle, Cel, CommandKind, Entry, Expr, Handler, Placeholder, PlaceholderValue, Premise, Quest,
    Raise, Reward,
};

/// What the flow needs to know about a story's commands.
#[derive(Debug, Default)]
pub(super) struct Survey<'a> {
    /// State paths and relations. A `per:` family stands for all its members.
    read: FxHashSet<&'a str>,
    /// The occasions that a directive or a reward raises.
    pub(super) raised: FxHashSet<&'a str>,
    pub(super) quests: Vec<&'a Quest>,
    /// The entries that answer no occasion.
    pub(super) loose_entries: Vec<&'a Entry>,
    /// Each handler, with its quest.
    pub(super) handlers: Vec<(&'a Quest, &'a Handler)>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(bundle: &'a Bundle) -> Self {
        let mut survey = Self::default();
        outer_conditions(bundle).for_each(|cel| survey.expression(&cel.expr));
        for premise in bundle.index.rules.iter().flat_map(|rule| &rule.body) {
            if let Premise::Atom { atom, .. } | Premise::Count { atom, .. } = premise {
                survey.read.insert(&atom.relation);
            }
        }
        for command in bundle.commands() {
            survey.command(&command.kind);
        }
        survey
    }

    /// Whether the story reads a state path or a relation.
    pub(super) fn reads(&self, name: &str) -> bool {
        self.read.contains(name)
            || name
                .rsplit_once('.')
                .is_some_and(|(family, _)| self.read.contains(family))
    }

    pub(super) fn reads_under(&self, prefix: &str) -> bool {
        self.read.iter().any(|name| name.starts_with(prefix))
    }

    fn command(&mut self, kind: &'a CommandKind) {
        expressions(kind, &mut |cel| self.expression(&cel.expr));
        kind.options()
            .iter()
            .for_each(|option| self.placeholders(&option.placeholders));
        match kind {
            CommandKind::Line(line) => self.placeholders(&line.details().placeholders),
            CommandKind::Plugin(call) => self.raises(&call.raises),
            CommandKind::Quest(quest) => {
                self.quests.push(quest);
                rewards(quest).for_each(|reward| self.raises(&reward.raises));
            }
            CommandKind::Entry(entry) if entry.on.is_none() => self.loose_entries.push(entry),
            CommandKind::On(handler) => self
                .handlers
                .extend(self.quests.last().map(|quest| (*quest, &**handler))),
            _ => {}
        }
    }

    fn expression(&mut self, expr: &'a Expr) {
        expr.walk(&mut |node| match node {
            Expr::Path(path) | Expr::Has(path) => self.path(path),
            Expr::Call(_, args) if let Some(Expr::String(relation)) = args.first() => {
                self.path(relation)
            }
            _ => {}
        });
    }

    fn placeholders(&mut self, placeholders: &'a [Placeholder]) {
        for placeholder in placeholders {
            match &placeholder.value {
                PlaceholderValue::Path { path } => self.path(path),
                PlaceholderValue::Ref {
                    expr: Some(cel), ..
                } => self.expression(&cel.expr),
                _ => {}
            }
        }
    }

    fn path(&mut self, path: &'a str) {
        self.read
            .insert(path.split_once('[').map_or(path, |(family, _)| family));
    }

    fn raises(&mut self, raises: &'a [Raise]) {
        self.raised
            .extend(raises.iter().map(|raise| raise.occasion.as_str()));
    }
}

fn rewards(quest: &Quest) -> impl Iterator<Item = &Reward> {
    quest.rewards.iter().chain(
        quest
            .objectives
            .iter()
            .flat_map(|objective| &objective.rewards),
    )
}

/// The conditions that stand outside every command: of scenes, gates, seasons, rules and the end.
pub(crate) fn outer_conditions(bundle: &Bundle) -> impl Iterator<Item = &Cel> {
    let index = &bundle.index;
    let scenes = bundle
        .artifacts
        .iter()
        .filter_map(|artifact| artifact.meta.beat.as_ref());
    let guards =
        index
            .rules
            .iter()
            .flat_map(|rule| &rule.body)
            .filter_map(|premise| match premise {
                Premise::Guard { cel } => Some(cel),
                _ => None,
            });
    (scenes.flat_map(|beat| beat.when.iter().chain(&beat.spent_by)))
        .chain(index.gates.iter().map(|gate| &gate.raised_when))
        .chain(index.seasons.iter().map(|season| &season.live))
        .chain(guards)
        .chain(&index.terminal)
}

/// Visits the conditions and values that a command evaluates.
pub(crate) fn expressions<'a>(kind: &'a CommandKind, visit: &mut impl FnMut(&'a Cel)) {
    match kind {
        CommandKind::Set(set) => visit(&set.value),
        CommandKind::Choice(_) | CommandKind::Hub(_) => kind
            .options()
            .iter()
            .filter_map(|option| option.when.as_deref())
            .for_each(visit),
        CommandKind::Match(choice) => choice
            .arms
            .iter()
            .map(|arm| &arm.test)
            .chain(&choice.subject)
            .for_each(visit),
        CommandKind::On(handler) => handler.when.iter().for_each(visit),
        CommandKind::Entry(entry) => entry.when.iter().chain(&entry.spent_by).for_each(visit),
        CommandKind::Beat(beat) => beat.when.iter().chain(&beat.spent_by).for_each(visit),
        CommandKind::Quest(quest) => {
            for objective in &quest.objectives {
                visit(&objective.done);
                [&objective.visible_when, &objective.by, &objective.until]
                    .into_iter()
                    .flatten()
                    .for_each(&mut *visit);
            }
            let own = [&quest.start, &quest.fail, &quest.rearm]
                .into_iter()
                .flatten();
            own.chain(rewards(quest).filter_map(|reward| reward.when.as_ref()))
                .for_each(visit);
        }
        _ => {}
    }
}

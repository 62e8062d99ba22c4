//! One pass over a bundle, noting what the story reads, writes and waits for.

use rustc_hash::FxHashSet;

use crate::bundle::{
    Bundle, Cel, CommandKind, Entry, Expr, Fact, Handler, Placeholder, PlaceholderValue, Premise,
    Quest, Raise, Reward,
};

/// State paths and relations, by name. A `per:` family stands for all its members.
#[derive(Debug, Default)]
pub(super) struct Names<'a>(FxHashSet<&'a str>);

impl<'a> Names<'a> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
            || name
                .rsplit_once('.')
                .is_some_and(|(family, _)| self.0.contains(family))
    }

    fn add(&mut self, name: &'a str) {
        self.0
            .insert(name.split_once('[').map_or(name, |(family, _)| family));
    }

    fn add_reads(&mut self, expr: &'a Expr) {
        expr.walk(&mut |node| match node {
            Expr::Path(path) | Expr::Has(path) => self.add(path),
            Expr::Call(_, args) => {
                if let Some(Expr::String(relation)) = args.first() {
                    self.add(relation);
                }
            }
            _ => {}
        });
    }
}

/// What the flow needs to know about a story's commands.
#[derive(Debug, Default)]
pub(super) struct Survey<'a> {
    /// Read while a beat plays.
    shown: Names<'a>,
    /// Read to decide which beat plays, how a quest goes or whether the game is over.
    pub(super) deciding: Names<'a>,
    pub(super) written: Names<'a>,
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
        outer_conditions(bundle).for_each(|cel| survey.deciding.add_reads(&cel.expr));
        for premise in bundle.index.rules.iter().flat_map(|rule| &rule.body) {
            if let Premise::Atom { atom, .. } | Premise::Count { atom, .. } = premise {
                survey.deciding.add(&atom.relation);
            }
        }
        survey.asserts(&bundle.index.seed_facts);
        for command in bundle
            .artifacts
            .iter()
            .flat_map(|artifact| &artifact.commands)
        {
            survey.command(&command.kind);
        }
        survey
    }

    pub(super) fn reads(&self, name: &str) -> bool {
        self.shown.has(name) || self.deciding.has(name)
    }

    pub(super) fn reads_under(&self, prefix: &str) -> bool {
        self.shown
            .0
            .iter()
            .chain(&self.deciding.0)
            .any(|name| name.starts_with(prefix))
    }

    fn command(&mut self, kind: &'a CommandKind) {
        let decides = matches!(
            kind,
            CommandKind::Quest(_) | CommandKind::Entry(_) | CommandKind::Beat(_)
        );
        let reads = if decides {
            &mut self.deciding
        } else {
            &mut self.shown
        };
        expressions(kind, &mut |cel| reads.add_reads(&cel.expr));
        match kind {
            CommandKind::Line(line) => self.placeholders(&line.details().placeholders),
            CommandKind::Set(set) => self.written.add(&set.path),
            CommandKind::Assert(fact) => self.written.add(&fact.relation),
            CommandKind::Plugin(call) => {
                call.effects
                    .iter()
                    .for_each(|effect| self.written.add(&effect.path));
                self.asserts(&call.asserts);
                self.raises(&call.raises);
            }
            CommandKind::Quest(quest) => {
                self.quests.push(quest);
                rewards(quest).for_each(|reward| self.reward(reward));
            }
            CommandKind::Entry(entry) if entry.on.is_none() => self.loose_entries.push(entry),
            CommandKind::On(handler) => self
                .handlers
                .extend(self.quests.last().map(|quest| (*quest, &**handler))),
            _ => {}
        }
    }

    fn placeholders(&mut self, placeholders: &'a [Placeholder]) {
        for placeholder in placeholders {
            match &placeholder.value {
                PlaceholderValue::Path { path } => self.shown.add(path),
                PlaceholderValue::Ref {
                    expr: Some(cel), ..
                } => self.shown.add_reads(&cel.expr),
                _ => {}
            }
        }
    }

    fn reward(&mut self, reward: &'a Reward) {
        reward
            .credits
            .iter()
            .for_each(|path| self.written.add(path));
        self.asserts(&reward.asserts);
        self.raises(&reward.raises);
    }

    fn asserts(&mut self, facts: &'a [Fact]) {
        facts
            .iter()
            .for_each(|fact| self.written.add(&fact.relation));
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

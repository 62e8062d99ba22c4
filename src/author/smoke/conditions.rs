//! Finds every expression of a story.

use crate::bundle::{Bundle, Cel, CommandKind, Premise};

/// The conditions that stand outside every command: of scenes, gates, seasons, rules and the end.
pub(super) fn outer_conditions(bundle: &Bundle) -> impl Iterator<Item = &Cel> {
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
pub(super) fn expressions<'a>(kind: &'a CommandKind, visit: &mut impl FnMut(&'a Cel)) {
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
            own.chain(
                quest
                    .all_rewards()
                    .filter_map(|reward| reward.when.as_ref()),
            )
            .for_each(visit);
        }
        _ => {}
    }
}

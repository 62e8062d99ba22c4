//! Which targets an occasion is worth raising for, and what each is called.

use indexmap::IndexSet;

use super::roles::Usage;
use crate::bundle::{EntityKind, OccasionTarget, ProjectIndex, Text};
use crate::player::humanise;
use crate::player::words::capitalise;

/// The targets worth raising an occasion for. `None` is the raise without one.
pub(super) fn targets(usage: &Usage, kind: Option<&EntityKind>) -> Vec<Option<Text>> {
    let named = named_targets(usage);
    let for_any = named.contains(&None);
    match usage.declared.map(|declared| &declared.target) {
        None => named.into_iter().collect(),
        Some(OccasionTarget::Any(false)) => vec![None],
        Some(OccasionTarget::Domain {
            prefix, members, ..
        }) if let Some(members) = members
            .as_ref()
            .or(kind.and_then(|kind| kind.members.as_ref())) =>
        {
            let all = members
                .iter()
                .map(|member| Some(format!("{prefix}.{member}").into()));
            all.filter(|target| for_any || named.contains(target))
                .collect()
        }
        Some(_) => named.into_iter().filter(Option::is_some).collect(),
    }
}

/// The targets that beats and listeners name, with `None` for one that takes any.
fn named_targets(usage: &Usage) -> IndexSet<Option<Text>> {
    let mut named = IndexSet::new();
    for beat in &usage.beats {
        match &beat.target_kind {
            Some(kind) => named.extend(
                kind.members
                    .iter()
                    .map(|member| Some(format!("{}.{member}", kind.prefix).into())),
            ),
            None => named.extend([beat.target.clone()]),
        }
    }
    named.extend(usage.listeners.iter().map(|target| target.map(Text::from)));
    named
}

pub(super) fn entity_kind<'a>(index: &'a ProjectIndex, usage: &Usage) -> Option<&'a EntityKind> {
    let OccasionTarget::Domain { entity, .. } = &usage.declared?.target else {
        return None;
    };
    index.entities.iter().find(|kind| kind.name == *entity)
}

pub(super) fn open_prefix(index: &ProjectIndex, usage: &Usage) -> Option<Text> {
    let prefix = match &usage.declared?.target {
        OccasionTarget::Any(true) => Text::default(),
        OccasionTarget::Domain {
            prefix,
            members: None,
            ..
        } if entity_kind(index, usage)?.open => format!("{prefix}.").into(),
        _ => return None,
    };
    named_targets(usage).contains(&None).then_some(prefix)
}

pub(super) fn target_label(
    index: &ProjectIndex,
    kind: Option<&EntityKind>,
    target: &str,
) -> String {
    let member = target.split_once('.').map_or(target, |(_, member)| member);
    let label = kind
        .and_then(|kind| kind.labels.get(member))
        .or_else(|| index.cast.get(member));
    label.map_or_else(|| humanise(member), |label| capitalise(label))
}

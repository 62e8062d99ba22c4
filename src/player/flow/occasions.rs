//! Every raise that a story answers, worked out once: its target, its label and its input.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::offer::{Effect, Offer, OfferKind, Purpose};
use super::roles::{Role, Usage};
use super::scenes::visited_in;
use super::survey::Survey;
use crate::bundle::{Bundle, EntityKind, OccasionTarget, ProjectIndex, Select, Text};
use crate::player::form::{Field, FieldKind, Form};
use crate::player::humanise;
use crate::player::words::capitalise;
use crate::runtime::{Input, Pick, Raising, Runtime, State};

/// An occasion, with the raises of it that could do something.
#[derive(Debug)]
pub(super) struct Occasion {
    pub(super) name: Text,
    pub(super) role: Role,
    pub(super) raises: Vec<Raise>,
    /// The ids of its beats that are chapters: they follow one another by `after`.
    pub(super) chapters: FxHashSet<Text>,
    /// The ids of its beats, if it closes the run.
    pub(super) closing_beats: Vec<Text>,
    /// What its targets start with, if it also answers for targets that the story never names.
    pub(super) open_prefix: Option<Text>,
    pub(super) outside_run: bool,
}

/// An occasion raised for one target, or for none.
#[derive(Debug, Clone)]
pub(super) struct Raise {
    pub(super) raising: Raising,
    pub(super) select: Select,
    pub(super) gated: bool,
    /// Whether an objective may wait for it.
    pub(super) listened_for: bool,
    /// The quests that have a handler for it.
    pub(super) handled_by: Vec<Text>,
    /// For `select: all`, the offer that picks nothing.
    pub(super) offer: Offer,
}

impl Raise {
    pub(super) fn new(
        index: &ProjectIndex,
        occasion: &str,
        target: Option<&str>,
        label: &str,
    ) -> Self {
        let raising = raising(index, occasion, target);
        Self {
            select: index
                .occasions
                .get(occasion)
                .map_or(Select::First, |declared| declared.select),
            gated: index.gates.iter().any(|gate| gate.occasion == occasion),
            listened_for: true,
            handled_by: Vec::new(),
            offer: offer(index, raising.clone(), label, Vec::new()),
            raising,
        }
    }
}

impl Occasion {
    /// Its input, if it takes no target and raising it now would do something.
    pub(super) fn plain_raise(&self, runtime: &Runtime, state: &State) -> Option<Arc<[Input]>> {
        self.raises.first()?.prospect(runtime, state)?.inputs()
    }
}

/// The occasions that something answers or waits for, by name.
pub(super) fn of(bundle: &Bundle, survey: &Survey) -> Vec<Occasion> {
    let index = &bundle.index;
    let usages = usages(index, survey);
    let run_names: Vec<_> = usages.iter().filter_map(Usage::name_of_a_run).collect();
    let formulas = index
        .prereq_edges
        .iter()
        .filter_map(|edge| Some((edge.node.as_str(), visited_in(edge.formula.as_ref()?))));
    let predecessors = formulas.collect();
    let occasion = |usage: &Usage| {
        let role = usage.role(index, survey, &run_names);
        Occasion {
            name: usage.name.into(),
            role,
            raises: raises(index, survey, usage),
            chapters: chapters(usage, role, &predecessors),
            closing_beats: usage
                .beats
                .iter()
                .filter(|_| role == Role::RunEnd)
                .map(|beat| beat.id.clone())
                .collect(),
            open_prefix: open_prefix(index, usage),
            outside_run: index.outside_run.iter().any(|name| name == usage.name),
        }
    };
    usages.iter().map(occasion).collect()
}

fn usages<'a>(index: &'a ProjectIndex, survey: &Survey<'a>) -> Vec<Usage<'a>> {
    let unused = |name| Usage {
        name,
        declared: index.occasions.get(name),
        beats: Vec::new(),
        listeners: Vec::new(),
    };
    let mut usages = BTreeMap::new();
    for beat in &index.beats {
        usages
            .entry(beat.on.as_str())
            .or_insert_with(|| unused(beat.on.as_str()))
            .beats
            .push(beat);
    }
    let objectives = survey.quests.iter().flat_map(|quest| &quest.objectives);
    let objectives =
        objectives.filter_map(|objective| Some((objective.on.as_ref()?, &objective.target)));
    let handlers = survey
        .handlers
        .iter()
        .map(|(_, handler)| (&handler.event, &handler.target));
    for (name, target) in
        objectives.chain(handlers.filter(|(event, _)| index.occasions.contains_key(*event)))
    {
        usages
            .entry(name.as_str())
            .or_insert_with(|| unused(name.as_str()))
            .listeners
            .push(target.as_deref());
    }
    usages.into_values().collect()
}

fn raises(index: &ProjectIndex, survey: &Survey, usage: &Usage) -> Vec<Raise> {
    let kind = entity_kind(index, usage);
    let handlers: Vec<_> = survey
        .handlers
        .iter()
        .filter(|(_, handler)| handler.event == usage.name)
        .collect();
    let raise = |target: Option<Text>| {
        let label = match &target {
            Some(target) => format!(
                "{}: {}",
                humanise(usage.name),
                target_label(index, kind, target)
            ),
            None => humanise(usage.name),
        };
        let answering = handlers
            .iter()
            .filter(|(_, handler)| handler.target.is_none() || handler.target == target);
        Raise {
            listened_for: !usage.listeners.is_empty(),
            handled_by: answering.map(|(quest, _)| quest.id.clone()).collect(),
            ..Raise::new(index, usage.name, target.as_deref(), &label)
        }
    };
    targets(usage, kind).into_iter().map(raise).collect()
}

/// The targets worth raising an occasion for. `None` is the raise without one.
fn targets(usage: &Usage, kind: Option<&EntityKind>) -> Vec<Option<Text>> {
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

fn entity_kind<'a>(index: &'a ProjectIndex, usage: &Usage) -> Option<&'a EntityKind> {
    let OccasionTarget::Domain { entity, .. } = &usage.declared?.target else {
        return None;
    };
    index.entities.iter().find(|kind| kind.name == *entity)
}

fn open_prefix(index: &ProjectIndex, usage: &Usage) -> Option<Text> {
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

fn target_label(index: &ProjectIndex, kind: Option<&EntityKind>, target: &str) -> String {
    let member = target.split_once('.').map_or(target, |(_, member)| member);
    let label = kind
        .and_then(|kind| kind.labels.get(member))
        .or_else(|| index.cast.get(member));
    label.map_or_else(|| humanise(member), |label| capitalise(label))
}

/// A bundle does not keep the manifest's `chapters:`, only the `after` chain that they became.
fn chapters(
    usage: &Usage,
    role: Role,
    predecessors: &FxHashMap<&str, Vec<&str>>,
) -> FxHashSet<Text> {
    let own: FxHashSet<_> = usage.beats.iter().map(|beat| beat.id.as_str()).collect();
    if role == Role::Start || usage.name == "chapter" {
        return own.into_iter().map(Text::from).collect();
    }
    if role != Role::Ordinary || usage.select() != Select::First {
        return FxHashSet::default();
    }
    let links = own.iter().flat_map(|beat| {
        predecessors
            .get(beat)
            .into_iter()
            .flatten()
            .map(move |before| [*before, *beat])
    });
    links
        .filter(|[before, _]| own.contains(before))
        .flatten()
        .map(Text::from)
        .collect()
}

/// The input that raises an occasion, and picks nothing if it asks for a pick.
pub(super) fn raise(index: &ProjectIndex, occasion: &str, target: Option<&str>) -> Input {
    Input::RaiseOccasion(raising(index, occasion, target))
}

pub(super) fn raising(index: &ProjectIndex, occasion: &str, target: Option<&str>) -> Raising {
    Raising {
        occasion: occasion.into(),
        target: target.map(Into::into),
        pick: no_pick(index, occasion),
        ..Raising::default()
    }
}

/// The pick that closes the list, for an occasion that has one.
pub(super) fn no_pick(index: &ProjectIndex, occasion: &str) -> Option<Pick> {
    (index.occasions.get(occasion)?.select == Select::All).then_some(Pick::Pass)
}

/// The offer to make a raise. It asks for `fields` and the payload first, if there are any.
pub(super) fn offer(
    index: &ProjectIndex,
    raising: Raising,
    label: &str,
    mut fields: Vec<Field>,
) -> Offer {
    let payload = index
        .occasions
        .get(&raising.occasion)
        .into_iter()
        .flat_map(|declared| &declared.payload);
    fields.extend(payload.map(|(name, declared)| Field::new(name, FieldKind::of(declared, index))));
    let effect = if fields.is_empty() {
        Effect::send(Input::RaiseOccasion(raising))
    } else {
        Effect::ask(
            Form {
                title: label.to_owned(),
                fields,
                ..Form::default()
            },
            Purpose::Raise(raising),
        )
    };
    Offer::new(label, OfferKind::Occasion, effect)
}

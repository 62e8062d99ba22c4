//! Every raise that a story answers, worked out once: its target, its label and its input.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::offer::{Effect, Offer, OfferKind, Purpose};
use super::roles::{Role, Usage};
use super::scenes::visited_in;
use super::survey::Survey;
use super::targets::{entity_kind, open_prefix, target_label, targets};
use crate::bundle::{Bundle, ProjectIndex, Select, Text};
use crate::player::form::{Field, FieldKind, Form};
use crate::player::humanise;
use crate::runtime::{Input, Pick, Raising, Runtime, State};

/// The most raises that a story can have and still list them all in one menu.
const MAX_FLAT_RAISES: usize = 12;
/// The fewest targets that earn an occasion a menu of its own in a crowded story.
const MIN_FOLDED_RAISES: usize = 3;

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
    /// Whether it could be the start of a story that names none.
    pub(super) may_open: bool,
    /// Whether its targets have a menu of their own.
    pub(super) is_folded: bool,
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
            is_folded: false,
            may_open: usage.may_open(),
            outside_run: index.outside_run.iter().any(|name| name == usage.name),
        }
    };
    let mut occasions: Vec<_> = usages.iter().map(occasion).collect();
    fold_if_crowded(&mut occasions);
    occasions
}

/// Splits a menu that would be too long. It is decided once, so that menus keep their shape.
fn fold_if_crowded(occasions: &mut [Occasion]) {
    let mut offered: Vec<_> = occasions
        .iter_mut()
        .filter(|occasion| occasion.role == Role::Ordinary)
        .collect();
    let raises: usize = offered.iter().map(|occasion| occasion.raises.len()).sum();
    offered.retain(|occasion| occasion.raises.len() >= MIN_FOLDED_RAISES && !occasion.outside_run);
    if raises <= MAX_FLAT_RAISES || offered.len() < 2 {
        return;
    }
    for occasion in offered {
        occasion.is_folded = true;
        for Raise { offer, .. } in &mut occasion.raises {
            // The menu's heading already names the occasion.
            if let Some((_, target)) = offer.label.split_once(": ") {
                offer.label = target.into();
            }
        }
    }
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

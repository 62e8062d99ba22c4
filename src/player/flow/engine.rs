//! "Act as the game…": what a story expects a game to supply. The reader supplies it by hand:
//! state, facts, world events, open targets, and the showing of entries that answer no occasion.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::occasions::{self, Occasion};
use super::offer::{Effect, Offer, OfferKind, Purpose, TARGET_FIELD};
use super::roles::Role;
use super::survey::Survey;
use crate::bundle::{Entry, FieldType, ProjectIndex, Relation, StateEntry, Text};
use crate::player::form::{Field, FieldKind, Form};
use crate::player::{humanise, in_words};
use crate::runtime::{Input, Runtime, State, Verdict};

/// The tiers whose paths an engine may write.
const WRITABLE_TIERS: [&str; 4] = ["run.", "user.", "app.", "season."];

#[derive(Debug)]
pub(super) struct Engine {
    /// The offers that can change how the story goes.
    inputs: Vec<Offer>,
    /// The entries that a game would look up, each with the offer to show it.
    entries: Vec<(Text, Offer)>,
}

impl Engine {
    pub(super) fn of(runtime: &Runtime, survey: &Survey, occasions: &[Occasion]) -> Self {
        let entry = |entry: &&Entry| {
            let title = entry
                .title
                .as_ref()
                .map_or_else(|| humanise(&entry.id), ToString::to_string);
            let effect = Effect::send(Input::PresentScene {
                scene: entry.id.clone(),
            });
            (
                entry.id.clone(),
                Offer::new(&title, OfferKind::Engine, effect),
            )
        };
        Self {
            inputs: inputs(runtime, survey, occasions),
            entries: survey.loose_entries.iter().map(entry).collect(),
        }
    }

    pub(super) fn is_needed(&self) -> bool {
        self.steers() || !self.entries.is_empty()
    }

    /// Whether the reader may want to act before the story goes on.
    pub(super) fn steers(&self) -> bool {
        !self.inputs.is_empty()
    }

    pub(super) fn offer(&self, runtime: &Runtime, state: &State) -> Option<Offer> {
        let menu = |label, offers: Arc<[Offer]>| {
            (!offers.is_empty()).then(|| Offer::new(label, OfferKind::Engine, Effect::Menu(offers)))
        };
        let is_open = |id: &Text| {
            runtime
                .eligibility(state, id, None)
                .is_some_and(|entry| entry.verdict == Verdict::Eligible)
        };
        let entries = self
            .entries
            .iter()
            .filter(|(id, _)| is_open(id))
            .map(|(_, offer)| offer.clone());
        menu(
            "Act as the game…",
            self.inputs
                .iter()
                .cloned()
                .chain(menu("Show an entry…", entries.collect()))
                .collect(),
        )
    }
}

fn inputs(runtime: &Runtime, survey: &Survey, occasions: &[Occasion]) -> Vec<Offer> {
    let index = &runtime.bundle().index;
    let relations = index.relations.iter().filter(|relation| {
        !relation.derive && relation.reserved && runtime.reads_relation(&relation.name)
    });
    let mut offers: Vec<_> = supplied_state(runtime).filter_map(write).collect();
    offers.extend(relations.flat_map(|relation| facts(index, relation)));
    offers.extend(events(index, survey));
    offers.extend(
        occasions
            .iter()
            .filter_map(|occasion| open_target(index, occasion)),
    );
    offers
}

fn supplied_state(runtime: &Runtime) -> impl Iterator<Item = &StateEntry> {
    let bundle = runtime.bundle();
    let is_clock = |path: &Text| {
        bundle
            .index
            .clock
            .as_ref()
            .is_some_and(|clock| clock.day == *path || clock.slot.as_ref() == Some(path))
    };
    let entries = bundle.slots().map(|(_, entry)| entry);
    let writable = entries.filter(|entry| {
        WRITABLE_TIERS
            .iter()
            .any(|tier| entry.path.starts_with(tier))
            && !is_clock(&entry.path)
    });
    let supplied =
        writable.filter(|entry| entry.owner.is_some() && runtime.reads_path(&entry.path));
    supplied
        .map(|entry| (&entry.path, &**entry))
        .collect::<BTreeMap<_, _>>()
        .into_values()
}

fn write(entry: &StateEntry) -> Option<Offer> {
    let kind = match (entry.ty.as_str(), &entry.domain) {
        (_, Some(members)) if !members.is_empty() => FieldKind::OneOf(members.clone()),
        ("bool", _) => FieldKind::Bool,
        ("int", _) => FieldKind::Int,
        ("double", _) => FieldKind::Double,
        ("string" | "enum", _) => FieldKind::Text,
        _ => return None,
    };
    let (_tier, name) = entry.path.split_once('.')?;
    let field = Field {
        name: entry.path.clone(),
        label: humanise(name),
        kind,
    };
    Some(ask(
        &format!("Set: {}", in_words(name)),
        vec![field],
        Purpose::Write,
    ))
}

fn facts(index: &ProjectIndex, relation: &Relation) -> [Offer; 2] {
    let field = |(position, domain): (usize, &Text)| Field {
        name: format!("{}.{position}", relation.name).into(),
        label: humanise(domain),
        kind: if domain == "bool" {
            FieldKind::Bool
        } else {
            FieldKind::of(&FieldType::Domain(domain.clone()), index)
        },
    };
    let fields: Vec<_> = relation.args.iter().enumerate().map(field).collect();
    let name = in_words(&relation.name);
    [
        ask(
            &format!("Add a fact: {name}"),
            fields.clone(),
            Purpose::Assert(relation.name.clone()),
        ),
        ask(
            &format!("Remove a fact: {name}"),
            fields,
            Purpose::Retract(relation.name.clone()),
        ),
    ]
}

/// The world events that a quest handles, less those that a raise of the same name fires.
fn events(index: &ProjectIndex, survey: &Survey) -> Vec<Offer> {
    let handled: BTreeSet<_> = survey
        .handlers
        .iter()
        .map(|(_, handler)| &handler.event)
        .collect();
    let events = index
        .world_events
        .iter()
        .filter(|name| handled.contains(name) && !index.occasions.contains_key(*name));
    let offer = |name: &Text| {
        Offer::new(
            &format!("Event: {}", in_words(name)),
            OfferKind::Engine,
            Effect::send(Input::WorldEvent { name: name.clone() }),
        )
    };
    events.map(offer).collect()
}

fn open_target(index: &ProjectIndex, occasion: &Occasion) -> Option<Offer> {
    let prefix = occasion
        .open_prefix
        .as_ref()
        .filter(|_| occasion.role == Role::Ordinary)?;
    let label = if prefix.is_empty() {
        "Target (an id such as item.key)"
    } else {
        "Target (an id)"
    };
    let field = Field {
        name: TARGET_FIELD.into(),
        label: label.to_owned(),
        kind: FieldKind::Name,
    };
    let raising = occasions::raising(index, &occasion.name, Some(prefix));
    let label = format!("{}: something else", humanise(&occasion.name));
    Some(Offer {
        kind: OfferKind::Engine,
        ..occasions::offer(index, raising, &label, vec![field])
    })
}

fn ask(label: &str, fields: Vec<Field>, purpose: Purpose) -> Offer {
    Offer::new(
        label,
        OfferKind::Engine,
        Effect::ask(
            Form {
                title: label.to_owned(),
                fields,
                ..Form::default()
            },
            purpose,
        ),
    )
}

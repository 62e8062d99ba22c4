//! What a story expects a game to supply: state, facts, world events, open targets and the
//! acceptance of quests. The reader supplies them by hand.

use std::collections::{BTreeMap, BTreeSet};

use super::occasions::{self, Occasion};
use super::offer::{Effect, Offer, OfferKind, Purpose, TARGET_FIELD};
use super::prospect::{Prospect, Rarity};
use super::roles::Role;
use super::survey::Survey;
use crate::bundle::{Bundle, FieldType, ProjectIndex, Quest, Relation, StateEntry, Text};
use crate::player::form::{Field, FieldKind, Form};
use crate::player::{humanise, in_words};
use crate::runtime::{Input, QuestStatus, Runtime, State, Writes};

/// The tiers whose paths an engine may write.
const WRITABLE_TIERS: [&str; 4] = ["run.", "user.", "app.", "season."];

/// A quest that the player takes up outside the story, as from a notice board.
#[derive(Debug)]
pub(super) struct Errand {
    quest: Text,
    /// The quest that must be active first.
    parent: Option<Text>,
    offer: Offer,
}

impl Errand {
    pub(super) fn prospect(&self, runtime: &Runtime, state: &State) -> Option<Prospect> {
        let is = |quest: &Text, status| runtime.quest_status(state, quest) == Some(status);
        let open = is(&self.quest, QuestStatus::Unset)
            && self
                .parent
                .as_ref()
                .is_none_or(|parent| is(parent, QuestStatus::Active));
        // Never pressed on the reader, and no reason to keep them from ending the story.
        open.then(|| Prospect {
            offer: self.offer.clone(),
            rarity: Rarity::Repeatable,
        })
    }
}

pub(super) fn errands(survey: &Survey) -> Vec<Errand> {
    let children = survey.quests.iter().flat_map(|parent| {
        parent
            .objectives
            .iter()
            .filter_map(|objective| Some((objective.quest.as_ref()?, &parent.id)))
    });
    let parents: BTreeMap<_, _> = children.collect();
    let errand = |quest: &&Quest| {
        let title = quest
            .title
            .as_ref()
            .map_or_else(|| humanise(&quest.id), ToString::to_string);
        let writes = Writes {
            accept: vec![quest.id.clone()],
            ..Writes::default()
        };
        Errand {
            quest: quest.id.clone(),
            parent: parents.get(&quest.id).copied().cloned(),
            offer: Offer::new(
                &format!("Accept: {title}"),
                OfferKind::Quest,
                Effect::send(Input::HostWrite { writes }),
            ),
        }
    };
    survey
        .quests
        .iter()
        .filter(|quest| quest.accept.is_some())
        .map(errand)
        .collect()
}

/// "Act as the game…", unless the story needs nothing from one.
pub(super) fn offer(bundle: &Bundle, survey: &Survey, occasions: &[Occasion]) -> Option<Offer> {
    let index = &bundle.index;
    let relations = index.relations.iter().filter(|relation| {
        !relation.derive && is_supplied(survey, &relation.name, relation.reserved)
    });
    let mut offers: Vec<_> = supplied_state(bundle, survey).filter_map(write).collect();
    offers.extend(relations.flat_map(|relation| facts(index, relation)));
    offers.extend(events(index, survey));
    offers.extend(
        occasions
            .iter()
            .filter_map(|occasion| open_target(index, occasion)),
    );
    (!offers.is_empty()).then(|| {
        Offer::new(
            "Act as the game…",
            OfferKind::Engine,
            Effect::Menu(offers.into()),
        )
    })
}

/// A story may leave off `owner: engine`; what steers it and is never written is the engine's too.
fn is_supplied(survey: &Survey, name: &str, owned: bool) -> bool {
    if owned {
        survey.reads(name)
    } else {
        survey.deciding.has(name) && !survey.written.has(name)
    }
}

fn supplied_state<'a>(
    bundle: &'a Bundle,
    survey: &Survey,
) -> impl Iterator<Item = &'a StateEntry> + use<'a> {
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
    let supplied = writable.filter(|entry| is_supplied(survey, &entry.path, entry.owner.is_some()));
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

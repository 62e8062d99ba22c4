//! The table of declared state paths.

use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::format_compact;

use super::{Layer, World};
use crate::bundle::{FieldType, Literal, Map, StateDomain, StateEntry, Text};
use crate::source::cel;
use crate::source::declarations::StateDecl;
use crate::source::limits::{Budget, RECORD_BYTES};
use crate::source::problem::{Place, Result, Unplaced, expect_member, unknown};
use crate::source::yaml::{names, text_of};

/// The roots under which an author may declare state.
const TIERS: [&str; 6] = ["scene", "run", "user", "app", "season", "quest"];

/// State slots by path.
#[derive(Default)]
pub struct State {
    pub slots: Map<Arc<StateEntry>>,
    /// The named domain of each path that is typed by one.
    pub domains: Map<Text>,
    /// The enums and kinds that the slots were made from.
    pub vocabulary: BTreeSet<Text>,
}

impl State {
    pub fn insert(&mut self, slot: StateEntry) {
        self.slots.insert(slot.path.clone(), Arc::new(slot));
    }

    /// Declares one layer's paths. A path written out overrides its member of a family.
    pub fn declare(&mut self, layer: &Layer<'_>, world: &World, budget: &Budget) -> Result<()> {
        let (families, single): (Vec<_>, Vec<_>) = layer
            .declarations
            .state
            .iter()
            .partition(|(_, declared)| declared.per.is_some());
        for (path, declared) in families.into_iter().chain(single) {
            self.declare_path(path, declared, world, budget)
                .near(layer.file, path)?;
        }
        Ok(())
    }

    fn declare_path(
        &mut self,
        written: &Text,
        declared: &StateDecl,
        world: &World,
        budget: &Budget,
    ) -> Unplaced<()> {
        let path = if written.contains('[') {
            cel::path_of(&cel::parse(written, &[])?)
        } else {
            Some(written.clone())
        };
        let path = path.filter(|path| {
            path.split_once('.')
                .is_some_and(|(root, _)| TIERS.contains(&root))
        });
        let path = path.ok_or_else(|| {
            format!("`{written}` needs a tier: `scene.`, `run.`, `user.`, `app.` or `season.`")
        })?;
        let ty = declared.ty.value();
        let slot = |path| StateEntry {
            path,
            owner: declared.owner,
            ..StateEntry::default()
        };
        let Some(kind) = &declared.per else {
            return self.declare_slot(slot(path), ty, declared.default.as_ref(), world, budget);
        };
        self.vocabulary.insert(kind.clone());
        let members = world.members(kind).ok_or_else(|| {
            unknown(
                "closed entity kind",
                kind,
                world.template.entities.iter().map(|kind| &kind.name),
            )
        })?;

        if let Some(Literal::Map(defaults)) = &declared.default {
            defaults
                .keys()
                .filter(|key| *key != "_")
                .try_for_each(|member| world.check_member(kind, member))?;
        }
        for member in members {
            let default = match &declared.default {
                Some(Literal::Map(defaults)) => defaults.get(member).or(defaults.get("_")),
                default => default.as_ref(),
            };
            self.declare_slot(
                slot(format_compact!("{path}.{member}")),
                ty,
                default,
                world,
                budget,
            )?;
        }
        Ok(())
    }

    /// Gives `slot` its type and default, and adds it.
    pub fn declare_slot(
        &mut self,
        mut slot: StateEntry,
        ty: &FieldType,
        default: Option<&Literal>,
        world: &World,
        budget: &Budget,
    ) -> Unplaced<()> {
        slot.default = default
            .map(|default| typed(default, ty, world))
            .transpose()?;
        slot.ty = type_label(ty);
        self.domains.remove(&slot.path);
        match ty {
            FieldType::Enum(members) => slot.domain = Some(members.clone()),
            FieldType::Domain(name) | FieldType::Entity(name) => {
                self.vocabulary.insert(name.clone());
                if let Some(members) = world.members(name) {
                    (slot.ty, slot.domain) = ("enum".into(), Some(members.to_vec()));
                    self.domains.insert(slot.path.clone(), name.clone());
                } else if world.kind(name).is_none() {
                    return Err(world.unknown_domain(name));
                }
                slot.labels = world.labels(name).cloned().unwrap_or_default();
                slot.label_forms = world
                    .kind(name)
                    .map(|kind| kind.label_forms.clone())
                    .unwrap_or_default();
            }
            _ => {}
        }
        let words = slot.domain.as_ref().map_or(0, Vec::len)
            + 2 * (slot.labels.len() + slot.label_forms.len());
        budget.spend(RECORD_BYTES + slot.path.len() + words * size_of::<Text>())?;
        self.insert(slot);
        Ok(())
    }

    /// The index's rows for the paths that are typed by a named domain.
    pub fn named_domains(&self) -> impl Iterator<Item = (Text, StateDomain)> {
        self.domains.iter().filter_map(|(path, kind)| {
            let members = self.slots.get(path)?.domain.clone()?;
            Some((
                path.clone(),
                StateDomain {
                    kind: kind.clone(),
                    members,
                },
            ))
        })
    }
}

fn type_label(ty: &FieldType) -> Text {
    match ty {
        FieldType::Bool => "bool".into(),
        FieldType::Int => "int".into(),
        FieldType::Double => "double".into(),
        FieldType::NarrativeTime => "narrativeTime".into(),
        FieldType::Enum(_) => "enum".into(),
        FieldType::Record(_) => "record".into(),
        FieldType::List(item) => format_compact!("list<{}>", type_label(item)),
        FieldType::Map { key, value } => {
            format_compact!("map<{},{}>", type_label(key), type_label(value))
        }
        _ => "string".into(),
    }
}

/// A written value as one of type `ty`; attributes are written as text whatever their type.
pub fn typed(value: &Literal, ty: &FieldType, world: &World) -> Unplaced<Literal> {
    let text = text_of(value);
    let expected = |wanted: &str| format!("expected {wanted}, found `{text}`");
    match ty {
        FieldType::Bool => {
            return text
                .parse()
                .map(Literal::Bool)
                .map_err(|_| expected("`true` or `false`"));
        }
        FieldType::Int => {
            return text
                .trim()
                .parse()
                .map(Literal::Int)
                .map_err(|_| expected("a whole number"));
        }
        FieldType::Double => {
            let number = text
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite());
            return number
                .map(Literal::Double)
                .ok_or_else(|| expected("a number"));
        }
        FieldType::List(_) | FieldType::Map { .. } | FieldType::Record(_) => {
            return Ok(value.clone());
        }
        _ if matches!(value, Literal::List(_) | Literal::Map(_)) => {
            return Err(expected("one value"));
        }
        _ if text == cel::OCCASION_TARGET => {}
        FieldType::Enum(members) => expect_member("member", &text, members)?,
        FieldType::Domain(name) | FieldType::Entity(name) => world.check_member(name, &text)?,
        FieldType::EnumFromOption(option) => {
            let members = world.plugins.options.get(option).map(names);
            members.map_or(Ok(()), |members| {
                expect_member(&format!("member of `{option}`"), &text, &members)
            })?;
        }
        _ => {}
    }
    Ok(Literal::Text(text))
}

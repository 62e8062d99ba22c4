//! Merges entity kinds: additions, sub-kinds and labels.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Layer;
use crate::bundle::{EntityKind, Form, LabelForms, Literal, Map, Text};
use crate::source::declarations::{KindDecl, LabelDecl};
use crate::source::limits::{Budget, deeper};
use crate::source::problem::{At, Place, Result, unknown};
use crate::source::yaml::text_of;

struct Kind<'a> {
    declared: &'a KindDecl,
    file: At,
    members: IndexSet<&'a Text>,
    labels: IndexMap<&'a Text, &'a Form<LabelDecl>>,
}

/// Every kind, by name. Its own members come first, then added ones, then its sub-kinds'.
pub fn merge(layers: &[Layer<'_>], budget: &Budget) -> Result<Arc<[EntityKind]>> {
    let mut kinds = declared_kinds(layers)?;
    let own: Vec<_> = kinds
        .values()
        .map(|kind| (kind.members.clone(), kind.labels.clone()))
        .collect();
    let mut lineages = Vec::new();
    for (child, (members, labels)) in own.iter().enumerate() {
        let lineage = ancestors(child, &kinds)?;
        for &ancestor in &lineage {
            budget
                .spend(size_of::<Text>() * members.len())
                .at(kinds[child].file)?;
            let ancestor = &mut kinds[ancestor];
            ancestor.members.extend(members);
            labels
                .iter()
                .for_each(|(member, label)| _ = ancestor.labels.entry(member).or_insert(label));
        }
        lineages.push(lineage);
    }
    let mut merged = Map::new();
    for ((name, kind), lineage) in kinds.iter().zip(&lineages) {
        let label_of = |member: &Text| {
            kind.labels.get(member).or_else(|| {
                lineage
                    .iter()
                    .find_map(|&above| kinds[above].labels.get(member))
            })
        };
        let labels = kind
            .members
            .iter()
            .chain(kind.labels.keys())
            .filter_map(|&member| Some((member, *label_of(member)?)));
        merged.insert((*name).clone(), entity_kind(name, kind, labels));
    }
    Ok(merged.into_values().collect())
}

/// The kinds in declaration order, each with its own and its added members.
fn declared_kinds<'a>(layers: &[Layer<'a>]) -> Result<IndexMap<&'a Text, Kind<'a>>> {
    let entries = |layer: &Layer<'a>| {
        let file = layer.file;
        layer
            .declarations
            .entities
            .iter()
            .map(move |(name, declared)| (name, declared, file))
    };
    let mut winners: IndexMap<_, _> = (layers.iter().flat_map(entries))
        .filter(|(_, declared, _)| declared.add.is_none())
        .map(|(name, declared, file)| {
            (
                name,
                Kind {
                    declared,
                    file,
                    members: declared.members.iter().collect(),
                    labels: declared.labels.iter().collect(),
                },
            )
        })
        .collect();
    let mut ranked = layers.to_vec();
    ranked.sort_by_key(|layer| layer.rank);
    let mut kinds = IndexMap::new();
    for (name, ..) in ranked
        .iter()
        .flat_map(entries)
        .filter(|(_, declared, _)| declared.add.is_none())
    {
        kinds.extend(winners.swap_remove_entry(name));
    }
    for (name, declared, file) in ranked.iter().flat_map(entries) {
        let Some(added) = &declared.add else { continue };
        let Some(kind) = kinds.get_mut(name) else {
            return Err(unknown("entity kind", name, kinds.keys())).near(file, name);
        };
        kind.members.extend(added);
        kind.labels.extend(&declared.labels);
    }
    Ok(kinds)
}

/// The kinds that `child` is a subset of, nearest first.
fn ancestors(child: usize, kinds: &IndexMap<&Text, Kind<'_>>) -> Result<Vec<usize>> {
    let mut lineage = Vec::new();
    let mut kind = &kinds[child];
    while let Some(parent) = &kind.declared.subset_of {
        deeper(lineage.len(), "sub-kinds").near(kind.file, parent)?;
        let (index, _, above) = kinds
            .get_full(parent)
            .ok_or_else(|| unknown("entity kind", parent, kinds.keys()))
            .near(kind.file, parent)?;
        lineage.push(index);
        kind = above;
    }
    Ok(lineage)
}

fn entity_kind<'a>(
    name: &Text,
    kind: &Kind<'_>,
    labels: impl Iterator<Item = (&'a Text, &'a Form<LabelDecl>)>,
) -> EntityKind {
    let open = kind
        .declared
        .open
        .as_ref()
        .is_some_and(|open| *open != Literal::Bool(false));
    let members = (!open).then(|| kind.members.iter().map(|&member| member.clone()).collect());
    let mut merged = EntityKind {
        name: name.clone(),
        members,
        open,
        ..EntityKind::default()
    };
    for (member, label) in labels {
        let (text, forms) = match label {
            Form::Short(text) => (text_of(text), LabelForms::default()),
            Form::Long(label) => (
                label.text.clone(),
                LabelForms {
                    start: label.start.clone(),
                    indefinite: label.indefinite.clone(),
                },
            ),
        };
        merged.labels.insert(member.clone(), text);
        if forms != LabelForms::default() {
            merged.label_forms.insert(member.clone(), forms);
        }
    }
    merged
}

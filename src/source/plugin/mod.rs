//! Plugins: which are active for a document, and all that they declare.

mod activate;
pub mod decl;
pub mod staging;
mod validate;

use std::collections::BTreeSet;

pub use activate::Installed;
use compact_str::format_compact;
use decl::{Bridge, Directive, Export, Field, RewardKind};
use sha2::{Digest, Sha256};

use super::cel::Def;
use super::declarations::{Cast, EnumDecl};
use super::problem::{At, Result};
use crate::bundle::{FieldType, Literal, Map, Occasion, Text};

/// What the core and a set of active plugins declare.
#[derive(Default)]
pub struct Capabilities {
    /// The version of each active plugin.
    versions: Map<Text>,
    pub directives: Map<Directive>,
    pub shapes: Map<Vec<Field>>,
    bridges: Vec<Bridge>,
    pub defs: Map<Def>,
    pub stamps: Vec<Field>,
    pub enums: Map<EnumDecl>,
    pub frontmatter: BTreeSet<Text>,
    pub events: BTreeSet<Text>,
    pub occasions: Map<Occasion>,
    /// Each gated occasion's `raisedWhen`, and the file that says so.
    pub gates: Map<(Text, At)>,
    pub reward_kinds: Map<RewardKind>,
    pub cast: Cast,
    pub host_tokens: BTreeSet<Text>,
    /// The value of each plugin option.
    pub options: Map<Literal>,
}

impl Capabilities {
    fn core() -> Self {
        Self {
            directives: staging::RECORDS
                .iter()
                .map(|record| (record.name.into(), record.directive()))
                .collect(),
            host_tokens: BTreeSet::from(["userName".into()]),
            ..Self::default()
        }
    }

    /// Takes in one file of the plugin `owner`.
    fn add(&mut self, owner: &Text, export: Export, file: At) -> Result<()> {
        for mut directive in export.directives {
            validate::resolve_lowering(&mut directive, file)?;
            directive.owner = owner.clone();
            if let Some(earlier) = self.directives.insert(directive.name.clone(), directive) {
                let name = earlier.name;
                return Err(file
                    .problem(format!("`::{name}` is declared already"))
                    .near(&name));
            }
        }
        validate::refuse_reserved(&export.stamp_attrs, file)?;
        for (name, declared) in export.occasions {
            let mut declared = declared.unwrap_or_default();
            self.gates.extend(
                declared
                    .raised_when
                    .take()
                    .map(|when| (name.clone(), (when, file))),
            );
            self.occasions.insert(name, declared.occasion());
        }
        self.stamps.extend(export.stamp_attrs);
        self.shapes.extend(
            export
                .state_shapes
                .into_iter()
                .map(|shape| (shape.name, shape.fields)),
        );
        self.bridges.extend(export.bridge_capabilities);
        self.defs.extend(
            export
                .defs
                .iter()
                .filter_map(|def| Some((def.name.clone()?, def.def()))),
        );
        self.enums.extend(
            export
                .enums
                .into_iter()
                .map(|(name, declared)| (name, declared.long())),
        );
        self.frontmatter
            .extend(export.frontmatter.into_iter().map(|declared| declared.key));
        self.events
            .extend(export.events.into_iter().map(|event| event.name));
        self.reward_kinds.extend(
            export
                .reward_kinds
                .into_iter()
                .map(|(name, kind)| (name, kind.unwrap_or_default())),
        );
        self.cast.extend(export.cast);
        self.host_tokens.extend(export.host_tokens.into_keys());
        Ok(())
    }

    /// A hash of the active plugins' ids and versions. It is this crate's own, not Lute's.
    pub fn snapshot(&self) -> Text {
        let listed: String = self
            .versions
            .iter()
            .map(|(id, version)| format!("{id} {version}\n"))
            .collect();
        Sha256::digest(listed)
            .iter()
            .map(|byte| format_compact!("{byte:02x}"))
            .collect()
    }

    /// The capability that a directive calls.
    fn bridge(&self, directive: &Directive) -> Option<&Bridge> {
        let called = directive.bridge.as_ref()?;
        self.bridges
            .iter()
            .find(|bridge| bridge.service == called.service && bridge.operation == called.operation)
    }

    /// The type of each field of its bridge's answer that a directive writes.
    pub fn bridge_results(&self, directive: &Directive) -> Map<FieldType> {
        let fields = self
            .bridge(directive)
            .into_iter()
            .flat_map(|bridge| &bridge.result);
        let written =
            fields.filter(|field| directive.effects.results().any(|name| *name == field.name));
        written
            .map(|field| (field.name.clone(), field.ty.value().clone()))
            .collect()
    }
}

//! Calls of plugin directives, with the state, facts and raises that they declare.

use compact_str::format_compact;

use super::attrs::Attrs;
use super::line::code_of;
use super::{Env, Lowerer};
use crate::bundle::{
    Effect, EffectSource, Fact, FieldType, Literal, LocalizedText, Map, OccasionTarget, PluginCall,
    Raise, StateEntry, Text,
};
use crate::source::cel::OCCASION_TARGET;
use crate::source::datalog;
use crate::source::limits::{RECORD_BYTES, deeper};
use crate::source::plugin::decl::{Bound, Directive, RaiseDecl, Write, WriteValue};
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::syntax::Node;
use crate::source::yaml::{Type, text_of};

impl Lowerer {
    pub(super) fn call<'a>(
        &mut self,
        node: &Node<'_>,
        attrs: &mut Attrs<'a>,
        directive: &'a Directive,
        env: &Env<'_>,
    ) -> Result<PluginCall> {
        let mut fields = attrs.fields(&directive.attrs)?;
        let mut localized = Map::new();
        for name in directive
            .attrs
            .iter()
            .filter(|attr| attr.ty == Type::Text)
            .map(|attr| &attr.name)
        {
            let code = code_of(node, attrs.text("code")?);
            let Some(Literal::Text(text)) = fields.get_mut(name) else {
                continue;
            };
            let placeholders;
            (*text, placeholders) = env.placeholders(text).near(node.at, name)?;
            let line_id = format_compact!("{}~{}~{code}~{name}", env.prefix, node.name);
            localized.insert(
                name.clone(),
                LocalizedText {
                    line_id,
                    placeholders,
                    texts: Map::new(),
                },
            );
        }
        for slot in &directive.state.declares {
            if let Some(path) = path(&slot.scope, &slot.path, &fields) {
                self.declare_shape(&path, &slot.shape, env, 0).at(node.at)?;
            }
        }
        let effects = &directive.effects;
        Ok(PluginCall {
            tag: directive.name.clone(),
            plugin: Some(directive.owner.clone()),
            effects: effects
                .writes
                .iter()
                .filter_map(|write| effect(write, &fields))
                .collect(),
            retracts: env.bound_facts(&effects.retracts, &fields).at(node.at)?,
            asserts: env.bound_facts(&effects.asserts, &fields).at(node.at)?,
            raises: env.bound_raises(&effects.raises, &fields).at(node.at)?,
            localized,
            fields,
        })
    }

    /// Declares the fields of a shape under `path`. A shape that no plugin defines has none.
    fn declare_shape(
        &mut self,
        path: &str,
        shape: &str,
        env: &Env<'_>,
        depth: usize,
    ) -> Unplaced<()> {
        for field in env.world.plugins.shapes.get(shape).into_iter().flatten() {
            env.macros.budget.spend(RECORD_BYTES)?;
            let path = format_compact!("{path}.{}", field.name);
            match &field.shape {
                Some(inner) => {
                    self.declare_shape(&path, inner, env, deeper(depth, "state shapes")?)?
                }
                None if self.slots(env.world).get(&path).is_some() => {}
                None => {
                    // The project need not declare a domain that only a plugin names.
                    let ty = match field.ty.value() {
                        FieldType::Domain(name) | FieldType::Entity(name)
                            if env.world.members(name).is_none() =>
                        {
                            &FieldType::String
                        }
                        ty => ty,
                    };
                    self.state.declare_slot(
                        StateEntry {
                            path,
                            ..StateEntry::default()
                        },
                        ty,
                        field.default.as_ref(),
                        env.world,
                        env.macros.budget,
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// A declared path, unless it reads an attribute that the call leaves out.
fn path(scope: &Text, parts: &[Bound], fields: &Map<Literal>) -> Option<Text> {
    parts.iter().try_fold(scope.clone(), |path, part| {
        let part = text_of(part.value(fields)?);
        Some(if part == OCCASION_TARGET {
            format_compact!("{path}[{part}]")
        } else {
            path + "." + &part
        })
    })
}

fn effect(write: &Write, fields: &Map<Literal>) -> Option<Effect> {
    let from = match &write.value {
        WriteValue::Result { from_bridge_result } => EffectSource::BridgeResult {
            bridge_result: from_bridge_result.clone(),
        },
        WriteValue::Op { op, by } => EffectSource::Op {
            op: op.clone(),
            by: by.value(fields)?.clone(),
        },
        WriteValue::Plain(value) => EffectSource::Literal(value.value(fields)?.clone()),
    };
    Some(Effect {
        path: path(&write.scope, &write.path, fields)?,
        from,
    })
}

/// A word of a declared effect: itself, or for `@name` that field, if it has a value.
pub fn bind(word: &Text, fields: &Map<Literal>) -> Option<Text> {
    word.strip_prefix('@')
        .map_or_else(|| Some(word.clone()), |name| fields.get(name).map(text_of))
}

impl Env<'_> {
    /// The facts of these patterns, without any that reads an absent field.
    pub(super) fn bound_facts(
        &self,
        patterns: &[Text],
        fields: &Map<Literal>,
    ) -> Unplaced<Vec<Fact>> {
        let mut facts = Vec::new();
        for pattern in patterns {
            let Fact { relation, args } = datalog::fact(pattern)?;
            let Some(args) = args.iter().map(|arg| bind(arg, fields)).collect() else {
                continue;
            };
            let fact = Fact { relation, args };
            self.world
                .check_fact(&fact)
                .map_err(|error| format!("its declared effect `{pattern}`: {error}"))?;
            facts.push(fact);
        }
        Ok(facts)
    }

    pub(super) fn bound_raises(
        &self,
        declared: &[RaiseDecl],
        fields: &Map<Literal>,
    ) -> Unplaced<Vec<Raise>> {
        let occasions = &self.world.plugins.occasions;
        let mut raises = Vec::new();
        for RaiseDecl { occasion, target } in declared {
            let raised = occasions
                .get(occasion)
                .ok_or_else(|| unknown("occasion to raise,", occasion, occasions.keys()))?;
            let mut raise = Raise {
                occasion: occasion.clone(),
                ..Raise::default()
            };
            if let Some(written) = target {
                let Some(value) = bind(written, fields) else {
                    continue;
                };
                raise.dynamic = written.starts_with('@') && value == OCCASION_TARGET;
                raise.target = Some(match &raised.target {
                    OccasionTarget::Domain { prefix, .. } if written.starts_with('@') => {
                        format_compact!("{prefix}.{value}")
                    }
                    _ => value,
                });
            }
            raises.push(raise);
        }
        Ok(raises)
    }
}

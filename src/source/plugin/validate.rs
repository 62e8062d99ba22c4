//! The checks on a plugin's declarations that keep its calls from misbehaving.

use super::Capabilities;
use super::decl::{Bound, Directive, Field, Slot, Write, WriteValue};
use super::staging::{RECORDS, Record};
use crate::bundle::Form;
use crate::source::datalog;
use crate::source::problem::{At, Place, Result, Unplaced, expect_member, unknown};
use crate::source::yaml::{Type, text_of};

/// The names that every command's own marks use.
const RESERVED: [&str; 8] = [
    "at",
    "duration",
    "delay",
    "wait",
    "timeline",
    "timing",
    "provenance",
    "source",
];

/// The core hooks that a directive may name, with the core directive of each.
const HOOKS: [(&str, &str); 7] = [
    ("actorStage", "actor"),
    ("cameraTransform", "camera"),
    ("sequence", "sequence"),
    ("clearStage", "clear"),
    ("end", "end"),
    ("jump", "jump"),
    ("label", "label"),
];

pub fn refuse_reserved(attrs: &[Field], file: At) -> Result<()> {
    match attrs
        .iter()
        .find(|attr| RESERVED.contains(&attr.name.as_str()))
    {
        Some(Field { name, .. }) => {
            let message = format!(
                "`{name}` belongs to the core stamp, so a plugin cannot declare it (E-PLUGIN-RESERVED-STAMP-ATTR)"
            );
            Err(file.problem(message).near(&format!("name: {name}")))
        }
        None => Ok(()),
    }
}

/// Checks a directive's `lower:`, and turns a hook into the record or directive that it means.
pub fn resolve_lowering(directive: &mut Directive, file: At) -> Result<()> {
    let Some(lowering) = &mut directive.lower else {
        return Ok(());
    };
    if let Some(hook) = lowering.name.take() {
        let known = HOOKS.iter().find(|(name, _)| *name == hook);
        let (_, core) = known
            .ok_or_else(|| unknown("builtin hook", &hook, HOOKS.iter().map(|(name, _)| name)))
            .near(file, &hook)?;
        match Record::named(core) {
            Some(record) => *lowering = record.lowering(),
            None => lowering.record = (*core).into(),
        }
        return Ok(());
    }
    let name = &lowering.record;
    let record = Record::named(name)
        .ok_or_else(|| unknown("record", name, RECORDS.iter().map(|record| record.name)))
        .near(file, name)?;
    let flags = ["exit", "posReset", "preload"]
        .iter()
        .filter(|_| record.name == "actor");
    let fields = record.attrs.iter().map(|(field, _)| field).chain(flags);
    for (field, bound) in &lowering.fields {
        if fields.clone().all(|known| known != field) {
            return Err(unknown(&format!("field of `{name}`"), field, fields)).near(file, field);
        }
        expect_declared(bound, &directive.attrs, file)?;
    }
    Ok(())
}

fn expect_declared(bound: &Bound, attrs: &[Field], file: At) -> Result<()> {
    match bound
        .attr()
        .filter(|name| attrs.iter().all(|attr| attr.name != *name))
    {
        Some(name) => Err(unknown(
            "attribute",
            name,
            attrs.iter().map(|attr| &attr.name),
        ))
        .near(file, name),
        None => Ok(()),
    }
}

/// Checks a directive against everything that the active plugins declare.
pub fn check_directive(directive: &Directive, all: &Capabilities, file: At) -> Result<()> {
    let Directive {
        name,
        attrs,
        effects,
        ..
    } = directive;
    refuse_reserved(attrs, file)?;
    let declaration = format!("name: {name}");
    if attrs.iter().any(|attr| attr.ty == Type::Text)
        && (directive.lower.is_some() || directive.bridge.is_some())
    {
        return Err(format!(
            "`::{name}` has `lower:` or `bridge:`, so its attributes cannot be `text`"
        ))
        .near(file, &declaration);
    }
    check_results(directive, all, file)?;
    for write in &effects.writes {
        write
            .path
            .iter()
            .try_for_each(|part| expect_declared(part, attrs, file))?;
        if let WriteValue::Op { by: value, .. } | WriteValue::Plain(value) = &write.value {
            expect_declared(value, attrs, file)?;
        }
        directive
            .state
            .declares
            .iter()
            .try_for_each(|slot| check_shape(write, slot, all, file))?;
    }
    for pattern in effects.asserts.iter().chain(&effects.retracts) {
        check_pattern(pattern, attrs).near(file, pattern)?;
    }
    Ok(())
}

/// Refuses a bridge that writes no result, or one that its capability does not give.
fn check_results(directive: &Directive, all: &Capabilities, file: At) -> Result<()> {
    let Directive {
        name,
        layer,
        semantics,
        effects,
        ..
    } = directive;
    let is_bridge =
        layer.as_deref() == Some("bridge") && semantics.iter().any(|flag| flag == "bridgeCall");
    if is_bridge && effects.results().next().is_none() {
        let message = format!(
            "the bridge `::{name}` writes nothing `fromBridgeResult`, so nothing would wait for it"
        );
        return Err(message + " (E-BRIDGE-NO-RESULT-WRITE)").near(file, &format!("name: {name}"));
    }
    let Some(bridge) = all
        .bridge(directive)
        .filter(|bridge| !bridge.result.is_empty())
    else {
        return Ok(());
    };
    let given: Vec<_> = bridge
        .result
        .iter()
        .map(|field| field.name.clone())
        .collect();
    let what = format!("result of `{}/{}`:", bridge.service, bridge.operation);
    effects
        .results()
        .try_for_each(|field| expect_member(&what, field, &given).near(file, field))
}

fn check_pattern(pattern: &str, attrs: &[Field]) -> Unplaced<()> {
    let fact = datalog::fact(pattern)?;
    let mut read = fact.args.iter().filter_map(|arg| arg.strip_prefix('@'));
    match read.find(|name| attrs.iter().all(|attr| attr.name != name)) {
        Some(name) => Err(unknown(
            "attribute",
            name,
            attrs.iter().map(|attr| &attr.name),
        )),
        None => Ok(()),
    }
}

/// Refuses a write into a slot to a field that the slot's shape lacks.
fn check_shape(write: &Write, slot: &Slot, all: &Capabilities, file: At) -> Result<()> {
    let same = |(a, b): (&Bound, &Bound)| match (a, b) {
        (Form::Short(a), Form::Short(b)) => a == b,
        _ => a.attr() == b.attr(),
    };
    if write.scope == slot.scope
        && write.path.iter().zip(&slot.path).all(same)
        && let (Some(Form::Short(field)), Some(fields)) =
            (write.path.get(slot.path.len()), all.shapes.get(&slot.shape))
        && let field = text_of(field)
        && fields.iter().all(|known| known.name != field)
    {
        let what = format!("field of the slot's shape `{}`:", slot.shape);
        return Err(unknown(
            &what,
            &field,
            fields.iter().map(|known| &known.name),
        ))
        .near(file, &field);
    }
    Ok(())
}

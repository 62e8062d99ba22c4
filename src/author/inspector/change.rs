//! The console's commands that send the story an input.

use super::{Context, Reply, first_word};
use crate::author::script::expect::NOTHING;
use crate::author::script::format::{dotted_path, read_advance};
use crate::intake::parse_yaml;
use crate::runtime::{
    AdvanceBy, Await, Destination, Input, Pick, Raising, Scalar, StateWrite, Writes,
};

/// Refuses an input that the story would. In the middle of a scene only its names can be checked.
pub fn check(context: &Context, input: &Input) -> Reply<()> {
    let outcome = match context.state.waiting() {
        Await::Choice { .. } | Await::Bridge { .. } => context.runtime.check_input(input),
        _ => context
            .runtime
            .step(&mut context.state.clone(), input)
            .map(drop),
    };
    outcome.map_err(|rejected| rejected.message)
}

pub fn set(_: &Context, line: &str) -> Reply<Input> {
    let (path, value) = line.split_once('=').unwrap_or_else(|| first_word(line));
    if value.trim().is_empty() {
        return Err("Type: set PATH = VALUE".to_owned());
    }
    let write = match path.strip_suffix('+') {
        Some(path) => StateWrite::add(&dotted_path(path.trim()), literal(value)),
        None => StateWrite::set(&dotted_path(path.trim()), literal(value)),
    };
    host_write(Writes {
        state: vec![write],
        ..Writes::default()
    })
}

pub fn assert(_: &Context, fact: &str) -> Reply<Input> {
    host_write(Writes {
        facts: vec![fact.into()],
        ..Writes::default()
    })
}

pub fn retract(_: &Context, pattern: &str) -> Reply<Input> {
    host_write(Writes {
        retract: vec![pattern.into()],
        ..Writes::default()
    })
}

pub fn accept(_: &Context, quest: &str) -> Reply<Input> {
    host_write(Writes {
        accept: vec![quest.into()],
        ..Writes::default()
    })
}

pub fn raise(context: &Context, line: &str) -> Reply<Input> {
    let (occasion, rest) = first_word(line);
    let mut raise = Raising {
        occasion: occasion.into(),
        ..Raising::default()
    };
    for word in shlex::split(rest).ok_or("A quote is not closed.")? {
        match word.split_once('=') {
            Some(("pick", NOTHING)) => raise.pick = Some(Pick::Pass),
            Some(("pick", beat)) => {
                raise.pick = Some(Pick::Beat(context.subject.part(beat)?.id.clone()))
            }
            Some((field, value)) => drop(raise.payload.insert(field.into(), literal(value))),
            None if raise.target.is_none() => raise.target = Some(word.into()),
            None => return Err(format!("`{word}` would be a second target.")),
        }
    }
    Ok(Input::RaiseOccasion(raise))
}

pub fn event(_: &Context, name: &str) -> Reply<Input> {
    Ok(Input::WorldEvent { name: name.into() })
}

pub fn advance(_: &Context, amount: &str) -> Reply<Input> {
    Ok(Input::advance(match amount {
        "" => AdvanceBy::Slot,
        _ => read_advance(&literal(amount))
            .unwrap_or_else(|| AdvanceBy::To(Destination::Slot(amount.into()))),
    }))
}

pub fn scene(context: &Context, name: &str) -> Reply<Input> {
    context.subject.present(name)
}

fn host_write(writes: Writes) -> Reply<Input> {
    Ok(Input::HostWrite { writes })
}

/// A value as a play script would write it. Anything else is text.
fn literal(text: &str) -> Scalar {
    let is_scalar =
        |value: &Scalar| !matches!(value, Scalar::List(_) | Scalar::Map(_) | Scalar::Null);
    parse_yaml(text)
        .ok()
        .filter(is_scalar)
        .unwrap_or_else(|| Scalar::Text(text.trim().into()))
}

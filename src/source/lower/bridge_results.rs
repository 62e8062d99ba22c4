//! The two checks on a bridge's result slot, made only where the fault is certain.

use rustc_hash::FxHashMap;

use super::reads::{Read, Reads};
use crate::bundle::{Command, CommandKind, EffectSource, Expr, Match, StateEntry, Text};
use crate::source::problem::{At, Place, Result, Unplaced};

/// The paths written so far: a bridge's result with whether it may lack a value, any other with `None`.
#[derive(Default)]
pub struct BridgeResults<'a>(FxHashMap<&'a str, Option<bool>>);

impl<'a> BridgeResults<'a> {
    /// Checks the command at `index`, which makes these `reads`, and notes what it writes.
    pub fn follow(
        &mut self,
        commands: &'a [Command],
        index: usize,
        reads: &Reads<'a>,
        at: At,
        slot: impl Fn(&str) -> Option<&'a StateEntry>,
    ) -> Result<()> {
        let Some(command) = commands.get(index) else {
            return Ok(());
        };
        if !self.0.is_empty() {
            self.check_reads(reads, at)?;
        }
        match &command.kind {
            CommandKind::Plugin(call) => {
                let waits = command.timing().wait != Some(false) && !is_guarded(commands, index);
                for effect in call
                    .effects
                    .iter()
                    .filter(|effect| matches!(effect.from, EffectSource::BridgeResult { .. }))
                {
                    let starts_unset = effect.path.starts_with("scene.")
                        && slot(&effect.path).is_some_and(|slot| slot.default.is_none());
                    let unset = self
                        .0
                        .get(effect.path.as_str())
                        .map_or(starts_unset, |unset| *unset == Some(true));
                    self.0.insert(&effect.path, Some(unset && !waits));
                }
            }
            CommandKind::Set(set) if set.path.starts_with("scene.") => {
                _ = self.0.insert(&set.path, None)
            }
            CommandKind::Match(choice) => {
                if let Some(Expr::Path(path)) = choice.subject.as_ref().map(|subject| &subject.expr)
                    && let Some(slot) =
                        slot(path).filter(|_| matches!(self.0.get(path.as_str()), Some(Some(_))))
                {
                    check_coverage(choice, slot).near(at, path)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_reads(&mut self, reads: &Reads<'a>, at: At) -> Result<()> {
        for read in &reads.0 {
            // Which reads a presence test covers is for `lute check` to work out.
            if let Read::Node(Expr::Has(path)) = read {
                self.0
                    .entry(path)
                    .and_modify(|unset| *unset = unset.and(Some(false)));
            }
        }
        match reads
            .0
            .iter()
            .filter_map(|read| read.path())
            .find(|path| self.0.get(path) == Some(&Some(true)))
        {
            Some(path) => {
                let message = format!(
                    "`{path}` may have no value yet, as its call is guarded or has `wait=\"false\"`; test `has({path})` first (E-MAYBE-UNSET)"
                );
                Err(message).near(at, path)
            }
            None => Ok(()),
        }
    }
}

/// Whether the command at `index` is all that a `when=` guards.
fn is_guarded(commands: &[Command], index: usize) -> bool {
    let around = index
        .checked_sub(1)
        .and_then(|before| commands.get(before..index + 3));
    match around
        .map(|around| {
            around
                .iter()
                .map(|command| &command.kind)
                .collect::<Vec<_>>()
        })
        .as_deref()
    {
        Some(
            [
                CommandKind::Match(guard),
                _,
                CommandKind::Jump(_),
                CommandKind::Jump(_),
            ],
        ) => guard
            .arms
            .iter()
            .all(|arm| arm.test.authored.as_deref() == Some("$")),
        _ => false,
    }
}

fn check_coverage(choice: &Match, slot: &StateEntry) -> Unplaced<()> {
    let flags = (slot.ty == "bool").then(|| vec![Text::from("true"), Text::from("false")]);
    let patterns: Option<Vec<_>> = choice.arms.iter().map(|arm| arm.is.as_deref()).collect();
    let (Some(mut missing), Some(patterns), None) =
        (slot.domain.clone().or(flags), patterns, choice.otherwise)
    else {
        return Ok(());
    };
    missing.retain(|member| {
        !patterns
            .iter()
            .flat_map(|pattern| pattern.split('|'))
            .any(|covered| covered.trim() == member)
    });
    if missing.is_empty() {
        return Ok(());
    }
    Err(format!(
        "this `<match>` does not cover `{}`; add an arm or `<otherwise>` (E-NONEXHAUSTIVE)",
        missing.join("`, `")
    ))
}

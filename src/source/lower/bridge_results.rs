//! The two checks on a bridge's result slot, made only where the fault is certain.

use rustc_hash::FxHashSet;

use super::reads::{Read, Reads};
use super::slots::Slots;
use crate::bundle::{Command, CommandKind, EffectSource, Expr, Match, StateEntry, Text};
use crate::source::problem::{At, Place, Result, Unplaced};

/// What the commands so far say of the paths that bridges write.
#[derive(Default)]
pub struct BridgeResults<'a> {
    results: FxHashSet<&'a str>,
    /// The results that only a guarded or unawaited call has written.
    doubtful: FxHashSet<&'a str>,
    /// The paths that are written for sure or tested with `has`. Which reads that covers is for `lute check` to work out.
    settled: FxHashSet<&'a str>,
}

impl<'a> BridgeResults<'a> {
    /// Checks the command at `index`, which makes these `reads`, and notes what it writes.
    pub fn follow(
        &mut self,
        commands: &'a [Command],
        index: usize,
        reads: &Reads<'a>,
        at: At,
        slots: Slots<'a>,
    ) -> Result<()> {
        let Some(command) = commands.get(index) else {
            return Ok(());
        };
        self.check_reads(reads, at)?;
        match &command.kind {
            CommandKind::Plugin(call) => {
                let waits = command.timing().wait != Some(false) && !is_guarded(commands, index);
                for effect in call
                    .effects
                    .iter()
                    .filter(|effect| matches!(effect.from, EffectSource::BridgeResult { .. }))
                {
                    let path = effect.path.as_str();
                    let starts_unset = path.starts_with("scene.")
                        && slots.get(path).is_some_and(|slot| slot.default.is_none());
                    self.results.insert(path);
                    if starts_unset && !waits {
                        self.doubtful.insert(path)
                    } else {
                        self.settled.insert(path)
                    };
                }
            }
            CommandKind::Set(set) if set.path.starts_with("scene.") => {
                _ = self.settled.insert(&set.path)
            }
            CommandKind::Match(choice) => {
                if let Some(Expr::Path(path)) = choice.subject.as_ref().map(|subject| &subject.expr)
                    && let Some(slot) = slots
                        .get(path)
                        .filter(|_| self.results.contains(path.as_str()))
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
            if let Read::Node(Expr::Has(path)) = read {
                self.settled.insert(path);
            }
        }
        let mut paths = reads.0.iter().filter_map(|read| read.path());
        let Some(path) =
            paths.find(|path| self.doubtful.contains(path) && !self.settled.contains(path))
        else {
            return Ok(());
        };
        let cause = "its call is guarded or has `wait=\"false\"`";
        Err(format!(
            "`{path}` may have no value yet, as {cause}; test `has({path})` first (E-MAYBE-UNSET)"
        ))
        .near(at, path)
    }
}

/// Whether the command at `index` is all that a `when=` guards.
fn is_guarded(commands: &[Command], index: usize) -> bool {
    let Some([before, _, after, last]) = index
        .checked_sub(1)
        .and_then(|before| commands.get(before..index + 3))
    else {
        return false;
    };
    let is_guard = |guard: &Match| {
        guard
            .arms
            .iter()
            .all(|arm| arm.test.authored.as_deref() == Some("$"))
    };
    let is_jump = |command: &Command| matches!(command.kind, CommandKind::Jump(_));
    matches!(&before.kind, CommandKind::Match(guard) if is_guard(guard))
        && is_jump(after)
        && is_jump(last)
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

//! Turns positions into command indices, refusing those that dangle or could loop for ever.

use std::ops::Range;

use crate::bundle::{Artifact, Command, CommandKind, Jump, Position};

/// The most turns that a bounded jump may declare.
const MAX_TURNS: u32 = 99;

/// How far apart the offsets of neighbouring commands are.
const STRIDE: u32 = 100;

fn order(position: Position) -> (u32, u32) {
    (position.section, position.offset)
}

/// The command that is not after the one before it, if there is one.
pub fn first_out_of_order(commands: &[Command]) -> Option<Position> {
    commands
        .array_windows()
        .find(|[a, b]| order(a.position) >= order(b.position))
        .map(|[_, b]| b.position)
}

/// Most targets lie just ahead of `near`, so the search widens from there.
fn first_not_before(commands: &[Command], near: usize, target: Position) -> usize {
    let is_before = |command: &Command| order(command.position) < order(target);
    let (mut start, mut end) = (0, near);
    while commands.get(end).is_some_and(is_before) {
        (start, end) = (end + 1, 2 * end - near + 1);
    }
    start + commands[start..end.min(commands.len())].partition_point(is_before)
}

/// The index of the command at `target`, or of the next one when `target` is just past a section.
fn resolve(artifact: &Artifact, from: usize, target: Position) -> Result<usize, String> {
    let commands = &artifact.commands;
    let index = first_not_before(commands, from, target);
    let position = |index: usize| commands.get(index).map(|command| command.position);
    let exact = position(index).is_some_and(|found| order(found) == order(target));
    let just_past = (index.checked_sub(1).and_then(position))
        .is_some_and(|last| (last.section, last.offset.saturating_add(STRIDE)) == order(target));
    let empty_section = || {
        target.offset == STRIDE
            && artifact
                .sections
                .iter()
                .any(|listed| listed.section == target.section)
    };
    if exact || just_past || empty_section() {
        Ok(index)
    } else {
        Err(format!("it goes to {target}, where there is no command"))
    }
}

/// Resolves a target of the command at `from`, which must lie ahead of it.
pub fn ahead(artifact: &Artifact, from: usize, target: Position) -> Result<usize, String> {
    let index = resolve(artifact, from, target)?;
    if index <= from {
        return Err(format!(
            "it goes back to {target}, a cycle that never ends (only a jump with `max` may go back)"
        ));
    }
    Ok(index)
}

/// Resolves a jump. `loops` holds the outermost bounded loops so far, which it must not cut.
pub fn jump(
    artifact: &Artifact,
    from: usize,
    jump: &Jump,
    loops: &mut Vec<Range<usize>>,
) -> Result<usize, String> {
    let Some(max) = jump.max else {
        return ahead(artifact, from, jump.target);
    };
    if !(1..=MAX_TURNS).contains(&max) || jump.leaves.is_some() {
        return Err(format!(
            "its `max` must be from 1 to {MAX_TURNS}, and without `leaves`"
        ));
    }
    let target = resolve(artifact, from, jump.target)?;
    if target <= from {
        while loops.pop_if(|inner| inner.start >= target).is_some() {}
        if loops
            .last()
            .is_some_and(|earlier| earlier.contains(&target))
        {
            return Err("its loop overlaps another without nesting".into());
        }
        loops.push(target..from + 1);
    }
    Ok(target)
}

/// Where the bodies of a quest or lore document start and its declarations stand, in order.
pub fn body_bounds(artifact: &Artifact) -> Vec<usize> {
    let mut bounds = vec![artifact.commands.len()];
    for (index, command) in artifact.commands.iter().enumerate() {
        match &command.kind {
            CommandKind::Quest(quest) => {
                let bodies = quest
                    .objectives
                    .iter()
                    .filter_map(|objective| objective.body);
                bounds.extend(bodies.filter_map(|body| resolve(artifact, index, body).ok()));
            }
            CommandKind::On(_) | CommandKind::Entry(_) | CommandKind::Beat(_) => {}
            _ => continue,
        }
        bounds.push(index);
    }
    bounds.sort_unstable();
    bounds
}

/// The first of the sorted `bounds` that is not before `from`.
pub fn next_bound(bounds: &[usize], from: usize) -> usize {
    bounds
        .get(bounds.partition_point(|&bound| bound < from))
        .copied()
        .unwrap_or(from)
}

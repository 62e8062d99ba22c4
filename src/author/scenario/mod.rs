//! Lute's scenario tests (`*.test.yaml`): one document walked alone, against mocks.

mod document;
mod eligible;
mod mocks;
mod plan;

use std::path::Path;

use eligible::Verdicts;
use mocks::Mocks;
use plan::{Plan, TestKeys};

use super::script::problem::{YamlFile, miss};
use super::script::walk::{Accepted, Stop, Walk};
use super::script::{ScriptError, Subject};
use crate::bundle::Text;
use crate::runtime::{Input, QuestStatus};

/// Runs a scenario test, and gives a line for each expectation that it missed.
///
/// As under Lute, mocks that do not fit the story fail the test; only a malformed file is an error.
pub fn run_scenario(path: &Path, subject: &Subject) -> Result<Vec<String>, ScriptError> {
    let file = YamlFile::read(path)?;
    let mut keys: TestKeys = file.parse()?;
    let wanted = keys
        .resolve_expect(subject)
        .map_err(|why| file.error(why))?;
    let misses =
        Plan::new(keys, wanted, file.folder(), subject).and_then(|plan| run(&plan, subject));
    Ok(misses.unwrap_or_else(|why| vec![why]))
}

fn run(plan: &Plan, subject: &Subject) -> Result<Vec<String>, String> {
    let begun = subject
        .runtime
        .begin_trace(&plan.seed, &plan.trace)
        .map_err(|rejected| rejected.message)?;
    let mut walk = Walk::new(subject, begun, None);
    let mut verdicts = Verdicts::new(plan, &walk);
    let stop = walk_through(plan, &mut walk, &mut verdicts).err();
    let mut misses = verdicts.misses();
    misses.extend(plan.expect.judge_end(&walk, stop.as_ref()));
    match stop.filter(|stop| plan.expect.is_surprised_by(stop)) {
        Some(stop) => misses.insert(0, stop.message),
        None => misses.extend(
            plan.foreign_quests
                .iter()
                .filter_map(|(id, status)| judge_foreign_quest(&walk, id, *status)),
        ),
    }
    Ok(misses)
}

/// An accept is not carried out in another document, but its quest counts as active.
fn judge_foreign_quest(walk: &Walk, id: &Text, expected: QuestStatus) -> Option<String> {
    let got = match walk.subject.runtime.quest_status(&walk.state, id) {
        None | Some(QuestStatus::Unset) if walk.accepted.get(id) == Some(&Accepted::Now) => {
            QuestStatus::Active
        }
        status => status.unwrap_or(QuestStatus::Unset),
    };
    (got != expected).then(|| miss(format_args!("quests {id}"), expected.as_str(), got.as_str()))
}

fn walk_through(plan: &Plan, walk: &mut Walk, verdicts: &mut Verdicts) -> Result<(), Stop> {
    let mut mocks = Mocks::new(&plan.given);
    walk.answer(&mut mocks)?;
    for part in &plan.parts {
        if verdicts.admits(part.id, walk) {
            walk.send(
                &Input::PresentScene {
                    scene: part.id.clone(),
                },
                &mut mocks,
            )?;
        }
    }
    plan.raises
        .iter()
        .try_for_each(|input| walk.send(input, &mut mocks))
}

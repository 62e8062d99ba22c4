//! Writes a state as a snapshot.

use compact_str::format_compact;

use super::MEMBER_MARK;
use crate::bundle::{Map, Text};
use crate::runtime::program::{Program, Spender};
use crate::runtime::world::{Spend, World};
use crate::runtime::{
    Continuation, EVENT_VERSION, QuestStatus, Runtime, SavedCadence, SavedWorld, Snapshot, Stage,
    State, Value,
};

impl Runtime {
    /// The state as Lute's snapshot schema shapes it.
    pub fn snapshot(&self, state: &State) -> Snapshot {
        let world = saved(&self.program, state.committed());
        let continuation = state.suspended.as_ref().map(|suspended| {
            Box::new(Continuation {
                before: world.clone(),
                input: suspended.origin.1.clone(),
                answers: suspended.answers.iter().cloned().collect(),
                pending: state.waiting.clone(),
                delivered: suspended.delivered,
                stage: state.stage().clone(),
            })
        });
        Snapshot {
            snapshot_version: EVENT_VERSION.into(),
            project: self.fingerprint().into(),
            waiting: state.waiting.clone(),
            request: state.request,
            world,
            continuation,
        }
    }
}

/// Every lasting path that has a value. The `clock.*` paths are among them.
pub fn values(program: &Program, world: &World) -> Map<Value> {
    world
        .values
        .iter()
        .map(|(path, value)| (program.paths[*path].name.clone(), value.clone()))
        .collect()
}

pub fn statuses(program: &Program, world: &World) -> Map<QuestStatus> {
    program
        .quests
        .keys()
        .enumerate()
        .map(|(quest, id)| (id.clone(), world.status(program, quest)))
        .collect()
}

fn saved(program: &Program, world: &World) -> SavedWorld {
    let quest = |quest: &usize| program.quests[*quest].id.clone();
    let unit = |unit: &usize| program.units[*unit].id.clone();
    let season = |season: &usize| program.seasons[*season].name.clone();
    let spender = |(id, member): &Spender| {
        member.as_ref().map_or_else(
            || unit(id),
            |member| format_compact!("{}{MEMBER_MARK}{member}", unit(id)),
        )
    };
    let history = &world.history;
    let spent = |is: fn(&Spend) -> bool| {
        history
            .spends
            .iter()
            .filter(|(_, spend)| is(spend))
            .map(|(key, _)| spender(key))
            .collect()
    };
    let started = (0..program.quests.len()).filter(|id| {
        world.instances.contains_key(id) || world.status(program, *id) != QuestStatus::Unset
    });
    // JSON has no infinities; they go as text, which the path's type turns back into a number.
    let mut state = values(program, world);
    for value in state
        .values_mut()
        .filter(|value| matches!(value, Value::Double(number) if !number.is_finite()))
    {
        *value = Value::Str(value.to_string().into());
    }
    SavedWorld {
        state,
        facts: world
            .all_facts(program, false)
            .map(|fact| (fact.relation, fact.args))
            .collect(),
        quests: statuses(program, world),
        quest_instances: started.map(|id| (quest(&id), world.instance(id))).collect(),
        visited: history.visited.iter().map(unit).collect(),
        spent_run: spent(|spend| spend.run),
        spent_user: spent(|spend| spend.user),
        spent_at: history
            .spends
            .iter()
            .filter_map(|(key, spend)| Some((spender(key), spend.at?)))
            .collect(),
        share_spent_by: history
            .share_spent_by
            .iter()
            .filter_map(|(share, by)| Some((program.shares.get_index(*share)?.0.clone(), unit(by))))
            .collect(),
        accepts: world.accepts.iter().map(quest).collect(),
        next_run_accepts: world.next_run_accepts.iter().map(quest).collect(),
        failed_objectives: failed_objectives(program, world).collect(),
        derive: world.facts.underived.then_some(false),
        cadence: SavedCadence {
            live: world
                .live
                .iter()
                .map(|(id, live)| (season(id), *live))
                .collect(),
            rearm: world
                .rearms
                .iter()
                .map(|(id, holds)| (quest(id), *holds))
                .collect(),
            spent_season: spent(|spend| spend.season),
            windows: world.windows.iter().map(season).collect(),
            latched: history
                .latches
                .iter()
                .map(|(key, at)| (spender(key), *at))
                .collect(),
        },
        stage: Stage::clone(&world.stage),
        clock_advanced_by_beat: world.clock_advanced_by_beat,
        ..SavedWorld::default()
    }
}

fn failed_objectives<'a>(
    program: &'a Program,
    world: &'a World,
) -> impl Iterator<Item = Text> + 'a {
    program.quests.values().flat_map(move |quest| {
        let failed = quest
            .objectives
            .iter()
            .filter(move |objective| world.is_true(program, objective.failed_flag));
        failed.map(|objective| format_compact!("{}.{}", quest.id, objective.id))
    })
}

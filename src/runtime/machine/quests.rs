//! One quest's life: starting, objectives and deadlines, ending, rewards and handlers.

use std::sync::Arc;

use super::walk::Walk;
use super::{Call, Flow, Machine, Task};
use crate::bundle::{BinaryOp, Outcome, Text};
use crate::runtime::program::{Condition, Objective, PathId, QuestId, Reward};
use crate::runtime::{Cause, FailedBy, Grant, QuestStatus, RecordKind, Value};

impl Machine<'_> {
    fn is_active(&self, quest: QuestId) -> bool {
        self.world.status(self.program, quest) == QuestStatus::Active
    }

    fn holds(&self, condition: &Condition) -> bool {
        self.scope(None).holds(&condition.node)
    }

    fn is_set(&self, flag: PathId) -> bool {
        self.world.is_true(self.program, flag)
    }

    pub(super) fn try_start(&mut self, id: QuestId) {
        let quest = &self.program.quests[id];
        let starts = self.world.status(self.program, id) == QuestStatus::Unset
            && quest.parent.is_none_or(|parent| self.is_active(parent))
            && match &quest.start {
                Some(start) => self.holds(start),
                None => !quest.is_accept_driven() || self.world.accepts.contains(&id),
            };
        if starts {
            self.world.accepts.remove(&id);
            self.world.set_status(self.program, id, QuestStatus::Active);
            self.report_status(id, QuestStatus::Active, None);
            self.fire(&[id], "questActive", None);
        }
    }

    pub(super) fn report_status(
        &mut self,
        quest: QuestId,
        status: QuestStatus,
        failed_by: Option<FailedBy>,
    ) {
        let quest = &self.program.quests[quest];
        self.record(
            quest.site,
            RecordKind::Quest {
                quest: quest.id.clone(),
                status,
                failed_by,
            },
        );
    }

    /// Judges objectives from `first` on, stopping to run the body of one that is done.
    pub(super) fn judge(&mut self, id: QuestId, first: usize, call: Option<Call>) -> Flow {
        let quest = &self.program.quests[id];
        if !self.is_active(id) {
            return Ok(());
        }
        self.world.meter.charge(quest.objectives.len());
        let is_due = |objective: &Objective| match &call {
            Some(call) => objective.is_judged_at(call.occasion, call.target.as_deref()),
            None => objective.on.is_none(),
        };
        for (index, objective) in quest.objectives.iter().enumerate().skip(first) {
            if !is_due(objective)
                || !self.world.is_open(self.program, objective)
                || !self.decide(&objective.done.node, None, quest.site)?
            {
                continue;
            }
            self.close_objective(id, objective, None);
            self.grant(id, Some(&objective.id), &objective.rewards, None)?;
            if let Some(body) = &objective.body {
                self.then([
                    Task::Run(body.clone()),
                    Task::Judge {
                        quest: id,
                        objective: index + 1,
                        call,
                    },
                ]);
                return Ok(());
            }
        }
        for objective in &quest.objectives {
            let (deadline, reason) = match &call {
                Some(_) => (
                    objective.until.as_ref().filter(|_| is_due(objective)),
                    FailedBy::Until,
                ),
                None => (
                    objective
                        .by
                        .as_ref()
                        .filter(|_| !self.awaits_raise(objective)),
                    FailedBy::By,
                ),
            };
            if let Some(deadline) = deadline.filter(|_| self.world.is_open(self.program, objective))
                && self.decide(&deadline.node, None, quest.site)?
            {
                self.close_objective(id, objective, Some(reason));
            }
        }
        if call.is_none() {
            self.conclude(id)
        } else {
            Ok(())
        }
    }

    fn awaits_raise(&self, objective: &Objective) -> bool {
        self.plan
            .raising
            .iter()
            .any(|call| objective.is_judged_at(call.occasion, call.target.as_deref()))
    }

    fn close_objective(&mut self, id: QuestId, objective: &Objective, failed_by: Option<FailedBy>) {
        let quest = &self.program.quests[id];
        let flag = if failed_by.is_some() {
            objective.failed_flag
        } else {
            objective.done_flag
        };
        self.world.put(self.program, flag, Some(Value::Bool(true)));
        if let Some(reason) = failed_by.filter(|_| objective.required) {
            self.plan.missed.entry(id).or_insert(reason);
        }
        self.record(
            quest.site,
            RecordKind::Objective {
                quest: quest.id.clone(),
                objective: objective.id.clone(),
                failed_by,
            },
        );
    }

    /// Ends a quest that has failed or is complete. Failing comes first.
    fn conclude(&mut self, id: QuestId) -> Flow {
        let quest = &self.program.quests[id];
        let required = || {
            quest
                .objectives
                .iter()
                .filter(|objective| objective.required)
        };
        let deadline = self.plan.missed.remove(&id).unwrap_or(FailedBy::By);
        let child_failed = |objective: &Objective| {
            objective
                .child
                .is_some_and(|child| self.world.status(self.program, child) == QuestStatus::Failed)
        };
        let is_done = |objective: &Objective| self.is_set(objective.done_flag);
        let needs_all = !quest.completes_on_any;
        if needs_all && required().any(|objective| self.is_set(objective.failed_flag)) {
            self.finish(id, Some(deadline))
        } else if quest.fail.as_ref().is_some_and(|fail| self.holds(fail)) {
            self.finish(
                id,
                Some(if needs_all && required().any(child_failed) {
                    FailedBy::Subquest
                } else {
                    FailedBy::Fail
                }),
            )
        } else if (needs_all && required().all(is_done)) || (!needs_all && required().any(is_done))
        {
            self.finish(id, None)
        } else {
            Ok(())
        }
    }

    pub(super) fn cascade(&mut self, quest: QuestId, reason: FailedBy) -> Flow {
        if self.is_active(quest) {
            self.finish(quest, Some(reason))
        } else {
            Ok(())
        }
    }

    /// Completes a quest or fails it: its rewards, then its handlers, then its sub-quests.
    fn finish(&mut self, id: QuestId, failed_by: Option<FailedBy>) -> Flow {
        let quest = &self.program.quests[id];
        let (status, event, outcome) = match failed_by {
            Some(_) => (QuestStatus::Failed, "questFailed", Some(Outcome::Failed)),
            None => (QuestStatus::Complete, "questComplete", None),
        };
        self.world.set_status(self.program, id, status);
        self.world.put(
            self.program,
            quest.failed_by,
            failed_by.map(|reason| Value::Str(reason.as_str().into())),
        );
        self.report_status(id, status, failed_by);
        self.grant(id, None, &quest.rewards, outcome)?;
        let reason = if quest.completes_on_any && failed_by.is_none() {
            FailedBy::Superseded
        } else {
            FailedBy::Cascade
        };
        self.then(
            quest
                .objectives
                .iter()
                .filter_map(|objective| Some(Task::Cascade(objective.child?, reason))),
        );
        self.fire(&[id], event, None);
        Ok(())
    }

    fn grant(
        &mut self,
        id: QuestId,
        objective: Option<&Text>,
        rewards: &[Reward],
        outcome: Option<Outcome>,
    ) -> Flow {
        let quest = &self.program.quests[id];
        let at_quest = Walk::new(quest.site.document, quest.site.command..quest.site.command);
        for (
            index,
            Reward {
                declared,
                when,
                size,
            },
        ) in rewards.iter().enumerate()
        {
            if declared.outcome != outcome || when.as_ref().is_some_and(|when| !self.holds(when)) {
                continue;
            }
            let credit = declared
                .credits
                .as_ref()
                .and_then(|path| self.program.path(path))
                .zip(declared.amount);
            let credited = match credit.map(|(path, amount)| {
                (path, self.combined(path, BinaryOp::Add, Value::Int(amount)))
            }) {
                Some((_, Value::Error(why))) => {
                    return Err(self.error(
                        Some(quest.site),
                        format!("a reward cannot be credited: {why}"),
                    ));
                }
                credit => credit.map(|(path, value)| self.world.set(self.program, path, value)),
            };
            self.world
                .meter
                .charge(size + quest.id.len() + objective.map_or(0, Text::len));
            let instance = self.world.instance(id);
            let grant = Arc::new(Grant {
                quest: quest.id.clone(),
                objective: objective.cloned(),
                instance,
                index,
                reward: declared.clone(),
                credited,
            });
            let cause = || Cause::Grant(grant.clone());
            self.record(quest.site, RecordKind::Grant(grant.clone()));
            declared
                .retracts
                .iter()
                .try_for_each(|pattern| self.run_retract(&at_quest, pattern, cause()))?;
            declared
                .asserts
                .iter()
                .try_for_each(|fact| self.run_assert(&at_quest, fact, cause()))?;
            declared
                .accepts
                .iter()
                .for_each(|accepted| self.accept(quest.site, accepted, false, cause()));
        }
        Ok(())
    }

    pub(super) fn hear(&mut self, quests: &[QuestId], event: &str, target: Option<&str>) {
        let active: Vec<_> = quests
            .iter()
            .copied()
            .filter(|&quest| self.is_active(quest))
            .collect();
        self.fire(&active, event, target);
    }

    /// Every handler's `when` is decided before any of their bodies runs.
    fn fire(&mut self, quests: &[QuestId], event: &str, target: Option<&str>) {
        let handlers = quests
            .iter()
            .flat_map(|&quest| &self.program.quests[quest].handlers);
        let bodies: Vec<_> = handlers
            .inspect(|_| self.world.meter.charge(1))
            .filter(|handler| {
                handler.event == event
                    && handler
                        .target
                        .as_deref()
                        .is_none_or(|own| Some(own) == target)
            })
            .filter(|handler| handler.when.as_ref().is_none_or(|when| self.holds(when)))
            .map(|handler| handler.body.clone())
            .collect();
        match &mut self.plan.held {
            Some(held) => held.extend(bodies),
            None => self.then(bodies.into_iter().map(Task::Run)),
        }
    }
}

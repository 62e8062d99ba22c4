//! The order in which quests are looked at: documents in turn, each to a standstill, until none moves.
//!
//! Only quests that something has stirred are looked at. The rest could not have moved.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Call, Flow, Machine, Task};
use crate::bundle::Text;
use crate::runtime::program::QuestId;
use crate::runtime::{QuestStatus, RecordKind};

/// How many passes a settle may make, beyond a few for each quest, before it counts as endless.
const MAX_SETTLE_PASSES: usize = 100;

impl Machine<'_> {
    pub(super) fn settle(&mut self, pass: usize) -> Flow {
        let program = self.program;
        if pass > MAX_SETTLE_PASSES + 4 * program.quests.len() {
            return Err(self.error(
                None,
                "quests keep rearming each other and never come to rest",
            ));
        }
        if self.world.trace.is_none() {
            for quest in self.world.observe_cadence(program) {
                self.report_status(quest, QuestStatus::Unset, None);
            }
        }
        if self.first_stirred(0).is_some() {
            self.then([Task::Sweep(0), Task::Settle(pass + 1)]);
            return Ok(());
        }
        for id in std::mem::take(&mut self.world.accepts) {
            let quest = &program.quests[id];
            if let Some(parent) = quest
                .parent
                .filter(|_| self.world.status(program, id) == QuestStatus::Unset)
            {
                let parent_status = self.world.status(program, parent);
                self.record(
                    quest.site,
                    RecordKind::AcceptSpent {
                        quest: quest.id.clone(),
                        parent: program.quests[parent].id.clone(),
                        parent_status,
                    },
                );
            }
        }
        self.world.latch(program);
        self.check_exclusions(None)
    }

    fn first_stirred(&self, from: QuestId) -> Option<QuestId> {
        let stale = &self.world.stale;
        [&stale.to_start, &stale.to_judge]
            .into_iter()
            .filter_map(|quests| quests.range(from..).next())
            .min()
            .copied()
    }

    pub(super) fn sweep(&mut self, from: QuestId) {
        if let Some(quest) = self.first_stirred(from) {
            let document = self.program.quests[quest].site.document;
            let rest = Task::Sweep(self.program.documents[document].quests.end);
            self.then([
                Task::Open(document),
                Task::Round(document),
                Task::Close,
                rest,
            ]);
        }
    }

    pub(super) fn round(&mut self, document: usize) {
        let quests = &self.program.documents[document].quests;
        if self
            .first_stirred(quests.start)
            .is_some_and(|quest| quest < quests.end)
        {
            let from = quests.start;
            self.then([
                Task::Start { document, from },
                Task::JudgeAll { document, from },
                Task::Round(document),
            ]);
        }
    }

    pub(super) fn start_next(&mut self, document: usize, from: QuestId) {
        let end = self.program.documents[document].quests.end;
        if let Some(quest) = take_next(&mut self.world.stale.to_start, from, end) {
            self.then([Task::Start {
                document,
                from: quest + 1,
            }]);
            self.try_start(quest);
        }
    }

    /// Judges one quest after another, until one of them has something to run.
    pub(super) fn judge_all(&mut self, document: usize, mut from: QuestId) -> Flow {
        let end = self.program.documents[document].quests.end;
        let planned = self.plan.tasks.len();
        while let Some(quest) = take_next(&mut self.world.stale.to_judge, from, end) {
            from = quest + 1;
            self.judge(quest, 0, None)?;
            if self.plan.tasks.len() > planned {
                self.plan
                    .tasks
                    .insert(planned, Task::JudgeAll { document, from });
                break;
            }
        }
        Ok(())
    }

    /// Brings a world event or a raise to the quests that listen, one document at a time:
    /// its handlers, then the objectives that the raise judges, then whatever follows from them.
    pub fn bring_to(&mut self, quests: Vec<QuestId>, event: &Text, call: Option<&Call>) {
        let program = self.program;
        let mut tasks = Vec::new();
        for (document, quests) in &quests
            .into_iter()
            .chunk_by(|&quest| program.quests[quest].site.document)
        {
            if self
                .world
                .trace
                .as_ref()
                .is_some_and(|trace| trace.document != document)
            {
                continue;
            }
            let quests: Vec<_> = quests.collect();
            let target = call.and_then(|call| call.target.clone());
            tasks.extend([
                Task::Open(document),
                Task::Hear {
                    quests: quests.clone(),
                    event: event.clone(),
                    target,
                },
            ]);
            tasks.extend(quests.into_iter().filter_map(|quest| {
                Some(Task::Judge {
                    quest,
                    objective: 0,
                    call: Some(call?.clone()),
                })
            }));
            tasks.extend([Task::Round(document), Task::Close]);
        }
        self.then(tasks);
    }

    /// `::end` in a quest's body drops the rest of its document's advance. Sub-quests still follow their parent.
    pub(super) fn end_advance(&mut self) {
        let tasks = &mut self.plan.tasks;
        if let Some(close) = tasks.iter().rposition(|task| matches!(task, Task::Close)) {
            tasks
                .extract_if(close + 1.., |task| !matches!(task, Task::Cascade(..)))
                .for_each(drop);
        }
    }
}

fn take_next(quests: &mut BTreeSet<QuestId>, from: QuestId, end: QuestId) -> Option<QuestId> {
    quests.extract_if(from..end, |_| true).next()
}

//! What starts over: at a new run, when a season opens, and when a quest is rearmed.

use super::{Spend, Truth, World};
use crate::bundle::Tier;
use crate::runtime::QuestStatus;
use crate::runtime::program::{Period, Program, QuestId};

impl World {
    pub fn start_new_run(&mut self, program: &Program) {
        self.reset_paths(program, "run.", true);
        for [read, _] in program.units.values().filter_map(|unit| unit.flags) {
            self.put(program, read, program.paths[read].initial.clone());
        }
        self.reseed_facts(program, |relation| {
            !matches!(
                relation.tier,
                Some(Tier::User | Tier::App | Tier::Season(_))
            )
        });
        self.reset_quests(program, &Tier::Run);

        let restarted = program
            .clock
            .as_ref()
            .filter(|clock| program.paths[clock.day].name.starts_with("run."));
        if let Some(clock) = restarted {
            self.put(
                program,
                clock.ended,
                program.paths[clock.ended].initial.clone(),
            );
        }
        self.forget_spends(program, |_, spend| {
            (spend.run, spend.at) = (false, spend.at.filter(|_| restarted.is_none()))
        });
        self.forget_latches(program, |period| {
            period == Period::Run || (period.follows_clock() && restarted.is_some())
        });
        self.accepts = std::mem::take(&mut self.next_run_accepts);
        self.stir_everything(program);
    }

    /// Opens the seasons and rearms the quests whose conditions have turned true.
    /// Returns the quests that this took back to `unset`.
    pub fn observe_cadence(&mut self, program: &Program) -> Vec<QuestId> {
        let mut reset = Vec::new();
        for (id, season) in program.seasons.iter().enumerate() {
            let Some(live) = decided(self.scope(program, None).truth(&season.live.node)) else {
                continue;
            };
            if self.live.get(&id) == Some(&live) {
                continue;
            }
            if self.live.insert(id, live) == Some(false) {
                reset.extend(self.open_season(program, id));
            }
            self.windows.extend(live.then_some(id));
        }
        for quest in std::mem::take(&mut self.stale.rearms) {
            let truth = program.quests[quest]
                .rearm
                .as_ref()
                .map(|rearm| self.scope(program, None).truth(&rearm.node));
            if let Some(holds) = truth.and_then(decided)
                && self.rearms.insert(quest, holds) == Some(false)
                && holds
                && self.reset_quest(program, quest)
            {
                reset.push(quest);
            }
        }
        reset
    }

    fn open_season(&mut self, program: &Program, id: usize) -> Vec<QuestId> {
        let name = &program.seasons[id].name;
        let tier = Tier::Season(name.clone());
        let looked_at =
            program.paths.len() + program.quests.len() + program.bundle.index.seed_facts.len();
        self.meter.charge(looked_at + self.history.latches.len());
        self.reset_paths(
            program,
            &format!("season.{name}."),
            self.windows.contains(&id),
        );
        self.reseed_facts(program, |relation| relation.tier.as_ref() == Some(&tier));
        self.forget_spends(program, |period, spend| {
            spend.season &= period != Period::Season(id)
        });
        self.forget_latches(program, |period| period == Period::Season(id));
        self.reset_quests(program, &tier)
    }

    fn reset_paths(&mut self, program: &Program, prefix: &str, keep_last: bool) {
        for (id, path) in program
            .paths
            .values()
            .enumerate()
            .filter(|(_, path)| path.name.starts_with(prefix))
        {
            if let Some(mirror) = path.mirror.filter(|_| keep_last) {
                self.put(program, mirror, self.values.get(&id).cloned());
            }
            self.put(program, id, path.initial.clone());
        }
    }

    fn reset_quests(&mut self, program: &Program, tier: &Tier) -> Vec<QuestId> {
        let of_tier = (0..program.quests.len())
            .filter(|&quest| program.quests[quest].tier.as_ref() == Some(tier));
        of_tier
            .filter(|&quest| self.reset_quest(program, quest))
            .collect()
    }

    /// Makes a quest a fresh instance, and says whether it had started.
    fn reset_quest(&mut self, program: &Program, quest: QuestId) -> bool {
        let started = self.status(program, quest) != QuestStatus::Unset;
        if started {
            self.instances
                .insert(quest, self.instance(quest).saturating_add(1));
        }
        for &path in &program.quests[quest].paths {
            self.put(program, path, program.paths[path].initial.clone());
        }
        started
    }

    fn forget_spends(&mut self, program: &Program, change: impl Fn(Period, &mut Spend)) {
        for (spender, _) in self.history.spends.clone() {
            let period = program.units[spender.0].period;
            self.change_spend(program, spender, |spend| change(period, spend));
        }
    }

    fn forget_latches(&mut self, program: &Program, ends: impl Fn(Period) -> bool) {
        for (spender, _) in self.history.latches.clone() {
            if ends(program.units[spender.0].period) {
                self.history.latches.remove(&spender);
                self.stale.latches.insert(spender.0);
                self.reopen(program, spender.0);
            }
        }
    }
}

fn decided(truth: Truth) -> Option<bool> {
    (truth != Truth::Unknown).then_some(truth == Truth::True)
}

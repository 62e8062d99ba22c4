//! Words for changes to quests, rewards and the clock.

use itertools::Itertools;

use super::CueContext;
use crate::bundle::{CommandKind, Objective, ProjectIndex, Reward, Text};
use crate::intake::printable_line;
use crate::player::words::slot_in_words;
use crate::player::{Notice, NoticeKind, humanise, in_words};
use crate::runtime::{ClockAt, ClockView, QuestStatus, RecordKind, Value};

/// The clock in words: "Day 2, Tuesday, evening".
pub(crate) fn clock_label(index: &ProjectIndex, clock: &ClockView) -> String {
    let weekday = clock.weekday_label.as_deref().map(humanise);
    let parts = [
        Some(format!("Day {}", clock.day)),
        weekday,
        clock.slot.as_deref().map(|slot| slot_in_words(index, slot)),
    ];
    printable_line(&parts.into_iter().flatten().join(", ")).into_owned()
}

/// A title, else the id in words.
pub(crate) fn titled(title: Option<&Text>, id: &str) -> String {
    title.map_or_else(|| humanise(id), Text::to_string)
}

impl CueContext<'_> {
    /// Of several moves in one batch, only the last is told.
    pub(super) fn clock_notice(&self, to: ClockAt) -> Option<Notice> {
        let is_last = self.runtime.clock(&self.state.live()) == Some(to);
        self.time_now().filter(|_| is_last)
    }

    /// The time at the batch's end.
    pub(crate) fn time_now(&self) -> Option<Notice> {
        let clock = self.runtime.clock_view(&self.state.live())?;
        let time = clock_label(&self.runtime.bundle().index, &clock);
        Some(Notice::new(NoticeKind::Clock, format!("{time}.")))
    }

    pub(super) fn quest_notice(
        &self,
        record: &RecordKind,
        command: &CommandKind,
    ) -> Option<Notice> {
        let CommandKind::Quest(quest) = command else {
            return None;
        };
        let (kind, news, subject) = match record {
            RecordKind::Quest { status, .. } => {
                let news = match status {
                    QuestStatus::Unset => return None,
                    QuestStatus::Active => "Quest started",
                    QuestStatus::Complete => "Quest complete",
                    QuestStatus::Failed => "Quest failed",
                };
                (
                    NoticeKind::Quest,
                    news,
                    titled(quest.title.as_ref(), &quest.id),
                )
            }
            RecordKind::Objective {
                objective,
                failed_by,
                ..
            } => {
                let objective = quest
                    .objectives
                    .iter()
                    .find(|declared| declared.id == *objective)?;
                if failed_by.is_some() && !self.is_visible(objective) {
                    return None;
                }
                let news = if failed_by.is_some() {
                    "Objective failed"
                } else {
                    "Objective done"
                };
                (
                    NoticeKind::Objective,
                    news,
                    titled(objective.title.as_ref(), &objective.id),
                )
            }
            RecordKind::Grant(grant) => {
                (NoticeKind::Reward, "Reward", reward_in_words(&grant.reward))
            }
            _ => return None,
        };
        Some(Notice::new(
            kind,
            format!("{news}: {}", self.with_tokens(&subject)),
        ))
    }

    fn is_visible(&self, objective: &Objective) -> bool {
        objective.visible_when.as_ref().is_none_or(|condition| {
            let evaluation = self.runtime.evaluate(&self.state.live(), &condition.expr);
            evaluation.is_ok_and(|evaluation| evaluation.value == Value::Bool(true))
        })
    }
}

fn reward_in_words(reward: &Reward) -> String {
    let what = match &reward.target {
        Some(target) => format!("{} ({})", in_words(target), in_words(&reward.kind)),
        None => in_words(&reward.kind),
    };
    match (reward.amount, reward.amount_min.zip(reward.amount_max)) {
        (_, Some((least, most))) => format!("{least} to {most} {what}"),
        (Some(amount), _) if amount != 1 => format!("{amount} {what}"),
        _ => what,
    }
}

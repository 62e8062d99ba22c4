//! Builds the journal: the quests and the lore that the reader knows of.

use super::Director;
use crate::bundle::{CommandKind, DocumentKind, Text};
use crate::intake::printable_line;
use crate::player::cues::titled;
use crate::player::{Journal, JournalEntry, JournalObjective, JournalQuest, Standing};
use crate::runtime::{Event, QuestStatus, QuestView, Record, RecordKind, State};

impl Director {
    pub(super) fn journal(&self) -> Journal {
        let state = self.history.known_state(|event| {
            use RecordKind::{Entry, Objective, Quest};
            matches!(
                event,
                Event::Record(Record {
                    kind: Quest { .. } | Objective { .. } | Entry { .. },
                    ..
                })
            )
        });
        let mut quests: Vec<_> = self
            .story
            .runtime
            .quests(&state)
            .filter_map(|quest| self.journal_quest(&quest))
            .collect();
        quests.sort_by_key(|quest| quest.standing);
        Journal {
            quests,
            lore: self.lore(&state),
        }
    }

    fn heading(&self, title: Option<&Text>, id: &str) -> String {
        printable_line(&self.context().worded(&titled(title, id))).into_owned()
    }

    fn journal_quest(&self, view: &QuestView) -> Option<JournalQuest> {
        let standing = match view.status {
            QuestStatus::Unset => return None,
            QuestStatus::Active => Standing::Open,
            QuestStatus::Complete => Standing::Done,
            QuestStatus::Failed => Standing::Failed,
        };
        let objectives = view
            .quest
            .objectives
            .iter()
            .zip(&view.objectives)
            .filter(|(_, progress)| progress.visible);
        let objectives = objectives.map(|(objective, progress)| JournalObjective {
            title: self.heading(objective.title.as_ref(), &objective.id),
            standing: match (progress.done, progress.failed) {
                (true, _) => Standing::Done,
                (_, true) => Standing::Failed,
                _ => Standing::Open,
            },
            optional: objective.optional,
        });
        let title = self.heading(view.quest.title.as_ref(), &view.quest.id);
        Some(JournalQuest {
            title,
            standing,
            objectives: objectives.collect(),
        })
    }

    fn lore(&self, state: &State) -> Vec<JournalEntry> {
        let (runtime, context) = (&self.story.runtime, self.context());
        let documents = runtime
            .bundle()
            .artifacts
            .iter()
            .filter(|artifact| artifact.kind == DocumentKind::Lore);
        let entries = documents
            .flat_map(|artifact| &artifact.commands)
            .filter_map(|command| match &command.kind {
                CommandKind::Entry(entry) => Some(entry),
                _ => None,
            });
        entries
            .filter(|entry| {
                runtime
                    .progress(state, &entry.id)
                    .is_some_and(|progress| progress.ever)
            })
            .map(|entry| {
                let records = runtime.read_entry(state, &entry.id);
                let lines = records
                    .iter()
                    .filter_map(|record| Some(context.record_line(record)?.transcript()));
                JournalEntry {
                    title: self.heading(entry.title.as_ref(), &entry.id),
                    // The raise that such a line speaks of is long over.
                    lines: lines.filter(|line| !line.contains("{{occasion.")).collect(),
                }
            })
            .collect()
    }
}

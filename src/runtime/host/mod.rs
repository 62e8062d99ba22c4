//! Checks what a host sends against what the story declares, and resolves its names.

mod raises;
mod values;
mod writes;

pub use writes::{Change, Changes, Writer};

use super::program::{OccasionId, Program, QuestId, UnitId};
use super::{RejectCode, Rejected};
use crate::bundle::Text;
use crate::intake::did_you_mean;

/// What is wrong with something a host sent.
pub type Checked<T> = Result<T, String>;

pub fn bad_input(problem: String) -> Rejected {
    RejectCode::Input.because(problem)
}

/// Says that the story has no such name, and suggests one that it has.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a Text>) -> String {
    format!(
        "`{name}` is not {what} of this story{}",
        did_you_mean(name, known.into_iter().map(Text::as_str))
    )
}

impl Program {
    pub fn quest_named(&self, name: &str) -> Checked<QuestId> {
        self.quests
            .get_index_of(name)
            .ok_or_else(|| unknown("a quest", name, self.quests.keys()))
    }

    pub fn unit_named(&self, name: &str) -> Checked<UnitId> {
        self.unit(name)
            .ok_or_else(|| unknown("a scene, beat or entry", name, self.units.keys()))
    }

    pub fn occasion_named(&self, name: &str) -> Checked<OccasionId> {
        self.occasions
            .get_index_of(name)
            .ok_or_else(|| unknown("an occasion", name, self.occasions.keys()))
    }

    pub fn check_event(&self, name: &Text) -> Checked<()> {
        let declared = &self.bundle.index.world_events;
        let known = declared.contains(name)
            || (declared.is_empty() && !self.listening(name, None).is_empty());
        match name.as_str() {
            "questActive" | "questComplete" | "questFailed" => {
                Err(format!("`{name}` is fired by a quest, not by the engine"))
            }
            _ if known => Ok(()),
            _ => Err(unknown("a world event", name, declared)),
        }
    }
}

//! The two checks made before anything plays: the IR's version, and the semantics it needs.

use super::Text;
use crate::intake::printable_line;

/// The IR version that this crate writes. It reads any patch of the same minor line.
pub const IR_VERSION: &str = "0.53.0";
const IR_LINE: &str = "0.53";

/// Why a well-formed bundle cannot be played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GateError {
    #[error(
        "compiled for Lute IR {}, and this player reads {IR_LINE}.x (E-ENGINE-IR-VERSION); \
         compile it again with Lute {IR_LINE}, or use a lute-tui made for that version",
        printable_line(.0)
    )]
    Version(Text),
    #[error(
        "needs `{}`, which this player does not implement (E-ENGINE-SEMANTICS); \
         update lute-tui, or compile the story again with Lute {IR_LINE}",
        printable_line(.0)
    )]
    Semantics(Text),
}

/// Defines [`Semantic`] from one table of variant and id.
macro_rules! semantics {
    ($($variant:ident = $id:literal,)+) => {
        /// A part of Lute's semantics that an artifact may require. This crate implements them all.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Semantic {
            $($variant,)+
        }

        impl Semantic {
            /// Every one, in the order of their ids.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            /// The id in `requiredSemantics`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)+
                }
            }
        }
    };
}

semantics! {
    BoundedJump = "lute.core.boundedJump/1",
    HubLeave = "lute.core.hubLeave/1",
    Core = "lute.core/1",
    Renames = "lute.identity.renames/1",
    Facts = "lute.knowledge.facts/1",
    Rules = "lute.knowledge.rules/1",
    Temporal = "lute.knowledge.temporal/1",
    Lore = "lute.lore/1",
    Gates = "lute.occasions.gates/1",
    Selection = "lute.occasions.selection/1",
    Quests = "lute.quest.lifecycle/1",
    RewardEffects = "lute.quest.rewardEffects/1",
    Rewards = "lute.quest.rewards/1",
    Staging = "lute.staging/1",
    Cadence = "lute.time.cadence/1",
    Clock = "lute.time.clock/1",
    Seasons = "lute.time.seasons/1",
    Timeline = "lute.timeline/1",
}

/// Refuses another minor line, and then any semantic id that is not implemented.
pub(super) fn check(ir_version: &str, required: &[Text]) -> Result<(), GateError> {
    if !ir_version
        .strip_prefix(IR_LINE)
        .is_some_and(|patch| patch.starts_with('.'))
    {
        return Err(GateError::Version(ir_version.into()));
    }
    let lacking = required
        .iter()
        .find(|id| Semantic::ALL.iter().all(|known| known.id() != *id));
    lacking.map_or(Ok(()), |id| Err(GateError::Semantics(id.clone())))
}

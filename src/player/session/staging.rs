//! Follows the stage through a batch, event by event.

use crate::bundle::CommandKind;
use crate::runtime::{Event, RecordKind, Runtime, Spoken, Stage};

/// The line that an event says, if it says one.
pub(crate) fn spoken<'a>(runtime: &'a Runtime, event: &'a Event) -> Option<Spoken<'a>> {
    match event {
        Event::Record(record) => runtime.spoken(record),
        _ => None,
    }
}

/// Applies an event to the stage, and says whether it may have changed it.
///
/// Beyond the runtime's stage, a speaker who is on it takes their line's emotion.
pub(crate) fn dress(stage: &mut Stage, runtime: &Runtime, event: &Event) -> bool {
    let record = match event {
        Event::Presentation(_) => {
            *stage = Stage::default();
            return true;
        }
        Event::Record(record) => record,
        _ => return false,
    };
    match (
        &record.kind,
        runtime.command(record.site).map(|command| &command.kind),
    ) {
        (RecordKind::Staging, Some(command)) => {
            stage.apply(command);
            true
        }
        (RecordKind::Line(_), Some(CommandKind::Line(line))) => {
            let emotion = &line.details().emotion;
            let speaker = stage
                .actors
                .iter_mut()
                .find(|actor| actor.character == line.speaker);
            let changed = speaker.filter(|actor| emotion.is_some() && actor.emotion != *emotion);
            changed
                .map(|actor| actor.emotion.clone_from(emotion))
                .is_some()
        }
        _ => false,
    }
}

//! Follows the stage through a batch, event by event.

use crate::bundle::{CommandKind, Music};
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
/// Beyond the runtime's stage, a speaker who is on it takes their line's emotion, and the
/// music is what is heard: it outlasts its scene, and a change of volume alone.
pub(crate) fn dress(stage: &mut Stage, runtime: &Runtime, event: &Event) -> bool {
    let record = match event {
        Event::Presentation(_) => {
            *stage = Stage {
                music: stage.music.take(),
                ..Stage::default()
            };
            return true;
        }
        Event::Record(record) => record,
        _ => return false,
    };
    match (
        &record.kind,
        runtime.command(record.site).map(|command| &command.kind),
    ) {
        (RecordKind::Staging, Some(CommandKind::Music(cue))) if only_sets_the_volume(cue) => {
            if let Some(music) = &mut stage.music {
                music.volume.clone_from(&cue.volume);
            }
            true
        }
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

fn only_sets_the_volume(cue: &Music) -> bool {
    let stops = cue.stop || matches!(cue.playback.as_deref(), Some("stop" | "fadeOut"));
    !stops && cue.mood.is_none() && cue.asset_id.is_none()
}

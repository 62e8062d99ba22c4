//! What a sighted reader sees and hears, as sentences, and how much of it is said.

use crate::player::{ActorView, Captions, Settings, StageChange, StageCue, StageView, Verbosity};

/// The sentence for a change to the stage, if the reader wants it.
pub fn change(cue: &StageCue, settings: &Settings) -> Option<String> {
    let (heading, detail) = match cue.change {
        // Without its heading, a place's name would pass for narration.
        StageChange::Background => ("Place: ", Verbosity::Brief),
        StageChange::ActorEnters(_)
        | StageChange::ActorLeaves(_)
        | StageChange::Cg
        | StageChange::Video
        | StageChange::Sequence(_) => ("", Verbosity::Normal),
        StageChange::ActorChanges(_) | StageChange::Camera { .. } | StageChange::Vfx => {
            ("", Verbosity::Full)
        }
    };
    let description = cue
        .description
        .as_ref()
        .filter(|_| settings.verbosity >= detail)?;
    Some(format!("{heading}{description}"))
}

/// What is new on the stage, for a reader who came to it by a skip or a jump.
pub fn news(before: &StageView, now: &StageView, settings: &Settings) -> Vec<String> {
    let known = wanted_part(before, settings).describe();
    let mut sentences = wanted_part(now, settings).describe();
    sentences.retain(|sentence| !known.contains(sentence));
    sentences
}

fn wanted_part(stage: &StageView, settings: &Settings) -> StageView {
    let music = stage
        .music
        .clone()
        .filter(|_| settings.captions != Captions::Off);
    let by_name = |actor: &ActorView| ActorView {
        emotion: None,
        costume: None,
        position: None,
        ..actor.clone()
    };
    match settings.verbosity {
        Verbosity::Brief => StageView {
            background: stage.background.clone(),
            ..StageView::default()
        },
        Verbosity::Normal => StageView {
            actors: stage.actors.iter().map(by_name).collect(),
            music,
            ..stage.clone()
        },
        Verbosity::Full => StageView {
            music,
            ..stage.clone()
        },
    }
}

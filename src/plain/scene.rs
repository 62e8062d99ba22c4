//! What a sighted reader sees and hears, as sentences, and how much of it is said.

use crate::player::{ActorView, Captions, Settings, StageChange, StageCue, StageView, Verbosity};

/// The sentence for a cue that turns the stage from `before` into `now`, if the reader wants it.
pub fn change(
    cue: &StageCue,
    before: &StageView,
    now: &StageView,
    settings: &Settings,
) -> Option<String> {
    let description = cue.description.clone();
    match (&cue.change, settings.verbosity) {
        // Without its heading, a place's name would pass for narration.
        (StageChange::Background, _) => description.map(|place| format!("Place: {place}")),
        (_, Verbosity::Brief) => None,
        (
            StageChange::ActorChanges(_) | StageChange::Camera { .. } | StageChange::Vfx,
            Verbosity::Normal,
        ) => None,
        (StageChange::ActorEnters(id), Verbosity::Full) => {
            actor(now, id).map(|actor| format!("{} enters.", actor.describe()))
        }
        // The expression that comes with a line has no description of its own.
        (StageChange::ActorChanges(id), Verbosity::Full) if description.is_none() => {
            let (was, is) = (actor(before, id)?, actor(now, id)?);
            let emotion = is.emotion.as_ref().filter(|_| is.emotion != was.emotion)?;
            Some(format!("{} ({emotion}).", is.name))
        }
        _ => description,
    }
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

fn actor<'a>(stage: &'a StageView, id: &str) -> Option<&'a ActorView> {
    stage.actors.iter().find(|actor| actor.character == id)
}

//! Resolves the stage and its records against the bindings.

use std::collections::BTreeMap;

use super::CueContext;
use super::sound::music_name;
use crate::bundle::{Actor, Background, Command, CommandKind, Line, Text};
use crate::intake::printable_line;
use crate::player::bindings::{Anchor, Effect, EffectKind};
use crate::player::clock::seconds;
use crate::player::session::cast_name;
use crate::player::words::{asset_in_words, capitalise};
use crate::player::{
    ActorView, BackgroundView, CgView, StageChange, StageCue, StageView, VideoView, in_words,
};
use crate::runtime::{Stage, StageActor};

fn bound<T: Clone>(section: &BTreeMap<String, T>, key: Option<&Text>) -> Option<T> {
    section.get(key?.as_str()).cloned()
}

impl CueContext<'_> {
    pub(crate) fn stage_view(&self, stage: &Stage) -> StageView {
        StageView {
            background: stage
                .bg
                .as_ref()
                .map(|background| self.background(background)),
            actors: stage.actors.iter().map(|actor| self.actor(actor)).collect(),
            cg: stage.cg.as_ref().map(|cg| CgView {
                label: asset_in_words(&cg.asset_id),
                file: self.bindings.asset_file(&cg.asset_id).to_owned(),
                layout: bound(&self.bindings.cg_layouts, cg.layout.as_ref()).unwrap_or_default(),
            }),
            video: stage.video.as_ref().map(|video| VideoView {
                label: asset_in_words(&video.asset_id),
                file: Some(self.bindings.asset_file(&video.asset_id).to_owned()),
            }),
            music: stage.music.as_ref().and_then(music_name),
        }
    }

    fn background(&self, background: &Background) -> BackgroundView {
        let Background {
            location,
            time,
            asset_id,
        } = background;
        let place = location
            .as_ref()
            .or(asset_id.as_ref())
            .map(|id| asset_in_words(id));
        let words: Vec<String> = place
            .into_iter()
            .chain(time.as_deref().map(in_words))
            .collect();
        BackgroundView {
            label: capitalise(&words.join(", ")),
            file: self.bindings.backdrop_file(background).map(str::to_owned),
        }
    }

    fn actor(&self, actor: &StageActor) -> ActorView {
        let StageActor {
            character,
            anchor,
            emotion,
            costume,
        } = actor;
        let x = match anchor.as_deref() {
            Some("left") => 0.25,
            Some("right") => 0.75,
            _ => 0.5,
        };
        let placed = bound(
            &self.bindings.anchors,
            Some(anchor.as_ref().unwrap_or(&"default".into())),
        );
        ActorView {
            character: character.to_string(),
            name: self.name(character),
            name_color: self
                .bindings
                .characters
                .get(character.as_str())
                .and_then(|bound| bound.name_color.clone()),
            emotion: emotion.as_deref().map(in_words),
            costume: costume.as_deref().map(in_words),
            position: anchor
                .as_deref()
                .filter(|anchor| *anchor != "default")
                .map(in_words),
            anchor: placed.unwrap_or(Anchor {
                x,
                y: None,
                scale: None,
            }),
            file: self
                .bindings
                .sprite_file(character, costume.as_deref(), emotion.as_deref())
                .map(str::to_owned),
        }
    }

    fn name(&self, character: &str) -> String {
        printable_line(&self.with_tokens(&cast_name(self.runtime, character))).into_owned()
    }

    pub(super) fn stage_cue(&self, command: &Command) -> Option<StageCue> {
        let bindings = self.bindings;
        let shown = |display: &Text, what: &str, id: &Text| {
            (display != "hide").then(|| format!("{what}: {}.", asset_in_words(id)))
        };
        let (change, effect, description) = match &command.kind {
            CommandKind::Background(background) => {
                let label = self.background(background).label;
                let is_new = self.stage.bg.as_ref() != Some(background) && !label.is_empty();
                (
                    StageChange::Background,
                    None,
                    is_new.then(|| format!("{label}.")),
                )
            }
            CommandKind::Actor(actor) => {
                let (change, description) = self.actor_change(actor);
                let is_injected = command
                    .marks
                    .as_ref()
                    .is_some_and(|marks| marks.provenance.is_some());
                let is_worth_saying = !is_injected || matches!(change, StageChange::ActorEnters(_));
                (
                    change,
                    bound(&bindings.actions, actor.action.as_ref()),
                    description.filter(|_| is_worth_saying),
                )
            }
            CommandKind::Cg(cg) => (
                StageChange::Cg,
                None,
                shown(&cg.display, "Picture", &cg.asset_id),
            ),
            CommandKind::Video(video) => (
                StageChange::Video,
                None,
                shown(&video.display, "Video", &video.asset_id),
            ),
            CommandKind::Sequence(sequence) => {
                let file =
                    bound(&bindings.sequences, Some(&sequence.name)).map(|sequence| sequence.video);
                let label = in_words(&sequence.name);
                let description = format!("Video: {label}.");
                (
                    StageChange::Sequence(VideoView { label, file }),
                    None,
                    Some(description),
                )
            }
            CommandKind::Camera(camera) => {
                let change = StageChange::Camera {
                    focus: camera.focus.as_ref().map(Text::to_string),
                    framing: bound(&bindings.framing, camera.framing.as_ref()),
                    transition: bound(&bindings.transitions, camera.transition.as_ref()),
                };
                let focus = camera
                    .focus
                    .as_ref()
                    .map(|focus| format!("The view turns to {}.", self.name(focus)));
                (
                    change,
                    bound(&bindings.camera_move, camera.movement.as_ref()),
                    focus,
                )
            }
            CommandKind::Vfx(vfx) => {
                let custom = || Effect {
                    kind: EffectKind::Custom,
                    ..Effect::default()
                };
                let mut effect = bound(&bindings.vfx, Some(&vfx.effect)).unwrap_or_else(custom);
                if effect.kind == EffectKind::Custom {
                    effect.name = Some(
                        printable_line(effect.name.as_deref().unwrap_or(&vfx.effect)).into_owned(),
                    );
                }
                let words = vfx.label.as_ref().map_or_else(
                    || in_words(&vfx.effect),
                    |label| printable_line(label).into_owned(),
                );
                (
                    StageChange::Vfx,
                    Some(effect),
                    Some(format!("Effect: {words}.")),
                )
            }
            _ => return None,
        };
        let effect = effect.unwrap_or_default();
        let duration = command
            .timing()
            .duration
            .or(effect.duration)
            .map(|duration| seconds(Some(duration)));
        Some(StageCue {
            change,
            effect,
            duration,
            description,
        })
    }

    fn actor_change(&self, actor: &Actor) -> (StageChange, Option<String>) {
        let (id, name) = (actor.character.to_string(), self.name(&actor.character));
        let is_present = self
            .stage
            .actors
            .iter()
            .any(|present| present.character == actor.character);
        if actor.exit == Some(true) {
            return (
                StageChange::ActorLeaves(id),
                is_present.then(|| format!("{name} leaves.")),
            );
        }
        if !is_present {
            return (
                StageChange::ActorEnters(id),
                Some(format!("{name} enters.")),
            );
        }
        let changes = [&actor.action, &actor.emotion, &actor.costume, &actor.anchor];
        let changes: Vec<String> = changes
            .into_iter()
            .flatten()
            .map(|change| in_words(change))
            .collect();
        (
            StageChange::ActorChanges(id),
            (!changes.is_empty()).then(|| format!("{name} ({}).", changes.join(", "))),
        )
    }

    /// What a speaker on stage does with their line: a new emotion, or a bound action.
    pub(crate) fn gesture(&self, line: &Line, emotion_changed: bool) -> Option<StageCue> {
        let is_present = self
            .stage
            .actors
            .iter()
            .any(|actor| actor.character == line.speaker);
        let action = bound(&self.bindings.actions, line.details().action.as_ref());
        let action = action.filter(|action| {
            is_present && matches!(action.kind, EffectKind::Hop | EffectKind::Shake)
        });
        (emotion_changed || action.is_some()).then(|| {
            let effect = action.unwrap_or_default();
            let duration = effect.duration.map(|duration| seconds(Some(duration)));
            StageCue {
                change: StageChange::ActorChanges(line.speaker.to_string()),
                effect,
                duration,
                description: None,
            }
        })
    }
}

//! Plays staging cues over time, and says how the stage looks at any moment.

use std::time::{Duration, Instant};

use super::effect::{Motion, ZOOM_RANGE, ease, fraction, within};
use super::scene::{Layer, Pose, Scene};
use super::tableau::Tableau;
use crate::player::bindings::{Canvas, EffectKind, Framing};
use crate::player::{StageChange, StageCue};

const CENTRE: [f32; 2] = [0.5, 0.5];
/// The camera closes in on about this height, where faces are.
const EYE_LEVEL: f32 = 0.25;
/// No effect holds the story up for longer.
const LONGEST_EFFECT: Duration = Duration::from_secs(60);

/// The stage and the effects that are playing on it.
pub struct Animation {
    canvas: Canvas,
    pub tableau: Tableau,
    /// The camera's framing. As in Lute's own player, it moves the actors and nothing else.
    framing: Pose,
    /// The framing, with the zoom or pan that the last camera cue added.
    camera: Pose,
    /// At most one for each subject, oldest first.
    playing: Vec<Playing>,
}

struct Playing {
    subject: Subject,
    motion: Motion,
    /// How the subject looked before, if it was there.
    before: Option<Layer>,
    start: Instant,
    length: Duration,
}

#[derive(PartialEq)]
enum Subject {
    Background,
    Actor(String),
    Cg,
    /// With the pose it is leaving.
    Camera(Pose),
    /// Effects of different kinds on the whole stage play together.
    Stage(EffectKind),
}

impl Playing {
    fn progress(&self, now: Instant) -> Option<f32> {
        let elapsed = now.saturating_duration_since(self.start);
        (elapsed < self.length).then(|| elapsed.div_duration_f32(self.length))
    }

    /// The layers that stand for the subject on its way to `after`.
    fn layers(&self, after: Option<&Layer>, progress: f32) -> Vec<Layer> {
        let Some(subject) = after.or(self.before.as_ref()) else {
            return Vec::new();
        };
        let origin = subject.origin();
        let gesture = self.motion.gesture(progress, origin);
        let arriving = self.motion.presence(progress, origin[0]);
        match (&self.before, after) {
            (_, None) => {
                let leaving = self.motion.absence(progress, origin[0]);
                vec![subject.posed(leaving.unwrap_or(gesture.then(Pose::faded(1.0 - progress))))]
            }
            (None, Some(after)) => {
                let otherwise = gesture.then(Pose::faded((progress * 3.0).min(1.0)));
                vec![after.posed(arriving.unwrap_or(otherwise))]
            }
            (Some(before), Some(after)) if matches!(self.subject, Subject::Actor(_)) => {
                let from = before.origin();
                let walk = Pose::shifted(from[0] - origin[0], from[1] - origin[1]);
                vec![after.posed(walk.towards(Pose::REST, ease(progress)).then(gesture))]
            }
            (Some(before), Some(after)) => {
                let arriving = arriving.unwrap_or(gesture.then(Pose::faded(progress)));
                vec![before.clone(), after.posed(arriving)]
            }
        }
    }
}

impl Animation {
    pub fn new(canvas: Canvas, tableau: Tableau) -> Self {
        Self {
            canvas,
            tableau,
            framing: Pose::REST,
            camera: Pose::REST,
            playing: Vec::new(),
        }
    }

    /// Starts `cue`, which leaves the stage as `after`. Returns how long it plays.
    pub fn play(&mut self, cue: &StageCue, after: Tableau, now: Instant) -> Duration {
        let before = std::mem::replace(&mut self.tableau, after);
        let mut motion = Motion::new(&cue.effect, self.canvas);
        let mut duration = cue.duration;
        let (subject, before) = match &cue.change {
            StageChange::Background => (Subject::Background, before.background),
            StageChange::Cg => (Subject::Cg, before.cg),
            StageChange::ActorEnters(id)
            | StageChange::ActorChanges(id)
            | StageChange::ActorLeaves(id) => {
                (Subject::Actor(id.clone()), before.actor(id).cloned())
            }
            StageChange::Camera {
                focus,
                framing,
                transition,
            } => {
                // A move takes precedence over a transition.
                if let Some(effect) = transition
                    .as_ref()
                    .filter(|_| motion.kind == EffectKind::None)
                {
                    motion = Motion::new(effect, self.canvas);
                    duration = duration.or(effect
                        .duration
                        .and_then(|s| Duration::try_from_secs_f64(s).ok()));
                }
                (
                    Subject::Camera(self.aim(focus.as_deref(), *framing, motion)),
                    None,
                )
            }
            StageChange::Vfx => (Subject::Stage(motion.kind), None),
            StageChange::Video | StageChange::Sequence(_) => return Duration::ZERO,
        };
        let length = motion.length(duration).min(LONGEST_EFFECT);
        // A change of expression in mid-entrance lets the entrance finish.
        if length.is_zero() && matches!(cue.change, StageChange::ActorChanges(_)) {
            return length;
        }
        self.playing.retain(|playing| {
            let replaced = match (&playing.subject, &subject) {
                (Subject::Camera(_), Subject::Camera(_)) => true,
                (old, new) => old == new,
            };
            !replaced && playing.progress(now).is_some()
        });
        self.playing.push(Playing {
            subject,
            motion,
            before,
            start: now,
            length,
        });
        length
    }

    /// Points the camera, and returns where it was.
    fn aim(&mut self, focus: Option<&str>, framing: Option<Framing>, motion: Motion) -> Pose {
        let focus = focus
            .and_then(|id| self.tableau.actor(id))
            .map(|actor| actor.origin()[0]);
        let x = framing
            .and_then(|framing| framing.x)
            .map(|x| fraction(x, self.canvas.width));
        let y = framing
            .and_then(|framing| framing.y)
            .map(|y| fraction(y, self.canvas.height));
        let pivot = [focus.or(x).unwrap_or(0.5), y.unwrap_or(EYE_LEVEL)];
        if framing.is_some() || focus.is_some() {
            let zoom = framing.map_or(self.framing.scale, |framing| {
                within(framing.zoom, ZOOM_RANGE)
            });
            // Drawing back about the eyes would lift everyone off the floor.
            self.framing = Pose::zoomed(zoom, if zoom < 1.0 { [pivot[0], 1.0] } else { pivot });
        }
        std::mem::replace(
            &mut self.camera,
            self.framing.then(motion.destination(pivot)),
        )
    }

    /// Takes every effect to its end.
    pub fn finish(&mut self) {
        self.playing.clear();
    }

    /// When the last effect ends, if that is after `now`.
    pub fn end(&self, now: Instant) -> Option<Instant> {
        self.running(now)
            .map(|(playing, _)| playing.start + playing.length)
            .max()
    }

    fn running(&self, now: Instant) -> impl Iterator<Item = (&Playing, f32)> {
        self.playing
            .iter()
            .filter_map(move |playing| Some((playing, playing.progress(now)?)))
    }

    /// The stage once every effect is over.
    pub fn at_rest(&self) -> Scene {
        self.scene(&[])
    }

    pub fn at(&self, now: Instant) -> Scene {
        self.scene(&self.running(now).collect::<Vec<_>>())
    }

    /// How far whole-stage effects have moved everything.
    pub fn jolt(&self, now: Instant) -> Pose {
        jolt(&self.running(now).collect::<Vec<_>>())
    }

    /// Lute's order: background, actors, CG.
    fn scene(&self, running: &[(&Playing, f32)]) -> Scene {
        let layers_of = |subject: &Subject, layer: Option<&Layer>| match running
            .iter()
            .find(|(playing, _)| playing.subject == *subject)
        {
            Some((playing, progress)) => playing.layers(layer, *progress),
            None => layer.cloned().into_iter().collect(),
        };
        let leaving = running
            .iter()
            .filter_map(|(playing, _)| match &playing.subject {
                Subject::Actor(id) if self.tableau.actor(id).is_none() => Some((id, None)),
                _ => None,
            });
        let present = self
            .tableau
            .actors
            .iter()
            .map(|(id, layer)| (id, Some(layer)));
        let actors = leaving
            .chain(present)
            .flat_map(|(id, layer)| layers_of(&Subject::Actor(id.clone()), layer));

        let (camera, jolt) = (self.camera(running), jolt(running));
        let mut layers = layers_of(&Subject::Background, self.tableau.background.as_ref());
        layers.extend(actors.map(|actor| actor.posed(camera)));
        layers.extend(layers_of(&Subject::Cg, self.tableau.cg.as_ref()));
        let motions = running
            .iter()
            .map(|(playing, progress)| (playing.motion, *progress));
        Scene {
            layers: layers.iter().map(|layer| layer.posed(jolt)).collect(),
            blur: motions
                .clone()
                .map(|(motion, progress)| motion.blur(progress))
                .fold(0.0, f32::max),
            wash: motions
                .rev()
                .find_map(|(motion, progress)| motion.wash(progress)),
        }
    }

    fn camera(&self, running: &[(&Playing, f32)]) -> Pose {
        let moving = running
            .iter()
            .find_map(|(playing, progress)| match playing.subject {
                Subject::Camera(from) => Some((from, playing.motion, *progress)),
                _ => None,
            });
        let Some((from, motion, progress)) = moving else {
            return self.camera;
        };
        match motion.out_and_back(progress) {
            Some(hiding) if progress < 0.5 => from.then(hiding),
            Some(showing) => self.camera.then(showing),
            None => from.towards(self.camera, ease(progress)),
        }
    }
}

/// A shaken camera moves the background too: in half-blocks, the actors alone barely show it.
fn jolt(running: &[(&Playing, f32)]) -> Pose {
    running
        .iter()
        .fold(Pose::REST, |pose, (playing, progress)| {
            let motion = playing.motion;
            let gesture = motion.gesture(*progress, CENTRE);
            match (&playing.subject, motion.kind) {
                (Subject::Stage(_), _) => {
                    pose.then(motion.out_and_back(*progress).unwrap_or(gesture))
                }
                (Subject::Camera(_), EffectKind::Shake | EffectKind::Hop) => pose.then(gesture),
                _ => pose,
            }
        })
}

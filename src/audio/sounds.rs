//! The sounds that are loading, playing or fading out, and the rules of each channel.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use tokio::sync::oneshot;

use super::decode::{Chunk, DecodeError};
use super::engine::Event;
use super::mixer::{Levels, unit};
use super::output::Live;
use super::playback::{Cue, Fade, Milestone};
use super::stream;
use crate::intake::{file_inside, printable_line};
use crate::player::{Channel, Sound, SoundError, Unfinished};

/// How many sounds a channel holds at once, fading ones too; one more ends the oldest.
const MAX_SOUNDS: usize = 32;

/// Whoever waits for a sound. Dropping it tells them that all went well.
pub(super) type Listener = oneshot::Sender<SoundError>;

/// Never used twice, so news of a sound that is gone finds nothing.
pub(super) type SoundId = u64;

pub(super) struct Sounds {
    assets: PathBuf,
    events: Sender<Event>,
    /// Oldest first.
    entries: Vec<Entry>,
    last_id: SoundId,
}

struct Entry {
    id: SoundId,
    channel: Channel,
    sound: Sound,
    stage: Stage,
    listeners: Vec<Listener>,
    /// The `stop` calls that finish when this sound is gone.
    stops: Vec<Arc<Unfinished>>,
}

enum Stage {
    Waiting {
        chunks: Receiver<Chunk>,
        is_loaded: bool,
    },
    Playing(Sender<Fade>),
    Leaving(Sender<Fade>),
}

impl Sounds {
    pub fn new(assets: PathBuf, events: Sender<Event>) -> Self {
        Self {
            assets,
            events,
            entries: Vec::new(),
            last_id: 0,
        }
    }

    pub fn play(&mut self, channel: Channel, sound: Sound, listener: Listener) {
        let mut current = self
            .entries
            .iter_mut()
            .filter(|entry| entry.is_current_on(channel));
        match channel {
            Channel::Music => match current.next() {
                Some(music) if music.sound.file == sound.file && !sound.restart => {
                    let fade = sound.fade;
                    music.change_volume(sound, listener);
                    return self.hurry_leaving(channel, fade);
                }
                _ => self.stop(channel, sound.fade, None),
            },
            Channel::Voice => self.stop(channel, Duration::ZERO, None),
            Channel::Sfx => {}
        }
        self.make_room(channel);
        self.load(channel, sound, vec![listener]);
    }

    /// Fades out all of a channel, hurrying what was already fading more slowly.
    pub fn stop(&mut self, channel: Channel, fade: Duration, token: Option<Arc<Unfinished>>) {
        self.entries.retain_mut(|entry| {
            if entry.channel != channel {
                return true;
            }
            entry.stops.extend(token.clone());
            entry.leave(fade)
        });
    }

    /// Ends within `fade` what was fading out more slowly, so that a crossfade which
    /// has been overtaken leaves nothing behind.
    fn hurry_leaving(&mut self, channel: Channel, fade: Duration) {
        for entry in &mut self.entries {
            if entry.channel == channel && !entry.is_current_on(channel) {
                entry.leave(fade);
            }
        }
    }

    /// Takes a decoder's news.
    pub fn decoded(&mut self, id: SoundId, outcome: Result<(), DecodeError>) {
        let Some(entry) = self.entries.iter_mut().find(|entry| entry.id == id) else {
            return;
        };
        match (outcome, &mut entry.stage) {
            (Ok(()), Stage::Waiting { is_loaded, .. }) => *is_loaded = true,
            (Ok(()), _) => {}
            (Err(error), stage) => {
                // What was decoded before the damage plays out, and then ends by itself.
                let never_began = matches!(
                    stage,
                    Stage::Waiting {
                        is_loaded: false,
                        ..
                    }
                );
                tell(&mut entry.listeners, &bad_file(&entry.sound, &error));
                self.entries.retain(|entry| entry.id != id || !never_began);
            }
        }
    }

    /// Takes the mixer's news.
    pub fn reached(&mut self, id: SoundId, milestone: Milestone) {
        match milestone {
            Milestone::Ended => self.entries.retain(|entry| entry.id != id),
            Milestone::Faded => {
                let is_the_loop = |entry: &&mut Entry| entry.id == id && entry.sound.looped;
                self.entries
                    .iter_mut()
                    .filter(is_the_loop)
                    .for_each(|it| it.listeners.clear());
            }
        }
    }

    /// Hands the sounds that have loaded to the mixer.
    pub fn start_on(&mut self, output: &mut Live) {
        for mut entry in std::mem::take(&mut self.entries) {
            if let Stage::Waiting {
                chunks,
                is_loaded: true,
            } = entry.stage
            {
                let (events, id) = (self.events.clone(), entry.id);
                let cue = Cue {
                    chunks,
                    gain: unit(entry.sound.volume),
                    fade_in: entry.sound.fade,
                    waits_for_decoder: !output.device.is_live(),
                    report: Box::new(move |news| drop(events.send(Event::Reached(id, news)))),
                };
                let Some(fades) = output.mixer.play(entry.channel, cue) else {
                    continue;
                };
                entry.stage = Stage::Playing(fades);
            }
            self.entries.push(entry);
        }
    }

    /// With no device nobody is kept waiting. Only looping music stays, to play when one returns.
    pub fn do_without_device(&mut self, why: &SoundError) {
        for mut entry in std::mem::take(&mut self.entries) {
            // A file's own fault is the better thing to report, and takes a moment to learn.
            if entry.is_loading() {
                self.entries.push(entry);
                continue;
            }
            tell(&mut entry.listeners, why);
            if entry.sound.looped && entry.is_current_on(Channel::Music) {
                match entry.stage {
                    Stage::Waiting { .. } => self.entries.push(entry),
                    _ => self.load(entry.channel, entry.sound, Vec::new()),
                }
            }
        }
    }

    pub fn is_loading(&self) -> bool {
        self.entries.iter().any(Entry::is_loading)
    }

    pub fn is_speaking(&self) -> bool {
        let speaks =
            |it: &Entry| it.channel == Channel::Voice && matches!(it.stage, Stage::Playing(_));
        self.entries.iter().any(speaks)
    }

    /// Whether a device has work: a loop that nobody hears or waits for is none.
    pub fn need_device(&self, levels: Levels) -> bool {
        self.entries.iter().any(|entry| match entry.stage {
            Stage::Waiting { is_loaded, .. } => is_loaded,
            Stage::Playing(_) if entry.sound.looped && entry.listeners.is_empty() => {
                entry.sound.volume * levels.gain(entry.channel) > 0.0
            }
            _ => true,
        })
    }

    fn make_room(&mut self, channel: Channel) {
        let mut sounds = self.entries.iter().filter(|entry| entry.channel == channel);
        if let Some(oldest) = sounds.nth_back(MAX_SOUNDS - 1).map(|entry| entry.id) {
            self.entries
                .retain_mut(|entry| entry.id != oldest || entry.leave(Duration::ZERO));
        }
    }

    fn load(&mut self, channel: Channel, sound: Sound, mut listeners: Vec<Listener>) {
        self.last_id += 1;
        let (events, id) = (self.events.clone(), self.last_id);
        let report = move |outcome| drop(events.send(Event::Decoded(id, outcome)));
        let started = file_inside(&self.assets, &sound.file)
            .map_err(|error| error.problem.into())
            .and_then(|path| stream::start(path, sound.looped, report));
        match started {
            Ok(chunks) => {
                let stage = Stage::Waiting {
                    chunks,
                    is_loaded: false,
                };
                self.entries.push(Entry {
                    id,
                    channel,
                    sound,
                    stage,
                    listeners,
                    stops: Vec::new(),
                });
            }
            Err(error) => tell(&mut listeners, &bad_file(&sound, &error)),
        }
    }
}

impl Entry {
    fn is_current_on(&self, channel: Channel) -> bool {
        self.channel == channel && !matches!(self.stage, Stage::Leaving(_))
    }

    fn is_loading(&self) -> bool {
        matches!(
            self.stage,
            Stage::Waiting {
                is_loaded: false,
                ..
            }
        )
    }

    fn change_volume(&mut self, sound: Sound, listener: Listener) {
        if let Stage::Playing(fades) = &self.stage {
            let _ = fades.send(Fade::To(unit(sound.volume), sound.fade));
        }
        self.sound.volume = sound.volume;
        self.listeners.push(listener);
    }

    /// Begins to fade out. False if it never began, so that there is nothing to fade.
    fn leave(&mut self, fade: Duration) -> bool {
        let (Stage::Playing(fades) | Stage::Leaving(fades)) = &self.stage else {
            return false;
        };
        let _ = fades.send(Fade::Out(fade));
        self.stage = Stage::Leaving(fades.clone());
        true
    }
}

fn tell(listeners: &mut Vec<Listener>, error: &SoundError) {
    for listener in listeners.drain(..) {
        let _ = listener.send(error.clone());
    }
}

fn bad_file(sound: &Sound, error: &DecodeError) -> SoundError {
    SoundError::BadFile(format!("{}: {error}", printable_line(&sound.file)))
}

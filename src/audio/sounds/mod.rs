//! The sounds that are loading, playing or fading out, and the rules of each channel.

mod entry;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use self::entry::{Entry, Stage};
pub(super) use self::entry::{Listener, SoundId};
use super::decode::DecodeError;
use super::engine::Event;
use super::mixer::{Levels, unit};
use super::output::Live;
use super::playback::{Cue, Milestone};
use super::stream;
use crate::player::{Channel, Sound, SoundError, Unfinished};

/// How many sounds a channel holds at once, fading ones too; one more ends the oldest.
const MAX_SOUNDS: usize = 32;
/// How many files are being opened at once, so that a flood of cues is not one of threads.
const MAX_OPENING: usize = 8;

pub(super) struct Sounds {
    assets: PathBuf,
    events: Sender<Event>,
    /// Oldest first.
    entries: Vec<Entry>,
    /// The decoders that are yet to report, even if their sounds are gone.
    opening: Vec<SoundId>,
    last_id: SoundId,
}

impl Sounds {
    pub fn new(assets: PathBuf, events: Sender<Event>) -> Self {
        Self {
            assets,
            events,
            entries: Vec::new(),
            opening: Vec::new(),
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
        self.queue(channel, sound, vec![listener]);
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

    /// Gives the queued sounds their decoders, as far as there is room.
    pub fn start_decoders(&mut self) {
        let queued = self
            .entries
            .iter_mut()
            .filter(|entry| matches!(entry.stage, Stage::Queued));
        for entry in queued.take(MAX_OPENING - self.opening.len()) {
            let (events, id) = (self.events.clone(), entry.id);
            let report = move |outcome| drop(events.send(Event::Decoded(id, outcome)));
            entry.stage = Stage::Loading(stream::start(&self.assets, &entry.sound, report));
            self.opening.push(id);
        }
    }

    /// Takes a decoder's news.
    pub fn decoded(&mut self, id: SoundId, outcome: Result<(), DecodeError>) {
        self.opening.retain(|&opening| opening != id);
        self.entries
            .retain_mut(|entry| entry.id != id || entry.decoded(&outcome));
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
            if let Stage::Loaded(chunks) = entry.stage {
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
            entry.tell(why);
            if entry.sound.looped && entry.is_current_on(Channel::Music) {
                match entry.stage {
                    Stage::Loaded(_) => self.entries.push(entry),
                    _ => self.queue(entry.channel, entry.sound, Vec::new()),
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
            Stage::Queued | Stage::Loading(_) => false,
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

    fn queue(&mut self, channel: Channel, sound: Sound, listeners: Vec<Listener>) {
        self.last_id += 1;
        self.entries.push(Entry {
            id: self.last_id,
            channel,
            sound,
            stage: Stage::Queued,
            listeners,
            stops: Vec::new(),
        });
    }
}

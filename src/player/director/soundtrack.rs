//! Sends sound to the audio port, and captions what is not heard.

use std::time::Duration;

use super::Director;
use crate::player::{
    Captions, Channel, Mode, NoticeKind, Sound, SoundChange, SoundCue, SoundError, VoiceActing,
};

/// How long the title's music takes to give way to the story's.
const TITLE_FADE: Duration = Duration::from_millis(600);

#[derive(Default)]
pub(super) struct Soundtrack {
    /// The music last asked for.
    music: Option<Sound>,
    is_title_music: bool,
    /// Where skipping has left the music; it is applied when the skip ends.
    skipped_to: Option<SoundChange>,
    /// Counts voices, so that the end of one is not taken for the end of the next.
    voices: u64,
    voice_playing: bool,
}

impl Director {
    pub(super) fn cue_music(
        &mut self,
        cue: SoundCue,
        finished: impl FnOnce(&mut Self, ()) + Send + 'static,
    ) {
        if cue.caption.is_some() {
            let name = self.stage_view().music;
            self.ports.presenter.set_music(name.as_deref());
        }
        if self.machine.mode != Mode::Skip {
            self.catch_up_music();
            return self.change_sound(Channel::Music, cue, finished);
        }
        match (&mut self.soundtrack.skipped_to, cue.change) {
            (Some(SoundChange::Play(sound)), SoundChange::Volume { gain, .. }) => {
                sound.volume = gain
            }
            (Some(SoundChange::Stop(_) | SoundChange::Unbound), SoundChange::Volume { .. }) => {}
            (skipped_to, change) => *skipped_to = Some(change),
        }
        finished(self, ());
    }

    pub(super) fn cue_sfx(
        &mut self,
        cue: SoundCue,
        finished: impl FnOnce(&mut Self, ()) + Send + 'static,
    ) {
        if self.machine.mode == Mode::Skip {
            finished(self, ())
        } else {
            self.change_sound(Channel::Sfx, cue, finished)
        }
    }

    pub(super) fn catch_up_music(&mut self) {
        let Some(change) = self.soundtrack.skipped_to.take() else {
            return;
        };
        self.set_music(match change {
            SoundChange::Play(sound) => SoundChange::Play(Sound {
                fade: Duration::ZERO,
                ..sound
            }),
            SoundChange::Volume { gain, .. } => SoundChange::Volume {
                gain,
                fade: Duration::ZERO,
            },
            SoundChange::Stop(_) | SoundChange::Unbound => SoundChange::Stop(Duration::ZERO),
        });
    }

    /// Brings the music into line with the stage, without waiting for it.
    pub(super) fn restore_music(&mut self) {
        let was_title = std::mem::take(&mut self.soundtrack.is_title_music);
        self.soundtrack.skipped_to = None;
        drop(self.ports.audio.stop(Channel::Sfx, Duration::ZERO));
        let change = match self.context().stage_music() {
            SoundChange::Stop(_) if was_title => SoundChange::Stop(TITLE_FADE),
            change => change,
        };
        self.set_music(change);
    }

    pub(super) fn play_title_music(&mut self) {
        let bindings = self.story.bindings();
        let file = bindings
            .ui
            .title
            .as_ref()
            .and_then(|title| title.music.as_deref())
            .map(|id| bindings.asset_file(id));
        let looping = |file: &str| Sound {
            file: file.to_owned(),
            looped: true,
            volume: 1.0,
            fade: TITLE_FADE,
            restart: false,
        };
        let change = file.map(looping).map(SoundChange::Play);
        self.soundtrack.is_title_music = change.is_some();
        self.soundtrack.skipped_to = None;
        if change.is_some() || self.soundtrack.music.is_some() {
            self.set_music(change.unwrap_or(SoundChange::Stop(TITLE_FADE)));
        }
    }

    fn set_music(&mut self, change: SoundChange) {
        self.change_sound(
            Channel::Music,
            SoundCue {
                change,
                caption: None,
            },
            |_, ()| {},
        );
    }

    fn change_sound(
        &mut self,
        channel: Channel,
        cue: SoundCue,
        finished: impl FnOnce(&mut Self, ()) + Send + 'static,
    ) {
        let is_music = channel == Channel::Music;
        let mut caption = cue
            .caption
            .filter(|_| self.settings.captions != Captions::Off);
        let is_unheard = cue.change == SoundChange::Unbound || self.is_muted(channel);
        if let Some(text) = caption.take_if(|_| {
            is_unheard || self.machine.style.words_only || self.settings.captions == Captions::On
        }) {
            self.notify(NoticeKind::Sound, text);
        }
        let sound = match cue.change {
            SoundChange::Play(sound) => Some(sound),
            SoundChange::Volume { gain, fade } => {
                self.soundtrack.music.clone().map(|music| Sound {
                    volume: gain,
                    fade,
                    restart: false,
                    ..music
                })
            }
            SoundChange::Unbound if !is_music => None,
            SoundChange::Unbound => return self.stop_music(Duration::ZERO, finished),
            SoundChange::Stop(fade) => return self.stop_music(fade, finished),
        };
        let Some(sound) = sound else {
            return finished(self, ());
        };
        if is_music {
            self.soundtrack.music = Some(sound.clone());
        }
        let (playing, epoch) = (self.ports.audio.play(channel, sound), self.epoch);
        self.after_chore(playing, move |director, outcome| {
            if let Err(error) = outcome {
                director.sound_failed(&error);
                caption
                    .into_iter()
                    .for_each(|text| director.notify(NoticeKind::Sound, text));
            }
            if director.epoch == epoch {
                finished(director, ());
            }
        });
    }

    fn stop_music(
        &mut self,
        fade: Duration,
        finished: impl FnOnce(&mut Self, ()) + Send + 'static,
    ) {
        self.soundtrack.music = None;
        let fading = self.ports.audio.stop(Channel::Music, fade);
        self.after(fading, finished);
    }

    fn is_muted(&self, channel: Channel) -> bool {
        let volumes = self.settings.volumes;
        volumes.master
            * if channel == Channel::Music {
                volumes.music
            } else {
                volumes.sfx
            }
            <= 0.0
    }

    fn sound_failed(&mut self, error: &SoundError) {
        let message = format!(
            "{}. The story goes on with captions.",
            error.to_string().trim_end_matches('.')
        );
        match error {
            SoundError::Off => {}
            SoundError::NoDevice(_) => self.warn_once("device", &message),
            SoundError::BadFile(_) => self.warn_once("files", &message),
        }
    }

    pub(super) fn replay_voice(&mut self, key: Option<String>) {
        let key = key.or_else(|| Some(self.history.lines(true).next()?.voice_key.to_string()));
        match key.filter(|key| self.story.voices.file(key).is_some()) {
            Some(_) if self.settings.voice == VoiceActing::Off => {
                self.notify(NoticeKind::Info, "Voice acting is off.")
            }
            Some(key) => self.play_voice(&key),
            None => self.notify(NoticeKind::Info, "That line has no voice."),
        }
    }

    pub(super) fn play_voice(&mut self, key: &str) {
        let Some(file) = self.story.voices.file(key) else {
            return;
        };
        self.soundtrack.voices += 1;
        let number = self.soundtrack.voices;
        self.soundtrack.voice_playing = true;
        let sound = Sound {
            file,
            looped: false,
            volume: 1.0,
            fade: Duration::ZERO,
            restart: true,
        };
        let playing = self.ports.audio.play(Channel::Voice, sound);
        self.after_chore(playing, move |director, outcome| {
            outcome.unwrap_or_else(|error| director.sound_failed(&error));
            if director.soundtrack.voices == number {
                director.soundtrack.voice_playing = false;
            }
        });
    }

    pub(super) fn is_voice_playing(&self) -> bool {
        self.soundtrack.voice_playing
    }

    pub(super) fn stop_voice(&mut self) {
        if std::mem::take(&mut self.soundtrack.voice_playing) {
            drop(self.ports.audio.stop(Channel::Voice, Duration::ZERO));
        }
    }
}

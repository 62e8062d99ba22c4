//! The real program, playing a story whose every sound is a tone of its own pitch.

use portable_pty::CommandBuilder;

use crate::pty::{self, Pty};
use crate::signal::tone;
use crate::support::Folder;

pub const LOW: f64 = 300.0;
pub const HIGH: f64 = 500.0;
pub const BELL: f64 = 700.0;
pub const VOICE: f64 = 900.0;
pub const TITLE: f64 = 1100.0;

/// The amplitude of an effect or a voice, and of music at the default volume.
pub const LOUD: f64 = 0.5;
pub const MUSIC: f64 = LOUD * 0.8;
pub const BELL_SECONDS: f64 = 2.0;

const PROJECT: &str = "defaults: { luteVersion: \"0.53.0\" }\n";

const HEADER: &str = "---
kind: scene
id: recital
enums:
  mood: [low, high, lost]
  volume: [half, unlisted]
  musicPlayback: { members: [start, change, stop, fadeOut], stops: [stop, fadeOut] }
---

## Recital

";

const BINDINGS: &str = "bindingsVersion: \"0.53\"
music: { moods: { low: low.wav, high: high.wav, lost: lost.wav } }
volumes: { half: 0.5 }
sfx: { bell: bell.wav }
voice: { pattern: \"{voiceKey}.wav\" }
";

/// A home folder with a story in it.
pub struct Recital {
    pub home: Folder,
}

impl Recital {
    /// A story of one scene. The narrator's line with the code `0001` is voiced.
    pub fn of(body: &str) -> Self {
        let home = Folder::with(&[
            ("story/lute.project.yaml", PROJECT),
            ("story/player.bindings.yaml", BINDINGS),
        ]);
        home.write("story/recital.lute", [HEADER, body].concat());
        // The cpal build reaches the same server through ALSA's plugin for it.
        home.write(".asoundrc", "pcm.!default { type pulse }\n");
        let recital = Self { home };
        for (name, hertz) in [("low", LOW), ("high", HIGH), ("title", TITLE)] {
            recital.add_tone(name, hertz, 1.0);
        }
        recital.add_tone("bell", BELL, BELL_SECONDS);
        // Longer than any test waits, so that it is over only if it was stopped.
        recital.voice_lasts(70.0);
        recital
    }

    pub fn with_title_music(self) -> Self {
        self.home.write(
            "story/player.bindings.yaml",
            [BINDINGS, "ui: { title: { music: title.wav } }\n"].concat(),
        );
        self
    }

    pub fn voice_lasts(&self, seconds: f64) {
        self.add_tone("recital.narrator-0001", VOICE, seconds);
    }

    fn add_tone(&self, name: &str, hertz: f64, seconds: f64) {
        self.home.write(
            &format!("story/assets/{name}.wav"),
            tone(hertz, seconds, 12_000),
        );
    }

    /// The program with `options`, sending sound to the server at `address`.
    pub fn command(&self, address: &str, options: &[&str]) -> CommandBuilder {
        let mut command = pty::lute_tui(self.home.path(), options);
        command.arg(self.home.join("story"));
        command.env("PULSE_SERVER", address);
        command
    }

    /// A new game in plain mode.
    pub fn play(&self, address: &str) -> Reader {
        Reader::of_new_game(self.command(address, &["--plain"]))
    }
}

/// Someone at a terminal in plain mode.
pub struct Reader {
    pub terminal: Pty,
    /// How much of the output has been read.
    place: usize,
}

impl Reader {
    pub fn of_new_game(command: CommandBuilder) -> Self {
        let mut reader = Self {
            terminal: Pty::spawn(command, 200, 100),
            place: 0,
        };
        reader.read_to("Choose 1");
        reader.terminal.send("new\r");
        reader
    }

    /// Waits for `text` to come after all that was read before.
    #[track_caller]
    pub fn read_to(&mut self, text: &str) {
        let place = self.place;
        let find = |pty: &Pty| memchr::memmem::find(&pty.received()[place..], text.as_bytes());
        self.terminal.wait_until(text, |pty| find(pty).is_some());
        self.place += find(&self.terminal).unwrap() + text.len();
    }

    /// Types a line, and reads as far as `reply`.
    #[track_caller]
    pub fn enter(&mut self, line: &str, reply: &str) {
        self.terminal.send(&format!("{line}\r"));
        self.read_to(reply);
    }
}

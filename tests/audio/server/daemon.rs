//! A private PulseAudio server with a null sink, and a microphone on that sink.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use crate::signal::{RATE, level};
use crate::support::{Folder, PATIENCE, wait_until};

/// How far an amplitude may be from the one that is listened for.
const TOLERANCE: f64 = 0.005;

/// A process that ends with the test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    running: Option<Running>,
    /// Serves as `XDG_RUNTIME_DIR`: the socket is `pulse/native` inside it.
    pub folder: Folder,
}

struct Running {
    /// What the sink plays, a tenth of a second at a time.
    tenths: Receiver<Vec<f32>>,
    _processes: [Owned; 2],
}

impl Server {
    pub fn not_running() -> Self {
        Self {
            running: None,
            folder: Folder::empty(),
        }
    }

    pub fn running() -> Self {
        let mut server = Self::not_running();
        server.start();
        server
    }

    /// The value for `PULSE_SERVER`.
    pub fn address(&self) -> String {
        format!("unix:{}", self.folder.join("pulse/native").display())
    }

    pub fn start(&mut self) {
        let mut daemon = self.command("pulseaudio");
        daemon.args([
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--disable-shm",
        ]);
        daemon.args(["-L", "module-native-protocol-unix auth-anonymous=1"]);
        daemon.args(["-L", "module-null-sink sink_name=silent rate=48000"]);
        let daemon = Owned(daemon.spawn().expect("install pulseaudio"));
        wait_until("the server is up", || {
            self.control(&["list", "short", "sinks"]).contains("silent")
        });

        let mut microphone = self.command("parec");
        microphone.args(["-d", "silent.monitor", "--format=float32le", "--rate=48000"]);
        microphone
            .args(["--channels=1", "--latency-msec=20"])
            .stdout(Stdio::piped());
        let mut microphone = Owned(microphone.spawn().unwrap());
        let mut recording = microphone.0.stdout.take().unwrap();
        let (sender, tenths) = channel();
        std::thread::spawn(move || {
            let mut bytes = vec![0; RATE as usize / 10 * 4];
            while recording.read_exact(&mut bytes).is_ok() {
                let samples = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
                let _ = sender.send(samples.collect());
            }
        });
        tenths.recv_timeout(PATIENCE).unwrap();
        self.running = Some(Running {
            tenths,
            _processes: [microphone, daemon],
        });
    }

    pub fn kill(&mut self) {
        self.running = None;
    }

    /// What `pactl` prints.
    pub fn control(&self, arguments: &[&str]) -> String {
        let output = self
            .command("pactl")
            .args(arguments)
            .output()
            .expect("install pactl");
        String::from_utf8(output.stdout).unwrap()
    }

    /// What the server says of the streams that are connected to play.
    pub fn streams(&self) -> String {
        self.control(&["list", "sink-inputs"])
    }

    /// Listens until each `(hertz, amplitude)` holds in one tenth of a second.
    #[track_caller]
    pub fn wait_to_hear(&self, tones: &[(f64, f64)]) {
        self.forget();
        self.record_until(tones);
    }

    /// Drops what has been recorded so far.
    pub fn forget(&self) {
        self.tenths().try_iter().for_each(drop);
    }

    /// The tenths of a second up to the first in which each `(hertz, amplitude)` holds.
    #[track_caller]
    pub fn record_until(&self, tones: &[(f64, f64)]) -> Vec<Vec<f32>> {
        let deadline = Instant::now() + PATIENCE;
        let mut recording = Vec::new();
        loop {
            let tenth = self.tenths().recv_timeout(PATIENCE).unwrap();
            let heard: Vec<_> = tones
                .iter()
                .map(|&(hertz, _)| level(&tenth, hertz))
                .collect();
            recording.push(tenth);
            if heard
                .iter()
                .zip(tones)
                .all(|(heard, (_, wanted))| (heard - wanted).abs() < TOLERANCE)
            {
                return recording;
            }
            assert!(
                Instant::now() < deadline,
                "wanted {tones:?}, last heard {heard:?}"
            );
        }
    }

    fn tenths(&self) -> &Receiver<Vec<f32>> {
        &self.running.as_ref().unwrap().tenths
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command
            .envs(self.folder.as_home())
            .env("XDG_RUNTIME_DIR", self.folder.path());
        command
            .env("PULSE_SERVER", self.address())
            .stdin(Stdio::null())
            .stderr(Stdio::null());
        command
    }
}

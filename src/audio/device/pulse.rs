//! Plays through a PulseAudio or PipeWire server, speaking its protocol without libpulse.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError, stream};

use super::pulse_address::Address;
use super::{Alarm, Device, DeviceError, Feed, is_ssh_login};

/// What to try when no device opens.
pub const ADVICE: &str = "start PipeWire (with pipewire-pulse) or PulseAudio, or point \
    PULSE_SERVER at one; for plain ALSA, install lute-tui with `--features alsa`";

const SAMPLE_RATE: u32 = 48_000;
const CHANNELS: u8 = 2;
const BYTES_PER_FRAME: u32 = CHANNELS as u32 * 2;
const TIMEOUT: Duration = Duration::from_secs(2);
const LOCAL_LATENCY_MS: u32 = 60;
/// Sound forwarded over a network needs slack for its delays.
const REMOTE_LATENCY_MS: u32 = 300;

/// Connects to the first server that answers, and makes a paused stream on it.
pub fn open() -> Result<Box<dyn Device>, DeviceError> {
    let mut failure = DeviceError("no sound server is running".into());
    for address in Address::candidates() {
        match Pulse::connect(&address) {
            Ok(device) => return Ok(Box::new(device)),
            Err(error) => failure = explain(&address.to_string(), &error),
        }
    }
    Err(failure)
}

fn explain(server: &str, error: &ProtocolError) -> DeviceError {
    use std::io::ErrorKind::{ConnectionRefused, NotFound, TimedOut, WouldBlock};
    let what = match error {
        ProtocolError::Io(error) => match error.kind() {
            NotFound | ConnectionRefused => "is not running".into(),
            TimedOut | WouldBlock => "does not answer".into(),
            _ => "closed the connection".into(),
        },
        ProtocolError::ServerError(protocol::PulseError::NoEntity) => "has no output".into(),
        ProtocolError::ServerError(refusal) => format!("refused: {refusal}"),
        _ => "is not understood".into(),
    };
    DeviceError(format!("the sound server at {server} {what}"))
}

/// The sending half of a connection, which the pump and the engine share.
#[derive(Clone)]
struct Link {
    socket: Arc<UnixStream>,
    /// Held for a whole message, so that two never interleave.
    turn: Arc<Mutex<()>>,
    version: u16,
}

impl Link {
    fn send(&self, message: &[u8]) -> Result<(), ProtocolError> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        Ok((&*self.socket).write_all(message)?)
    }

    fn command(&self, command: &Command) -> Result<(), ProtocolError> {
        let mut message = Vec::new();
        protocol::write_command_message(&mut message, 0, command, self.version)?;
        self.send(&message)
    }

    fn ask<T: CommandReply>(&self, command: &Command) -> Result<T, ProtocolError> {
        self.command(command)?;
        let message = self.receive()?;
        Ok(protocol::read_reply_message(&mut message.as_slice(), self.version)?.1)
    }

    /// One whole message, so that a part we do not parse cannot put us out of step.
    fn receive(&self) -> Result<Vec<u8>, ProtocolError> {
        const MAX_MESSAGE_BYTES: u32 = 1 << 20;
        let mut message = vec![0; protocol::DESCRIPTOR_SIZE];
        (&*self.socket).read_exact(&mut message)?;
        let length = protocol::read_descriptor(&mut message.as_slice())?.length;
        (&*self.socket)
            .take(length.min(MAX_MESSAGE_BYTES).into())
            .read_to_end(&mut message)?;
        Ok(message)
    }
}

struct Pulse {
    link: Link,
    server: String,
    stream: protocol::CreatePlaybackStreamReply,
}

impl Pulse {
    fn connect(address: &Address) -> Result<Self, ProtocolError> {
        let socket = address.connect(TIMEOUT)?;
        socket.set_read_timeout(Some(TIMEOUT))?;
        socket.set_write_timeout(Some(TIMEOUT))?;
        let mut link = Link {
            socket: Arc::new(socket),
            turn: Arc::default(),
            version: protocol::MAX_VERSION,
        };
        let welcome: protocol::AuthReply = link.ask(&Command::Auth(credentials()))?;
        link.version = link.version.min(welcome.version);

        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"lute-tui");
        link.ask::<protocol::SetClientNameReply>(&Command::SetClientName(props))?;

        let is_remote = is_ssh_login() || matches!(address, Address::Tcp(..));
        let latency = if is_remote {
            REMOTE_LATENCY_MS
        } else {
            LOCAL_LATENCY_MS
        };
        let stream = link.ask(&Command::CreatePlaybackStream(stream_params(latency)))?;
        // A paused stream hears nothing from the server for as long as it likes.
        link.socket.set_read_timeout(None)?;
        Ok(Self {
            link,
            server: address.to_string(),
            stream,
        })
    }
}

fn credentials() -> protocol::AuthParams {
    const COOKIE_BYTES: usize = 256;
    let mut cookie = pulseaudio::cookie_path_from_env()
        .and_then(|path| fs::read(path).ok())
        .unwrap_or_default();
    // A server that needs no cookie still insists on its length.
    cookie.resize(COOKIE_BYTES, 0);
    protocol::AuthParams {
        version: protocol::MAX_VERSION,
        supports_shm: false,
        supports_memfd: false,
        cookie,
    }
}

fn stream_params(latency_ms: u32) -> protocol::PlaybackStreamParams {
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::MediaName, c"Story");
    props.set(protocol::Prop::MediaRole, c"game");
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::S16Le,
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: protocol::ChannelMap::stereo(),
        buffer_attr: stream::BufferAttr {
            target_length: SAMPLE_RATE / 1000 * latency_ms * BYTES_PER_FRAME,
            ..Default::default()
        },
        flags: stream::StreamFlags {
            start_corked: true,
            adjust_latency: true,
            ..Default::default()
        },
        props,
        ..Default::default()
    }
}

impl Device for Pulse {
    fn name(&self) -> String {
        let sink = self
            .stream
            .sink_name
            .as_deref()
            .unwrap_or(c"the default output");
        format!(
            "{}, on the sound server at {}",
            sink.to_string_lossy(),
            self.server
        )
    }

    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn start(&mut self, feed: Feed, alarm: Alarm) -> Result<(), DeviceError> {
        let pump = Pump {
            link: self.link.clone(),
            channel: self.stream.channel,
            feed,
        };
        let (server, wanted) = (self.server.clone(), self.stream.requested_bytes);
        thread::Builder::new()
            .name("sound output".into())
            .spawn(move || {
                let Err(error) = pump.run(wanted);
                alarm(explain(&server, &error));
            })
            .map_err(|error| DeviceError(error.to_string()))?;
        self.set_paused(false);
        Ok(())
    }

    fn set_paused(&mut self, cork: bool) {
        let params = protocol::CorkStreamParams {
            channel: self.stream.channel,
            cork,
        };
        // A broken connection is the pump's to report.
        let _ = self.link.command(&Command::CorkPlaybackStream(params));
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        // Ends the pump, and the stream with the connection.
        let _ = self.link.socket.shutdown(Shutdown::Both);
    }
}

/// Answers the server's requests for sound, and sleeps between them.
struct Pump {
    link: Link,
    channel: u32,
    feed: Feed,
}

impl Pump {
    fn run(mut self, wanted: u32) -> Result<std::convert::Infallible, ProtocolError> {
        self.supply(wanted)?;
        loop {
            let message = self.link.receive()?;
            match protocol::read_command_message(&mut message.as_slice(), self.link.version) {
                Ok((_, Command::Request(request))) => self.supply(request.length)?,
                Ok((_, Command::PlaybackStreamKilled(_))) => {
                    return Err(ProtocolError::ServerError(protocol::PulseError::NoEntity));
                }
                _ => {}
            }
        }
    }

    fn supply(&mut self, bytes: u32) -> Result<(), ProtocolError> {
        const FRAMES_PER_MESSAGE: u32 = 4096;
        let mut frames_left = bytes.div_ceil(BYTES_PER_FRAME);
        while frames_left > 0 {
            let frames = frames_left.min(FRAMES_PER_MESSAGE);
            frames_left -= frames;
            let mut samples = vec![0.0; frames as usize * usize::from(CHANNELS)];
            self.feed.fill(&mut samples, CHANNELS.into());
            let to_pcm = |sample: f32| (sample * f32::from(i16::MAX)).round() as i16;
            let pcm: Vec<u8> = samples
                .into_iter()
                .map(to_pcm)
                .flat_map(i16::to_le_bytes)
                .collect();
            let mut message = Vec::new();
            protocol::write_memblock(&mut message, self.channel, &pcm, 0)?;
            self.link.send(&message)?;
        }
        Ok(())
    }
}

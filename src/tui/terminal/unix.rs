//! Reading the terminal, job control and standard error on Unix.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, PipeWriter, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGWINCH};
use signal_hook::iterator::{Handle, Signals};

use super::decode::Decoder;
use super::{Input, Link, Listener};
use crate::intake::printable;

pub const READS_REPLIES: bool = true;

/// How long an escape byte waits for the rest of a sequence before it is the Esc key.
const ESCAPE_DELAY: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 25_000_000,
};
/// How much of what was written to standard error is printed afterwards.
const MAX_CAUGHT_BYTES: u64 = 64 << 10;

/// Threads that sleep until there is input or a signal. Once dropped, nothing more is read.
pub struct Reader {
    stop: Option<PipeWriter>,
    thread: Option<JoinHandle<()>>,
    signals: Handle,
}

impl Reader {
    pub fn start(link: Link, listener: Listener) -> io::Result<Self> {
        let (stopped, stop) = io::pipe()?;
        let mut signals = Signals::new([SIGWINCH, SIGCONT])?;
        let (handle, on_signal) = (signals.handle(), listener.clone());
        thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                on_signal(match signal {
                    SIGWINCH => Input::Resized,
                    _ => Input::Continued,
                });
            }
        })?;
        let thread = thread::Builder::new().spawn(move || {
            if read_until(&stopped, &link, &listener).is_err() {
                listener(Input::Closed);
            }
        })?;
        Ok(Self {
            stop: Some(stop),
            thread: Some(thread),
            signals: handle,
        })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.signals.close();
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn read_until(stopped: &PipeReader, link: &Link, listener: &Listener) -> Result<(), Errno> {
    let stdin = io::stdin();
    let mut decoder = Decoder::default();
    let mut chunk = [0; 4096];
    loop {
        let mut sources = [stopped.as_fd(), stdin.as_fd()]
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout = decoder.is_ambiguous().then_some(&ESCAPE_DELAY);
        let inputs = match poll(&mut sources, timeout) {
            Err(Errno::INTR) => continue,
            Err(error) => return Err(error),
            Ok(0) => Vec::from_iter(decoder.flush()),
            Ok(_) if !sources[0].revents().is_empty() => return Ok(()),
            Ok(_) => match rustix::io::read(&stdin, &mut chunk) {
                Err(Errno::INTR | Errno::AGAIN) => continue,
                Err(error) => return Err(error),
                Ok(0) => return Err(Errno::IO),
                Ok(count) => decoder.feed(&chunk[..count]),
            },
        };
        for input in inputs {
            let receipt = match &input {
                Input::Reply(reply) => link.receive(reply),
                _ => None,
            };
            listener(receipt.map_or(input, Input::Delivered));
        }
    }
}

pub fn stop_job() {
    // SIGTSTP, unlike SIGSTOP, does nothing where no shell could bring the job back.
    if kill_current_process_group(Signal::TSTP).is_ok() {
        // Another thread may take the signal, a moment after the call has returned.
        thread::sleep(Duration::from_millis(200));
    }
}

/// Keeps standard error, a panic's message included, off the screen, and prints it when dropped.
pub struct CaughtStderr(Option<(OwnedFd, File)>);

impl CaughtStderr {
    pub fn start() -> Self {
        let redirect = || {
            let original = io::stderr().as_fd().try_clone_to_owned().ok()?;
            let file = tempfile::tempfile().ok()?;
            rustix::stdio::dup2_stderr(&file).ok()?;
            Some((original, file))
        };
        Self(io::stderr().is_terminal().then(redirect).flatten())
    }
}

impl Drop for CaughtStderr {
    fn drop(&mut self) {
        if let Some((original, file)) = self.0.take() {
            let _ = replay(&original, file);
        }
    }
}

fn replay(original: &OwnedFd, mut file: File) -> io::Result<()> {
    use io::Write;

    rustix::stdio::dup2_stderr(original)?;
    let start = file.stream_position()?.saturating_sub(MAX_CAUGHT_BYTES);
    file.seek(io::SeekFrom::Start(start))?;
    let mut caught = Vec::new();
    file.read_to_end(&mut caught)?;
    io::stderr().write_all(printable(&String::from_utf8_lossy(&caught)).as_bytes())
}

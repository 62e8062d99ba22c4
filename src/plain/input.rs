//! Reads standard input a line at a time. A terminal is read only while a line is wanted,
//! so that nothing is taken from a program that borrows it.

use std::io::{self, BufRead, IsTerminal, PipeReader, Read};
use std::thread;

use tokio::sync::mpsc;

/// What is left of a longer line is dropped.
const LINE_LIMIT: u64 = 64 << 10;
/// How many lines of a pipe are read before they are wanted.
const READ_AHEAD: usize = 64;

/// Standard input, read on a thread of its own.
pub struct Input {
    /// For a terminal. Each request is a pipe that closes when the line is no longer wanted.
    requests: Option<std::sync::mpsc::Sender<PipeReader>>,
    lines: mpsc::Receiver<String>,
}

impl Input {
    pub fn open() -> Self {
        let is_terminal = io::stdin().is_terminal();
        let (requests, requested) = std::sync::mpsc::channel();
        let (sender, lines) = mpsc::channel(READ_AHEAD);
        thread::spawn(move || {
            let is_wanted =
                || !is_terminal || requested.iter().any(|request| typed_while_wanted(&request));
            while is_wanted() {
                let line = read_line(&mut io::stdin().lock());
                if line.is_none_or(|line| sender.blocking_send(line).is_err()) {
                    break;
                }
            }
        });
        Self {
            requests: is_terminal.then_some(requests),
            lines,
        }
    }

    /// The next line, or `None` at the end of input. Cancelling this loses no line.
    pub async fn line(&mut self) -> Option<String> {
        let Some(requests) = self.requests.as_ref().filter(|_| self.lines.is_empty()) else {
            return self.lines.recv().await;
        };
        let (request, _wanted) = io::pipe().ok()?;
        // If the thread has ended, so has `lines`.
        let _ = requests.send(request);
        self.lines.recv().await
    }
}

/// One line without its ending, or `None` when there is no more or the terminal has gone.
pub fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    let length = input.take(LINE_LIMIT).read_until(b'\n', &mut bytes).ok()?;
    if length == 0 {
        return None;
    }
    if length as u64 == LINE_LIMIT && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    Some(line.trim_end_matches(['\r', '\n']).to_owned())
}

/// Waits until a line has been typed (true) or `request` is withdrawn (false).
#[cfg(unix)]
fn typed_while_wanted(request: &PipeReader) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};

    let stdin = io::stdin();
    let mut watched = [
        PollFd::new(request, PollFlags::IN),
        PollFd::new(&stdin, PollFlags::IN),
    ];
    let _ = rustix::io::retry_on_intr(|| poll(&mut watched, None));
    watched[0].revents().is_empty()
}

#[cfg(not(unix))]
fn typed_while_wanted(_request: &PipeReader) -> bool {
    true
}

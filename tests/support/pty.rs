//! Runs a program in a real pseudo-terminal and keeps the screen that a reader would see.
//!
//! Several test crates include this file with `#[path]`. Declare it `pub mod pty`, since
//! each of them uses only part of it.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const CTRL_C: &str = "\x03";
pub const CTRL_Z: &str = "\x1a";

/// Generous, because the machine may be busy. A passing test never waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// Longer than the time in which a second Enter counts as a slip at a new menu.
const READER_PAUSE: Duration = Duration::from_millis(450);

/// `program` on a colour terminal, with `home` in place of the user's own folders.
pub fn command(program: impl AsRef<OsStr>, home: &Path) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.env_clear();
    command.cwd(std::env::current_dir().unwrap());
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("HOME", home);
    command.env("XDG_CONFIG_HOME", home.join("config"));
    command.env("XDG_DATA_HOME", home.join("data"));
    command.env("TERM", "xterm-256color");
    command.env("COLORTERM", "truecolor");
    command.env("LANG", "C.UTF-8");
    command
}

/// The built binary with `arguments`, as [`command`] sets it up.
pub fn lute_tui<S: AsRef<OsStr>>(
    home: &Path,
    arguments: impl IntoIterator<Item = S>,
) -> CommandBuilder {
    let mut command = command(env!("CARGO_BIN_EXE_lute-tui"), home);
    command.args(arguments);
    command
}

/// A running program and its terminal. Dropping it kills the program.
pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    child: Box<dyn Child + Send + Sync>,
    terminal: vt100::Parser,
    received: Vec<u8>,
}

impl Pty {
    pub fn spawn(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 16384];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                if sender.send(chunk[..count].to_vec()).is_err() {
                    break;
                }
            }
        });
        Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            output,
            child,
            terminal: vt100::Parser::new(non_zero(rows), non_zero(columns), 0),
            received: Vec::new(),
        }
    }

    /// Types `keys` at once.
    pub fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.keyboard.flush().unwrap();
    }

    /// Types `keys` as a reader would, after a look at the screen.
    pub fn press(&mut self, keys: &str) {
        self.watch(READER_PAUSE);
        self.send(keys);
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.terminal.set_size(non_zero(rows), non_zero(columns));
        self.master.resize(size(columns, rows)).unwrap();
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.terminal.screen()
    }

    /// The text on the screen, a line for each row.
    pub fn text(&self) -> String {
        let rows: Vec<_> = self.screen().rows(0, u16::MAX).collect();
        rows.join("\n")
    }

    /// Every byte that the program has written so far.
    pub fn received(&self) -> &[u8] {
        &self.received
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Takes in output for `duration`, and returns how many bytes came.
    pub fn watch(&mut self, duration: Duration) -> usize {
        let (before, deadline) = (self.received.len(), Instant::now() + duration);
        while self.receive(deadline).is_ok() {}
        self.received.len() - before
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |pty| pty.text().contains(text));
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            if let Err(error) = self.receive(deadline) {
                panic!("never saw {what:?} ({error}) on:\n{}", self.text());
            }
        }
    }

    /// Moves the story on until `text` shows. Space never picks a choice, so none is taken.
    #[track_caller]
    pub fn advance_to(&mut self, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        while !self.text().contains(text) {
            let in_time = Instant::now() < deadline;
            assert!(in_time, "never reached {text:?} on:\n{}", self.text());
            self.send(" ");
            // Waiting for the answer keeps a busy machine from running past `text`.
            let _ = self.receive(Instant::now() + Duration::from_secs(2));
            self.watch(Duration::from_millis(60));
        }
    }

    /// Waits for the program to end, and returns its exit code.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.receive(deadline) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("still running:\n{}", self.text()),
            }
        }
        self.child.wait().unwrap().exit_code()
    }

    /// Whether the terminal is as a shell expects to find it.
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
            && self.echoes()
    }

    #[cfg(unix)]
    fn echoes(&self) -> bool {
        let echo = rustix::termios::LocalModes::ECHO.bits();
        self.master.get_termios().unwrap().local_flags.bits() & echo != 0
    }

    #[cfg(not(unix))]
    fn echoes(&self) -> bool {
        true
    }

    fn receive(&mut self, deadline: Instant) -> Result<(), RecvTimeoutError> {
        let left = deadline.checked_duration_since(Instant::now());
        let chunk = self
            .output
            .recv_timeout(left.ok_or(RecvTimeoutError::Timeout)?)?;
        self.terminal.process(&chunk);
        self.received.extend(chunk);
        Ok(())
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

fn non_zero(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).unwrap()
}

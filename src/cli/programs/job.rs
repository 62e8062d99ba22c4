//! Runs a program as a shell runs a job: in a process group of its own, in the foreground
//! of the terminal. Ctrl-C then ends the program and not the player, and a cancelled call
//! takes everything the program started with it.

use std::fs::File;
use std::io::{self, Write};

use nix::sys::signal::{SigSet, Signal::SIGTTOU};
use rustix::process::{Pid, Signal, getpgrp, kill_process_group};
use rustix::termios::{self, OptionalActions, Termios};
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};

/// Leaves the alternate screen, shows the cursor, and turns off styles and mouse reports.
/// The cursor is saved first, since leaving restores it even where nothing was entered.
const TIDY_UP: &[u8] =
    b"\x1b7\x1b[?1049l\x1b[?25h\x1b[0m\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l";

/// While a job has the terminal the player is in the background, where touching the
/// terminal's settings would stop it. This exempts the calling thread and those it starts.
pub(super) fn allow_taking_the_terminal_back() {
    let _ = SigSet::from(SIGTTOU).thread_block();
}

/// A program's process group. Dropping it kills the group, unless the program succeeded,
/// and takes the terminal back.
pub(super) struct Job {
    group: Pid,
    /// `None` when the player has no terminal, or is not in its foreground.
    terminal: Option<Terminal>,
    has_succeeded: bool,
}

struct Terminal {
    device: File,
    /// Put back afterwards, since a program that crashes leaves its own behind.
    settings: Termios,
}

impl Terminal {
    fn if_ours() -> Option<Self> {
        let device = File::options()
            .read(true)
            .write(true)
            .open("/dev/tty")
            .ok()?;
        let settings = termios::tcgetattr(&device).ok()?;
        (termios::tcgetpgrp(&device).ok()? == getpgrp()).then_some(Self { device, settings })
    }

    /// Each step fails only if the terminal has gone.
    fn take_back(&mut self) {
        allow_taking_the_terminal_back();
        let _ = termios::tcsetpgrp(&self.device, getpgrp());
        // A program that left raw mode on has not put its screen away either.
        if termios::tcgetattr(&self.device)
            .is_ok_and(|left| left.local_modes != self.settings.local_modes)
        {
            let _ = self.device.write_all(TIDY_UP);
        }
        let _ = termios::tcsetattr(&self.device, OptionalActions::Now, &self.settings);
    }
}

impl Job {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let terminal = Terminal::if_ours();
        let child = command.process_group(0).spawn()?;
        let group = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let group = group.ok_or(io::ErrorKind::NotFound)?;
        if let Some(terminal) = &terminal {
            // Fails only if the program has already gone.
            let _ = termios::tcsetpgrp(&terminal.device, group);
        }
        Ok((
            child,
            Self {
                group,
                terminal,
                has_succeeded: false,
            },
        ))
    }

    /// Awaits `work`, which ends when the program does.
    pub async fn supervise<T, E>(
        mut self,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let outcome = tokio::select! {
            outcome = work => outcome,
            Some(never) = self.keep_running() => match never {},
        };
        self.has_succeeded = outcome.is_ok();
        outcome
    }

    /// Continues the program whenever it stops: by Ctrl-Z, which would leave nobody at the
    /// terminal, or by reading the terminal an instant before it was handed over.
    async fn keep_running(&self) -> Option<std::convert::Infallible> {
        self.terminal.as_ref()?;
        let mut changes = signal(SignalKind::child()).ok()?;
        loop {
            let _ = kill_process_group(self.group, Signal::CONT);
            changes.recv().await?;
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if !self.has_succeeded {
            let _ = kill_process_group(self.group, Signal::KILL);
        }
        if let Some(terminal) = &mut self.terminal {
            terminal.take_back();
            if !self.has_succeeded {
                // It may have stopped in the middle of a row, as after `^C`.
                let _ = terminal.device.write_all(b"\n");
            }
        }
    }
}

//! The signals that ask the player to stop: Ctrl-C, SIGTERM and a dropped terminal.

use std::time::Duration;
use std::{io, process, thread};

use tokio::sync::watch;

/// How long the player has to keep the place and leave. It needs this long only when it
/// is stuck, such as on a disk that no longer answers.
const GRACE: Duration = Duration::from_secs(15);

/// Whether a signal has asked the player to stop.
#[derive(Clone)]
pub struct Stop(watch::Receiver<bool>);

impl Stop {
    /// Takes the signals over. They are heard on a thread of their own, which ends
    /// the process if it outstays [`GRACE`].
    pub fn listen() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .build()?;
        let signal = {
            let _context = runtime.enter();
            any_signal()?
        };
        let (sender, receiver) = watch::channel(false);
        thread::Builder::new()
            .name("signals".into())
            .spawn(move || {
                runtime.block_on(signal);
                sender.send_replace(true);
                thread::sleep(GRACE);
                process::exit(2);
            })?;
        Ok(Self(receiver))
    }

    pub async fn requested(&self) {
        let _ = self.0.clone().wait_for(|&stop| stop).await;
    }

    /// Does `work`, unless a signal comes first.
    pub async fn unless_requested<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.requested() => None,
            outcome = work => Some(outcome),
        }
    }
}

#[cfg(unix)]
fn any_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    // Caught, so that a limit on file size fails the save and not the process.
    let _ = signal(SignalKind::from_raw(signal_hook::consts::SIGXFSZ))?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
fn any_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};

    let mut interrupt = ctrl_c()?;
    let mut close = ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}

//! Reading the terminal through crossterm, where there is no Unix terminal interface.

use std::io;
use std::sync::mpsc::{self, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossterm::event;
use terminput::Event;

use super::{Input, Link, Listener};

pub const READS_REPLIES: bool = false;

/// How often the reading thread looks whether it should stop.
const STOP_CHECK: Duration = Duration::from_millis(100);

/// A thread that reads the terminal. Once dropped, nothing more is read.
pub struct Reader(Option<(Sender<()>, JoinHandle<()>)>);

impl Reader {
    pub fn start(_: Link, listener: Listener) -> io::Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            while stopped.try_recv() == Err(TryRecvError::Empty) {
                match next_event() {
                    Ok(Some(Event::Resize { .. })) => listener(Input::Resized),
                    Ok(Some(event)) => listener(Input::Event(event)),
                    Ok(None) => {}
                    Err(_) => return listener(Input::Closed),
                }
            }
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn next_event() -> io::Result<Option<Event>> {
    if !event::poll(STOP_CHECK)? {
        return Ok(None);
    }
    Ok(terminput_crossterm::to_terminput(event::read()?).ok())
}

/// There is no job control here.
pub fn stop_job() {}

/// Standard error cannot be redirected here, so a panic leaves the screen before it speaks.
pub struct CaughtStderr;

impl CaughtStderr {
    pub fn start() -> Self {
        static HOOK: std::sync::Once = std::sync::Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                let _ = super::send(super::LEAVE);
                report(panic);
            }));
        });
        Self
    }
}

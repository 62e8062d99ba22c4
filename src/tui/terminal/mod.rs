//! Holds the terminal: takes it over, sends it frames, reads it, and gives it back.
//!
//! Dropping a [`Terminal`] restores everything, so a quit, an error and a panic all end
//! the same way.

#[cfg(unix)]
mod decode;
mod link;
mod paint;
mod pen;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod platform;
mod scroll;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use link::Link;
pub use paint::Painter;

/// Saves the title, then: alternate screen, no wrapping, bracketed paste.
const ENTER: &str = "\x1b[22;2t\x1b[?1049h\x1b[?7l\x1b[?2004h";
/// Clicks and the wheel only. Crossterm's command also reports every movement, and each
/// report would be a wake-up and bytes on the link.
const ENTER_MOUSE: &str = "\x1b[?1000h\x1b[?1006h";
const LEAVE: &str = "\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[m\x1b[?1049l\x1b[?25h\x1b[23;2t";

/// The size assumed of a terminal that reports none, such as a serial line.
const FALLBACK_SIZE: (u16, u16) = (80, 24);
/// The most columns or rows that are drawn.
const MAX_SIDE: u16 = 1000;

/// Something that the terminal did.
#[derive(Debug, PartialEq)]
#[cfg_attr(
    not(unix),
    expect(dead_code, reason = "only Unix terminals are queried")
)]
pub enum Input {
    /// A key, a click or a paste.
    Event(terminput::Event),
    /// The answer to a query, as one whole escape sequence.
    Reply(Vec<u8>),
    /// A frame reached the screen this long after it was sent.
    Delivered(Duration),
    Resized,
    /// The process was stopped and now runs again.
    Continued,
    /// The terminal has gone.
    Closed,
}

/// Takes each [`Input`], on the thread that read it.
pub type Listener = Arc<dyn Fn(Input) + Send + Sync>;

/// The terminal in raw mode on its alternate screen.
pub struct Terminal {
    painter: Painter,
    link: Link,
    reader: Option<platform::Reader>,
    // Dropped last, so that what it caught is printed on the restored screen.
    _stderr: platform::CaughtStderr,
}

impl Terminal {
    /// Takes the terminal over.
    pub fn enter(mouse: bool, listener: Listener) -> io::Result<Self> {
        enable_raw_mode()?;
        let mut terminal = Self {
            // GNU screen erases in the default colour whatever the pen is.
            painter: Painter::new(std::env::var_os("STY").is_none()),
            link: Link::default(),
            reader: None,
            _stderr: platform::CaughtStderr::start(),
        };
        terminal.reader = Some(platform::Reader::start(terminal.link.clone(), listener)?);
        send(&[ENTER, if mouse { ENTER_MOUSE } else { "" }].concat())?;
        Ok(terminal)
    }

    /// The whole screen.
    pub fn area() -> Rect {
        let (columns, rows) = crossterm::terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0)
            .unwrap_or(FALLBACK_SIZE);
        Rect::new(0, 0, columns.min(MAX_SIDE), rows.min(MAX_SIDE))
    }

    /// Shows `frame`, sending only what differs from the last one. Says whether anything did.
    pub fn draw(&mut self, frame: Buffer, cursor: Option<Position>) -> io::Result<bool> {
        let mut bytes = self.painter.paint(frame, cursor);
        if bytes.is_empty() {
            return Ok(false);
        }
        if self.link.is_answering() {
            self.link.ask_for_receipt(&mut bytes);
        }
        send(&bytes).map(|()| true)
    }

    /// Sends queries. Their answers arrive as [`Input::Reply`], or never.
    pub fn ask(&mut self, mut queries: String) -> io::Result<()> {
        if !platform::READS_REPLIES {
            return Ok(());
        }
        self.link.ask_for_receipt(&mut queries);
        send(&queries)
    }

    /// Names the window.
    pub fn set_title(&mut self, title: &str) -> io::Result<()> {
        let title = crate::intake::printable_line(title);
        crossterm::execute!(io::stdout(), crossterm::terminal::SetTitle(title))
    }

    /// Makes the next frame a whole one, for when the screen can no longer be trusted.
    pub fn invalidate(&mut self) {
        self.painter.invalidate();
    }

    /// While earlier frames are still on their way, the latest time to hold the next one until.
    pub fn congested_until(&self, now: Instant) -> Option<Instant> {
        self.link.congested_until(now)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // An answer that came later would be typed into the shell.
        self.link.wait_for_receipts();
        self.reader = None;
        // A terminal that has gone cannot be restored, and does not need to be.
        let _ = send(LEAVE);
        let _ = disable_raw_mode();
    }
}

/// Stops the job as Ctrl-Z does in a shell, and returns when it runs again.
pub fn stop_job() {
    platform::stop_job();
}

fn send(bytes: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_bytes())?;
    out.flush()
}

//! The thread that owns the terminal. It sleeps until there is a key to handle or a frame to draw.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use terminput::Event;
use tokio::sync::mpsc::UnboundedSender;

use super::gesture::Gesture;
use super::keys::Key;
use super::presenter::SharedUi;
use super::terminal::{self, Input, Listener, Terminal};
use crate::player::{Action, Unfinished};

/// How long a change waits for the end of the director's turn, and a key for the last key's effect.
const TURN_PATIENCE: Duration = Duration::from_millis(25);
/// The least time between frames that no key asked for. A key starts it afresh.
const FRAME_INTERVAL: Duration = Duration::from_millis(16);

pub enum Message {
    /// What the terminal did, and when.
    Input(Input, Instant),
    /// The director changed something, and may change more in this turn.
    Changed,
    TurnEnded,
    Redraw,
    /// Give up the terminal, then drop the token.
    Lend(Unfinished),
    Reclaim,
    Stop,
}

/// The handle to the thread. Dropping it waits until the terminal is restored.
pub struct Driver {
    messages: Sender<Message>,
    thread: Option<JoinHandle<()>>,
}

impl Driver {
    pub fn start(
        ui: SharedUi,
        mouse: bool,
        (messages, inbox): (Sender<Message>, Receiver<Message>),
        actions: UnboundedSender<Action>,
    ) -> io::Result<Self> {
        let listener = listener(messages.clone(), actions.clone());
        let mut session = Session {
            terminal: Some(Terminal::enter(mouse, listener.clone())?),
            ui,
            mouse,
            listener,
            actions,
            keys: VecDeque::new(),
            keys_wait_until: None,
            frame_due: None,
            next_free_frame: Instant::now(),
            answers_a_key: false,
            has_asked: false,
            window_title: String::new(),
        };
        let thread = thread::Builder::new()
            .name("screen".into())
            .spawn(move || {
                let mut quit = QuitUnlessStopped(Some(session.actions.clone()));
                // The only errors are those of a terminal that has gone, so there is nobody to tell.
                if session.run(&inbox).is_ok() {
                    quit.0.take();
                }
            })?;
        Ok(Self {
            messages,
            thread: Some(thread),
        })
    }

    pub fn tell(&self, message: Message) {
        // If the thread has ended, it has already asked the player to quit.
        let _ = self.messages.send(message);
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.tell(Message::Stop);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

/// Ctrl-C and a hang-up go straight to the player, even while a frame is stuck on its way out.
fn listener(messages: Sender<Message>, actions: UnboundedSender<Action>) -> Listener {
    Arc::new(move |input| {
        let quits = match &input {
            Input::Event(Event::Key(key)) => Key::from(*key) == Key::QUIT,
            other => *other == Input::Closed,
        };
        if quits {
            let _ = actions.send(Action::Quit);
        } else {
            let _ = messages.send(Message::Input(input, Instant::now()));
        }
    })
}

struct Session {
    /// `None` while another program has it.
    terminal: Option<Terminal>,
    ui: SharedUi,
    mouse: bool,
    listener: Listener,
    actions: UnboundedSender<Action>,
    /// Keys typed ahead wait here, so that each meets the screen that the last one led to.
    keys: VecDeque<(Event, Instant)>,
    keys_wait_until: Option<Instant>,
    frame_due: Option<Instant>,
    /// The earliest time for a frame that no key asked for.
    next_free_frame: Instant,
    /// The frame that is due answers a key, so a result that follows it need not wait.
    answers_a_key: bool,
    has_asked: bool,
    window_title: String,
}

impl Session {
    fn run(&mut self, inbox: &Receiver<Message>) -> io::Result<()> {
        loop {
            let first = match self.deadline() {
                Some(deadline) => {
                    inbox.recv_timeout(deadline.saturating_duration_since(Instant::now()))
                }
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            for message in first.into_iter().chain(inbox.try_iter()) {
                if !self.receive(message)? {
                    return Ok(());
                }
            }
            self.draw_if_due()?;
            self.handle_key()?;
        }
    }

    fn deadline(&self) -> Option<Instant> {
        let (terminal, now) = (self.terminal.as_ref()?, Instant::now());
        let frame = self
            .frame_due
            .map(|due| terminal.congested_until(now).unwrap_or(due));
        let key = self
            .keys
            .front()
            .map(|_| self.keys_wait_until.unwrap_or(now));
        [frame, key, self.ui.lock().guard.deadline()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Returns whether to go on.
    fn receive(&mut self, message: Message) -> io::Result<bool> {
        let now = Instant::now();
        match message {
            Message::Input(input, at) => self.receive_input(input, at)?,
            Message::Changed => self.draw_by(now + TURN_PATIENCE),
            Message::TurnEnded if self.keys_wait_until.take().is_some() => self.draw_by(now),
            Message::TurnEnded | Message::Redraw => self.draw_by(self.next_free_frame),
            Message::Lend(_dropped_once_free) => {
                self.terminal = None;
                self.keys.clear();
            }
            Message::Reclaim => self.enter()?,
            Message::Stop => return Ok(false),
        }
        Ok(true)
    }

    fn receive_input(&mut self, input: Input, at: Instant) -> io::Result<()> {
        match input {
            Input::Event(event) => self.keys.push_back((event, at)),
            Input::Reply(reply) => {
                self.ui.lock().terminal_reply(&reply);
                self.draw_by(at + FRAME_INTERVAL);
            }
            Input::Delivered(took) => self.ui.lock().scenery.stage.frame_took(took),
            Input::Resized => self.repaint(),
            // Whoever had the terminal meanwhile may have changed its modes.
            Input::Continued if self.terminal.is_some() => self.enter()?,
            Input::Continued | Input::Closed => {}
        }
        Ok(())
    }

    fn handle_key(&mut self) -> io::Result<()> {
        let now = Instant::now();
        let mut action = self.ui.lock().due_action(now);
        let is_free = action.is_none() && self.keys_wait_until.is_none_or(|until| until <= now);
        if let Some((event, at)) = self.keys.pop_front_if(|_| is_free) {
            let gesture = Gesture::of(event, &self.ui.lock().keymap);
            match gesture.as_ref().and_then(Gesture::key) {
                Some(Key::SUSPEND) => self.suspend()?,
                Some(Key::REDRAW) => self.repaint(),
                _ => action = gesture.and_then(|gesture| self.ui.lock().handle(&gesture, at, now)),
            }
            (self.answers_a_key, self.next_free_frame) = (true, now);
            self.draw_by(if action.is_some() {
                now + TURN_PATIENCE
            } else {
                now
            });
        }
        if let Some(action) = action {
            self.keys_wait_until = Some(now + TURN_PATIENCE);
            let _ = self.actions.send(action);
        }
        Ok(())
    }

    fn draw_by(&mut self, latest: Instant) {
        self.frame_due = Some(self.frame_due.map_or(latest, |due| due.min(latest)));
    }

    fn draw_if_due(&mut self) -> io::Result<()> {
        let now = Instant::now();
        let Some(terminal) = &mut self.terminal else {
            return Ok(());
        };
        if self.frame_due.is_none_or(|due| due > now) || terminal.congested_until(now).is_some() {
            return Ok(());
        }
        let mut ui = self.ui.lock();
        let frame = ui.frame(Terminal::area(), now);
        self.frame_due = ui
            .next_frame(now)
            .map(|next| next.max(now + FRAME_INTERVAL));
        let title = (ui.story_name != self.window_title).then(|| ui.story_name.clone());
        let queries = (!self.has_asked).then(|| ui.terminal_queries());
        drop(ui);

        let has_changed = terminal.draw(frame.buffer, frame.cursor)?;
        if !std::mem::take(&mut self.answers_a_key) && has_changed {
            self.next_free_frame = now + FRAME_INTERVAL;
        }
        if let Some(title) = title {
            terminal.set_title(&title)?;
            self.window_title = title;
        }
        // Asked after the first frame, and never waited for.
        self.has_asked = true;
        queries.map_or(Ok(()), |queries| terminal.ask(queries))
    }

    fn repaint(&mut self) {
        if let Some(terminal) = &mut self.terminal {
            terminal.invalidate();
        }
        self.draw_by(Instant::now());
    }

    fn enter(&mut self) -> io::Result<()> {
        self.terminal = None;
        self.terminal = Some(Terminal::enter(self.mouse, self.listener.clone())?);
        self.window_title.clear();
        self.draw_by(Instant::now());
        Ok(())
    }

    fn suspend(&mut self) -> io::Result<()> {
        self.terminal = None;
        terminal::stop_job();
        self.enter()
    }
}

/// However the thread ends, by an error or a panic, the player must not play on unseen.
struct QuitUnlessStopped(Option<UnboundedSender<Action>>);

impl Drop for QuitUnlessStopped {
    fn drop(&mut self) {
        if let Some(actions) = &self.0 {
            let _ = actions.send(Action::Quit);
        }
    }
}

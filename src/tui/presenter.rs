//! The director's side of the full screen.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ratatui::layout::Rect;
use tokio::sync::{mpsc, oneshot};

use super::driver::{Driver, Message};
use super::gesture::Gesture;
use super::theme::Abilities;
use super::ui::{Frame, Ui};
use super::{Options, now};
use crate::player::bindings::Bindings;
use crate::player::{
    Action, ChoiceView, LineView, Notice, Pace, Pending, PlayerView, Presenter, Screen, Settings,
    StageCue, StageView, until_dropped,
};

/// The screen's state, shared by the director's thread and the driver's.
#[derive(Clone)]
pub(super) struct SharedUi(Arc<Mutex<Ui>>);

impl SharedUi {
    pub fn lock(&self) -> MutexGuard<'_, Ui> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Shows a story on the whole terminal. Dropping it leaves the terminal as it was found.
pub struct FullScreen {
    ui: SharedUi,
    driver: Option<Driver>,
    /// Whether the driver knows that this turn has changed something.
    has_told: bool,
}

impl FullScreen {
    /// Takes the terminal over. What the reader does arrives on the returned channel,
    /// which is sent [`Action::Quit`] if the terminal goes away.
    pub fn open(options: Options) -> io::Result<(Self, mpsc::UnboundedReceiver<Action>)> {
        let mouse = options.config.mouse;
        let (messages, inbox) = std::sync::mpsc::channel();
        let on_picture = messages.clone();
        let wake = move || drop(on_picture.send(Message::Redraw));
        let ui = SharedUi(Arc::new(Mutex::new(Ui::new(
            options,
            Abilities::detect(),
            wake,
        ))));
        let (actions, receiver) = mpsc::unbounded_channel();
        let driver = Driver::start(ui.clone(), mouse, (messages, inbox), actions)?;
        Ok((
            Self {
                ui,
                driver: Some(driver),
                has_told: false,
            },
            receiver,
        ))
    }

    /// A full screen with no terminal, for a caller that asks for frames and supplies keys itself.
    pub fn detached(options: Options, abilities: Abilities) -> (Self, Detached) {
        let ui = SharedUi(Arc::new(Mutex::new(Ui::new(options, abilities, || {}))));
        (
            Self {
                ui: ui.clone(),
                driver: None,
                has_told: false,
            },
            Detached(ui),
        )
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut Ui) -> T) -> T {
        let outcome = change(&mut self.ui.lock());
        if !std::mem::replace(&mut self.has_told, true) {
            self.tell(Message::Changed);
        }
        outcome
    }

    fn tell(&self, message: Message) {
        if let Some(driver) = &self.driver {
            driver.tell(message);
        }
    }
}

impl Presenter for FullScreen {
    fn stage(&mut self, cue: &StageCue, stage: &StageView, pace: Pace) -> Pending {
        let duration = self.change(|ui| ui.play(cue, stage, pace, now()));
        let ends = tokio::time::Instant::now() + duration;
        Box::pin(async move {
            if !duration.is_zero() {
                tokio::time::sleep_until(ends).await;
            }
        })
    }

    fn show_line(&mut self, line: &LineView, pace: Pace) -> Pending {
        let (unfinished, typed) = until_dropped();
        self.change(|ui| ui.show_line(line, pace, unfinished, now()));
        typed
    }

    fn reveal_line(&mut self) {
        self.change(|ui| ui.story.reveal());
    }

    fn clear_line(&mut self) {
        self.change(|ui| ui.story.clear());
    }

    fn restore(&mut self, stage: &StageView) {
        self.change(|ui| ui.restore(stage, now()));
    }

    fn restore_lines(&mut self, recent: &[LineView]) {
        self.change(|ui| ui.story.restore(recent));
    }

    fn prepare(&mut self, pictures: &[String]) {
        self.ui.lock().scenery.prepare(pictures);
    }

    fn show_choice(&mut self, choice: &ChoiceView, remaining: Option<Duration>) {
        self.change(|ui| ui.show_choice(choice, remaining, now()));
    }

    fn hide_choice(&mut self) {
        self.change(Ui::hide_choice);
    }

    fn show_screen(&mut self, screen: &Screen) {
        self.change(|ui| ui.show_screen(screen, now()));
    }

    fn hide_screen(&mut self) {
        self.change(Ui::hide_screen);
    }

    fn notice(&mut self, notice: &Notice) {
        self.change(|ui| ui.notice(notice));
    }

    fn apply_settings(&mut self, settings: &Settings) {
        self.change(|ui| ui.apply_settings(settings));
    }

    fn rebind(&mut self, bindings: &Bindings) {
        self.change(|ui| ui.rebind(bindings));
    }

    fn update(&mut self, view: &PlayerView) {
        self.ui.lock().update(view, now());
        self.has_told = false;
        self.tell(Message::TurnEnded);
    }

    fn capture(&mut self) -> Pending<Option<Vec<u8>>> {
        let (reply, picture) = oneshot::channel();
        self.ui
            .lock()
            .scenery
            .stage
            .capture(|png| drop(reply.send(png)));
        Box::pin(async { picture.await.ok().flatten() })
    }

    fn lend_terminal(&mut self) -> Pending {
        let (unfinished, lent) = until_dropped();
        self.tell(Message::Lend(unfinished));
        lent
    }

    fn reclaim_terminal(&mut self) {
        self.tell(Message::Reclaim);
    }
}

/// The reader's side of a [detached](FullScreen::detached) full screen.
pub struct Detached(SharedUi);

impl Detached {
    /// The screen as it looks now at this size.
    pub fn frame(&self, columns: u16, rows: u16) -> Frame {
        self.0.lock().frame(Rect::new(0, 0, columns, rows), now())
    }

    /// Takes a key, click or paste, and returns the action it asks for.
    pub fn input(&self, event: terminput::Event) -> Option<Action> {
        let mut ui = self.0.lock();
        let gesture = Gesture::of(event, &ui.keymap)?;
        ui.handle(&gesture, now(), now())
    }

    /// A pick that was held back in case its key was being held down, once it is due.
    pub fn due_action(&self) -> Option<Action> {
        self.0.lock().due_action(now())
    }

    /// When the screen next changes by itself; `None` while it waits for the reader.
    pub fn next_frame(&self) -> Option<Instant> {
        self.0.lock().next_frame(now())
    }
}

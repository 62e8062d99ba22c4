//! Gets what a batch needs before it plays: the reader's host tokens, and its files.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::awaits::Purpose;
use super::batch::Arrival;
use super::{Activity, Director};
use crate::player::cues::Needs;
use crate::player::form::{Field, FieldKind, Form};
use crate::player::{Phase, Progress, Waiting};

/// How long files may take before the loading screen appears.
const LOADING_PATIENCE: Duration = Duration::from_millis(150);

pub(super) struct Loading {
    show_at: Duration,
    /// Set once the loading screen is due.
    pub progress: Option<Progress>,
    reports: watch::Receiver<Progress>,
}

impl Loading {
    pub fn deadline(&self) -> Option<Duration> {
        self.progress.is_none().then_some(self.show_at)
    }
}

impl Director {
    /// Plays on from the history's cursor, once the tokens and files for it are at hand.
    pub(super) fn play(&mut self, arrival: Arrival) {
        if arrival == Arrival::Jump {
            self.machine.reset(Phase::Playing);
            self.stage = self.history.stage();
            self.shown.time_told = None;
            self.stop_voice();
        }
        (self.machine.phase, self.machine.waiting) = (Phase::Playing, Waiting::Nothing);
        let events = self
            .history
            .events()
            .get(self.history.cursor..)
            .unwrap_or_default();
        let Needs {
            pictures,
            sounds,
            tokens,
            ..
        } = Needs::of(events, &self.context());
        if self.options.ask_reader && !tokens.is_empty() {
            let fields = tokens.iter().map(|token| token_field(token)).collect();
            return self.ask(
                Form {
                    title: "Before the story goes on".to_owned(),
                    text: String::new(),
                    fields,
                },
                Purpose::Tokens(arrival),
            );
        }
        self.ports.presenter.prepare(&pictures);
        let files: Vec<String> = pictures.into_iter().chain(sounds).collect();
        if files.is_empty() {
            return self.start_batch(arrival);
        }
        let (report, reports) = watch::channel(Progress {
            loaded: 0,
            total: files.len(),
        });
        self.begin(Activity::Loading(Loading {
            show_at: self.clock.now() + LOADING_PATIENCE,
            progress: None,
            reports,
        }));
        let ensured = self.ports.assets.ensure(
            files,
            Arc::new(move |progress| _ = report.send_replace(progress)),
        );
        self.after(ensured, move |director, outcome| {
            if let (Err(missing), false) = (outcome, director.machine.style.words_only) {
                let example = missing.files.first().map_or("", String::as_str);
                director.warn_once(
                    "files",
                    &format!("Some files are missing ({example}). The story goes on without them."),
                );
            }
            director.start_batch(arrival);
        });
    }

    pub(super) fn watch_loading(&mut self) -> bool {
        if let Activity::Loading(loading) = &self.activity
            && loading
                .deadline()
                .is_some_and(|due| due <= self.clock.now())
        {
            self.show_progress();
        }
        false
    }

    fn show_progress(&mut self) {
        let Activity::Loading(loading) = &mut self.activity else {
            return;
        };
        loading.progress = Some(*loading.reports.borrow_and_update());
        self.shown.invalidate();
        let mut reports = loading.reports.clone();
        let changed = Box::pin(async move { reports.changed().await.is_ok() });
        self.effects
            .push(super::with_sequel(changed, |director, more| {
                if more {
                    director.show_progress();
                }
            }));
    }
}

fn token_field(token: &str) -> Field {
    let field = Field::new(token, FieldKind::Name);
    if token == "userName" {
        Field {
            label: "Your name".to_owned(),
            ..field
        }
    } else {
        field
    }
}

//! Deals with what a batch ends in: a choice, a question, the ending or a failure.

use std::sync::Arc;
use std::time::Duration;

use super::batch::Arrival;
use super::{Activity, Director};
use crate::bundle::Text;
use crate::player::flow::Ask;
use crate::player::form::{Filling, Form};
use crate::player::{
    Autosave, BridgeAnswer, ChoiceView, NoticeKind, Phase, PlayerError, Sender, TimedChoices,
    Waiting,
};
use crate::runtime::{Await, Input, OptionVerdict, Rejected};

const SECOND: Duration = Duration::from_secs(1);

pub(super) struct OpenChoice {
    view: ChoiceView,
    /// When the choice was presented, in story time.
    since: Duration,
    /// The whole seconds that the presenter was last told remain.
    remaining: Option<Duration>,
}

impl OpenChoice {
    pub fn next_tick(&self) -> Option<Duration> {
        let total = self.view.time_limit.as_ref()?.total;
        Some((self.since + total + SECOND).saturating_sub(self.remaining?))
    }
}

/// What a form's answers are for.
#[derive(Clone)]
pub(super) enum Purpose {
    /// The host tokens of a batch that waits to be played.
    Tokens(Arrival),
    Bridge,
    Offer(Arc<Ask>),
}

/// Why the story cannot go on.
pub(super) enum Failure {
    Halted(String),
    BridgeUnhandled { tag: Text },
    Bridge { tag: Text, why: String },
}

impl Director {
    /// Sends an input and plays its batch.
    pub(super) fn submit(&mut self, input: Input, by: Sender) -> Result<(), Rejected> {
        self.history.submit(input, by)?;
        if by == Sender::Reader {
            self.unasked = Default::default();
        }
        self.play_the_step();
        Ok(())
    }

    /// Plays the batch of an input that was just accepted.
    pub(super) fn play_the_step(&mut self) {
        let session = self.history.session();
        (self.followers).retain(|follower| follower.send(session.clone()).is_ok());
        self.stop_voice();
        self.play(Arrival::Onward);
    }

    /// The host's own input, which the story takes only when it is at rest.
    pub(super) fn send(&mut self, input: Input) -> Result<(), PlayerError> {
        let (phase, waiting) = (self.machine.phase, self.machine.waiting);
        if waiting != Waiting::Idle && phase != Phase::Ended {
            return Err(PlayerError::Busy { phase, waiting });
        }
        Ok(self.submit(input, Sender::Reader)?)
    }

    /// Always moves on to another activity, or one step through the agenda.
    pub(super) fn face_await(&mut self) -> bool {
        if self.history.redo() {
            self.play(Arrival::Onward);
            return true;
        }
        self.read_the_clock(self.history.cursor);
        match self.history.session().waiting() {
            Await::Choice { .. } => self.present_choice(),
            Await::Bridge { .. } => self.call_bridge(),
            Await::Idle => self.at_idle(),
            Await::Ended { .. } => self.at_the_end(),
            Await::Halted(halt) => {
                let place = halt
                    .site
                    .as_ref()
                    .map_or_else(String::new, |site| format!("\nAt {site}."));
                self.fail(Failure::Halted(format!("{}{place}", halt.message)));
            }
        }
        if self.machine.mode != crate::player::Mode::Skip {
            self.catch_up_music();
        }
        true
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        self.machine.wait_for(Phase::Failed, Waiting::Nothing);
        self.begin(Activity::Failed(failure));
    }

    fn choice_view(&mut self) -> Option<ChoiceView> {
        let Await::Choice { request, menu } = self.history.session().waiting() else {
            return None;
        };
        let context = self
            .story
            .context(&self.history, &self.profile, &self.settings, &self.stage);
        let mut view = self.ports.cues.choice(*request, menu, &context);
        if let Some(limit) = &mut view.time_limit {
            match self.settings.timed_choices {
                TimedChoices::Auto => limit.counts_down &= !self.machine.style.words_only,
                TimedChoices::Timed => {}
                TimedChoices::Double => limit.total *= 2,
                TimedChoices::Wait => limit.counts_down = false,
            }
        }
        Some(view)
    }

    fn present_choice(&mut self) {
        if let Await::Choice { menu, .. } = self.history.session().waiting()
            && !menu
                .options
                .iter()
                .any(|option| option.verdict == OptionVerdict::Open)
        {
            return self.fail(Failure::Halted(format!(
                "No option of `{}` in {} is open.",
                menu.id, menu.document
            )));
        }
        let Some(view) = self.choice_view() else {
            return;
        };
        self.machine.wait_for(Phase::Playing, Waiting::Choice);
        self.begin(Activity::Choice(OpenChoice {
            view,
            since: self.clock.now(),
            remaining: None,
        }));
        self.writing.autosave_due |=
            matches!(self.options.autosave, Autosave::Always | Autosave::Choice);
        self.show_choice();
    }

    /// Shows the open choice again for new settings or a new presenter. A countdown keeps
    /// its place, unless the time allowed has changed.
    pub(super) fn refresh_choice(&mut self, even_if_unchanged: bool) {
        if !matches!(self.activity, Activity::Choice(_)) {
            return;
        }
        let (Some(view), Activity::Choice(choice)) = (self.choice_view(), &mut self.activity)
        else {
            return;
        };
        if view.time_limit != choice.view.time_limit {
            choice.since = self.clock.now();
        }
        if even_if_unchanged || view != choice.view {
            choice.view = view;
            self.show_choice();
        }
    }

    fn show_choice(&mut self) {
        let Activity::Choice(choice) = &mut self.activity else {
            return;
        };
        let elapsed = Duration::from_secs(self.clock.now().saturating_sub(choice.since).as_secs());
        let limit = choice
            .view
            .time_limit
            .as_ref()
            .filter(|limit| limit.counts_down);
        choice.remaining = limit.map(|limit| limit.total.saturating_sub(elapsed));
        if choice.remaining != Some(Duration::ZERO) {
            self.ports
                .presenter
                .show_choice(&choice.view, choice.remaining);
        }
    }

    pub(super) fn count_down(&mut self) -> bool {
        let Activity::Choice(choice) = &self.activity else {
            return false;
        };
        if choice.remaining == Some(Duration::ZERO) {
            self.choose(None);
        } else if choice
            .next_tick()
            .is_some_and(|tick| tick <= self.clock.now())
        {
            self.show_choice();
        } else {
            return false;
        }
        true
    }

    /// Picks an option, or with none lets the time run out.
    pub(super) fn choose(&mut self, option: Option<String>) {
        let Await::Choice { request, .. } = *self.history.session().waiting() else {
            return;
        };
        let timed_out = option.is_none();
        let input = option.map_or(Input::Timeout { request }, |option| Input::Choose {
            request,
            option: option.into(),
        });
        match self.submit(input, Sender::Reader) {
            Ok(()) => {}
            Err(rejected) if timed_out && self.is_out_of_time() => {
                self.fail(Failure::Halted(rejected.message))
            }
            Err(_) => self.notify(NoticeKind::Info, "That option is not open."),
        }
    }

    fn is_out_of_time(&self) -> bool {
        matches!(&self.activity, Activity::Choice(choice) if choice.remaining == Some(Duration::ZERO))
    }

    pub(super) fn ask(&mut self, form: Form, purpose: Purpose) {
        self.begin(Activity::Asking(Box::new(Filling::new(form)), purpose));
        self.hand_in_form();
    }

    pub(super) fn answer(&mut self, typed: &str) {
        if let Activity::Asking(filling, _) = &mut self.activity {
            filling.answer(typed);
            self.shown.repeat_screen();
            self.hand_in_form();
        }
    }

    /// Acts on the open form if it has all its answers.
    fn hand_in_form(&mut self) {
        let Activity::Asking(filling, purpose) = &self.activity else {
            return;
        };
        let Some(answers) = filling.finished() else {
            return;
        };
        let was_asked = !answers.is_empty();
        let outcome = match purpose.clone() {
            Purpose::Tokens(arrival) => {
                let tokens = answers
                    .into_iter()
                    .map(|(token, value)| (token, value.to_string()));
                self.changes.tokens.extend(tokens);
                self.profile.tokens.extend(self.changes.tokens.clone());
                return self.play(arrival);
            }
            Purpose::Bridge => {
                let by = if was_asked {
                    Sender::Reader
                } else {
                    Sender::Player
                };
                self.answer_bridge(
                    BridgeAnswer {
                        fields: answers,
                        ..BridgeAnswer::default()
                    },
                    by,
                )
            }
            Purpose::Offer(ask) => self
                .submit(ask.input(&answers), Sender::Reader)
                .map_err(|rejected| rejected.message),
        };
        match (outcome, &mut self.activity) {
            (Err(why), Activity::Asking(filling, _)) if was_asked => filling.refuse(&why),
            (Err(why), _) => self.fail(Failure::Halted(why)),
            (Ok(()), _) => {}
        }
    }
}

//! One reader's place in a story. It makes a move, then plays on as the player would, up to
//! the next question.

mod witness;

use std::collections::VecDeque;
use std::sync::Arc;

use super::fault::FaultKind;
use super::log::Log;
use super::story::Story;
use super::turn::{Move, Turn};
use crate::bundle::Text;
use crate::player::flow::{Idle, Offer, UnaskedSteps};
use crate::player::{Agenda, Sender};
use crate::runtime::{Await, Input, Rejected, Seed, Site, State, Writes};

/// What the flow has said at an idle.
#[derive(Clone)]
enum Rest {
    Menu(Arc<[Offer]>),
    BetweenRuns,
    Over,
}

#[derive(Clone)]
pub(super) struct Playthrough {
    pub state: State,
    rest: Option<Rest>,
    agenda: Agenda,
    /// The commands that declared the agenda's raises.
    raised_at: VecDeque<Site>,
    last_input: Option<Input>,
    last_line: Option<Site>,
    /// Of the beats that the latest raise presented: a declared ending, or else the last that plays once.
    finale: Option<Text>,
    finale_is_declared: bool,
    /// The reason of the latest `::end`, if only beats that can be repeated have followed it.
    end_reason: Option<Text>,
    /// How many objectives that outlast a run are done.
    feats: usize,
    is_later_run: bool,
    has_acted_as_the_game: bool,
}

impl Playthrough {
    /// Starts a first run, and plays up to its first question.
    pub fn begin(story: &Story, log: &mut Log) -> Result<Self, Rejected> {
        let (state, output) = story.runtime.begin(&Seed::default())?;
        let mut this = Self {
            state,
            rest: None,
            agenda: Agenda::default(),
            raised_at: VecDeque::new(),
            last_input: None,
            last_line: None,
            finale: None,
            finale_is_declared: false,
            end_reason: None,
            feats: 0,
            is_later_run: false,
            has_acted_as_the_game: false,
        };
        this.witness(story, &output, log);
        this.open(story, log);
        Ok(this)
    }

    pub fn turn(&self) -> Turn<'_> {
        match (&self.rest, self.state.waiting(), self.state.site()) {
            (Some(Rest::Menu(offers)), ..) => Turn::Idle(offers),
            (Some(Rest::BetweenRuns), ..) => Turn::BetweenRuns,
            (None, Await::Choice { menu, .. }, Some(site)) => Turn::Choice(site, menu),
            (None, Await::Bridge { call, .. }, Some(site)) => Turn::Bridge(site, call),
            _ => Turn::Over,
        }
    }

    /// Makes a move that fits the turn.
    pub fn make(&mut self, story: &Story, step: &Move, log: &mut Log) {
        self.rest = None;
        match step {
            Move::EndTheStory => return self.end(story, true, log),
            Move::NewRun => return self.start_again(story, log),
            Move::Send(inputs) => self.take(story, inputs, log),
            Move::Fill(ask, answers) => {
                let input = ask.input(answers);
                self.has_acted_as_the_game |= matches!(input, Input::HostWrite { .. });
                // A form that is refused is asked again, so that is no fault.
                self.send(story, input, log).ok();
            }
            Move::Choose(..) | Move::TimeOut(_) | Move::Answer(..) => {
                if let Some(answer) = step.answering(self.state.waiting())
                    && let Err(refusal) = self.send(story, answer, log)
                    && matches!(step, Move::TimeOut(_))
                {
                    self.refused(self.state.site(), *refusal, log);
                }
            }
        }
        self.play_on(story, log);
    }

    fn start_again(&mut self, story: &Story, log: &mut Log) {
        (self.agenda, self.raised_at) = Default::default();
        (self.finale, self.end_reason, self.is_later_run) = (None, None, true);
        match self.send(
            story,
            Input::NewRun {
                writes: Writes::default(),
            },
            log,
        ) {
            Ok(()) => self.open(story, log),
            Err(_) => self.rest = Some(Rest::Over),
        }
    }

    fn open(&mut self, story: &Story, log: &mut Log) {
        self.agenda
            .plan(story.flow.opening(story.runtime, &self.state));
        self.play_on(story, log);
    }

    /// Takes the steps that the reader is not asked about.
    fn play_on(&mut self, story: &Story, log: &mut Log) {
        let mut unasked = UnaskedSteps::default();
        while self.rest.is_none() {
            let lines = log.lines;
            let by = match self.state.waiting() {
                Await::Bridge { .. } => return,
                Await::Choice { .. } => return self.check_menu(story, log),
                Await::Halted(halt) => {
                    return self.stop(FaultKind::Halt, halt.message.clone(), log);
                }
                Await::Idle if !self.agenda.is_empty() => self.deliver(story, log),
                Await::Idle | Await::Ended { .. } => self.follow_the_flow(story, log),
            };
            if log.lines > lines {
                unasked.line_was_shown();
            }
            if by.is_some_and(|by| unasked.is_endless_after(by)) {
                self.stop(FaultKind::EndlessLoop, UnaskedSteps::complaint(), log);
            }
        }
    }

    fn deliver(&mut self, story: &Story, log: &mut Log) -> Option<Sender> {
        let (input, by) = self.agenda.take()?;
        let declared_at = (by == Sender::Story)
            .then(|| self.raised_at.pop_front())
            .flatten();
        // The flow's own later steps are not owed once they no longer apply.
        let is_owed = by == Sender::Story
            || (self.last_input.is_none() && story.subject.bindings.flow.new_game.is_some());
        match self.send(story, input, log) {
            Err(refusal) if is_owed => self.refused(declared_at, *refusal, log),
            _ => {}
        }
        Some(by)
    }

    fn follow_the_flow(&mut self, story: &Story, log: &mut Log) -> Option<Sender> {
        log.work += story.idle_work;
        match story
            .flow
            .at_idle(story.runtime, &self.state, self.last_input.as_ref())
        {
            Idle::Unasked(inputs) => {
                self.take(story, &inputs, log);
                return Some(Sender::Player);
            }
            Idle::Menu(offers) => {
                self.rest = Some(Rest::Menu(offers.into()));
            }
            Idle::End => self.end(story, false, log),
        }
        None
    }

    /// Sends the first input of an offer, and plans the rest.
    fn take(&mut self, story: &Story, inputs: &[Input], log: &mut Log) {
        let Some((first, rest)) = inputs.split_first() else {
            return;
        };
        match self.send(story, first.clone(), log) {
            Ok(()) => self.agenda.plan(rest.iter().cloned()),
            Err(refusal) => {
                self.refused(None, *refusal, log);
                self.rest = Some(Rest::Over);
            }
        }
    }

    fn send(
        &mut self,
        story: &Story,
        input: Input,
        log: &mut Log,
    ) -> Result<(), Box<(Input, Rejected)>> {
        log.work += 1;
        if *self.state.waiting() == Await::Idle {
            (self.finale, self.finale_is_declared) = (None, false);
        }
        let output = match story.runtime.step(&mut self.state, &input) {
            Ok(output) => output,
            Err(rejected) => return Err(Box::new((input, rejected))),
        };
        if let Some(inputs) = &mut log.inputs {
            inputs.push(input.clone());
        }
        self.last_input = Some(input);
        self.witness(story, &output, log);
        Ok(())
    }
}

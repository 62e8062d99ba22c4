//! One reader's place in a story. It makes a move, then plays on as the player would, up to
//! the next question.

use std::collections::VecDeque;
use std::sync::Arc;

use super::fault::{Doubt, Evidence, Fault, FaultId, FaultKind, unresolved_in};
use super::log::Log;
use super::story::Story;
use super::turn::{Move, Turn};
use crate::bundle::{CommandKind, Text, Tier};
use crate::player::flow::{Idle, Offer, UnaskedSteps};
use crate::player::{Agenda, Sender};
use crate::runtime::{
    Await, Event, Input, Output, Record, RecordKind, Rejected, Seed, Site, State, Writes,
};

/// A hub that comes back this often has let no reader out, for by then they take any exit.
const MAX_HUB_ROUNDS: u32 = 500;
/// How many events take about as long as one step.
const EVENTS_PER_STEP: usize = 32;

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
    /// The latest beat, or a declared ending among those of the latest raise, and its `::end` reason.
    finale: Option<(Text, Option<Text>)>,
    finale_is_declared: bool,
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
        let answer = match (step, self.state.waiting()) {
            (Move::Choose(_, option), Await::Choice { request, menu }) => {
                menu.options.get(*option).map(|option| Input::Choose {
                    request: *request,
                    option: option.id.clone(),
                })
            }
            (Move::TimeOut(_), &Await::Choice { request, .. }) => Some(Input::Timeout { request }),
            (Move::Answer(_, fields), &Await::Bridge { request, .. }) => {
                Some(Input::BridgeResult {
                    request,
                    fields: (**fields).clone(),
                    writes: Writes::default(),
                })
            }
            _ => None,
        };
        match (step, answer) {
            (Move::EndTheStory, _) => return self.end(story, true, log),
            (Move::NewRun, _) => return self.start_again(story, log),
            (Move::Send(inputs), _) => drop(self.take(story, inputs, log)),
            (Move::Fill(ask, answers), _) => {
                let input = ask.input(answers);
                self.has_acted_as_the_game |= matches!(input, Input::HostWrite { .. });
                // A form that is refused is asked again, so that is no fault.
                self.send(story, input, log).ok();
            }
            (_, answer) => drop(answer.map(|answer| self.send(story, answer, log))),
        }
        self.play_on(story, log);
    }

    fn start_again(&mut self, story: &Story, log: &mut Log) {
        (self.agenda, self.raised_at) = Default::default();
        (self.finale, self.is_later_run) = (None, true);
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
        self.finale_is_declared &= *self.state.waiting() != Await::Idle;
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

    fn witness(&mut self, story: &Story, output: &Output, log: &mut Log) {
        log.work += (output.events.len() / EVENTS_PER_STEP) as u64;
        let raises = self.raised_at.len();
        for event in &output.events {
            match event {
                Event::Record(record) => self.witness_record(story, record, log),
                Event::Presentation(presentation) => {
                    let number = story.marks.beats.get_index_of(presentation.beat.as_str());
                    number
                        .into_iter()
                        .for_each(|number| log.mark(story.marks.beat(number)));
                }
                Event::PresentationEnd { beat, reason, .. } => {
                    let is_declared = story.endings.declared.contains(beat);
                    if is_declared || !self.finale_is_declared {
                        (self.finale, self.finale_is_declared) =
                            (Some((beat.clone(), reason.clone())), is_declared);
                    }
                }
                _ => {}
            }
        }
        if self.raised_at.len() > raises {
            self.agenda.absorb(story.runtime, output, 0);
        }
        for &site in &output.bypassed {
            let message =
                "no option of this branch is open, so the reader is asked nothing".to_owned();
            self.fault(
                FaultKind::EmptyMenu,
                Some(site),
                message,
                Evidence::None,
                log,
            );
        }
    }

    fn witness_record(&mut self, story: &Story, record: &Record, log: &mut Log) {
        let site = record.site;
        if let RecordKind::Line(rendered) = &record.kind {
            log.lines += 1;
            log.mark(story.marks.at(site));
            self.last_line = Some(site);
            if let Some(rendered) = rendered.as_ref().filter(|rendered| rendered.unresolved) {
                self.unresolved(
                    site,
                    &rendered.text,
                    Evidence::Shown(rendered.text.clone()),
                    log,
                );
            }
            return;
        }
        let Some(command) = story.command(site) else {
            return;
        };
        story
            .marks
            .of(record, command)
            .into_iter()
            .for_each(|mark| log.mark(mark));
        match (&record.kind, command) {
            (
                RecordKind::Objective {
                    objective,
                    failed_by: None,
                    ..
                },
                CommandKind::Quest(quest),
            ) => {
                let number = quest
                    .objectives
                    .iter()
                    .position(|declared| declared.id == *objective);
                number
                    .into_iter()
                    .for_each(|number| log.mark(story.marks.objective(site, number)));
                self.feats +=
                    usize::from(matches!(quest.tier, None | Some(Tier::User | Tier::App)));
                log.mark(story.marks.feats(self.feats));
            }
            (RecordKind::Assert { .. } | RecordKind::Retract { .. }, _) => {
                log.work += story.fact_work
            }
            (kind, _) => self.raised_at.extend(kind.raises().iter().map(|_| site)),
        }
    }

    fn check_menu(&mut self, story: &Story, log: &mut Log) {
        let Turn::Choice(site, menu) = self.turn() else {
            return;
        };
        if let Some(text) = story
            .command(site)
            .and_then(|command| unresolved_in(menu, command))
        {
            self.unresolved(site, text, Evidence::None, log);
        }
        if menu.presentation > MAX_HUB_ROUNDS {
            let message = format!(
                "the hub `{}` came back {MAX_HUB_ROUNDS} times with no way out",
                menu.id
            );
            self.stop(FaultKind::EndlessLoop, message, log);
        }
    }

    /// Ends the run, and notes which ending that is.
    fn end(&mut self, story: &Story, by_choice: bool, log: &mut Log) {
        let is_closed = *self.state.waiting() != Await::Idle
            || story
                .flow
                .is_closed(story.runtime, &self.state, self.last_input.as_ref());
        let (beat, reason) = self.finale.clone().unzip();
        let name =
            story
                .endings
                .named_by(story.runtime, &self.state)
                .or(if self.finale_is_declared {
                    beat
                } else if is_closed || story.endings.declared.is_empty() {
                    reason
                        .flatten()
                        .or(beat.filter(|_| is_closed))
                        .or(Some("end".into()))
                } else {
                    None
                });
        if is_closed || story.bundle().index.terminal.is_none() {
            log.endings.extend(name);
        } else if !by_choice {
            self.dead_end(story, "nothing is left to do", log);
        }
        self.rest = Some(if story.flow.has_runs() {
            Rest::BetweenRuns
        } else {
            Rest::Over
        });
    }

    pub fn dead_end(&self, story: &Story, why: &str, log: &mut Log) {
        let terminal = story.bundle().index.terminal.as_ref();
        let terminal = terminal.map_or("", |terminal| {
            terminal.authored.as_ref().unwrap_or(&terminal.cel)
        });
        let message = format!("after this line {why}, and the story ends only when `{terminal}`");
        self.fault(
            FaultKind::DeadEnd,
            self.last_line,
            message,
            Evidence::None,
            log,
        );
    }

    fn unresolved(&self, site: Site, text: &str, evidence: Evidence, log: &mut Log) {
        self.fault(
            FaultKind::Unresolved,
            Some(site),
            format!("a marker has no value in \"{text}\""),
            evidence,
            log,
        );
    }

    fn refused(&self, site: Option<Site>, (input, rejected): (Input, Rejected), log: &mut Log) {
        self.fault(
            FaultKind::RejectedRaise,
            site,
            rejected.to_string(),
            Evidence::Refused(Box::new(input)),
            log,
        );
    }

    fn stop(&mut self, kind: FaultKind, message: String, log: &mut Log) {
        let site = self
            .state
            .site()
            .or(self.raised_at.front().copied())
            .or(self.last_line);
        self.fault(kind, site, message, Evidence::None, log);
        self.rest = Some(Rest::Over);
    }

    fn fault(
        &self,
        kind: FaultKind,
        site: Option<Site>,
        message: String,
        evidence: Evidence,
        log: &mut Log,
    ) {
        let doubt = (self.has_acted_as_the_game.then_some(Doubt::ActedAsTheGame))
            .or((self.is_later_run && kind == FaultKind::DeadEnd).then_some(Doubt::LaterRun));
        let inputs = log.inputs.as_ref().map_or(0, Vec::len);
        log.faults.push(Fault {
            id: FaultId { site, kind, doubt },
            message,
            evidence,
            inputs,
        });
    }
}

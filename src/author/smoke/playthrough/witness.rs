//! Writes what a playthrough meets into its log: marks, faults and endings.

use super::{Playthrough, Rest};
use crate::author::smoke::fault::{Doubt, Evidence, Fault, FaultId, FaultKind, unresolved_in};
use crate::author::smoke::log::Log;
use crate::author::smoke::story::Story;
use crate::author::smoke::turn::{Turn, open_options};
use crate::bundle::{CommandKind, Text, Tier};
use crate::player::flow::is_one_time;
use crate::runtime::{Await, Event, Input, Output, Record, RecordKind, Rejected, Site};

/// A hub that comes back this often has let no reader out, for by then they take any exit.
const MAX_HUB_ROUNDS: u32 = 500;
/// How many events take about as long as one step.
const EVENTS_PER_STEP: usize = 32;

impl Playthrough {
    pub(super) fn witness(&mut self, story: &Story, output: &Output, log: &mut Log) {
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
                    self.note_finale(story, beat, reason.as_ref())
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

    fn note_finale(&mut self, story: &Story, beat: &Text, reason: Option<&Text>) {
        let is_declared = story.endings.declared.contains(beat);
        let row = || {
            story
                .bundle()
                .index
                .beats
                .get(story.marks.beats.get_index_of(beat.as_str())?)
        };
        let plays_once = row().is_none_or(is_one_time);
        if is_declared || (plays_once && !self.finale_is_declared) {
            (self.finale, self.finale_is_declared) = (Some(beat.clone()), is_declared);
        }
        if reason.is_some() || plays_once {
            self.end_reason = reason.cloned();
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

    pub(super) fn check_menu(&mut self, story: &Story, log: &mut Log) {
        let Turn::Choice(site, menu) = self.turn() else {
            return;
        };
        if let Some(text) = story
            .command(site)
            .and_then(|command| unresolved_in(menu, command))
        {
            self.unresolved(site, text, Evidence::None, log);
        }
        if menu.presentation > MAX_HUB_ROUNDS
            && !open_options(menu).any(|option| menu.options[option].exit)
        {
            let message = format!(
                "the hub `{}` came back {MAX_HUB_ROUNDS} times with no way out",
                menu.id
            );
            self.stop(FaultKind::EndlessLoop, message, log);
        }
    }

    /// Ends the run, and notes which ending that is.
    pub(super) fn end(&mut self, story: &Story, by_choice: bool, log: &mut Log) {
        let is_closed = *self.state.waiting() != Await::Idle
            || story
                .flow
                .is_closed(story.runtime, &self.state, self.last_input.as_ref());
        if is_closed || !self.owes_an_ending(story) {
            log.endings.extend(self.ending(story, is_closed));
        } else if !by_choice {
            self.dead_end(story, "nothing is left to do", log);
        }
        self.rest = Some(if story.flow.has_runs() {
            Rest::BetweenRuns
        } else {
            Rest::Over
        });
    }

    /// A reader who only stops, in a story that declares its endings, has reached none.
    fn ending(&self, story: &Story, is_closed: bool) -> Option<Text> {
        let by_value = story.endings.named_by(story.runtime, &self.state);
        let finale = |applies: bool| self.finale.clone().filter(|_| applies);
        (by_value.or(finale(self.finale_is_declared)))
            .or(self.end_reason.clone())
            .or(finale(is_closed))
            .or((is_closed || story.endings.declared.is_empty()).then(|| "end".into()))
    }

    /// A story that has stopped at an `::end` with a reason has an ending, whatever `terminal` says.
    pub fn owes_an_ending(&self, story: &Story) -> bool {
        story.bundle().index.terminal.is_some() && self.end_reason.is_none()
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

    pub(super) fn refused(
        &self,
        site: Option<Site>,
        (input, rejected): (Input, Rejected),
        log: &mut Log,
    ) {
        self.fault(
            FaultKind::RejectedRaise,
            site,
            rejected.to_string(),
            Evidence::Refused(Box::new(input)),
            log,
        );
    }

    pub(super) fn stop(&mut self, kind: FaultKind, message: String, log: &mut Log) {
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

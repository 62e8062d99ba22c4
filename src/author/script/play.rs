//! Plays a script's steps, and judges each step and the end.

use super::answers::Answers;
use super::expect::Expect;
use super::plan::{Steps, Written};
use super::problem::{ScriptError, miss};
use super::step::{Action, Step, describe};
use super::walk::{Stop, Walk};
use super::{PlayScript, Subject};
use crate::bundle::Text;
use crate::runtime::{Input, Observation, RejectCode};

/// How many of a script's steps have their misses listed. Later ones mostly follow from those.
const MAX_STEPS_REPORTED: usize = 20;

/// A script as it plays.
pub struct Play<'a> {
    script: &'a PlayScript,
    walk: Walk<'a>,
    answers: Answers<'a>,
    /// The label of each include around the step.
    labels: Vec<Option<&'a Text>>,
    /// The step's number, counted after includes are spliced in.
    number: usize,
    /// An `end` step has played.
    ended: bool,
    pub stop: Option<Stop>,
    misses: Vec<String>,
    missed_steps: usize,
    /// How many steps with expectations were not reached.
    unreached: usize,
}

impl<'a> Play<'a> {
    /// Plays a script to its end, or until it cannot go on. Each input accepted is added to `log`.
    pub fn through(
        script: &'a PlayScript,
        subject: &'a Subject<'a>,
        log: Option<&'a mut Vec<Input>>,
    ) -> Result<Self, ScriptError> {
        let begun = subject
            .runtime
            .begin(&script.seed)
            .map_err(|rejected| script.file.error(rejected.message))?;
        let mut play = Self {
            script,
            walk: Walk::new(subject, begun, log),
            answers: Answers::default(),
            labels: Vec::new(),
            number: 0,
            ended: false,
            stop: None,
            misses: Vec::new(),
            missed_steps: 0,
            unreached: 0,
        };
        play.answers.enter(&script.given);
        if let Err(stop) = play.walk.answer(&mut play.answers) {
            play.halt(
                stop,
                &format!("{}: before step 1", script.file.path.display()),
            )?;
        }
        play.play_all(&script.steps)?;
        Ok(play)
    }

    /// Every miss, those about the end last.
    pub fn misses(mut self) -> Vec<String> {
        if let Some(more @ 1..) = self.missed_steps.checked_sub(MAX_STEPS_REPORTED) {
            self.misses.push(format!("later steps with misses: {more}"));
        }
        let (expect, stop) = (&self.script.expect, self.stop.as_ref());
        self.misses.extend(
            stop.filter(|stop| expect.is_surprised_by(stop))
                .map(|stop| stop.message.clone()),
        );
        let mut at_end = expect.judge_end(&self.walk, stop);
        if self.unreached > 0 {
            at_end.insert(
                0,
                format!(
                    "steps with expectations that were not reached: {}",
                    self.unreached
                ),
            );
        }
        self.misses.extend(
            at_end
                .into_iter()
                .map(|miss| format!("end of play: {miss}")),
        );
        self.misses
    }

    /// The planner has bounded how deep this goes.
    fn play_all(&mut self, steps: &'a Steps) -> Result<(), ScriptError> {
        for written @ Written { step, included, .. } in &steps.written {
            self.number += usize::from(included.is_none());
            for round in 0..step.repeat {
                match (included, &step.action) {
                    (Some(inner), _) => self.play_included(step, inner)?,
                    _ if self.ended || self.stop.is_some() => {
                        self.unreached += usize::from(step.expect.is_some())
                    }
                    (_, Action::Send(input)) => self.play(written, round, input)?,
                    (_, Action::End | Action::Include(_)) => self.ended = true,
                }
            }
        }
        Ok(())
    }

    fn play_included(&mut self, include: &'a Step, steps: &'a Steps) -> Result<(), ScriptError> {
        self.answers.enter(&include.given);
        self.labels.push(include.label.as_ref());
        self.play_all(steps)?;
        self.labels.pop();
        self.answers.leave();
        Ok(())
    }

    fn play(
        &mut self,
        written: &'a Written,
        round: usize,
        input: &Input,
    ) -> Result<(), ScriptError> {
        let (mut misses, outcome) = self.send(&written.step, input);
        if let Some(expect) = &written.step.expect
            && !outcome
                .as_ref()
                .is_err_and(|stop| self.script.expect.is_surprised_by(stop))
        {
            misses.extend(expect.judge(&self.walk));
        }
        self.missed_steps += usize::from(!misses.is_empty());
        if !misses.is_empty() && self.missed_steps <= MAX_STEPS_REPORTED {
            let heading = self.heading(written, round, input);
            self.misses
                .extend(misses.iter().map(|miss| format!("{heading}: {miss}")));
        }
        outcome.or_else(|stop| self.halt(stop, &self.heading(written, round, input)))
    }

    /// Sends a step's input with its own answers in force, and judges `refused`.
    fn send(&mut self, step: &'a Step, input: &Input) -> (Vec<String>, Result<(), Stop>) {
        self.walk.start_step(
            step.expect
                .as_ref()
                .map_or(Observation::Nothing, Expect::observation),
        );
        self.answers.enter(&step.given);
        let outcome = self.walk.send(input, &mut self.answers);
        let unused = self.answers.leave().map(Stop::error);
        let refusal = step.expect.as_ref().and_then(|expect| expect.refused);
        match (outcome, refusal) {
            (Err(stop), Some(_)) if stop.code == refusal => (Vec::new(), Ok(())),
            (outcome, _) => {
                let misses = refusal
                    .iter()
                    .map(|code| miss("refused", code, "an accepted raise"));
                (misses.collect(), outcome.and(unused.map_or(Ok(()), Err)))
            }
        }
    }

    fn halt(&mut self, mut stop: Stop, heading: &str) -> Result<(), ScriptError> {
        stop.message = format!("{heading}: {}", stop.message);
        if stop.code == Some(RejectCode::BridgeShape) {
            return Err(ScriptError(stop.message));
        }
        self.stop = Some(stop);
        Ok(())
    }

    fn heading(&self, written: &Written, round: usize, input: &Input) -> String {
        let step = &written.step;
        let label = step
            .label
            .as_ref()
            .or(self.labels.iter().rev().find_map(|label| *label));
        let label = label.map_or_else(String::new, |label| format!(" ({label})"));
        let round = if step.repeat > 1 {
            format!(" [{}/{}]", round + 1, step.repeat)
        } else {
            String::new()
        };
        format!(
            "{}: step {}{label}{round} at {}",
            written.place(),
            self.number,
            describe(input)
        )
    }
}

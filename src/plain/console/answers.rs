//! What a typed line does.

use super::Console;
use crate::plain::prompt::{Kind, Prompt};
use crate::plain::reports;
use crate::plain::typed::{self, Request};
use crate::player::{Action, Command, Mode, Phase, Screen};

/// The actions to send, or what to tell the reader instead.
type Reply = Result<Vec<Action>, String>;

impl Console {
    /// The actions that a typed line asks for. A line that asks for none is answered here.
    pub fn take(&mut self, line: &str) -> Vec<Action> {
        if self.is_typed {
            self.output.hush();
        } else if !line.trim().is_empty() {
            self.output.echo(line);
        }
        self.hinted = false;
        let prompt = self.prompt();
        self.has_left_question = prompt.is_some();
        let reply = match typed::command(line, prompt.as_ref(), self.has_inspector) {
            Some(request) => request.and_then(|request| self.obey(request)),
            None => self.answer(line, prompt.as_ref()),
        };
        reply.unwrap_or_else(|problem| {
            self.output.say(&problem);
            Vec::new()
        })
    }

    fn answer(&mut self, line: &str, prompt: Option<&Prompt>) -> Reply {
        let Some(prompt) = prompt else {
            return self.answer_at_line(line);
        };
        let escaped = line.trim_start().strip_prefix('/');
        let actions = prompt.answer(escaped.unwrap_or(line))?;
        self.errand = None;
        self.awaits_inspector = prompt.kind == Kind::Inspector && actions != [Action::Close];
        if !self.awaits_inspector {
            self.asked = None;
        }
        Ok(actions)
    }

    fn answer_at_line(&self, line: &str) -> Reply {
        if !line.trim().is_empty() {
            return Err(format!("{} Enter goes on.", typed::unknown(line)));
        }
        Ok(vec![match self.view.mode {
            Mode::Normal => Action::Advance,
            Mode::Auto => Action::ToggleAuto,
            Mode::Skip => Action::ToggleSkip,
        }])
    }

    fn obey(&mut self, request: Request) -> Reply {
        match request {
            Request::Bare(command) => self.run(command),
            Request::Visit(errand) => {
                let actions = self.actions_of(errand.command())?;
                self.errand = Some(errand);
                Ok(actions)
            }
            Request::Act(action @ Action::SaveSlot(_)) => {
                self.check(Command::Save).map(|()| vec![action])
            }
            Request::Act(action) => Ok(vec![action]),
            Request::Cancel => {
                let is_optional =
                    matches!(&self.screen, Some(Screen::Question(question)) if question.optional);
                if self.view.paused || is_optional {
                    Ok(vec![Action::Close])
                } else {
                    Err("There is nothing to cancel.".to_owned())
                }
            }
        }
    }

    fn run(&mut self, command: Command) -> Reply {
        match command {
            Command::Repeat => Ok(self.repeat()),
            Command::Look => Ok(self.look()),
            // One line back would only run on to the same question.
            Command::StepBack if self.runs_on() => self.actions_of(Command::Rollback),
            Command::Inspect => self
                .actions_of(command)
                .inspect(|_| self.awaits_inspector = true),
            _ => self.actions_of(command),
        }
    }

    fn check(&self, command: Command) -> Result<(), String> {
        if self.view.commands.contains(&command) {
            return Ok(());
        }
        Err(match command {
            Command::StepBack | Command::Rollback => "There is nothing to go back to.".to_owned(),
            Command::Voice => "There is no recorded voice here.".to_owned(),
            _ => format!("The command {} does nothing here.", command.info().name),
        })
    }

    fn actions_of(&mut self, command: Command) -> Reply {
        self.check(command)?;
        self.errand = None;
        Ok(command.action().into_iter().collect())
    }

    fn repeat(&mut self) -> Vec<Action> {
        if self.screen.is_none()
            || matches!(self.screen, Some(Screen::Idle(_) | Screen::Question(_)))
        {
            self.output.say_all(&self.story.last_line);
        }
        self.asked = None;
        Vec::new()
    }

    fn look(&mut self) -> Vec<Action> {
        let mut sentences = self.story.stage.describe();
        sentences.extend(self.view.clock.as_deref().map(reports::time));
        if self.view.phase == Phase::Title {
            sentences = vec!["This is the title screen.".to_owned()];
        } else if sentences.is_empty() {
            sentences.push("The story has set no scene.".to_owned());
        }
        self.output.say_all(sentences);
        Vec::new()
    }
}

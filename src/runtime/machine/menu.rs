//! Branches and hubs: presenting them, taking an option, and coming back to a hub.

use std::sync::Arc;

use super::walk::Walk;
use super::{Flow, Machine, Stop, Task};
use crate::bundle::{ChoiceOption, CommandKind, Map, Placeholder, Text};
use crate::runtime::program::{MenuCode, Op, OptionCode};
use crate::runtime::world::{Truth, meter};
use crate::runtime::{Await, Chose, Construct, Menu, MenuOption, OptionVerdict, RecordKind, Value};

/// A stay in a hub.
#[derive(Clone)]
pub struct Visit {
    hub: usize,
    presentations: u32,
    /// The body that is running and where it ends; none while the menu is up.
    body: Option<(Part, usize)>,
}

#[derive(Clone, Copy)]
enum Part {
    Option,
    Exit,
    Return,
}

impl Visit {
    pub fn is_past_body(&self, command: usize) -> bool {
        self.body.is_some_and(|(_, end)| command >= end)
    }
}

/// What a branch and a hub have in common.
struct Question<'a> {
    construct: Construct,
    id: &'a Text,
    options: &'a [ChoiceOption],
    prompt: Option<&'a Text>,
    prompt_texts: &'a Map<Text>,
    prompt_placeholders: &'a [Placeholder],
    timeout: Option<u32>,
    default: Option<&'a Text>,
}

impl<'a> Question<'a> {
    fn of(command: &'a CommandKind) -> Option<Self> {
        match command {
            CommandKind::Choice(branch) => Some(Self {
                construct: Construct::Branch,
                id: &branch.branch_id,
                options: &branch.options,
                prompt: branch.prompt.as_ref(),
                prompt_texts: &branch.prompt_texts,
                prompt_placeholders: &branch.prompt_placeholders,
                timeout: branch.timeout,
                default: branch.default.as_ref(),
            }),
            CommandKind::Hub(hub) => Some(Self {
                construct: Construct::Hub,
                id: &hub.id,
                options: &hub.options,
                prompt: hub.prompt.as_ref(),
                prompt_texts: &hub.prompt_texts,
                prompt_placeholders: &hub.prompt_placeholders,
                timeout: None,
                default: None,
            }),
            _ => None,
        }
    }
}

impl Machine<'_> {
    /// Waits at a menu, or goes past it when no option is open.
    pub(super) fn ask(&mut self, walk: &mut Walk, code: &MenuCode, command: &CommandKind) -> Flow {
        let site = walk.site;
        let question = Question::of(command)
            .ok_or_else(|| self.error(Some(site), "this command is not a menu"))?;
        let returning = walk.visits.pop_if(|visit| visit.hub == site.command);
        let presentation = returning.map_or(0, |visit| visit.presentations);
        let mut options = Vec::with_capacity(code.options.len());
        for (option, code) in question.options.iter().zip(&code.options) {
            options.push(self.option(walk, option, code)?);
        }
        if options
            .iter()
            .all(|option| option.verdict != OptionVerdict::Open)
        {
            if question.construct == Construct::Branch {
                self.output.bypassed.push(site);
            }
            walk.go(code.converge);
            return Ok(());
        }
        if question.construct == Construct::Hub {
            walk.visits.push(Visit {
                hub: site.command,
                presentations: presentation.saturating_add(1),
                body: None,
            });
        }
        let scope = self.scope(walk.member.as_deref());
        let prompt = question
            .prompt
            .map(|prompt| scope.fill(prompt, question.prompt_placeholders, &code.prompt));
        let menu = Menu {
            construct: question.construct,
            id: question.id.clone(),
            document: self.program.document_path(site.document).into(),
            position: self
                .program
                .command(site)
                .map(|command| command.position)
                .unwrap_or_default(),
            presentation,
            prompt_texts: prompt
                .as_ref()
                .map(|prompt| prompt.translations(question.prompt_texts))
                .unwrap_or_default(),
            prompt: prompt.map(|prompt| prompt.text),
            timeout: question.timeout,
            default: question.default.cloned(),
            options,
        };
        Err(Stop::Wait(
            Await::Choice {
                request: self.request,
                menu: Arc::new(menu),
            },
            site,
        ))
    }

    fn option(&self, walk: &Walk, option: &ChoiceOption, code: &OptionCode) -> Flow<MenuOption> {
        let member = walk.member.as_deref();
        self.world.meter.charge(meter::ROW + option.id.len());
        let once = option.once == Some(true);
        let open = match &code.when {
            _ if once
                && code
                    .visited
                    .is_some_and(|path| self.world.is_true(self.program, path)) =>
            {
                None
            }
            // A trace may be told to take an option whose guard it cannot decide.
            Some(when) if self.world.trace.is_some() => {
                Some(self.scope(member).truth(when) != Truth::False)
            }
            Some(when) => Some(self.decide(when, member, walk.site)?),
            None => Some(true),
        };
        let verdict = open.map_or(OptionVerdict::Spent, |open| {
            if open {
                OptionVerdict::Open
            } else {
                OptionVerdict::Closed
            }
        });
        let filled = self
            .scope(member)
            .fill(&option.text, &option.placeholders, &code.markers);
        let texts = filled.translations(&option.texts);
        Ok(MenuOption {
            id: option.id.clone(),
            text: filled.text,
            texts,
            verdict,
            exit: option.exit == Some(true),
            once,
        })
    }

    /// Takes an option of the menu that is waiting.
    pub fn take(&mut self, menu: Arc<Menu>, index: usize) -> Flow {
        let (mut walk, Op::Menu(code), _) = self.waiting_walk()? else {
            return Err(self.error(None, "no menu is waiting for an answer"));
        };
        let (chosen, option) = (&menu.options[index], &code.options[index]);
        self.world.put(
            self.program,
            code.selection,
            Some(Value::Str(chosen.id.clone())),
        );
        if let (Some(visited), Some(visit)) = (option.visited, walk.visits.last_mut()) {
            self.world
                .put(self.program, visited, Some(Value::Bool(true)));
            visit.body = Some((
                if chosen.exit {
                    Part::Exit
                } else {
                    Part::Option
                },
                option.body.end,
            ));
        }
        self.record(
            walk.site,
            RecordKind::Chose(Box::new(Chose {
                menu,
                option: index,
            })),
        );
        walk.go(option.body.start);
        self.then([Task::Walk(walk)]);
        Ok(())
    }

    /// After an exit, leaves the hub; after another option, runs its `<return>`; and then asks again.
    pub(super) fn finish_hub_body(&mut self, walk: &mut Walk) {
        let Some(mut visit) = walk.visits.pop() else {
            return;
        };
        walk.site.command = visit.hub;
        let hub = walk.site;
        let (Op::Menu(code), _) = self.code_at(hub) else {
            return;
        };
        match (visit.body.take(), &code.on_return) {
            (Some((Part::Exit, _)), _) => return walk.go(code.converge),
            (Some((Part::Option, _)), Some(body)) => {
                self.record(hub, RecordKind::HubReturn);
                visit.body = Some((Part::Return, body.end));
                walk.go(body.start);
            }
            _ => {}
        }
        walk.visits.push(visit);
    }
}

//! Branches and hubs: presenting them, taking an option, and coming back to a hub.

use std::sync::Arc;

use super::walk::Walk;
use super::{Flow, Machine, Stop, Task};
use crate::bundle::{CommandKind, Map, Text};
use crate::runtime::program::{MenuCode, Op, OptionCode, Template};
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

impl Machine<'_> {
    /// Waits at a menu, unless no option is open.
    pub(super) fn ask(&mut self, walk: &mut Walk, code: &MenuCode) -> Flow {
        let site = walk.site;
        let returning = walk.visits.pop_if(|visit| visit.hub == site.command);
        let presentation = returning.map_or(0, |visit| visit.presentations);
        let mut options = Vec::with_capacity(code.options.len());
        for (index, option) in code.options.iter().enumerate() {
            self.world.meter.charge(meter::ROW + option.id.len());
            let (text, texts) = self.label(walk, &option.label, |menu| {
                Some(&menu.options().get(index)?.texts)
            });
            let verdict = self.verdict(walk, option)?;
            let undecided = self.world.trace.is_some()
                && (option.when.as_ref()).is_some_and(|when| {
                    self.scope(walk.member.as_deref()).truth(when) == Truth::Unknown
                });
            options.push(MenuOption {
                id: option.id.clone(),
                text,
                texts,
                verdict,
                undecided,
                exit: option.exit,
                once: option.once,
            });
        }
        let any_open = options
            .iter()
            .any(|option| option.verdict == OptionVerdict::Open);
        match (code.construct, any_open) {
            (Construct::Branch, true) => {}
            (Construct::Hub, true) => walk.visits.push(Visit {
                hub: site.command,
                presentations: presentation.saturating_add(1),
                body: None,
            }),
            (Construct::Hub, false) => return Ok(()),
            (Construct::Branch, false) => {
                self.output.bypassed.push(site);
                return Ok(());
            }
        }
        let (prompt, prompt_texts) = code
            .prompt
            .as_ref()
            .map(|prompt| self.label(walk, prompt, prompt_texts))
            .unzip();
        let menu = Arc::new(Menu {
            construct: code.construct,
            id: code.id.clone(),
            document: self.program.document_path(site.document).into(),
            position: code.position,
            presentation,
            prompt,
            prompt_texts: prompt_texts.unwrap_or_default(),
            timeout: code.timeout,
            default: code.default.clone(),
            options,
        });
        Err(Stop::Wait(
            Await::Choice {
                request: self.request,
                menu,
            },
            site,
        ))
    }

    /// Renders a label or prompt, and the translations that `find` takes from the menu's command.
    fn label(
        &self,
        walk: &Walk,
        template: &Template,
        find: impl Fn(&CommandKind) -> Option<&Map<Text>>,
    ) -> (Text, Map<Text>) {
        let scope = self.scope(walk.member.as_deref());
        let filled = scope.fill(template);
        let written = template
            .has_other_forms
            .then(|| find(self.command_at(walk.site)))
            .flatten();
        let texts = written
            .map(|texts| filled.translations(texts))
            .unwrap_or_default();
        (filled.into_text(), texts)
    }

    fn verdict(&self, walk: &Walk, option: &OptionCode) -> Flow<OptionVerdict> {
        let member = walk.member.as_deref();
        if option.once
            && option
                .visited
                .is_some_and(|path| self.world.is_true(self.program, path))
        {
            return Ok(OptionVerdict::Spent);
        }
        let open = match &option.when {
            // A trace may be told to take an option whose guard it cannot decide.
            Some(when) if self.world.trace.is_some() => {
                self.scope(member).truth(when) != Truth::False
            }
            Some(when) => self.decide(when, member, walk.site)?,
            None => true,
        };
        Ok(if open {
            OptionVerdict::Open
        } else {
            OptionVerdict::Closed
        })
    }

    /// Takes an option of the menu that is waiting.
    pub fn take(&mut self, menu: Arc<Menu>, index: usize) -> Flow {
        let (mut walk, ops) = self.waiting_walk()?;
        let Op::Menu(code) = &ops[walk.site.command] else {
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
    pub(super) fn finish_hub_body(&mut self, walk: &mut Walk, ops: &[Op]) {
        let Some(mut visit) = walk.visits.pop() else {
            return;
        };
        walk.site.command = visit.hub;
        let hub = walk.site;
        let Op::Menu(code) = &ops[hub.command] else {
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

fn prompt_texts(menu: &CommandKind) -> Option<&Map<Text>> {
    match menu {
        CommandKind::Choice(branch) => Some(&branch.prompt_texts),
        CommandKind::Hub(hub) => Some(&hub.prompt_texts),
        _ => None,
    }
}

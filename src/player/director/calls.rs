//! Calls out to the host: bridges, plugin records and the inspector, each on a task of its own.

use futures_util::FutureExt;
use tokio::task::AbortHandle;

use super::awaits::{Failure, Purpose};
use super::{Activity, Director};
use crate::intake::printable;
use crate::player::scheduler::CueId;
use crate::player::{
    BridgeAnswer, Handler, Inspection, InspectorEffect, NoticeKind, Pending, Phase, PlayerError,
    PluginCall, Sender, Waiting, humanise, ready,
};
use crate::runtime::{Await, Event, Input};

/// How many of the inspector's exchanges stay on its screen.
const INSPECTIONS_KEPT: usize = 100;

#[derive(Default)]
pub(super) struct Calls {
    /// The current activity's handlers.
    running: Vec<AbortHandle>,
    /// How many handlers have the terminal, cancelled ones that are yet to end among them.
    pub borrowers: usize,
}

impl Calls {
    pub fn cancel(&mut self) {
        self.running.drain(..).for_each(|task| task.abort());
    }
}

impl Director {
    /// Runs a handler. `then` is called only if the activity is still the same.
    pub(super) fn call<T: Send + 'static>(
        &mut self,
        handler: Handler<T>,
        then: impl FnOnce(&mut Self, Result<T, String>) + Send + 'static,
    ) {
        let Handler {
            work,
            needs_terminal,
        } = handler;
        let lent: Pending = if needs_terminal {
            self.ports.presenter.lend_terminal()
        } else {
            ready(())
        };
        self.calls.borrowers += usize::from(needs_terminal);
        let task = tokio::spawn(lent.then(|()| work));
        self.calls.running.retain(|task| !task.is_finished());
        self.calls.running.push(task.abort_handle());
        let epoch = self.epoch;
        self.after_chore(Box::pin(task), move |director, outcome| {
            // By now the work has been dropped, so a program it started is gone.
            director.calls.borrowers -= usize::from(needs_terminal);
            if needs_terminal && director.calls.borrowers == 0 {
                director.ports.presenter.reclaim_terminal();
            }
            if director.epoch == epoch {
                then(
                    director,
                    outcome.unwrap_or_else(|_| Err("the handler crashed".to_owned())),
                );
            }
        });
    }

    /// A call that is passed again after stepping back is captioned, but not made twice.
    pub(super) fn run_plugin(&mut self, id: CueId, call: &PluginCall, is_new: bool) {
        match self.ports.host.plugin(call) {
            Some(handler) if is_new => {
                let name = humanise(&call.tag);
                return self.call(handler, move |director, outcome| {
                    outcome.unwrap_or_else(|why| {
                        director.notify(NoticeKind::Warning, format!("{name} failed: {why}"))
                    });
                    director.finish_cue(id);
                });
            }
            Some(_) => {}
            None => captions(call)
                .into_iter()
                .for_each(|text| self.notify(NoticeKind::Caption, text)),
        }
        self.finish_cue(id);
    }

    pub(super) fn call_bridge(&mut self) {
        let Await::Bridge { request, call } = self.history.session().waiting().clone() else {
            return;
        };
        let typed = self.context().bridge_call(request, &call);
        match self.ports.host.bridge(&typed) {
            Some(handler) => {
                self.machine.wait_for(Phase::Playing, Waiting::Bridge);
                self.begin(Activity::Calling);
                self.call(handler, move |director, answer| {
                    let outcome =
                        answer.and_then(|answer| director.answer_bridge(answer, Sender::Player));
                    outcome.unwrap_or_else(|why| {
                        director.fail(Failure::Bridge {
                            tag: call.tag.clone(),
                            why,
                        })
                    });
                });
            }
            None if self.options.ask_reader => self.ask_bridge(),
            None => self.fail(Failure::BridgeUnhandled {
                tag: call.tag.clone(),
            }),
        }
    }

    pub(super) fn ask_bridge(&mut self) {
        let Await::Bridge { call, .. } = self.history.session().waiting() else {
            return;
        };
        let form = self.context().bridge_form(call);
        self.machine.wait_for(Phase::Playing, Waiting::Bridge);
        self.ask(form, Purpose::Bridge);
    }

    pub(super) fn answer_bridge(&mut self, answer: BridgeAnswer, by: Sender) -> Result<(), String> {
        let Await::Bridge { request, .. } = *self.history.session().waiting() else {
            return Ok(());
        };
        let BridgeAnswer { fields, writes } = answer;
        self.submit(
            Input::BridgeResult {
                request,
                fields,
                writes,
            },
            by,
        )
        .map_err(|rejected| rejected.message)
    }

    pub(super) fn inspect(&mut self, line: String) {
        let session = self.history.session();
        let on_screen = match self.history.events().get(self.history.cursor) {
            Some(Event::Record(record)) => Some(record.site),
            _ => session.state().site(),
        };
        let place = on_screen.map(|site| (site.document, site.command));
        let story = Inspection {
            runtime: session.runtime(),
            state: session.state(),
            place,
        };
        let Some(reply) = self
            .ports
            .inspector
            .as_mut()
            .map(|inspector| inspector.run(&line, &story))
        else {
            return;
        };
        let mut text = reply.text;
        match reply.effect {
            Some(InspectorEffect::Send(input)) => match self.send(Input::clone(&input)) {
                Ok(()) => {}
                Err(PlayerError::Busy { .. }) => {
                    self.history.agenda().plan([*input]);
                    text.push_str("\nThis takes effect when the scene is over.");
                }
                Err(error) => text = error.to_string(),
            },
            Some(InspectorEffect::Run(handler)) => self.call(handler, |director, outcome| {
                outcome.unwrap_or_else(|why| director.notify(NoticeKind::Warning, why));
            }),
            None => {}
        }
        self.inspections.push((
            printable(&line).into_owned(),
            printable(text.trim_start()).into_owned(),
        ));
        self.inspections
            .drain(..self.inspections.len().saturating_sub(INSPECTIONS_KEPT));
        self.shown.invalidate();
    }
}

/// A record's text attributes, or with none declared, those named as text.
fn captions(call: &PluginCall) -> Vec<&str> {
    let mut texts: Vec<(&str, &str)> = call
        .localized
        .iter()
        .map(|(attr, text)| (attr.as_str(), text.as_str()))
        .collect();
    if texts.is_empty() {
        let named = ["title", "text", "caption"].into_iter();
        texts.extend(named.filter_map(|attr| Some((attr, call.attrs.get(attr)?.as_str()?))));
    }
    texts.sort_by_key(|(attr, _)| *attr != "title");
    texts
        .into_iter()
        .map(|(_, text)| text)
        .filter(|text| !text.is_empty())
        .collect()
}

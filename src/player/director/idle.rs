//! What happens at idle: the agenda, then the host's hook, then the story's flow.

use std::sync::Arc;

use futures_util::FutureExt;

use super::awaits::{Failure, Purpose};
use super::{Activity, Director};
use crate::player::flow::{Effect, Idle, Offer, UnaskedSteps};
use crate::player::{Handler, NoticeKind, Phase, Sender, Waiting};
use crate::runtime::{Await, Input, Rejected};

pub(super) struct OpenMenu {
    /// The label of the offer that opened it; none for the first.
    pub title: Option<Arc<str>>,
    pub offers: Arc<[Offer]>,
}

impl Director {
    pub(super) fn at_idle(&mut self) {
        // The bound opening is the one step of the agenda that can be rolled back.
        let is_opening =
            self.history.is_at_start() && self.story.bindings().flow.new_game.is_some();
        match self.history.deliver(is_opening) {
            Some((by, Ok(()))) => self.play_unasked(by),
            Some((Sender::Story, Err(rejected))) => {
                self.notify(
                    NoticeKind::Warning,
                    format!("A raise that the story declared was dropped: {rejected}"),
                );
            }
            Some((_, Err(rejected))) if is_opening => {
                self.fail(Failure::Halted(rejected.to_string()))
            }
            // A planned step that no longer applies is not owed.
            Some((_, Err(_))) => {}
            None => self.ask_the_host(),
        }
    }

    fn play_unasked(&mut self, by: Sender) {
        if self.unasked.is_endless_after(by) {
            self.unasked = UnaskedSteps::default();
            return self.fail(Failure::Halted(UnaskedSteps::complaint()));
        }
        self.play_the_step();
    }

    fn ask_the_host(&mut self) {
        let Some(hook) = self.ports.host.idle() else {
            return self.follow_the_flow();
        };
        self.machine.wait_for(Phase::Playing, Waiting::Idle);
        self.begin(Activity::Calling);
        self.call(
            Handler::new(hook.map(Ok)),
            |director, answer| match answer {
                Ok(Some(input)) => director.take_unasked(&[input]),
                _ => director.follow_the_flow(),
            },
        );
    }

    pub(super) fn at_the_end(&mut self) {
        self.keep_lineage();
        self.follow_the_flow();
    }

    fn follow_the_flow(&mut self) {
        let session = self.history.session();
        let has_ended = *session.waiting() != Await::Idle;
        let next = if self.options.host_drives_idle
            && (has_ended || self.story.bindings().flow.idle.is_none())
        {
            has_ended.then_some(Idle::End)
        } else {
            let last = session.log().last().map(|logged| &logged.input);
            Some(
                self.story
                    .flow()
                    .at_idle(session.runtime(), session.state(), last),
            )
        };
        match next {
            Some(Idle::Unasked(inputs)) => self.take_unasked(&inputs),
            Some(Idle::Menu(offers)) => self.wait_at_idle(vec![OpenMenu {
                title: None,
                offers: offers.into(),
            }]),
            Some(Idle::End) => self.end_the_story(),
            None => self.wait_at_idle(Vec::new()),
        }
    }

    fn wait_at_idle(&mut self, menus: Vec<OpenMenu>) {
        self.machine.wait_for(Phase::Playing, Waiting::Idle);
        self.begin(Activity::Idle(menus));
        self.writing.autosave_due |= self.options.autosave == crate::player::Autosave::Always;
    }

    fn take_unasked(&mut self, inputs: &[Input]) {
        match self.plan(inputs, Sender::Player) {
            Ok(()) => self.play_unasked(Sender::Player),
            Err(rejected) => self.fail(Failure::Halted(rejected.to_string())),
        }
    }

    /// Sends the first input, and puts the rest on the agenda.
    fn plan(&mut self, inputs: &[Input], by: Sender) -> Result<(), Rejected> {
        let Some((first, rest)) = inputs.split_first() else {
            return Ok(());
        };
        self.history.submit(first.clone(), by)?;
        self.history.agenda().plan(rest.iter().cloned());
        Ok(())
    }

    /// An item past the offers is the way back from a sub-menu.
    pub(super) fn pick_idle(&mut self, item: usize) {
        let Activity::Idle(menus) = &mut self.activity else {
            return;
        };
        let Some(offer) = menus.last().and_then(|menu| menu.offers.get(item)).cloned() else {
            return self.retreat();
        };
        match offer.effect {
            Effect::Send(inputs) => match self.plan(&inputs, Sender::Reader) {
                Ok(()) => {
                    self.unasked = UnaskedSteps::default();
                    self.play_the_step();
                }
                Err(rejected) => self.notify(NoticeKind::Warning, rejected.message),
            },
            Effect::Menu(offers) => {
                menus.push(OpenMenu {
                    title: Some(offer.label),
                    offers,
                });
                self.shown.invalidate();
            }
            Effect::Ask(ask) => self.ask(ask.form.clone(), Purpose::Offer(ask)),
            Effect::End => self.end_the_story(),
        }
    }

    pub(super) fn can_retreat(&self) -> bool {
        match &self.activity {
            Activity::Idle(menus) => menus.len() > 1,
            activity => matches!(activity, Activity::Asking(_, Purpose::Offer(_))),
        }
    }

    pub(super) fn retreat(&mut self) {
        if !self.can_retreat() {
            return;
        }
        match &mut self.activity {
            Activity::Idle(menus) => drop(menus.pop()),
            _ => self.follow_the_flow(),
        }
        self.shown.invalidate();
    }
}

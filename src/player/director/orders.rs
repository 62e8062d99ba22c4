//! Routes the handle's requests and the machine's orders.

use super::{Activity, Director};
use crate::player::handle::Request;
use crate::player::machine::{Facts, Order};
use crate::player::{Action, NoticeKind, Phase, Presenter, Setting, SettingChoices, Slot};

impl Director {
    pub(super) fn handle(&mut self, request: Request) {
        // A reply that nobody waits for any more is simply dropped.
        match request {
            Request::Act(action) => self.act(action),
            Request::Settled(reply) => self.settled_waiters.push(reply),
            Request::Send(input, reply) => drop(reply.send(self.send(*input))),
            Request::Snapshot(reply) => drop(reply.send(self.history.save(&self.story.voices))),
            Request::Restore(save, reply) => drop(reply.send(self.restore(*save))),
            Request::Rollback(steps, reply) => drop(reply.send(self.rollback(steps))),
            Request::Session(reply) => drop(reply.send(self.history.session().clone())),
            Request::Follow(follower) => self.followers.push(follower),
            Request::SetPresenter(presenter) => self.set_presenter(presenter),
            Request::Reload(runtime, bindings) => self.reload(runtime, *bindings),
            Request::Notify(notice) => self.ports.presenter.notice(&notice),
            Request::Report(title, text) => self.report(&title, &text),
        }
    }

    pub(super) fn facts(&self) -> Facts {
        let was_ended_by_choice = self.was_ended_by_choice();
        let has_voice = match &self.activity {
            Activity::Batch(batch) => batch.line.as_ref().is_some_and(|line| line.view.has_voice),
            Activity::Choice(_) => self.story.bindings().voice.pattern.is_some(),
            _ => false,
        };
        let has_autosave = self
            .saves
            .iter()
            .any(|save| save.slot == Slot::Auto && !save.heading.ended);
        Facts {
            continue_from: self
                .saves
                .first()
                .filter(|newest| !newest.heading.ended)
                .map(|newest| newest.slot),
            run_in_progress: match self.machine.phase {
                Phase::Title => has_autosave,
                phase => phase != Phase::Ended,
            },
            can_step_back: was_ended_by_choice || self.history.can_step_back(),
            can_roll_back: was_ended_by_choice || self.history.can_roll_back(),
            can_retreat: self.can_retreat(),
            has_voice,
            has_inspector: self.ports.inspector.is_some(),
        }
    }

    fn act(&mut self, action: Action) {
        let facts = self.facts();
        if let Some(order) = self.machine.act(action, &facts) {
            self.obey(order);
        }
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::RevealLine => self.ports.presenter.reveal_line(),
            Order::ReleaseLine => self.release_line(),
            Order::Hurry => self.hurry(),
            Order::StepBack => self.step_back(),
            Order::Rollback => self.rollback(1).unwrap_or_default(),
            Order::Choose(option) => self.choose(Some(option)),
            Order::TimeOut => self.choose(None),
            Order::PickIdle(item) => self.pick_idle(item),
            Order::Answer(typed) => self.answer(&typed),
            Order::Retreat => self.retreat(),
            Order::RetryBridge => self.call_bridge(),
            Order::AskBridge => self.ask_bridge(),
            Order::ListSaves => self.list_saves(),
            Order::Save { slot, overwrite } => self.save(slot, overwrite),
            Order::Load { slot, carry_over } => self.load(slot, carry_over),
            Order::Delete(slot) => self.delete(slot),
            Order::ReplayVoice(key) => self.replay_voice(key),
            Order::Set(setting, value) => self.set(setting, value),
            Order::Inspect(line) => self.inspect(line),
            Order::NewGame => self.new_game(),
            Order::StartAfresh => self.start_afresh(),
            Order::ToTitle => self.leave_for_title(),
            Order::Quit => self.machine.phase = self.quit(),
            Order::Send(input) => {
                self.send(*input)
                    .unwrap_or_else(|error| self.notify(NoticeKind::Warning, error.to_string()));
            }
        }
    }

    /// Finding the locales reads the whole story, so that waits until they are wanted.
    pub(super) fn choices_for(&self, setting: Setting) -> SettingChoices {
        let locales = if setting == Setting::Language {
            self.story.locales().to_vec()
        } else {
            Vec::new()
        };
        SettingChoices {
            locales,
            themes: self.options.themes.clone(),
        }
    }

    fn set(&mut self, setting: Setting, value: String) {
        let choices = self.choices_for(setting);
        if let Err(why) = self.settings.set(setting, &value, &choices) {
            return self.notify(NoticeKind::Info, why);
        }
        let value = self.settings.row(setting, &choices).value;
        if self.machine.style.words_only {
            self.notify(NoticeKind::Info, format!("{}: {value}.", setting.label()));
        }
        self.changes.settings.push((setting, value));
        self.apply_settings();
        self.refresh_choice(false);
        self.shown.invalidate();
    }

    pub(super) fn apply_settings(&mut self) {
        self.ports.presenter.apply_settings(&self.settings);
        self.machine.style = self.ports.presenter.style();
        self.ports.audio.set_volumes(self.settings.volumes);
    }

    fn set_presenter(&mut self, presenter: Box<dyn Presenter>) {
        self.ports.presenter = presenter;

        self.machine.ui_hidden = false;
        self.shown.forget();
        self.apply_settings();
        if self.machine.phase != Phase::Title {
            self.show_place();
            self.hurry();
            self.repeat_line();
            self.refresh_choice(true);
        }
    }
}

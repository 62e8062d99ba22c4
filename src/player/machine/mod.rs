//! The interaction state: what the reader's action means just now.
//!
//! It is pure. An action goes in, and at most one [`Order`] for the director comes out.

mod terms;

pub(super) use terms::{Confirmation, Facts, Order, Overlay};

use super::{
    Action, Command, LinePacing, Mode, Phase, PresenterStyle, SavesPurpose, SkipMode, Slot, Waiting,
};

#[derive(Debug, Default)]
pub(super) struct Machine {
    pub phase: Phase,
    pub waiting: Waiting,
    pub mode: Mode,
    pub ui_hidden: bool,
    pub style: PresenterStyle,
    overlays: Vec<Overlay>,
    /// An advance came during typing, for a presenter that confirms lines.
    confirmed: bool,
}

impl Machine {
    pub fn overlay(&self) -> Option<&Overlay> {
        self.overlays.last()
    }

    /// Whether story time stands still.
    pub fn is_paused(&self) -> bool {
        !self.overlays.is_empty() || self.ui_hidden
    }

    pub fn act(&mut self, action: Action, facts: &Facts) -> Option<Order> {
        // Any key first brings the text back, so that nothing is passed unseen.
        if std::mem::take(&mut self.ui_hidden)
            && matches!(action, Action::Advance | Action::ToggleUi | Action::Close)
        {
            return None;
        }
        if !self.allows(&action, facts) {
            return None;
        }
        match action {
            Action::Advance => self.advance(),
            Action::StepBack => Some(Order::StepBack),
            Action::Rollback => Some(Order::Rollback),
            Action::ToggleAuto => self.set_mode(Mode::Auto, self.mode != Mode::Auto),
            Action::ToggleSkip => self.set_mode(Mode::Skip, self.mode != Mode::Skip),
            Action::HoldSkip(held) => self.set_mode(Mode::Skip, held),
            Action::ToggleUi => {
                self.ui_hidden = true;
                None
            }
            Action::Choose(option) => Some(Order::Choose(option)),
            Action::TimeOut => Some(Order::TimeOut),
            Action::PickIdle(item) => Some(Order::PickIdle(item)),
            Action::Answer(text) => Some(Order::Answer(text)),
            Action::Confirm(yes) => self.confirm(yes),
            Action::RetryBridge => Some(Order::RetryBridge),
            Action::AnswerBridgeByHand => Some(Order::AskBridge),
            Action::OpenMenu => self.open(Overlay::Menu),
            Action::OpenBacklog => self.open(Overlay::Backlog),
            Action::OpenJournal => self.open(Overlay::Journal),
            Action::OpenSave => self
                .open(Overlay::Saves(SavesPurpose::Save))
                .or(Some(Order::ListSaves)),
            Action::OpenLoad => self
                .open(Overlay::Saves(SavesPurpose::Load))
                .or(Some(Order::ListSaves)),
            Action::OpenSettings => self.open(Overlay::Settings),
            Action::OpenHelp => self.open(Overlay::Help),
            Action::OpenInspector => self
                .open(Overlay::Inspector)
                .or(Some(Order::Inspect(String::new()))),
            Action::Close => self.close(facts),
            Action::QuickSave => Some(Order::Save {
                slot: Slot::Quick,
                overwrite: true,
            }),
            Action::SaveSlot(slot) => Some(Order::Save {
                slot,
                overwrite: slot == Slot::Quick,
            }),
            Action::QuickLoad => Some(Order::Load {
                slot: Slot::Quick,
                carry_over: false,
            }),
            Action::LoadSlot(slot) => Some(Order::Load {
                slot,
                carry_over: false,
            }),
            Action::Continue => facts.continue_from.map(|slot| Order::Load {
                slot,
                carry_over: false,
            }),
            Action::DeleteSlot(slot) => self.ask(Confirmation::Delete(slot)),
            Action::ReplayVoice(key) => Some(Order::ReplayVoice(key)),
            Action::Set(setting, value) => Some(Order::Set(setting, value)),
            Action::Inspect(line) => Some(Order::Inspect(line)),
            Action::NewGame if facts.run_in_progress => self.ask(Confirmation::NewGame),
            Action::NewGame => Some(Order::NewGame),
            Action::StartAfresh => self.ask(Confirmation::StartAfresh),
            Action::ToTitle if self.phase == Phase::Ended && self.overlays.is_empty() => {
                Some(Order::ToTitle)
            }
            Action::ToTitle => self.ask(Confirmation::ToTitle),
            Action::Quit => Some(Order::Quit),
            Action::Send(input) => Some(Order::Send(input)),
        }
    }

    /// Whether an action means anything now.
    fn allows(&self, action: &Action, facts: &Facts) -> bool {
        let in_story = self.phase != Phase::Title;
        let playing = self.phase == Phase::Playing;
        let uncovered = self.overlays.is_empty();
        let reading = matches!(
            self.waiting,
            Waiting::Nothing | Waiting::Typing | Waiting::Line
        );
        match action {
            Action::Advance => playing && uncovered && reading,
            // Where lines run on, a question is the only place to ask for a skip.
            Action::ToggleSkip => playing && uncovered && (reading || self.style.words_only),
            Action::HoldSkip(held) => !held || (playing && uncovered && reading),
            Action::ToggleAuto | Action::ToggleUi => playing && uncovered,
            Action::StepBack => in_story && uncovered && facts.can_step_back,
            Action::Rollback => in_story && uncovered && facts.can_roll_back,
            Action::Choose(_) | Action::TimeOut => uncovered && self.waiting == Waiting::Choice,
            Action::PickIdle(_) => uncovered && self.waiting == Waiting::Idle,
            Action::Answer(_) => playing && uncovered,
            Action::Confirm(_) => matches!(self.overlay(), Some(Overlay::Confirm(_))),
            Action::RetryBridge | Action::AnswerBridgeByHand => {
                uncovered && self.phase == Phase::Failed
            }
            Action::OpenMenu | Action::OpenBacklog | Action::OpenJournal | Action::ToTitle => {
                in_story
            }
            Action::OpenSave | Action::QuickSave => playing,
            Action::SaveSlot(slot) => playing && slot.is_writable(),
            Action::ReplayVoice(key) => key.is_some() || facts.has_voice,
            Action::OpenInspector | Action::Inspect(_) => in_story && facts.has_inspector,
            _ => true,
        }
    }

    /// The commands that work now.
    pub fn commands(&self, facts: &Facts) -> Vec<Command> {
        let works = |command: &&Command| {
            command
                .action()
                .is_none_or(|action| self.allows(&action, facts))
        };
        Command::ALL.iter().filter(works).copied().collect()
    }

    fn advance(&mut self) -> Option<Order> {
        if self.mode == Mode::Skip {
            self.mode = Mode::Normal;
            return None;
        }
        match self.waiting {
            Waiting::Nothing => Some(Order::Hurry),
            Waiting::Typing if self.style.line_pacing == LinePacing::Presenter => None,
            Waiting::Typing if self.style.confirms_lines => {
                self.confirmed = true;
                None
            }
            Waiting::Typing => Some(Order::RevealLine),
            _ => Some(Order::ReleaseLine),
        }
    }

    fn set_mode(&mut self, mode: Mode, on: bool) -> Option<Order> {
        if on {
            self.mode = mode;
        } else if self.mode == mode {
            self.mode = Mode::Normal;
        }
        let on_line = matches!(self.waiting, Waiting::Typing | Waiting::Line);
        (self.mode == Mode::Skip && on_line).then_some(Order::ReleaseLine)
    }

    /// Opens a screen, or returns to it if it is already open further down.
    pub fn open(&mut self, overlay: Overlay) -> Option<Order> {
        self.stop_skipping();
        let same_kind =
            |open: &Overlay| std::mem::discriminant(open) == std::mem::discriminant(&overlay);
        if let Some(depth) = self.overlays.iter().position(same_kind) {
            self.overlays.truncate(depth);
        }
        // A question that was walked away from has been answered no.
        self.overlays
            .pop_if(|top| matches!(top, Overlay::Confirm(_)));
        self.overlays.push(overlay);
        None
    }

    pub fn ask(&mut self, confirmation: Confirmation) -> Option<Order> {
        self.open(Overlay::Confirm(confirmation))
    }

    fn confirm(&mut self, yes: bool) -> Option<Order> {
        let Some(Overlay::Confirm(confirmation)) = self.overlays.pop() else {
            return None;
        };
        yes.then_some(match confirmation {
            Confirmation::NewGame => Order::NewGame,
            Confirmation::StartAfresh => Order::StartAfresh,
            Confirmation::ToTitle => Order::ToTitle,
            Confirmation::Overwrite(slot) => Order::Save {
                slot,
                overwrite: true,
            },
            Confirmation::Delete(slot) => Order::Delete(slot),
            Confirmation::CarryOver(slot) => Order::Load {
                slot,
                carry_over: true,
            },
        })
    }

    fn close(&mut self, facts: &Facts) -> Option<Order> {
        match self.overlays.pop() {
            Some(_) => None,
            None if self.phase == Phase::Title => None,
            None if facts.can_retreat => Some(Order::Retreat),
            None => self.open(Overlay::Menu),
        }
    }

    /// Closes the screens that `keep` does not want.
    pub fn retain_overlays(&mut self, keep: impl Fn(&Overlay) -> bool) {
        self.overlays.retain(keep);
    }

    /// The story has jumped, so whatever the reader was doing is over.
    pub fn reset(&mut self, phase: Phase) {
        *self = Self {
            phase,
            style: self.style,
            ..Self::default()
        };
    }

    /// A line starts. Returns whether it is skipped.
    pub fn start_line(&mut self, read: bool, skip_mode: SkipMode) -> bool {
        if !read && skip_mode == SkipMode::Read {
            self.stop_skipping();
        }
        self.confirmed = false;
        self.waiting = Waiting::Typing;
        self.mode == Mode::Skip
    }

    /// The presenter has finished with a line. Returns whether that releases it.
    pub fn line_shown(&mut self) -> bool {
        self.waiting = Waiting::Line;
        self.confirmed || self.mode == Mode::Skip || self.style.line_pacing == LinePacing::Presenter
    }

    /// The story needs more than an advance.
    pub fn wait_for(&mut self, phase: Phase, waiting: Waiting) {
        self.stop_skipping();
        self.phase = phase;
        self.waiting = waiting;
    }

    /// Whether auto mode should be timing the line on screen.
    pub fn times_line(&self) -> bool {
        self.mode == Mode::Auto && self.waiting == Waiting::Line && !self.is_paused()
    }

    fn stop_skipping(&mut self) {
        if self.mode == Mode::Skip {
            self.mode = Mode::Normal;
        }
    }
}

//! What the reader has been told and is being asked. It turns typed lines into actions,
//! and does no waiting of its own.

mod answers;
mod story;

use std::time::Duration;

use super::output::Output;
use super::prompt::Prompt;
use super::reports;
use super::typed::Errand;
use crate::player::{
    Action, ChoiceView, Mode, PlainPace, PlayerView, SavesPurpose, Screen, Setting, Settings,
    Waiting,
};
use story::Story;

/// How many lines `history` gives when no number is typed.
const HISTORY_LINES: usize = 10;

/// Plain mode's state.
pub struct Console {
    pub output: Output,
    pub settings: Settings,
    /// A person is typing, rather than a pipe.
    pub is_typed: bool,
    has_inspector: bool,
    advice: Advice,

    view: PlayerView,
    told_mode: Mode,
    story: Story,
    choice: Option<ChoiceView>,
    /// The choice's countdown is in its last second.
    is_time_nearly_up: bool,
    screen: Option<Screen>,

    /// The question last printed. It is not printed again until the story has said something.
    asked: Option<Prompt>,
    /// The hint has been printed, and nothing has been typed since.
    hinted: bool,
    /// A question has been answered, and the story has said nothing since.
    has_left_question: bool,
    errand: Option<Errand>,
    /// The inspector's next reply is to be printed.
    awaits_inspector: bool,
}

/// What a person is told once, when it is first of use.
struct Advice {
    welcome: Option<&'static str>,
    on_lines: Option<&'static str>,
    on_text: Option<&'static str>,
}

impl Console {
    pub fn new(output: Output, is_typed: bool, has_inspector: bool) -> Self {
        Self {
            output,
            settings: Settings::default(),
            is_typed,
            has_inspector,
            advice: Advice {
                welcome: is_typed.then_some("Type help at any time for the commands."),
                on_lines: is_typed.then_some("Press Enter for each next line."),
                on_text: is_typed
                    .then_some("Any words are an answer here, so a command needs a slash: /help."),
            },
            view: PlayerView::default(),
            told_mode: Mode::Normal,
            story: Story::default(),
            choice: None,
            is_time_nearly_up: false,
            screen: None,
            asked: None,
            hinted: false,
            has_left_question: false,
            errand: None,
            awaits_inspector: false,
        }
    }

    pub fn show_choice(&mut self, choice: &ChoiceView, remaining: Option<Duration>) {
        self.choice = Some(choice.clone());
        self.is_time_nearly_up = remaining.is_some_and(|left| left <= Duration::from_secs(1));
    }

    pub fn hide_choice(&mut self) {
        self.choice = None;
        if std::mem::take(&mut self.is_time_nearly_up) && self.hinted {
            self.output.say("The time has run out.");
        }
    }

    pub fn show_screen(&mut self, screen: Option<&Screen>) {
        match screen {
            Some(Screen::Title(_)) => self.story = Story::default(),
            Some(Screen::Inspector(exchanges)) if std::mem::take(&mut self.awaits_inspector) => {
                self.output.say_all(
                    exchanges
                        .last()
                        .into_iter()
                        .flat_map(|(_, reply)| reply.lines()),
                );
            }
            _ => {}
        }
        self.screen = screen.cloned();
    }

    /// Takes the player's state, and says whether it has changed.
    pub fn update(&mut self, view: &PlayerView) -> bool {
        if self.view == *view {
            return false;
        }
        self.view.clone_from(view);
        true
    }

    /// What to do without asking the reader, now that the director has settled.
    pub fn unasked_actions(&mut self) -> Option<Vec<Action>> {
        self.tell_mode();
        if let (Some(Screen::Inspector(_)), Some(Errand::Inspect(line))) =
            (&self.screen, &self.errand)
        {
            let action = Action::Inspect(line.clone());
            (self.errand, self.awaits_inspector) = (Some(Errand::LeaveInspector), true);
            return Some(vec![action]);
        }
        if let Some(report) = self.report() {
            self.errand = None;
            self.output.say_all(report);
            return Some(vec![Action::Close]);
        }
        let at_line = self.screen.is_none() && self.view.waiting == Waiting::Line;
        // Auto mode's timer paces a person; a pipe has no use for waiting.
        let goes_on = self.runs_on() || (self.view.mode == Mode::Auto && !self.is_typed);
        (at_line && goes_on).then(|| vec![Action::Advance])
    }

    /// Prints the question if it is new, and says what to type.
    pub fn ask(&mut self) {
        self.recap();
        if let (Some(Screen::Idle(_)), Some(clock)) = (&self.screen, self.view.clock.clone()) {
            self.tell_time(&clock);
        }
        let prompt = self.prompt();
        if std::mem::take(&mut self.has_left_question) && prompt.is_none() {
            self.output.say("Press Enter to go on.");
        }
        if prompt != self.asked {
            self.output.say_all(self.advice.welcome.take());
            if prompt.as_ref().is_some_and(Prompt::is_free_text) {
                self.output.say_all(self.advice.on_text.take());
            }
            self.output.say_all(prompt.iter().flat_map(Prompt::lines));
            self.hinted = false;
        }
        if !std::mem::replace(&mut self.hinted, true) {
            self.output.say_all(prompt.as_ref().map(Prompt::hint));
        }
        self.asked = prompt;
    }

    /// Waits for the director to settle, since how its turns fall depends on the disk.
    fn tell_mode(&mut self) {
        let change = (
            std::mem::replace(&mut self.told_mode, self.view.mode),
            self.view.mode,
        );
        self.output.say_all(match change {
            (old, new) if old == new => None,
            (_, Mode::Auto) => Some("Auto mode is on. Enter at a line stops it."),
            (_, Mode::Skip) => Some("Skipping starts after your answer."),
            (Mode::Auto, _) => Some("Auto mode is off."),
            _ => None,
        });
    }

    /// `None` at a line of the story.
    fn prompt(&self) -> Option<Prompt> {
        match (&self.screen, &self.errand) {
            (Some(Screen::Settings(rows)), Some(Errand::PickLanguage)) => rows
                .iter()
                .find(|row| row.setting == Setting::Language)
                .map(Prompt::of_language),
            (Some(screen), _) => Prompt::of_screen(screen, self.is_typed),
            (None, _) => self.choice.as_ref().map(Prompt::of_choice),
        }
    }

    /// The lines of the open screen, if it only tells.
    fn report(&self) -> Option<Vec<String>> {
        Some(match (self.screen.as_ref()?, &self.errand) {
            (Screen::Help, _) => reports::help(self.has_inspector),
            (Screen::Journal(journal), _) => reports::journal(journal),
            (Screen::Backlog(lines), Some(Errand::Search(query))) => reports::search(lines, query),
            (Screen::Backlog(lines), Some(Errand::History(wanted))) => {
                reports::history(lines, *wanted)
            }
            (Screen::Backlog(lines), _) => reports::history(lines, HISTORY_LINES),
            (Screen::Saves(saves), Some(Errand::ListSaves)) => reports::saves(saves, self.is_typed),
            (Screen::Saves(saves), _)
                if saves.purpose == SavesPurpose::Load && saves.rows.is_empty() =>
            {
                reports::saves(saves, self.is_typed)
            }
            (Screen::Settings(rows), Some(Errand::PickLanguage)) if !rows.is_empty() => {
                return None;
            }
            (Screen::Settings(rows), Some(Errand::Explain(setting))) => rows
                .iter()
                .filter(|row| row.setting == *setting)
                .flat_map(reports::setting)
                .collect(),
            (Screen::Settings(rows), _) => reports::settings(rows),
            (Screen::Inspector(_), Some(Errand::LeaveInspector)) => Vec::new(),
            _ => return None,
        })
    }

    /// Whether lines follow each other up to the next question.
    pub fn runs_on(&self) -> bool {
        match self.settings.plain_pace {
            PlainPace::Auto => !self.is_typed,
            PlainPace::Line => false,
            PlainPace::Choice => true,
        }
    }
}

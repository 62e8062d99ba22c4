//! What the reader has been told and is being asked. It turns typed lines into actions,
//! and does no waiting of its own.

mod answers;

use std::io::{self, IsTerminal};

use super::output::Output;
use super::prompt::Prompt;
use super::typed::Errand;
use super::{SpeechProgram, reports};
use crate::player::{
    Action, ChoiceView, LineView, Mode, PlainPace, PlayerView, SavesPurpose, Screen, Setting,
    Settings, StageView, Waiting,
};

/// How many lines `history` gives when no number is typed.
const HISTORY_LINES: usize = 10;

const WELCOME: &str = "Type help at any time for the commands.";
const FIRST_LINE_HINT: &str = "Press Enter for each next line.";

/// Plain mode's state.
pub struct Console {
    pub output: Output,
    pub settings: Settings,
    pub view: PlayerView,
    pub stage: StageView,
    pub choice: Option<ChoiceView>,
    pub screen: Option<Screen>,
    /// A person is typing, rather than a pipe.
    pub is_typed: bool,
    has_inspector: bool,
    last_line: Option<String>,
    /// The story came to `last_line` by a skip or a jump, so it was not printed.
    last_line_is_untold: bool,
    skipped_lines: usize,
    /// The question last printed. It is not printed again until something else has been.
    asked: Option<Prompt>,
    /// The hint has been printed, and nothing has been typed since.
    hinted: bool,
    errand: Option<Errand>,
    /// The inspector's next reply is to be printed.
    awaits_inspector: bool,
    welcome: Option<&'static str>,
    first_line_hint: Option<&'static str>,
}

impl Console {
    pub fn new(speech: Option<SpeechProgram>, has_inspector: bool) -> Self {
        let is_typed = io::stdin().is_terminal();
        Self {
            output: Output::new(speech),
            settings: Settings::default(),
            view: PlayerView::default(),
            stage: StageView::default(),
            choice: None,
            screen: None,
            is_typed,
            has_inspector,
            last_line: None,
            last_line_is_untold: false,
            skipped_lines: 0,
            asked: None,
            hinted: false,
            errand: None,
            awaits_inspector: false,
            welcome: is_typed.then_some(WELCOME),
            first_line_hint: is_typed.then_some(FIRST_LINE_HINT),
        }
    }

    /// Prints something that happens in the story.
    pub fn tell(&mut self, text: &str) {
        self.asked = None;
        self.output.say(text);
    }

    pub fn tell_line(&mut self, line: &LineView) {
        self.report_skipping();
        self.output.say_all(self.welcome.take());
        if !self.runs_on() {
            self.output.say_all(self.first_line_hint.take());
        }
        let text = line.transcript();
        self.tell(&text);
        (self.last_line, self.last_line_is_untold) = (Some(text), false);
    }

    pub fn skip_line(&mut self, line: &LineView) {
        self.skipped_lines += 1;
        self.jump_to(Some(line));
    }

    /// Notes that the story is at `line` without having printed it.
    pub fn jump_to(&mut self, line: Option<&LineView>) {
        (self.last_line, self.last_line_is_untold) = (line.map(LineView::transcript), true);
        self.asked = None;
    }

    pub fn show_screen(&mut self, screen: &Screen) {
        if let Screen::Inspector(exchanges) = screen
            && std::mem::take(&mut self.awaits_inspector)
        {
            self.output.say_all(
                exchanges
                    .last()
                    .into_iter()
                    .flat_map(|(_, reply)| reply.lines()),
            );
        }
        self.screen = Some(screen.clone());
    }

    /// What to do without asking the reader, now that the director has settled.
    pub fn unasked_actions(&mut self) -> Option<Vec<Action>> {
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
        let goes_on = if self.view.mode == Mode::Auto {
            !self.is_typed
        } else {
            self.runs_on()
        };
        (at_line && goes_on).then(|| vec![Action::Advance])
    }

    /// Prints the question if it is new, and says what to type.
    pub fn ask(&mut self) {
        self.report_skipping();
        let prompt = self.prompt();
        if std::mem::take(&mut self.last_line_is_untold)
            && let Some(line) = &self.last_line
        {
            self.output.say(&format!("Last line: {line}"));
        }
        if prompt != self.asked {
            self.output.say_all(self.welcome.take());
            self.output.say_all(prompt.iter().flat_map(Prompt::lines));
            self.hinted = false;
        }
        if !std::mem::replace(&mut self.hinted, true) {
            self.output.say_all(prompt.as_ref().map(Prompt::hint));
        }
        self.asked = prompt;
    }

    /// `None` at a line of the story.
    fn prompt(&self) -> Option<Prompt> {
        match (&self.screen, &self.errand) {
            (Some(Screen::Settings(rows)), Some(Errand::PickLanguage)) => rows
                .iter()
                .find(|row| row.setting == Setting::Language)
                .map(Prompt::of_language),
            (Some(screen), _) => Prompt::of_screen(screen),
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
            (Screen::Saves(saves), Some(Errand::ListSaves)) => reports::saves(saves),
            (Screen::Saves(saves), _)
                if saves.purpose == SavesPurpose::Load && saves.rows.is_empty() =>
            {
                reports::saves(saves)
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
    fn runs_on(&self) -> bool {
        match self.settings.plain_pace {
            PlainPace::Auto => !self.is_typed,
            PlainPace::Line => false,
            PlainPace::Choice => true,
        }
    }

    fn report_skipping(&mut self) {
        match std::mem::take(&mut self.skipped_lines) {
            0 => {}
            lines => self
                .output
                .say(&format!("Skipped {}.", reports::count(lines, "line"))),
        }
    }
}

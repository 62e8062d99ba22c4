//! Everything that is on screen. The director changes it, `input` routes keys through it,
//! and `frame` draws it. It knows no terminal and reads no clock.

mod chrome;
mod frame;
mod input;
mod scene;
mod scenery;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub use frame::Frame;
use scenery::Scenery;

use super::Options;
use super::gesture::PickGuard;
use super::keys::Keymap;
use super::pages::{Opening, Pages};
use super::story::{Passage, Story};
use super::theme::{Abilities, Look, Rgb, Theme, Themes};
use super::widgets::{KeyBar, Prompt};
use crate::player::bindings::Bindings;
use crate::player::{
    ChoiceView, LineView, Mode, Notice, NoticeKind, Pace, PlayerView, Screen, Settings,
    StageChange, StageCue, StageView, Unfinished,
};

/// How many messages the row above the key bar keeps.
const MAX_MESSAGES: usize = 3;

pub struct Ui {
    pub keymap: Keymap,
    pub guard: PickGuard,
    pub story: Story,
    pub scenery: Scenery,
    pub story_name: String,
    view: PlayerView,
    settings: Settings,
    pages: Pages,
    /// The choice on show.
    choice: Option<(ChoiceView, Prompt)>,
    /// Notices about the player rather than the story. They stay until the next key.
    messages: Vec<Notice>,
    key_bar: KeyBar,
    /// Whether the last key asked to search the history.
    searching: bool,
    look: Look,
    wardrobe: Wardrobe,
}

/// What a [`Look`] is made from.
struct Wardrobe {
    themes: Themes,
    theme: Theme,
    abilities: Abilities,
    terminal_background: Option<Rgb>,
    story_theme: BTreeMap<String, String>,
}

impl Wardrobe {
    fn look(&self) -> Look {
        let mut look = Look::new(&self.theme, self.abilities, self.terminal_background);
        look.tint(&self.story_theme);
        look
    }
}

impl Ui {
    /// `wake` is called, from another thread, when a picture becomes ready to draw.
    pub fn new(options: Options, abilities: Abilities, wake: impl Fn() + Send + 'static) -> Self {
        let settings = Settings::default();
        let wardrobe = Wardrobe {
            theme: options
                .themes
                .get(&settings.theme)
                .unwrap_or_else(|_| Theme::default().completed()),
            themes: options.themes,
            abilities,
            terminal_background: None,
            story_theme: options.bindings.ui.theme.clone(),
        };
        let mut ui = Self {
            keymap: options.config.keys,
            guard: PickGuard::default(),
            story: Story::default(),
            scenery: Scenery::new(
                options.assets,
                options.bindings.canvas,
                abilities.depth,
                wake,
            ),
            story_name: String::new(),
            view: PlayerView::default(),
            settings,
            pages: Pages::default(),
            choice: None,
            messages: Vec::new(),
            key_bar: KeyBar::default(),
            searching: false,
            look: wardrobe.look(),
            wardrobe,
        };
        ui.restyle();
        ui
    }

    /// Starts a staging cue, and returns how long it takes.
    pub fn play(
        &mut self,
        cue: &StageCue,
        stage: &StageView,
        pace: Pace,
        now: Instant,
    ) -> Duration {
        use StageChange::{Cg, Sequence, Vfx, Video};

        self.enter_place(stage);
        match (&cue.change, &stage.video, &cue.description) {
            (Sequence(film), ..) | (Video, Some(film), _) => {
                self.story.add(Passage::Film(film.label.clone()))
            }
            (Cg | Vfx, _, Some(description)) => {
                self.story.add(Passage::Direction(description.clone()))
            }
            _ => {}
        }
        self.scenery.play(cue, stage, pace, now)
    }

    pub fn restore(&mut self, stage: &StageView, now: Instant) {
        self.enter_place(stage);
        self.scenery.restore(stage, now);
    }

    pub fn show_line(&mut self, line: &LineView, pace: Pace, unfinished: Unfinished, now: Instant) {
        let speed = if pace == Pace::Skip {
            0
        } else {
            self.settings.text_speed
        };
        self.story.show(line, speed, unfinished, now);
        match pace {
            Pace::Normal => self.run_story(now),
            Pace::Skip => self.story.reveal(),
        }
    }

    pub fn show_choice(&mut self, choice: &ChoiceView, remaining: Option<Duration>, now: Instant) {
        self.choice.take_if(|(shown, _)| shown != choice);
        let (_, prompt) = self
            .choice
            .get_or_insert_with(|| (choice.clone(), Prompt::choice(choice, now)));
        prompt.countdown = remaining.zip(choice.countdown());
    }

    pub fn hide_choice(&mut self) {
        self.choice = None;
        self.guard.cancel();
    }

    pub fn show_screen(&mut self, screen: &Screen, now: Instant) {
        if let Screen::Title(title) = screen {
            self.story_name.clone_from(&title.menu.title);
        }
        let searching = std::mem::take(&mut self.searching);
        self.pages.show(
            screen,
            &Opening {
                keymap: &self.keymap,
                searching,
                now,
            },
        );
        self.scenery.stage.set_poster(self.pages.poster());
    }

    pub fn hide_screen(&mut self) {
        self.pages.clear();
        self.scenery.stage.set_poster(None);
    }

    pub fn notice(&mut self, notice: &Notice) {
        if !matches!(notice.kind, NoticeKind::Info | NoticeKind::Warning) {
            return self.story.notice(notice);
        }
        self.messages
            .retain(|old| old != notice && old.kind == NoticeKind::Warning);
        if self.messages.len() == MAX_MESSAGES {
            self.messages.remove(0);
        }
        self.messages.push(notice.clone());
    }

    pub fn apply_settings(&mut self, settings: &Settings) {
        match self.wardrobe.themes.get(&settings.theme) {
            Ok(theme) => self.wardrobe.theme = theme,
            Err(problem) => self.notice(&Notice::new(
                NoticeKind::Warning,
                format!("Theme: {problem}"),
            )),
        }
        self.settings = settings.clone();
        self.restyle();
    }

    /// Takes on the canvas and colours of a story that was edited. Earlier messages no longer hold.
    pub fn rebind(&mut self, bindings: &Bindings) {
        self.messages.clear();
        self.scenery.stage.set_canvas(bindings.canvas);
        self.wardrobe.story_theme.clone_from(&bindings.ui.theme);
        self.restyle();
    }

    pub fn update(&mut self, view: &PlayerView, now: Instant) {
        let delay = Duration::try_from_secs_f64(self.settings.auto_delay).ok();
        self.story.turn_after = delay.filter(|_| view.mode == Mode::Auto);
        let was_covered = self.is_story_covered();
        self.view.clone_from(view);
        if self.is_story_covered() != was_covered {
            self.run_story(now);
        }
    }

    /// What to ask the terminal about itself.
    pub fn terminal_queries(&mut self) -> String {
        // The Linux console takes this query for the start of a palette change.
        let background = if self.wardrobe.abilities.unicode {
            Rgb::BACKGROUND_QUERY
        } else {
            ""
        };
        background.to_owned() + &self.scenery.stage.probe_query().unwrap_or_default()
    }

    /// Takes an answer from the terminal.
    pub fn terminal_reply(&mut self, reply: &[u8]) {
        match Rgb::from_background_reply(reply) {
            Some(background) => {
                self.wardrobe.terminal_background = Some(background);
                self.restyle();
            }
            None => self.scenery.stage.terminal_reply(reply),
        }
    }

    /// When the screen next changes by itself.
    pub fn next_frame(&self, now: Instant) -> Option<Instant> {
        [self.story.next_change(), self.scenery.stage.next_frame(now)]
            .into_iter()
            .flatten()
            .min()
    }

    fn is_story_covered(&self) -> bool {
        self.view.paused || self.view.ui_hidden
    }

    /// Brings typing up to `now`.
    fn run_story(&mut self, now: Instant) {
        self.story.run(&self.look, self.is_story_covered(), now);
    }

    fn enter_place(&mut self, stage: &StageView) {
        if let Some(background) = &stage.background {
            self.story.enter(&background.label);
        }
    }

    fn restyle(&mut self) {
        let edition = self.look.edition.wrapping_add(1);
        self.look = self.wardrobe.look();
        (self.look.edition, self.look.reorder) = (edition, self.settings.reorder_rtl);
        self.scenery.apply(&self.settings, &self.look);
    }
}

//! A reader at a full screen with no terminal. Story time passes only when a test lets it.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use image::{Rgba, RgbaImage};
use lute_tui::player::bindings::Bindings;
use lute_tui::player::{Player, PlayerBuilder, Setting, Waiting};
use lute_tui::runtime::Runtime;
use lute_tui::source;
use lute_tui::tui::theme::{Abilities, ColorDepth};
use lute_tui::tui::{Config, Detached, Frame, FullScreen, Options, Themes};
use ratatui::buffer::{Cell, CellWidth};
use ratatui::layout::Position;
use ratatui::style::Color;
use terminput::Event;

use crate::support::{Folder, PATIENCE};

pub const SKY: [u8; 3] = [0, 0, 200];
pub const COAT: [u8; 3] = [0, 200, 0];

/// Longer than any time in which a second Enter counts as a slip.
const A_LOOK: Duration = Duration::from_millis(1100);
const TICK: Duration = Duration::from_millis(20);

/// The story that most tests read.
pub fn ferry() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tui/story")
}

/// How a test's screen and player differ from the usual.
pub struct Setup {
    pub story: PathBuf,
    pub assets: Folder,
    pub size: (u16, u16),
    pub abilities: Abilities,
    pub config: Config,
    pub themes: Themes,
    pub settings: Vec<(Setting, &'static str)>,
    pub build: fn(PlayerBuilder) -> PlayerBuilder,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            story: ferry(),
            assets: Folder::empty(),
            size: (80, 24),
            abilities: Abilities {
                depth: ColorDepth::True,
                unicode: true,
            },
            config: Config::default(),
            themes: Themes::load(None),
            settings: vec![(Setting::TextSpeed, "instant")],
            build: |builder| builder,
        }
    }
}

impl Setup {
    pub fn sized(size: (u16, u16)) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }

    /// Gives the ferry its pictures: a plain [`SKY`], and Ines as a block of [`COAT`].
    pub fn with_pictures(self) -> Self {
        for (name, width, height, [red, green, blue]) in
            [("jetty.png", 200, 100, SKY), ("ines.png", 40, 60, COAT)]
        {
            let picture = RgbaImage::from_pixel(width, height, Rgba([red, green, blue, 255]));
            picture.save(self.assets.join(name)).unwrap();
        }
        self
    }

    pub fn with_setting(mut self, setting: Setting, value: &'static str) -> Self {
        self.settings.push((setting, value));
        self
    }

    /// Opens the title screen.
    pub async fn open(self) -> Reader {
        // Tokio's paused clock jumps ahead whenever it is idle, unless a blocking task runs.
        let (holds_clock, held) = mpsc::channel::<()>();
        tokio::task::spawn_blocking(move || held.recv());

        let project = source::load(&self.story, &source::Options::default()).unwrap();
        let bindings = std::fs::read_to_string(self.story.join("player.bindings.yaml"));
        let bindings = bindings.map_or_else(
            |_| Bindings::default(),
            |text| Bindings::parse(&text).unwrap(),
        );
        let names = self.themes.names();
        let options = Options {
            config: self.config,
            themes: self.themes,
            bindings: &bindings,
            assets: self.assets.path().into(),
        };
        let (presenter, screen) = FullScreen::detached(options, self.abilities);
        let runtime = Arc::new(Runtime::load(project.bundle).unwrap());
        let mut builder = Player::builder(runtime, Box::new(presenter))
            .bindings(bindings)
            .themes(names)
            .ask_reader();
        for (setting, value) in self.settings {
            builder = builder.with_setting(setting, value);
        }
        let player = (self.build)(builder).start().await.unwrap();
        let reader = Reader {
            player,
            screen,
            size: self.size,
            _kept: (self.assets, holds_clock),
        };
        reader.settle().await;
        reader
    }

    /// Starts a new game, and stops at its first line.
    pub async fn start(self) -> Reader {
        let reader = self.open().await;
        reader.pick("New game").await;
        reader
    }
}

pub struct Reader {
    pub player: Player,
    pub screen: Detached,
    pub size: (u16, u16),
    _kept: (Folder, mpsc::Sender<()>),
}

impl Reader {
    pub fn frame(&self) -> Frame {
        self.screen.frame(self.size.0, self.size.1)
    }

    /// The screen's text, a line for each row. A picture's cells are shown as `░`, and Ines as `█`.
    pub fn text(&self) -> String {
        let buffer = self.frame().buffer;
        let rows = buffer.content.chunks(self.size.0.into());
        rows.map(|row| row_text(row).trim_end().to_owned())
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn shows(&self, text: &str) -> bool {
        self.text().contains(text)
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        assert!(self.shows(text), "{text:?} is not on:\n{}", self.text());
    }

    #[track_caller]
    pub fn sees_no(&self, text: &str) {
        assert!(!self.shows(text), "{text:?} is on:\n{}", self.text());
    }

    /// Where the last `text` on the screen starts.
    #[track_caller]
    pub fn find(&self, text: &str) -> Position {
        let screen = self.text();
        let found = screen
            .lines()
            .zip(0..)
            .filter_map(|(row, y)| Some(Position::new(row[..row.rfind(text)?].cell_width(), y)));
        found
            .last()
            .unwrap_or_else(|| panic!("{text:?} is not on:\n{screen}"))
    }

    /// The first cell of the last `text` on the screen.
    #[track_caller]
    pub fn cell(&self, text: &str) -> Cell {
        self.frame().buffer[self.find(text)].clone()
    }

    /// Hands over one key or mouse report, as a terminal writes it, with no time passing.
    pub async fn send(&self, bytes: &str) {
        let event = Event::parse_from(bytes.as_bytes()).unwrap().unwrap();
        if let Some(action) = self.screen.input(event) {
            self.player.act(action);
        }
        self.catch_up().await;
    }

    /// Presses a key after a look at the screen, and waits until it is the reader's turn again.
    pub async fn press(&self, key: &str) {
        self.wait(A_LOOK).await;
        self.send(key).await;
        self.settle().await;
    }

    pub async fn write(&self, text: &str) {
        for letter in text.chars() {
            self.send(&letter.to_string()).await;
        }
    }

    /// Clicks on `label`.
    pub async fn pick(&self, label: &str) {
        let at = self.find(label);
        self.press(&format!("\x1b[<0;{};{}M", at.x + 1, at.y + 1))
            .await;
    }

    /// Moves the story on until `text` shows. Space never picks a choice.
    pub async fn read_to(&self, text: &str) {
        for _ in 0..50 {
            if !self.shows(text) {
                self.send(" ").await;
                self.settle().await;
            }
        }
        self.sees(text);
    }

    /// Plays the ferry's first scene through, to the idle menu.
    pub async fn leave_the_jetty(&self) {
        self.read_to("Nothing, for now").await;
        self.pick("Nothing, for now").await;
        self.read_to("What next?").await;
    }

    /// Goes on from the first scene to the first line in the hut.
    pub async fn enter_the_hut(&self) {
        self.leave_the_jetty().await;
        self.pick("Hut").await;
        self.write("Noor").await;
        self.press("\r").await;
    }

    pub async fn wait(&self, time: Duration) {
        self.frame();
        tokio::time::advance(time).await;
        if let Some(action) = self.screen.due_action() {
            self.player.act(action);
        }
        self.catch_up().await;
    }

    /// Waits for the thread that draws pictures, until the screen holds `text`.
    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        crate::support::wait_until(text, || self.shows(text));
    }

    /// Lets the director take in all that was sent to it, and draws what came of that.
    async fn catch_up(&self) {
        self.player.session().await.unwrap();
        self.frame();
        tokio::task::yield_now().await;
    }

    /// Lets typing, effects and files run their course.
    pub async fn settle(&self) {
        let (mut settled, started) = (pin!(self.player.settled()), Instant::now());
        while (&mut settled).now_or_never().is_none() {
            assert!(
                started.elapsed() < PATIENCE,
                "the story never came to rest on:\n{}",
                self.text()
            );
            self.catch_up().await;
            let view = self.player.view();
            match view.waiting {
                Waiting::Typing if self.screen.next_frame().is_none() && !view.paused => break,
                Waiting::Typing | Waiting::Nothing => self.wait(TICK).await,
                _ => {}
            }
        }
    }
}

fn row_text(row: &[Cell]) -> String {
    let is = |color: Color, [red, green, blue]: [u8; 3]| color == Color::Rgb(red, green, blue);
    let (mut text, mut covered) = (String::new(), 0);
    for cell in row {
        if covered == 0 {
            covered = cell.cell_width().max(1);
            text += match cell.bg {
                color if is(color, SKY) => "░",
                color if is(color, COAT) => "█",
                _ => cell.symbol(),
            };
        }
        covered -= 1;
    }
    text
}

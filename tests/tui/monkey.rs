//! Random keys, clicks, pastes, resizes and waits, through the real director and presenter.
//!
//! `LUTE_MONKEY_ACTIONS` sets how many there are.

use std::num::NonZeroU16;
use std::time::Duration;

use lute_tui::player::{Action, Phase};
use lute_tui::tui::{Frame, Painter};

use terminput::Event;

use crate::pty::{DOWN, ENTER, ESC, LEFT, RIGHT, UP};
use crate::reader::{Reader, Setup};

const USUAL_ACTIONS: u64 = 1500;
/// Each sitting has its own seed, so that a failure is quick to repeat.
const ACTIONS_PER_SITTING: u64 = 500;

const ONWARD_KEYS: [&str; 8] = [ENTER, ENTER, " ", " ", "1", "2", "3", ESC];
const OTHER_KEYS: [&str; 16] = [
    UP,
    DOWN,
    LEFT,
    RIGHT,
    "\t",
    "\x7f",
    "\x1b[5~",
    "\x1b[6~",
    "\x1b[H",
    "\x1b[F",
    "\x1b[3~",
    "\x1b[15~",
    "\x1b[20~",
    "\x17",
    "한",
    "\x1b[200~a\x07\x1b[31m\n👩‍👩‍👧\x1b[201~",
];

#[tokio::test(start_paused = true)]
async fn a_monkey_cannot_break_the_screen_or_get_stuck() {
    let actions =
        std::env::var("LUTE_MONKEY_ACTIONS").map_or(USUAL_ACTIONS, |count| count.parse().unwrap());
    for seed in 0..actions.div_ceil(ACTIONS_PER_SITTING) {
        println!("seed {seed}");
        let setup = Setup {
            settings: Vec::new(),
            ..Setup::default()
        };
        let reader = if seed % 2 == 0 {
            setup.with_pictures()
        } else {
            setup
        }
        .start()
        .await;
        let mut monkey = Monkey {
            terminal: terminal(reader.size),
            reader,
            random: fastrand::Rng::with_seed(seed),
            painter: Painter::new(true),
        };
        for _ in 0..ACTIONS_PER_SITTING {
            monkey.act().await;
            monkey.look();
        }
        monkey.find_the_way_out().await;
    }
}

struct Monkey {
    reader: Reader,
    random: fastrand::Rng,
    painter: Painter,
    terminal: vt100::Parser,
}

fn terminal((columns, rows): (u16, u16)) -> vt100::Parser {
    vt100::Parser::new(
        NonZeroU16::new(rows).unwrap(),
        NonZeroU16::new(columns).unwrap(),
        0,
    )
}

impl Monkey {
    async fn act(&mut self) {
        let (random, (columns, rows)) = (&mut self.random, self.reader.size);
        let bytes = match random.u8(..100) {
            0..50 => random.choice(ONWARD_KEYS).unwrap().to_owned(),
            50..70 => random.choice(OTHER_KEYS).unwrap().to_owned(),
            70..85 => random.char(' '..='~').to_string(),
            85..96 => {
                let button = random.choice([0, 0, 0, 0, 1, 2, 64, 65]).unwrap();
                format!(
                    "\x1b[<{button};{};{}M",
                    random.u16(1..=columns),
                    random.u16(1..=rows)
                )
            }
            _ => return self.resize(),
        };
        let pause = Duration::from_millis(random.choice([0, 30, 200, 1100, 1100, 4000]).unwrap());
        let event = Event::parse_from(bytes.as_bytes()).unwrap().unwrap();
        self.obey(self.reader.screen.input(event)).await;
        tokio::time::advance(pause).await;
        self.obey(self.reader.screen.due_action()).await;
    }

    async fn obey(&self, action: Option<Action>) {
        if let Some(action) = action.filter(|action| *action != Action::Quit) {
            self.reader.player.act(action);
        }
        self.reader.player.session().await.unwrap();
    }

    fn resize(&mut self) {
        let (most_columns, most_rows) = self
            .random
            .choice([(24, 8), (60, 16), (100, 30), (100, 30), (300, 80)])
            .unwrap();
        self.reader.size = (
            self.random.u16(2..=most_columns),
            self.random.u16(2..=most_rows),
        );
        self.terminal = terminal(self.reader.size);
        self.painter.invalidate();
    }

    /// Sends the next frame to an emulated terminal, which must then show exactly that frame.
    fn look(&mut self) {
        let Frame { buffer, cursor } = self.reader.frame();
        self.terminal
            .process(self.painter.paint(buffer.clone(), cursor).as_bytes());
        let symbols = || buffer.content.iter().map(|cell| cell.symbol());
        assert!(!symbols().any(|symbol| symbol.contains(char::is_control)));
        // The emulator gives each person in a family emoji cells of their own, and drops U+FFFD.
        if symbols().any(|symbol| symbol.contains(['\u{200d}', '\u{fffd}'])) {
            return self.painter.invalidate();
        }
        let screen = self.terminal.screen();
        assert_eq!(screen.hide_cursor(), cursor.is_none());
        assert!(cursor.is_none_or(|at| screen.cursor_position() == (at.y, at.x)));
        for (at, symbol) in buffer.area.positions().zip(symbols()) {
            let shown = screen.cell(at.y, at.x).unwrap().contents();
            assert_eq!(
                shown.trim(),
                symbol.trim(),
                "at {at} of:\n{}",
                screen.contents()
            );
        }
    }

    /// Wherever the monkey has got to, the keys that the screen names must lead back to the title.
    async fn find_the_way_out(&mut self) {
        self.reader.size = (80, 24);
        let reader = &self.reader;
        for _ in 0..20 {
            if reader.shows("Return to the title screen?") {
                reader.pick("Yes").await;
            } else if reader.shows("Title screen") {
                reader.pick("Title screen").await;
            } else {
                reader.press(ESC).await;
            }
            if reader.player.view().phase == Phase::Title && reader.shows("Screen reader") {
                return reader.player.shutdown().await.unwrap();
            }
        }
        panic!("stuck on:\n{}", reader.text());
    }
}

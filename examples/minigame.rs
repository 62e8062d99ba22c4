//! A timing game that answers a story's `minigame` bridge.
//!
//! ```sh
//! cargo build --example minigame
//! lute-tui --demo --bridge minigame=target/debug/examples/minigame
//! ```
//!
//! A spoon swings past a bottle, faster each round, and you have three taps to hit it.
//! Like any bridge program it reads the request on standard input and prints the answer on
//! standard output, so it plays on the terminal itself.

use std::error::Error;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use serde_json::{Value, json};

/// Seconds for the spoon to swing there and back, in each round.
const SWINGS: [f64; 3] = [3.2, 2.4, 1.7];
/// Cells on each side of the bottle.
const REACH: i32 = 17;
const FRAME: Duration = Duration::from_millis(16);

fn main() -> Result<(), Box<dyn Error>> {
    let request: Value = serde_json::from_reader(io::stdin())?;
    let taps = play(
        request["attrs"]["title"]
            .as_str()
            .unwrap_or("Three strokes"),
    )?;

    let score = taps.iter().sum::<i32>() / SWINGS.len() as i32;
    let rank = rank(score);
    let known = [
        ("score", json!(score)),
        ("rank", json!(rank)),
        ("cleared", json!(rank != "fail")),
    ];
    let is_asked_for = |(name, _): &(&str, Value)| request["results"].get(name).is_some();
    let fields = Value::from_iter(known.into_iter().filter(is_asked_for));
    println!("{}", json!({ "fields": fields }));
    Ok(())
}

fn rank(score: i32) -> &'static str {
    match score {
        90.. => "gold",
        70.. => "silver",
        45.. => "bronze",
        _ => "fail",
    }
}

/// Plays every round and returns the points for each tap.
fn play(title: &str) -> io::Result<Vec<i32>> {
    let mut screen = Screen::open()?;
    // The title comes from the story, so it must not be able to steer the terminal.
    screen.line(1, title.replace(char::is_control, " ").bold())?;
    screen.line(2, "Tap Space as the spoon meets the bottle.")?;
    screen.line(11, "Space starts, Esc gives up.".dim())?;
    while !tapped(Duration::from_secs(60))? {}
    screen.line(11, "Esc gives up.".dim())?;

    let mut taps = Vec::new();
    for (row, swing) in (7..).zip(SWINGS) {
        let offset = round(&mut screen, swing)?;
        let points = (100 - 8 * offset.abs()).max(0);
        let verdict = match offset.abs() {
            0 => "Dead on!".green().bold(),
            1..=2 => "Ting!".green(),
            3..=6 => "Clink.".yellow(),
            _ => "Thin air.".red(),
        };
        taps.push(points);
        screen.line(
            row,
            format!("Stroke {}: {points:>3}  {verdict}", taps.len()),
        )?;
        pause(Duration::from_millis(700))?;
    }
    pause(Duration::from_millis(700))?;
    Ok(taps)
}

/// Swings until a tap, and returns how many cells from the bottle the spoon was drawn.
fn round(screen: &mut Screen, swing: f64) -> io::Result<i32> {
    let start = Instant::now();
    let mut drawn = None;
    loop {
        let angle = start.elapsed().as_secs_f64() / swing * std::f64::consts::TAU;
        let offset = (-angle.cos() * f64::from(REACH)).round() as i32;
        if drawn.replace(offset) != Some(offset) {
            let cell = |at: i32| match at.abs() {
                0 => "█".cyan(),
                1..=2 => "━".green(),
                3..=6 => "─".yellow(),
                _ => "·".dim(),
            };
            screen.line(4, format!("{}▼", " ".repeat((offset + REACH) as usize)))?;
            screen.line(
                5,
                (-REACH..=REACH)
                    .map(|at| cell(at).to_string())
                    .collect::<String>(),
            )?;
        }
        if tapped(FRAME)? {
            return Ok(offset);
        }
    }
}

/// Lets time pass, so that a second tap does not spill into the next round.
fn pause(duration: Duration) -> io::Result<()> {
    let end = Instant::now() + duration;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        tapped(left)?;
    }
    Ok(())
}

/// Whether Space or Enter comes within `wait`. Giving up is an error, so the player offers
/// another try.
fn tapped(wait: Duration) -> io::Result<bool> {
    if !event::poll(wait)? {
        return Ok(false);
    }
    let Some(KeyEvent {
        code, modifiers, ..
    }) = Event::as_key_press_event(&event::read()?)
    else {
        return Ok(false);
    };
    match (code, modifiers) {
        (KeyCode::Esc, _) | (KeyCode::Char('c'), KeyModifiers::CONTROL) => {
            Err(io::Error::other("you gave up"))
        }
        _ => Ok(matches!(code, KeyCode::Char(' ') | KeyCode::Enter)),
    }
}

/// The terminal, which is put back as it was when this is dropped.
struct Screen(io::BufWriter<File>);

impl Screen {
    fn open() -> io::Result<Self> {
        let device = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
        let mut screen = Self(io::BufWriter::new(
            OpenOptions::new().write(true).open(device)?,
        ));
        terminal::enable_raw_mode()?;
        execute!(
            screen.0,
            terminal::EnterAlternateScreen,
            Clear(ClearType::All),
            cursor::Hide
        )?;
        Ok(screen)
    }

    fn line(&mut self, row: u16, text: impl std::fmt::Display) -> io::Result<()> {
        queue!(
            self.0,
            cursor::MoveTo(2, row),
            Clear(ClearType::CurrentLine),
            Print(text)
        )?;
        self.0.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(self.0, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

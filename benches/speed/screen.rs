//! What a reader of the full screen waits for: frames, saves, reloads and skipping.

use std::cell::LazyCell;
use std::fs;
use std::path::Path;
use std::time::Instant;

use crate::bench::{Bench, attempt};
use crate::measure::{median, percentile};
use crate::project::{self, prose};
use crate::pty::{CTRL_C, ENTER};
use crate::table::{self, count, memory, time};
use crate::terminal::{Frame, Terminal};
use crate::{Result, novel, shapes};

/// How many parts of the novel are read, and how many of their lines fill the backlog first.
const PARTS: usize = 48;
const BACKLOG: usize = 200;
const TIMES: usize = 5;
const BACKSPACE: &str = "\x7f";

/// A measurement that gives several figures, and the name, unit and target of each one's row.
type Rows = &'static [(&'static str, fn(f64) -> String, &'static str)];
type Measure = fn(&Bench, usize) -> Result<Vec<f64>>;

const BY_SIZE: [(Measure, Rows); 3] = [
    (
        |bench, lines| frames(bench, &bench.novel(lines)?),
        &[
            ("key to frame, text layout, p99", time, "2 ms"),
            (
                "bytes for a line beyond twice its text, text layout, p99",
                count,
                "300",
            ),
        ],
    ),
    (
        staged_frames,
        &[
            ("key to frame, half-block stage, p99", time, "8 ms"),
            (
                "bytes for a line beyond twice its text, half-block stage, p99",
                count,
                "300",
            ),
        ],
    ),
    (
        reload,
        &[("`--watch` reload of one edited file", time, "200 ms")],
    ),
];

/// Each is measured at a size and at a tenth of it.
const ON_THEIR_OWN: [(Measure, usize, Rows); 3] = [
    (
        saves,
        10_000,
        &[
            ("save after 10,000 choices", time, "20 ms"),
            ("load after 10,000 choices", time, "20 ms"),
            ("rollback after 10,000 choices", time, "20 ms"),
        ],
    ),
    (
        skipping,
        100_000,
        &[("skipping 100,000 read lines", time, "")],
    ),
    (
        backgrounds,
        3840 * 2160,
        &[
            (
                "key to frame with a new 4K background, worst of 10",
                time,
                "",
            ),
            ("peak memory with 4K backgrounds", memory, ""),
        ],
    ),
];

pub fn measure(bench: &Bench, sizes: &[usize]) {
    let rows = BY_SIZE
        .iter()
        .flat_map(|(measure, rows)| measure_rows(bench, *measure, sizes, rows));
    table::print(
        "The full screen, by the size of the story",
        &table::by_size(sizes),
        &rows.collect::<Vec<_>>(),
    );

    let others = ON_THEIR_OWN
        .iter()
        .flat_map(|(measure, size, rows)| measure_rows(bench, *measure, &[size / 10, *size], rows));
    let mut rows: Vec<_> = others.collect();
    let name = "demo: launch to title drawn";
    if bench.wants(name) {
        rows.push(table::row(
            name,
            [None, attempt(name, || demo_title(bench))].into_iter(),
            time,
            "20 ms",
        ));
    }
    table::print(
        "The full screen, in long sittings",
        &["", "a tenth", "in full", "target"].map(String::from),
        &rows,
    );
}

fn measure_rows(bench: &Bench, measure: Measure, sizes: &[usize], rows: Rows) -> Vec<Vec<String>> {
    let what = rows.first().map_or("", |(name, ..)| name);
    let columns = LazyCell::new(|| {
        let column =
            |&size: &usize| attempt(&format!("{what}, at {size}"), || measure(bench, size));
        sizes.iter().map(column).collect::<Vec<_>>()
    });
    let wanted = rows
        .iter()
        .enumerate()
        .filter(|(_, (name, ..))| bench.wants(name));
    let figures = |number: usize| {
        columns
            .iter()
            .map(move |column| column.as_ref()?.get(number).copied())
    };
    wanted
        .map(|(number, (name, unit, target))| table::row(name, figures(number), *unit, target))
        .collect()
}

fn demo_title(bench: &Bench) -> Result<f64> {
    median(TIMES * 2 + 1, || {
        let (home, launched) = (bench.fresh_folder()?, Instant::now());
        let mut terminal = Terminal::launch(bench, &home, &["--demo"]);
        terminal.0.wait_for("New game");
        Ok(launched.elapsed().as_secs_f64())
    })
}

fn frames(bench: &Bench, story: &Path) -> Result<Vec<f64>> {
    let frames = Terminal::new_game(bench, story, &[])?.read_novel(PARTS);
    let p99 = |figure: fn(&Frame) -> f64| {
        percentile(frames.iter().skip(BACKLOG).map(figure).collect(), 99)
    };
    Ok(vec![
        p99(|frame| frame.seconds)?,
        p99(|frame| frame.bytes.saturating_sub(2 * frame.text) as f64)?,
    ])
}

fn staged_frames(bench: &Bench, lines: usize) -> Result<Vec<f64>> {
    let story = bench.fresh_folder()?;
    novel::write_staged(&story, lines)?;
    frames(bench, &story)
}

/// From saving a file to seeing the edited line.
fn reload(bench: &Bench, lines: usize) -> Result<Vec<f64>> {
    let story = bench.novel(lines)?;
    let home = bench.fresh_folder()?;
    Terminal::configure(bench, &home, &story, "set speed instant\n")?;
    let mut terminal = Terminal::launch(bench, &home, &["--watch", &story.to_string_lossy()]);
    terminal.0.wait_until("the title or the story", |pty| {
        pty.text().contains("New game") || pty.text().contains(&prose(0))
    });
    if !terminal.0.text().contains(&prose(0)) {
        terminal.show_line(ENTER, 0);
    }
    let file = story.join("chapter0.lute");
    let (original, mut edits) = (fs::read_to_string(&file)?, 0);
    let seconds = median(if lines > 500_000 { 1 } else { TIMES }, || {
        edits += 1;
        let edited = format!("Edit {edits}.");
        fs::write(&file, original.replacen(&prose(0), &edited, 1))?;
        Ok(terminal.time("", |screen| screen.contains(&edited)))
    });
    fs::write(&file, original)?;
    Ok(vec![seconds?])
}

fn saves(bench: &Bench, choices: usize) -> Result<Vec<f64>> {
    let story = bench.fresh_folder()?;
    shapes::choices(&story, choices + TIMES + 1)?;
    let mut terminal = Terminal::new_game(bench, &story, &[])?;
    let is_at_a_menu = |screen: &str| screen.contains("Right");
    let choose = |terminal: &mut Terminal| {
        terminal.time("1", |screen| !is_at_a_menu(screen));
        terminal.time(" ", is_at_a_menu);
    };
    terminal.0.wait_for("Right");
    (0..choices).for_each(|_| choose(&mut terminal));
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..TIMES {
        samples[0].push(terminal.time("c", |screen| screen.contains("Saved")));
        samples[1].push(terminal.time("r", |screen| screen.contains("Loaded")));
        choose(&mut terminal);
        terminal.time("1", |screen| !is_at_a_menu(screen));
        samples[2].push(terminal.time(BACKSPACE, is_at_a_menu));
        terminal.0.wait_until("the notices to go", |pty| {
            !pty.text().contains("Saved") && !pty.text().contains("Loaded")
        });
    }
    samples
        .into_iter()
        .map(|samples| percentile(samples, 50))
        .collect()
}

/// The story is skipped once to mark its lines as read, and timed in a second sitting.
fn skipping(bench: &Bench, lines: usize) -> Result<Vec<f64>> {
    let (story, home) = (bench.fresh_folder()?, bench.fresh_folder()?);
    shapes::monologue(&story, lines)?;
    let sitting = |skip| -> Result<f64> {
        Terminal::configure(
            bench,
            &home,
            &story,
            &format!("set speed instant\nset skip {skip}\n"),
        )?;
        let mut terminal = Terminal::launch(bench, &home, &[&story.to_string_lossy()]);
        terminal.0.wait_for("New game");
        let screen = terminal.0.text();
        let item = screen
            .lines()
            .find(|row| row.contains("New game"))
            .and_then(|row| row.matches(char::is_numeric).next());
        terminal.show_line(item.ok_or("New game has no number")?, 0);
        let seconds = terminal.time("s", |screen| screen.contains("The End"));
        terminal.0.send(CTRL_C);
        terminal.0.wait_for_exit();
        Ok(seconds)
    };
    sitting("all")?;
    Ok(vec![sitting("read")?])
}

/// From the key to the frame that has the new picture.
fn backgrounds(bench: &Bench, pixels: usize) -> Result<Vec<f64>> {
    const PLACES: usize = 11;
    let story = bench.fresh_folder()?;
    shapes::slide_show(&story, PLACES, pixels)?;
    let mut terminal = Terminal::new_game(bench, &story, &[])?;
    let mut worst = 0f64;
    for place in 0..PLACES {
        let sent = Instant::now();
        terminal.0.send(if place == 0 { "" } else { " " });
        terminal.0.wait_until("the picture", |pty| {
            let cell = pty.screen().cell(10, 60).map(|cell| cell.bgcolor());
            matches!(cell, Some(vt100::Color::Rgb(red, ..)) if red.abs_diff(project::red_of(place)) < 4)
        });
        worst = worst.max(if place == 0 {
            0.0
        } else {
            sent.elapsed().as_secs_f64()
        });
        terminal.0.wait_for(&prose(place));
    }
    Ok(vec![worst, terminal.peak_bytes()?])
}

//! Each unusual shape of story, loaded and played to its end through each interface, at two sizes.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use lute_tui::author::script::{Claim, write_script};
use lute_tui::runtime::Seed;
use serde_json::json;

use crate::Result;
use crate::bench::{Bench, attempt};
use crate::library::{self, Played};
use crate::measure::{self, Run};
use crate::pty::ENTER;
use crate::shapes::{SHAPES, Shape};
use crate::table::{self, MISSING, memory, ratio, time};
use crate::terminal::Terminal;

const TIMES: usize = 3;

/// A story, and one way through it.
struct Sample {
    folder: PathBuf,
    played: Played,
}

type Interface = fn(&Bench, &Sample) -> Result<Run>;

const INTERFACES: [(&str, Interface); 7] = [
    ("full screen", full_screen),
    ("plain", |bench, sample| {
        bench.read_to_the_end(&sample.folder, sample.played.questions, &[])
    }),
    ("plain, compiled", |bench, sample| {
        bench.read_to_the_end(
            &bench.compiled(&sample.folder)?,
            sample.played.questions,
            &[],
        )
    }),
    ("`events`", events),
    ("`test`", test),
    ("`smoke`", |bench, sample| {
        bench.run("smoke", &sample.folder, &["--jobs", "1"])
    }),
    ("library", |_, sample| {
        measure::run(
            Command::new(env::current_exe()?)
                .args(["--bench", "--library"])
                .arg(&sample.folder),
        )
    }),
];

pub fn measure(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for shape in &SHAPES {
        let named = INTERFACES
            .iter()
            .map(|(interface, play)| (format!("{}: {interface}", shape.name), play));
        let wanted: Vec<_> = named.filter(|(name, _)| bench.wants(name)).collect();
        if wanted.is_empty() {
            continue;
        }
        let [small, large] = shape.sizes().map(|size| Sample::new(bench, shape, size));
        let (small, large) = (small?, large?);
        for (name, play) in wanted {
            let cells = attempt(&name, || {
                let pair = || Ok([play(bench, &small)?, play(bench, &large)?]);
                let [small, large] =
                    measure::middle(TIMES, pair, |[small, large]| large.seconds / small.seconds)?;
                Ok(cells(&small, &large))
            });
            rows.push(
                [name]
                    .into_iter()
                    .chain(cells.unwrap_or_else(|| [MISSING; 4].map(String::from)))
                    .collect(),
            );
        }
    }
    let heading = [
        "",
        "time",
        "over a tenth of the size",
        "peak memory",
        "over a tenth of the size",
    ];
    table::print("Wide stories", &heading.map(String::from), &rows);
    Ok(())
}

fn cells(small: &Run, large: &Run) -> [String; 4] {
    let growth = small
        .peak_bytes
        .zip(large.peak_bytes)
        .map(|(small, large)| large / small);
    let or_missing = |cell: Option<String>| cell.unwrap_or_else(|| MISSING.to_owned());
    [
        time(large.seconds),
        ratio(large.seconds / small.seconds),
        or_missing(large.peak_bytes.map(memory)),
        or_missing(growth.map(ratio)),
    ]
}

impl Sample {
    fn new(bench: &Bench, shape: &Shape, size: usize) -> Result<Self> {
        let folder = bench.fresh_folder()?;
        (shape.write)(&folder, size)?;
        Ok(Self {
            played: library::play(&folder)?,
            folder,
        })
    }
}

/// Each key waits for its frame. Space goes on from a line, and 1 answers a menu.
fn full_screen(bench: &Bench, sample: &Sample) -> Result<Run> {
    let (mut terminal, launched) = Terminal::title(bench, &sample.folder, &[])?;
    let is_waiting = |screen: &str| !screen.contains("New game") || screen.contains("The End");
    terminal.time(ENTER, is_waiting);
    loop {
        let screen = terminal.0.text();
        if screen.contains("The End") {
            let (seconds, peak_bytes) =
                (launched.elapsed().as_secs_f64(), terminal.peak_bytes().ok());
            return Ok(Run {
                seconds,
                peak_bytes,
                output: screen,
            });
        }
        terminal.time(
            if screen.contains("Choose") { "1" } else { " " },
            is_waiting,
        );
    }
}

fn events(bench: &Bench, sample: &Sample) -> Result<Run> {
    let inputs = sample
        .played
        .inputs
        .iter()
        .map(|input| json!({ "input": input }));
    let lines = itertools::join([json!({ "seed": {} })].into_iter().chain(inputs), "\n");
    let run = measure::run(bench.command(&lines)?.arg("events").arg(&sample.folder))?;
    Ok((!run.output.contains("\"rejected\""))
        .then_some(run)
        .ok_or("an input was rejected")?)
}

fn test(bench: &Bench, sample: &Sample) -> Result<Run> {
    let script = write_script(
        &sample.played.runtime,
        &Seed::default(),
        &sample.played.inputs,
        Claim::Finishes,
    );
    fs::write(sample.folder.join("through.play.yaml"), script)?;
    bench.run("test", &sample.folder, &[])
}

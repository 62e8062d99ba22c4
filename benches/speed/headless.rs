//! The novel beside its ink twin: lines per second, time to the first line, and memory.
//!
//! A machine's speed drifts, so all figures are taken once in each round, and a ratio is
//! always of two figures from the same round.

use std::cell::LazyCell;
use std::path::Path;

use serde::Deserialize;

use crate::bench::{Bench, attempt};
use crate::measure::Run;
use crate::peers::{Peers, Played};
use crate::project::prose;
use crate::table::{self, count, memory, ratio, time};
use crate::terminal::Terminal;
use crate::{Result, measure, novel};

/// A figure that is measured when a row first asks for it.
type Lazy<'a, T> = LazyCell<Option<T>, Box<dyn FnOnce() -> Option<T> + 'a>>;

/// One round of everything that can be measured at one size.
struct Figures<'a> {
    one_job: Lazy<'a, f64>,
    two_jobs: Lazy<'a, f64>,
    from_source: Lazy<'a, f64>,
    from_bundle: Lazy<'a, f64>,
    peak_bytes: Lazy<'a, f64>,
    read_through: Lazy<'a, Run>,
    read_and_saved: Lazy<'a, Run>,
    rinklecate: Lazy<'a, f64>,
    bladeink: Lazy<'a, Played>,
    inkjs: Lazy<'a, Played>,
}

/// A row's name, figure, unit and target.
type Row = (
    &'static str,
    fn(&Figures) -> Option<f64>,
    fn(f64) -> String,
    &'static str,
);

const ROWS: [Row; 20] = [
    (
        "lines per second: `smoke --jobs 1`",
        |of| *of.one_job,
        count,
        "",
    ),
    (
        "lines per second: `smoke --jobs 2`",
        |of| *of.two_jobs,
        count,
        "",
    ),
    (
        "lines per second: bladeink",
        |of| Some(of.bladeink.as_ref()?.lines_per_second()),
        count,
        "",
    ),
    (
        "lines per second: inkjs",
        |of| Some(of.inkjs.as_ref()?.lines_per_second()),
        count,
        "",
    ),
    (
        "**lines per second: one job over bladeink**",
        |of| Some((*of.one_job)? / of.bladeink.as_ref()?.lines_per_second()),
        ratio,
        "10×",
    ),
    (
        "**lines per second: two jobs over one**",
        |of| Some((*of.two_jobs)? / (*of.one_job)?),
        ratio,
        "1.8×",
    ),
    ("first line: from source", |of| *of.from_source, time, ""),
    (
        "first line: from a compiled bundle",
        |of| *of.from_bundle,
        time,
        "",
    ),
    (
        "first line: rinklecate's compiling",
        |of| *of.rinklecate,
        time,
        "",
    ),
    (
        "first line: bladeink's load",
        |of| Some(of.bladeink.as_ref()?.load),
        time,
        "",
    ),
    (
        "first line: inkjs's load",
        |of| Some(of.inkjs.as_ref()?.load),
        time,
        "",
    ),
    (
        "**first line: rinklecate and bladeink over source**",
        source_lead,
        ratio,
        "8×",
    ),
    (
        "**first line: bladeink over bundle**",
        |of| Some(of.bladeink.as_ref()?.load / (*of.from_bundle)?),
        ratio,
        "4×",
    ),
    (
        "peak memory: playing on the full screen",
        |of| *of.peak_bytes,
        memory,
        "",
    ),
    (
        "peak memory: reading it all in plain mode",
        |of| of.read_through.as_ref()?.peak_bytes,
        memory,
        "",
    ),
    (
        "peak memory: the same, keeping saves",
        |of| of.read_and_saved.as_ref()?.peak_bytes,
        memory,
        "",
    ),
    (
        "peak memory: bladeink",
        |of| of.bladeink.as_ref()?.peak_bytes,
        memory,
        "",
    ),
    (
        "peak memory: inkjs",
        |of| of.inkjs.as_ref()?.peak_bytes,
        memory,
        "",
    ),
    (
        "**peak memory: bladeink over the full screen**",
        |of| Some(of.bladeink.as_ref()?.peak_bytes? / (*of.peak_bytes)?),
        ratio,
        "3×",
    ),
    (
        "reading it all in plain mode",
        |of| Some(of.read_through.as_ref()?.seconds),
        time,
        "",
    ),
];

fn source_lead(of: &Figures) -> Option<f64> {
    Some(((*of.rinklecate)? + of.bladeink.as_ref()?.load) / (*of.from_source)?)
}

pub fn measure(bench: &Bench, peers: Option<&Peers>, sizes: &[usize]) {
    let wanted: Vec<_> = ROWS.iter().filter(|(name, ..)| bench.wants(name)).collect();
    let columns: Vec<_> = sizes
        .iter()
        .map(|&lines| medians(bench, peers, lines, &wanted))
        .collect();
    let rows: Vec<_> = (wanted.iter().enumerate())
        .map(|(row, (name, _, unit, target))| {
            table::row(
                name,
                columns.iter().map(|column| column[row]),
                *unit,
                target,
            )
        })
        .collect();
    table::print("Beside ink's runtimes", &table::by_size(sizes), &rows);
}

/// The figure of each row at one size.
fn medians(bench: &Bench, peers: Option<&Peers>, lines: usize, rows: &[&Row]) -> Vec<Option<f64>> {
    // A round of the largest story takes more than a minute.
    let rounds = if lines > 500_000 { 3 } else { 9 };
    let mut samples = vec![Vec::new(); rows.len()];
    for _ in 0..rounds {
        let round = Figures::new(bench, peers, lines);
        for (samples, (_, figure, ..)) in samples.iter_mut().zip(rows) {
            samples.extend(figure(&round));
        }
    }
    let median = |samples| measure::percentile(samples, 50).ok();
    samples.into_iter().map(median).collect()
}

impl<'a> Figures<'a> {
    fn new(bench: &'a Bench, peers: Option<&'a Peers>, lines: usize) -> Self {
        let ours = |what, measure: fn(&Bench, &Path) -> Result<f64>| {
            lazy(what, lines, move || measure(bench, &bench.novel(lines)?))
        };
        Self {
            one_job: ours("smoke on one job", |bench, story| {
                lines_per_second(bench, story, "1")
            }),
            two_jobs: ours("smoke on two jobs", |bench, story| {
                lines_per_second(bench, story, "2")
            }),
            from_source: ours("the first line from source", first_line),
            from_bundle: ours("the first line from a bundle", |bench, story| {
                first_line(bench, &bench.compiled(story)?)
            }),
            peak_bytes: ours("memory", peak_bytes),
            read_through: lazy("plain mode", lines, move || {
                bench.read_to_the_end(&bench.novel(lines)?, novel::questions(lines), &[])
            }),
            read_and_saved: lazy("plain mode with saves", lines, move || {
                let saves = bench.fresh_folder()?;
                let options = ["--data-dir", &saves.to_string_lossy()];
                bench.read_to_the_end(&bench.novel(lines)?, novel::questions(lines), &options)
            }),
            rinklecate: peer(peers, "rinklecate", lines, Peers::rinklecate),
            bladeink: peer(peers, "bladeink", lines, Peers::bladeink),
            inkjs: peer(peers, "inkjs", lines, Peers::inkjs),
        }
    }
}

fn lazy<'a, T>(
    what: &'a str,
    lines: usize,
    measure: impl FnOnce() -> Result<T> + 'a,
) -> Lazy<'a, T> {
    LazyCell::new(Box::new(move || {
        attempt(&format!("{what}, {lines} lines"), measure)
    }))
}

fn peer<'a, T: 'a>(
    peers: Option<&'a Peers>,
    what: &'a str,
    lines: usize,
    measure: fn(&Peers, usize) -> Result<T>,
) -> Lazy<'a, T> {
    match peers {
        Some(peers) => lazy(what, lines, move || measure(peers, lines)),
        None => LazyCell::new(Box::new(|| None)),
    }
}

fn lines_per_second(bench: &Bench, story: &Path, jobs: &str) -> Result<f64> {
    #[derive(Deserialize)]
    struct Report {
        lines: f64,
        seconds: f64,
    }
    let report: Report = serde_json::from_str(
        &bench
            .run("smoke", story, &["--json", "--jobs", jobs])?
            .output,
    )?;
    Ok(report.lines / report.seconds)
}

fn first_line(bench: &Bench, story: &Path) -> Result<f64> {
    measure::until_printed(
        bench
            .command("1\n")?
            .args(["--plain", "--no-audio"])
            .arg(story),
        &prose(0),
    )
}

fn peak_bytes(bench: &Bench, story: &Path) -> Result<f64> {
    let mut terminal = Terminal::new_game(bench, story, &[])?;
    terminal.read_novel(30);
    terminal.peak_bytes()
}

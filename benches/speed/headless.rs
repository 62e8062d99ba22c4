//! The novel beside its ink twin: lines per second, time to the first line, and memory.

use std::cell::LazyCell;
use std::path::Path;

use serde::Deserialize;

use crate::bench::{Bench, attempt};
use crate::peers::{Peers, Played};
use crate::project::prose;
use crate::table::{self, count, memory, ratio, time};
use crate::terminal::Terminal;
use crate::{Result, measure};

/// A figure that is measured when a row first asks for it.
type Lazy<'a, T> = LazyCell<Option<T>, Box<dyn FnOnce() -> Option<T> + 'a>>;

/// Everything that can be measured at one size.
struct Figures<'a> {
    one_job: Lazy<'a, f64>,
    two_jobs: Lazy<'a, f64>,
    from_source: Lazy<'a, f64>,
    from_bundle: Lazy<'a, f64>,
    peak_bytes: Lazy<'a, f64>,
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

const ROWS: [Row; 17] = [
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
        "**peak memory: bladeink over ours**",
        |of| Some(of.bladeink.as_ref()?.peak_bytes? / (*of.peak_bytes)?),
        ratio,
        "3×",
    ),
];

fn source_lead(of: &Figures) -> Option<f64> {
    Some(((*of.rinklecate)? + of.bladeink.as_ref()?.load) / (*of.from_source)?)
}

pub fn measure(bench: &Bench, peers: Option<&Peers>, sizes: &[usize]) {
    let figures: Vec<_> = sizes
        .iter()
        .map(|&lines| Figures::new(bench, peers, lines))
        .collect();
    let wanted = ROWS.iter().filter(|(name, ..)| bench.wants(name));
    let rows: Vec<_> = wanted
        .map(|(name, figure, unit, target)| {
            table::row(name, figures.iter().map(figure), *unit, target)
        })
        .collect();
    table::print("Beside ink's runtimes", &table::by_size(sizes), &rows);
}

impl<'a> Figures<'a> {
    fn new(bench: &'a Bench, peers: Option<&'a Peers>, lines: usize) -> Self {
        // The largest stories take seconds a time, and vary least.
        let times = if lines > 500_000 { 1 } else { 5 };
        let ours = |what, measure: fn(&Bench, &Path) -> Result<f64>| {
            lazy(what, lines, move || {
                measure::median(times, || measure(bench, &bench.novel(lines)?))
            })
        };
        let peer = |what, play: fn(&Peers, usize) -> Result<Played>| match peers {
            Some(peers) => lazy(what, lines, move || play(peers, lines)),
            None => absent(),
        };
        Self {
            one_job: ours("smoke on one job", |bench, story| {
                lines_per_second(bench, story, "1")
            }),
            two_jobs: ours("smoke on two jobs", |bench, story| {
                lines_per_second(bench, story, "2")
            }),
            from_source: ours("the first line from source", first_line),
            from_bundle: ours("the first line from a bundle", first_line_compiled),
            peak_bytes: lazy("memory", lines, move || {
                peak_bytes(bench, &bench.novel(lines)?)
            }),
            rinklecate: peers.map_or_else(absent, |peers| {
                lazy("rinklecate", lines, move || {
                    measure::median(times, || peers.rinklecate(lines))
                })
            }),
            bladeink: peer("bladeink", Peers::bladeink),
            inkjs: peer("inkjs", Peers::inkjs),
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

fn absent<'a, T>() -> Lazy<'a, T> {
    LazyCell::new(Box::new(|| None))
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

fn first_line_compiled(bench: &Bench, story: &Path) -> Result<f64> {
    let bundle = story.with_extension("bundle");
    if !bundle.exists() {
        bench.run("bundle", story, &["-o", &bundle.to_string_lossy()])?;
    }
    first_line(bench, &bundle)
}

fn peak_bytes(bench: &Bench, story: &Path) -> Result<f64> {
    let mut terminal = Terminal::new_game(bench, story, &[])?;
    terminal.read_novel(30);
    terminal.peak_bytes()
}

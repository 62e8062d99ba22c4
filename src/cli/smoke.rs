//! `lute-tui smoke`: explores a story and reports what it found.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::num::{NonZeroU16, NonZeroU64};
use std::path::{Path, PathBuf};

use indicatif::{HumanCount, ProgressBar};

use super::story::StoryArgs;
use super::{Failure, Outcome, json};
use crate::author::smoke::{self, Options, Progress, Report, Subject};
use crate::intake::read_text;

/// No round has more runs than this to share out.
const MAX_JOBS: u16 = 256;

/// Explore a story unattended; report coverage, endings and failures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui smoke my-story
  lute-tui smoke my-story --out found    Then replay with: lute-tui test my-story found
  lute-tui smoke my-story --json --min-coverage 95

Exit status: 0 fine, 1 a failure or too little coverage, 2 the story could not be read.")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
    /// Stop after this many runs, even if coverage is still growing
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Explore differently; the same seed gives the same report
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "J")]
    jobs: Option<NonZeroU16>,
    /// Print the whole report as one JSON object
    #[arg(long)]
    json: bool,
    /// Write a play script for each failure into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail unless this share of the lines is reached, from 0 to 100
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_coverage: Option<f64>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("expected a number from 0 to 100")
}

pub fn run(args: Args) -> Outcome {
    let story = super::until_exit(args.story.load()?);
    let subject = Subject {
        runtime: &story.runtime,
        bindings: &story.bindings,
        map: story.map.as_ref(),
        bindings_file: story.location.bindings.as_deref(),
        assets: &story.assets,
    };
    let options = Options {
        seed: args.seed,
        max_runs: args.runs.map(NonZeroU64::get),
    };
    let jobs = args.jobs.map_or(0, |jobs| jobs.get().min(MAX_JOBS).into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
    // It draws on standard error, and only if that is a terminal.
    let spinner = ProgressBar::new_spinner();
    let mut report =
        pool.install(|| smoke::explore(subject, options, |progress| show(&spinner, progress)));
    spinner.finish_and_clear();

    if let Some(folder) = &args.out {
        write_scripts(&mut report, folder)
            .map_err(|error| Failure::input(format_args!("{}: {error}", folder.display())))?;
    }
    // The verdict stands even if nothing reads the report to its end.
    match print(&report, args.json).map_err(Failure::from) {
        Ok(()) | Err(Failure::OutputClosed) => verdict(&report, args.min_coverage),
        Err(failure) => Err(failure),
    }
}

fn show(
    spinner: &ProgressBar,
    Progress {
        runs,
        lines,
        failures,
    }: Progress,
) {
    spinner.set_message(format!(
        "Exploring: {} runs, {} lines, {failures} failures",
        HumanCount(runs),
        HumanCount(lines)
    ));
    spinner.tick();
}

/// A script that is already there, and says something else, keeps its name.
fn write_scripts(report: &mut Report, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for failure in &mut report.failures {
        let script = &failure.script;
        let mut files = (1..).map(|number| {
            folder.join(format!(
                "{}-{number}.play.yaml",
                failure.kind.in_words().replace(' ', "-")
            ))
        });
        let is_ours =
            |file: &PathBuf| read_text(file, script.len() as u64).is_ok_and(|text| text == *script);
        let Some(file) = files.find(|file| file.symlink_metadata().is_err() || is_ours(file))
        else {
            continue;
        };
        fs::write(&file, script)?;
        failure.script_file = Some(file.display().to_string());
    }
    Ok(())
}

fn print(report: &Report, as_json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if as_json {
        json::write_line(&mut out, report)?;
    } else {
        write!(out, "{report}")?;
    }
    out.flush()
}

fn verdict(report: &Report, min_coverage: Option<f64>) -> Outcome {
    let reached = report.coverage.lines.percent();
    let wanted = min_coverage.filter(|wanted| reached < *wanted);
    if let Some(wanted) = wanted {
        writeln!(
            io::stderr(),
            "Only {reached}% of the lines were reached, and --min-coverage is {wanted}%."
        )
        .ok();
    }
    if wanted.is_some() || !report.failures.is_empty() {
        Err(Failure::Story)
    } else {
        Ok(())
    }
}

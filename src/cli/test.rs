//! `lute-tui test`: runs a story's play scripts and scenario tests.

use std::fs;
use std::io::{self, BufWriter};
use std::path::PathBuf;

use super::story::StoryArgs;
use super::{Failure, Outcome};
use crate::author::suite::{Kind, Totals, find_cases, junit_xml, run_cases, write_report};

/// Run a story's play scripts and scenario tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui test my-story
  lute-tui test my-story/plays/ending.play.yaml
  lute-tui test dist plays
  lute-tui test my-story --junit results.xml

Exit status: 0 all passed, 1 some failed, 2 something could not be run, or there was nothing to run.")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
    /// The *.play.yaml and *.test.yaml files to run, or folders of them [default: all in the story]
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Outcome {
    // Tests need the whole project, whichever part of it was named.
    let part = args.story.widen_to_project();
    if let Some(tests) =
        part.filter(|part| Kind::of(part).is_some() || (part.is_dir() && args.scripts.is_empty()))
    {
        args.scripts.insert(0, tests);
    }
    let location = args.story.locate()?;
    let places = if args.scripts.is_empty() {
        std::slice::from_ref(&location.root)
    } else {
        &args.scripts
    };
    let cases = find_cases(places)?;
    let story = super::until_exit(location.load()?);
    let results = run_cases(cases, &story.subject());
    if let Some(file) = &args.junit {
        let written = fs::write(file, junit_xml(&location.name(), &results));
        written.map_err(|error| Failure::input(format_args!("{}: {error}", file.display())))?;
    }
    // The verdict stands even if nothing reads the report to its end.
    match write_report(&mut BufWriter::new(io::stdout().lock()), &results).map_err(Failure::from) {
        Ok(()) | Err(Failure::OutputClosed) => verdict(Totals::of(&results)),
        Err(failure) => Err(failure),
    }
}

fn verdict(totals: Totals) -> Outcome {
    match totals {
        Totals { invalid: 1.., .. } => Err(Failure::input("not every file could be run")),
        Totals { failed: 1.., .. } => Err(Failure::Story),
        Totals { passed: 0, .. } => Err(Failure::input(
            "nothing was run, since no script has an `expect`",
        )),
        _ => Ok(()),
    }
}

//! `lute-tui doctor`: checks the terminal, sound, the user's folders and a story.
//! It changes nothing, and runs none of the user's programs.

mod files;
mod machine;
mod report;
mod story;

use std::io;
use std::path::PathBuf;

use super::config::Config;
use super::programs::{self, Programs};
use super::story::StoryArgs;
use super::{Failure, Outcome};
use report::{Finding, Report};

/// Check the terminal, sound, a story's files and where saves live
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui doctor                                     Check this machine
  lute-tui doctor my-story                            And a story's pictures, sounds and bridges
  lute-tui doctor my-story --bridge minigame=./game   And that a program would be found

Exit status: 0 if there are at most warnings, 1 if there is a problem.")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
    /// Check this folder for saves and settings
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Check this file in place of your own config.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    programs: programs::Args,
}

pub fn run(args: Args) -> Outcome {
    let location = match args.story.locate() {
        Err(_) if !args.story.is_given() => None,
        location => Some(location?),
    };
    let story = location.map(|location| location.load());
    let config = Config::load(args.config.as_deref());

    let mut report = Report::new(io::stdout().lock());
    report.section("Terminal", machine::terminal())?;
    report.section("Sound", [machine::sound()])?;
    report.section("Configuration", machine::configuration(&config))?;
    let loaded = story.as_ref().and_then(|story| story.as_ref().ok());
    report.section("Saves", machine::saves(args.data_dir.as_deref(), loaded))?;
    match &story {
        None => report.section(
            "Story",
            [Finding::fine("none here; name one to check it too")],
        )?,
        Some(Err(failure)) => report.section("Story", [story::unloadable(failure)])?,
        Some(Ok(story)) => {
            let programs = Programs::new(
                &args.programs,
                &config.unwrap_or_default(),
                &story.location.whole_folder(),
            );
            report.section("Story", story::contents(story))?;
            report.section("Pictures and sounds", files::check(story))?;
            report.section(
                "Bridges and plugins",
                story::calls(story, &programs, &args.programs),
            )?;
        }
    }
    if report.finish()? {
        Ok(())
    } else {
        Err(Failure::Story)
    }
}

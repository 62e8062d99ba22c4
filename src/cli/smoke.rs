//! `lute-tui smoke`: explores a story and reports what it found.

use super::story::StoryArgs;
use super::{Failure, Outcome};

/// Explore a story unattended; report coverage, endings and failures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui smoke my-story")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
}

pub fn run(args: Args) -> Outcome {
    args.story.locate()?;
    Err(Failure::input("`smoke` is not built yet"))
}

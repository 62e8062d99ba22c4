//! `lute-tui test`: runs a story's play scripts and scenario tests.

use super::story::StoryArgs;
use super::{Failure, Outcome};

/// Run a story's play scripts and scenario tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui test my-story")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
}

pub fn run(args: Args) -> Outcome {
    args.story.locate()?;
    Err(Failure::input("`test` is not built yet"))
}

//! `lute-tui bundle`: writes the compiled bundle.

use super::story::StoryArgs;
use super::{Failure, Outcome};

/// Write the compiled bundle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui bundle my-story -o dist")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
}

pub fn run(args: Args) -> Outcome {
    args.story.locate()?;
    Err(Failure::input("`bundle` is not built yet"))
}

//! `lute-tui doctor`: checks the terminal, sound and a story's files.

use super::story::StoryArgs;
use super::{Failure, Outcome};

/// Check the terminal, sound, a story's files and where saves live
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui doctor my-story")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
}

pub fn run(args: Args) -> Outcome {
    args.story.locate()?;
    Err(Failure::input("`doctor` is not built yet"))
}

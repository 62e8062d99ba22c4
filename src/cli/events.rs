//! `lute-tui events`: the event contract as JSON Lines.

use super::story::StoryArgs;
use super::{Failure, Outcome};

/// Speak Lute's event contract as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui events my-story < inputs.jsonl")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
}

pub fn run(args: Args) -> Outcome {
    args.story.locate()?;
    Err(Failure::input("`events` is not built yet"))
}

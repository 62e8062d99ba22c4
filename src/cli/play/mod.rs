//! `lute-tui [STORY]`: plays a story.

use super::story::StoryArgs;
use super::{Failure, Outcome, authoring, programs};

#[derive(clap::Args)]
#[group(id = "play")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
    #[command(flatten)]
    programs: programs::Args,
    #[command(flatten)]
    authoring: authoring::Args,
}

pub fn run(args: Args) -> Outcome {
    args.story.locate()?;
    Err(Failure::input("playing is not built yet"))
}

//! `lute-tui bundle`: writes the compiled bundle.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Outcome;
use super::story::StoryArgs;
use crate::intake::printable_line;

/// Write the compiled bundle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui bundle my-story -o dist")]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
    /// The folder to write project.index.json and the artifacts into
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    // Linking first means that what is written can be played.
    let (runtime, _) = super::until_exit(args.story.locate()?.link()?);
    let bundle = runtime.bundle();
    bundle.write(&args.out)?;
    let count = bundle.artifacts.len();
    let plural = if count == 1 { "" } else { "s" };
    let folder = args.out.to_string_lossy();
    Ok(writeln!(
        io::stdout(),
        "Wrote {count} document{plural} to {}",
        printable_line(&folder)
    )?)
}

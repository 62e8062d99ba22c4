//! The options of play that are for authors.

#[derive(clap::Args)]
#[group(id = "authoring")]
#[command(next_help_heading = "For authors")]
pub struct Args {
    /// Reload the story when its files change
    #[arg(long)]
    pub watch: bool,
}

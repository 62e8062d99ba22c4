//! The options of play that hand a story's calls to outside programs.

#[derive(clap::Args)]
#[group(id = "programs")]
#[command(next_help_heading = "Outside programs")]
pub struct Args {
    /// Answer the bridge calls of TAG by running COMMAND
    #[arg(long, value_name = "TAG=COMMAND")]
    pub bridge: Vec<String>,
}

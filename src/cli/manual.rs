//! `lute-tui completions` and `lute-tui man`, both made from the argument definitions.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::CommandFactory;

use super::{Cli, Failure, Outcome};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui completions bash > ~/.local/share/bash-completion/completions/lute-tui
  lute-tui completions fish > ~/.config/fish/completions/lute-tui.fish")]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lute-tui man | man -l -
  lute-tui man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write a page for each command into this folder instead
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(args: &CompletionsArgs) -> Outcome {
    // The generator panics when it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut Cli::command(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}

pub fn man(args: &ManArgs) -> Outcome {
    let Some(folder) = &args.out else {
        return Ok(clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?);
    };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map_err(|error| Failure::input(format_args!("{}: {error}", folder.display())))
}

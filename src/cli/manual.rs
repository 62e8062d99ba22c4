//! `lute-tui completions` and `lute-tui man`, both made from the argument definitions.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::CommandFactory;
use clap_mangen::Man;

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
    let mut main = Cli::command().disable_help_subcommand(true);
    main.build();
    let Some(folder) = &args.out else {
        return Ok(io::stdout().write_all(roff(&Man::new(main))?.as_bytes())?);
    };
    let write_all = || {
        fs::create_dir_all(folder)?;
        let commands = std::iter::once(&main).chain(main.get_subcommands());
        commands
            .map(|command| Man::new(command.clone()))
            .try_for_each(|page| fs::write(folder.join(page.get_filename()), roff(&page)?))
    };
    write_all().map_err(|error| Failure::input(format_args!("{}: {error}", folder.display())))
}

/// The page, with its examples under their own heading and their lines left unfilled.
fn roff(page: &Man) -> io::Result<String> {
    let mut bytes = Vec::new();
    page.render(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).replace(".SH EXTRA\n", ".SH EXAMPLES\n.nf\n");
    Ok(text.replace(".nf\nExamples:\n", ".nf\n"))
}

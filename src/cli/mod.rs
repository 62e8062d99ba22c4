//! The command line: the only place where the parts are wired together.
//!
//! Each subcommand has a file with its own `Args` and `run`.

mod authoring;
mod bundle;
mod config;
mod doctor;
mod events;
mod failure;
mod json;
mod manual;
mod play;
mod programs;
mod smoke;
mod story;
mod test;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::intake::did_you_mean;
use failure::{Failure, Outcome};

const ABOUT: &str = "Play and test Lute branching stories in a terminal.\n\
    With a screen reader, use --plain.";

const EXAMPLES: &str = "\
Examples:
  lute-tui --demo                       Play the built-in demo
  lute-tui my-story                     Play a project or a bundle
  lute-tui --plain my-story             Play with a screen reader
  lute-tui --watch first-scene.lute     Play one file as you edit it
  printf '1\\n2\\n' | lute-tui my-story   Print a transcript

Exit status: 0 fine, 1 the story failed a test or halted,
2 bad usage or unreadable input.";

#[derive(Parser)]
#[command(version, about = ABOUT, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
    /// Words after the story, which are a slip. Left to clap, they are blamed on a subcommand.
    #[arg(hide = true)]
    surplus: Vec<OsString>,
}

/// The help of each command is the documentation of its `Args`.
#[derive(Subcommand)]
enum Command {
    Test(test::Args),
    Smoke(smoke::Args),
    Events(events::Args),
    Bundle(bundle::Args),
    Doctor(doctor::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs the program.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // It quotes the arguments, which may be file names with control characters.
        Err(usage) if usage.use_stderr() => return Failure::input(usage).report(),
        Err(help) => help.exit(),
    };
    let outcome = match cli.command {
        None if cli.surplus.is_empty() => play::run(cli.play),
        None => Err(surplus_words()),
        Some(Command::Test(args)) => test::run(args),
        Some(Command::Smoke(args)) => smoke::run(args),
        Some(Command::Events(args)) => events::run(args),
        Some(Command::Bundle(args)) => bundle::run(args),
        Some(Command::Doctor(args)) => doctor::run(args),
        Some(Command::Completions(args)) => manual::completions(&args),
        Some(Command::Man(args)) => manual::man(&args),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Leaves the freeing of a story to the exit, which does at once what would take a fifth of its loading time.
fn until_exit<T>(story: T) -> &'static mut T {
    Box::leak(Box::new(story))
}

/// Explains a command line that has several words and no command.
fn surplus_words() -> Failure {
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let definition = Cli::command();
    let hint = did_you_mean(
        &first.to_string_lossy(),
        definition.get_subcommands().map(clap::Command::get_name),
    );
    Failure::input(format_args!(
        "expected one story, or a command first{hint}\n\
         To play, run `lute-tui STORY`, with quotes around a path that has spaces. `lute-tui --help` lists the commands."
    ))
}

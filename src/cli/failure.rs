//! How a command fails: what is printed, and the exit status.

use std::error::Error;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::intake::{YamlError, printable};

/// What a command's `run` returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command stopped. `?` on any error gives [`Failure::Input`].
#[derive(Debug)]
pub enum Failure {
    /// The story failed a test or halted, and the command has said how. Status 1.
    Story,
    /// Bad usage or unreadable input. Status 2.
    Input(String),
    /// Whatever read our output has gone, as `head` does. Status 0.
    OutputClosed,
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// A YAML file's error, as `file:line:column: message`.
    pub fn in_yaml(file: &Path, error: &YamlError) -> Self {
        Self::input(format_args!("{}:{error}", file.display()))
    }

    /// Prints the failure and gives its exit status.
    pub fn report(self) -> ExitCode {
        match self {
            Self::OutputClosed => ExitCode::SUCCESS,
            Self::Story => ExitCode::from(1),
            Self::Input(message) => {
                // Source diagnostics come with a heading of their own.
                let heading = if message.starts_with("error: ") {
                    ""
                } else {
                    "error: "
                };
                print_to_stderr(heading, &message);
                ExitCode::from(2)
            }
        }
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Story => "the story failed",
            Self::Input(message) => message,
            Self::OutputClosed => "the output was closed",
        })
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        match (&error as &dyn Error).downcast_ref::<io::Error>() {
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::input(error),
        }
    }
}

/// Prints a problem that does not stop the command.
pub fn warn(message: impl Display) {
    print_to_stderr("warning: ", &message.to_string());
}

fn print_to_stderr(heading: &str, message: &str) {
    // `eprintln!` would panic once the terminal has gone.
    let _ = writeln!(io::stderr(), "{heading}{}", printable(message.trim_end()));
}

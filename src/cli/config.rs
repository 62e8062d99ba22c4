//! The user's own configuration file, and the folders that are theirs.
//!
//! Only this file and the command line can name a program to run; a story cannot.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Failure, Outcome, programs};
use crate::intake::{CommandLine, parse_yaml, read_text};
use crate::tui;

const PROGRAM: &str = env!("CARGO_PKG_NAME");
const FILE_NAME: &str = "config.yaml";
const FILE_LIMIT: u64 = 1 << 20;

/// The contents of `config.yaml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The command that `--speak` hands each line to, on its standard input.
    pub speech: Option<CommandLine>,
    pub programs: programs::Config,
    keys: tui::Keymap,
    mouse: Option<bool>,
    /// The folder of the file that was read, which its relative paths start from.
    #[serde(skip)]
    pub written_in: Option<PathBuf>,
}

impl Config {
    /// Reads `file`, or else the user's own file if they have one.
    pub fn load(file: Option<&Path>) -> Outcome<Self> {
        // A home folder that is out of reach, as under `su`, has no file either.
        let usual = || Some(folder()?.join(FILE_NAME)).filter(|path| path.exists());
        let Some(path) = &file.map(Path::to_owned).or_else(usual) else {
            return Ok(Self::default());
        };
        let text = read_text(path, FILE_LIMIT)?;
        let config: Option<Self> =
            parse_yaml(&text).map_err(|error| Failure::in_yaml(path, &error))?;
        let written_in = std::path::absolute(path)?.parent().map(Path::to_owned);
        Ok(Self {
            written_in,
            ..config.unwrap_or_default()
        })
    }

    /// The full screen's part.
    pub fn full_screen(&self) -> tui::Config {
        tui::Config {
            keys: self.keys.clone(),
            mouse: self.mouse.unwrap_or(tui::Config::default().mouse),
        }
    }
}

/// The folder of the configuration file and the user's themes.
pub fn folder() -> Option<PathBuf> {
    dirs::config_dir().map(|folder| folder.join(PROGRAM))
}

/// The folder of saves and settings: `chosen`, or else the system's place for them.
pub fn data_folder(chosen: Option<&Path>) -> Outcome<PathBuf> {
    if let Some(file) = chosen.filter(|path| path.exists() && !path.is_dir()) {
        return Err(Failure::input(format_args!(
            "--data-dir {}: not a folder",
            file.display()
        )));
    }
    let usual = || dirs::data_dir().map(|folder| folder.join(PROGRAM));
    let folder = chosen.map(Path::to_owned).or_else(usual);
    folder.ok_or_else(|| {
        Failure::input("there is no home folder to keep saves in; name one with --data-dir")
    })
}

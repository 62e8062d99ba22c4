//! Decides what a command of the user's means: its words, where it runs and where its program is found.
//! The story's folder takes no part in any of that unless the user names a file in it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use serde::Deserialize;

/// A command as the user wrote it, split into words as a shell would.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct CommandLine {
    name: String,
    arguments: Vec<String>,
}

impl TryFrom<String> for CommandLine {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const OPERATORS: [&str; 7] = ["|", "||", "&&", ";", "<", ">", ">>"];
        let words = shlex::split(&text).ok_or("a quote in the command is not closed")?;
        if let Some(operator) = words.iter().find(|word| OPERATORS.contains(&word.as_str())) {
            return Err(format!(
                "`{operator}` needs a shell: write the command as sh -c '…'"
            ));
        }
        let mut words = words.into_iter();
        let name = words.next().ok_or("the command is empty")?;
        Ok(Self {
            name,
            arguments: words.collect(),
        })
    }
}

/// A command that is ready to run.
#[derive(Debug, Clone)]
pub struct Program {
    name: String,
    /// An absolute path, or a bare name to look for on the search path.
    file: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
}

impl Program {
    /// Paths in `command` are relative to the folder it was `written_in`, and it runs there.
    ///
    /// Interpreters and build tools load code from the folder they run in. So when that is
    /// inside `story`, the program runs elsewhere and is given the files it names in full.
    pub fn new(command: &CommandLine, written_in: &Path, story: &Path) -> Self {
        let must_move = is_inside(written_in, story);
        let argument = |word: &String| {
            let (path, in_full) = (expand_home(word), written_in.join(word));
            let names_a_file = word.contains(['/', '.']) && in_full.is_file();
            if must_move && names_a_file {
                in_full.into()
            } else {
                path.into()
            }
        };
        let file = expand_home(&command.name);
        Self {
            name: command.name.clone(),
            file: if file.components().count() > 1 {
                written_in.join(file)
            } else {
                file
            },
            arguments: command.arguments.iter().map(argument).collect(),
            folder: if must_move {
                folder_outside(story)
            } else {
                written_in.to_owned()
            },
        }
    }

    /// The process to start. Nothing on its search path is relative.
    pub fn command(&self) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(&self.file);
        command
            .args(&self.arguments)
            .current_dir(&self.folder)
            .env("PWD", &self.folder);
        match env::join_paths(search_path()) {
            Ok(path) if !path.is_empty() => command.env("PATH", path),
            _ => command.env_remove("PATH"),
        };
        command
    }

    /// The program's file, or its bare name.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Whether the program's file is there, and may be run.
    pub fn exists(&self) -> bool {
        if self.file.is_absolute() {
            return is_executable(&self.file);
        }
        search_path()
            .iter()
            .any(|folder| is_executable(&folder.join(&self.file)))
    }
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    file.is_file() && rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn is_executable(file: &Path) -> bool {
    file.is_file() || file.with_extension(env::consts::EXE_EXTENSION).is_file()
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}`", self.name)
    }
}

/// `PATH` without its relative entries, such as `.`, which could reach into a story.
fn search_path() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .collect()
}

fn expand_home(word: &str) -> PathBuf {
    match (word.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => word.into(),
    }
}

fn is_inside(folder: &Path, story: &Path) -> bool {
    match (folder.canonicalize(), story.canonicalize()) {
        (Ok(folder), Ok(story)) => folder.starts_with(story),
        _ => false,
    }
}

fn folder_outside(story: &Path) -> PathBuf {
    let home = dirs::home_dir().filter(|home| home.is_dir() && !is_inside(home, story));
    home.unwrap_or_else(|| std::path::MAIN_SEPARATOR_STR.into())
}
